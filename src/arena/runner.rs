//! Runs an event: starts the engines, hands out the games, and keeps each as it ends.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Result, anyhow};
use crossbeam_channel::{Receiver, Sender, bounded, select, unbounded};

use super::contestant::{self, Contestant, Fault, Surroundings};
use super::entrant::{Entrant, Protocol};
use super::event::Event;
use super::journal::Journal;
use super::referee::Referee;
use super::schedule::Fixture;
use super::standings::Standings;
use super::summary::{Summary, stored_record};
use crate::game::{History, Move, Notation, Player};
use crate::protocol::fits_in_letters;
use crate::record::Record;

/// An SPRT whose pairs have all been played before will never end.
const MOST_REPEATS_IN_A_TEST: u64 = 50;

/// What the operator is told.
pub enum News<'a> {
    Warning(&'a str),
    /// The engines have started, and the games on disk are counted.
    Ready(&'a Standings),
    Game(&'a Summary, &'a Standings),
}

pub struct Finish {
    pub standings: Standings,
    pub was_interrupted: bool,
}

/// Plays the games that `event.out` lacks.
pub fn run<G: Notation>(
    event: &Event<G>,
    interruptions: &Receiver<()>,
    tell: &mut dyn FnMut(News) -> Result<()>,
) -> Result<Finish> {
    let identity = event.identity();
    let (mut journal, played) = match &event.out {
        Some(path) => {
            Journal::open(path, &identity, event.rules).map(|(journal, played)| (Some(journal), played))?
        }
        None => (None, Vec::new()),
    };
    let mut warnings = event.warnings.clone();
    let entrants = introduce(event, !played.is_empty(), interruptions, &mut warnings)?;
    let speaks = |protocol| entrants.iter().any(|entrant| entrant.protocol == Some(protocol));
    if speaks(Protocol::Hub) {
        event.openings.check_letters("Hub", false)?;
    }
    if speaks(Protocol::Dxp) {
        event.openings.check_letters("DXP", true)?;
    }
    warnings.iter().try_for_each(|warning| tell(News::Warning(warning)))?;
    let mut standings = Standings::new(&entrants.iter().map(Entrant::label).collect::<Vec<_>>());
    played.iter().for_each(|game| standings.add(game));
    tell(News::Ready(&standings))?;

    let done: HashSet<u64> = played.iter().map(|game| game.number).collect();
    let stored_openings = played.into_iter().map(|game| ((game.number - 1) / 2, game.opening)).collect();
    let fixtures = Mutex::new(event.schedule.fixtures().filter(|fixture| !done.contains(&fixture.number)));
    let next_fixture = || fixtures.lock().unwrap_or_else(PoisonError::into_inner).next();
    let is_decided = |standings: &Standings| {
        let is_stuck = standings.repeated_pairs_in_a_row >= MOST_REPEATS_IN_A_TEST;
        event.sprt.is_some_and(|test| is_stuck || test.verdict(&standings.first().pairs).is_some())
    };
    std::thread::scope(|scope| {
        // Leaving this scope drops the sender, which stops every game wherever it is.
        let (_keep_playing, halt) = bounded::<()>(0);
        let (sender, finished) = unbounded();
        let shared = surroundings(event, &halt);
        for _ in 0..if is_decided(&standings) { 0 } else { event.concurrency } {
            let board = Board {
                event,
                entrants: &entrants,
                identity: &identity,
                stored_openings: &stored_openings,
                surroundings: shared.clone(),
            };
            let sender = sender.clone();
            let next_fixture = &next_fixture;
            std::thread::Builder::new().spawn_scoped(scope, move || board.play(next_fixture, &sender))?;
        }
        drop(sender);
        while !is_decided(&standings) {
            let record = select! {
                recv(finished) -> record => match record { Ok(record) => record, Err(_) => break },
                recv(interruptions) -> _ => return Ok(Finish { standings, was_interrupted: true }),
            };
            journal.iter_mut().try_for_each(|journal| journal.append(&record))?;
            if let Some(game) = Summary::of(&record) {
                standings.add(&game);
                tell(News::Game(&game, &standings))?;
            }
        }
        Ok(Finish { standings, was_interrupted: false })
    })
}

fn surroundings<G: Notation>(event: &Event<G>, halt: &Receiver<()>) -> Surroundings<G> {
    Surroundings {
        rules: event.rules,
        timeout: event.timeout,
        debug: event.debug,
        halt: halt.clone(),
        starting: Arc::default(),
    }
}

/// Starts each engine once, to learn its protocol and name, and to fail before any game if it cannot
/// run at all. The names come out different from each other.
fn introduce<G: Notation>(
    event: &Event<G>,
    is_resumed: bool,
    interruptions: &Receiver<()>,
    warnings: &mut Vec<String>,
) -> Result<Vec<Entrant>> {
    let mut entrants = event.entrants.clone();
    let mut own_names = Vec::new();
    for entrant in &mut entrants {
        // Release 0.1 let any option pass, and what it began must go on.
        entrant.takes_any_option |= is_resumed;
        let greeted = contestant::greet(entrant, &surroundings(event, interruptions));
        let (protocol, greeting) =
            greeted.map_err(|fault| anyhow!("cannot start {}: {}", entrant.label(), fault.detail()))?;
        entrant.protocol = Some(protocol);
        warnings.extend(greeting.warnings.iter().map(|warning| format!("{}: {warning}", entrant.label())));
        own_names.push(entrant.name.clone().or(greeting.name).unwrap_or_else(|| entrant.label()));
    }
    for (index, (entrant, name)) in entrants.iter_mut().zip(&own_names).enumerate() {
        let is_shared = own_names.iter().filter(|other| *other == name).count() > 1;
        entrant.name = Some(if is_shared { format!("{name} #{}", index + 1) } else { name.clone() });
    }
    Ok(entrants)
}

/// One of the games that go on at once, with the two engines that it keeps running.
struct Board<'a, G> {
    event: &'a Event<G>,
    entrants: &'a [Entrant],
    identity: &'a str,
    /// By the number of their pair.
    stored_openings: &'a HashMap<u64, Vec<Move>>,
    surroundings: Surroundings<G>,
}

