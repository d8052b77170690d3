//! Runs an event: starts the engines, hands out the games, and keeps each as it ends.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Result, anyhow};
use crossbeam_channel::{Receiver, Sender, bounded, select, unbounded};

use super::contestant::{self, Contestant, Fault, Surroundings};
use super::entrant::Entrant;
use super::event::Event;
use super::journal::Journal;
use super::referee::Referee;
use super::schedule::Fixture;
use super::standings::Standings;
use super::summary::{Summary, stored_record};
use crate::game::{Notation, Player};
use crate::record::Record;

pub struct Finish {
    pub standings: Standings,
    pub was_interrupted: bool,
}

/// Plays the games that `event.out` lacks. `progress` is called with no game once those on disk are
/// counted, and then with each new one.
pub fn run<G: Notation>(
    event: &Event<G>,
    interruptions: &Receiver<()>,
    progress: &mut dyn FnMut(Option<&Summary>, &Standings) -> Result<()>,
) -> Result<Finish> {
    let identity = event.identity();
    let (mut journal, played) = match &event.out {
        Some(path) => {
            Journal::open(path, &identity, event.rules).map(|(journal, played)| (Some(journal), played))?
        }
        None => (None, Vec::new()),
    };
    let entrants = introduce(event, interruptions)?;
    let mut standings = Standings::new(&entrants.iter().map(Entrant::label).collect::<Vec<_>>());
    played.iter().for_each(|game| standings.add(game));
    progress(None, &standings)?;

    let done: HashSet<u64> = played.iter().map(|game| game.number).collect();
    let fixtures = Mutex::new(event.schedule.fixtures().filter(|fixture| !done.contains(&fixture.number)));
    let next_fixture = || fixtures.lock().unwrap_or_else(PoisonError::into_inner).next();
    let is_decided = |standings: &Standings| {
        event.sprt.is_some_and(|test| test.verdict(&standings.first().pairs).is_some())
    };
    std::thread::scope(|scope| {
        // Leaving this scope drops the sender, which stops every game wherever it is.
        let (_keep_playing, halt) = bounded::<()>(0);
        let (sender, finished) = unbounded();
        let shared = surroundings(event, &halt);
        for _ in 0..if is_decided(&standings) { 0 } else { event.concurrency } {
            let board =
                Board { event, entrants: &entrants, identity: &identity, surroundings: shared.clone() };
            let (sender, next_fixture) = (sender.clone(), &next_fixture);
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
                progress(Some(&game), &standings)?;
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
fn introduce<G: Notation>(event: &Event<G>, interruptions: &Receiver<()>) -> Result<Vec<Entrant>> {
    let mut entrants = event.entrants.clone();
    let mut own_names = Vec::new();
    for entrant in &mut entrants {
        let greeted = contestant::greet(entrant, &surroundings(event, interruptions));
        let (protocol, name) =
            greeted.map_err(|fault| anyhow!("cannot start {}: {}", entrant.label(), fault.detail()))?;
        entrant.protocol = Some(protocol);
        own_names.push(entrant.name.clone().or(name).unwrap_or_else(|| entrant.label()));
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
    surroundings: Surroundings<G>,
}

impl<G: Notation> Board<'_, G> {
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
                self.event.openings.nth(opening),
                entrants.map(|entrant| entrant.limits),
            );
            let Ok(played) = referee.play(&mut seats, start) else { return };
            let names = entrants.map(|entrant| entrant.name.as_deref().unwrap_or_default());
            if finished.send(stored_record(played, self.identity, number, names)).is_err() {
                return;
            }
            engines.into_iter().zip(seats).for_each(|(engine, seat)| running[engine] = seat);
        }
    }
}