impl<G: Notation> Board<'_, G> {
    fn opening(&self, number: u64, pair: u64) -> History<G> {
        let mut game = self.event.openings.nth(number);
        // A pair that is half played goes on as it began, under whichever release.
        let stored = self.stored_openings.get(&pair).filter(|stored| !stored.is_empty());
        if let Some(stored) = stored {
            let mut again = History::new(*game.start());
            let is_legal =
                |&mv: &Move| again.position().legal_moves().contains(&mv).then(|| again.play(mv)).is_some();
            if stored.iter().all(is_legal) {
                game = again;
            }
        }
        // DXP is told only where an opening ends, which random plies may leave in a count of king moves.
        let has_dxp = self.entrants.iter().any(|entrant| entrant.protocol == Some(Protocol::Dxp));
        while has_dxp && !fits_in_letters(game.position()) && game.undo().is_some() {}
        game
    }

    fn play(&self, next_fixture: impl Fn() -> Option<Fixture>, finished: &Sender<Record<G>>) {
        let mut running: Vec<Option<Box<dyn Contestant<G>>>> = self.entrants.iter().map(|_| None).collect();
        while let Some(Fixture { number, engines, opening }) = next_fixture() {
            let mut seats = engines.map(|engine| running[engine].take());
            running.fill_with(|| None);
            let entrants = engines.map(|engine| &self.entrants[engine]);
            let start = |side: Player| -> Result<_, Fault> {
                contestant::start(entrants[side.index()], &self.surroundings)
            };
            let referee = Referee::new(
                self.event,
                self.opening(opening, (number - 1) / 2),
                entrants.map(|entrant| entrant.limits),
            );
            let Ok(played) = referee.play(&mut seats, start) else { return };
            if finished.send(stored_record(played, self.identity, number, entrants)).is_err() {
                return;
            }
            engines.into_iter().zip(seats).for_each(|(engine, seat)| running[engine] = seat);
        }
    }
}
