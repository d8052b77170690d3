//! An engine that talks in lines on its stdin and stdout, with the part that Hub and UGI share.

use std::io::{BufReader, ErrorKind, Write};
use std::marker::PhantomData;
use std::process::Stdio;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, bounded};

use super::process::Process;
use super::{Contestant, Deadline, Fault, Reply, Surroundings, Turn};
use crate::arena::entrant::{Entrant, Protocol};
use crate::arena::time_control::TimeControl;
use crate::engine::{Limits, Purpose};
use crate::game::{History, Move, Notation, Player};
use crate::protocol::input::read_line;

const LINES_READ_AHEAD: usize = 256;
const TIME_TO_QUIT: Duration = Duration::from_millis(200);
/// An engine that says nothing to `hub` for this long is also tried with `ugi`.
const TIME_BEFORE_UGI: Duration = Duration::from_millis(500);
/// Slow loading belongs after the greeting, so a program that takes this long is not an engine.
pub const TIME_TO_GREET: Duration = Duration::from_secs(15);

/// A process and its lines, each with the time when it was read.
pub struct Pipe<G> {
    process: Process,
    lines: Receiver<(Instant, String)>,
    label: String,
    surroundings: Surroundings<G>,
}

impl<G> Pipe<G> {
    fn open(entrant: &Entrant, surroundings: &Surroundings<G>) -> Result<Self, Fault>
    where
        G: Clone,
    {
        let mut process = {
            let _until_spawned = surroundings.turn_to_start();
            Process::spawn(&entrant.command, entrant.folder.as_deref(), Stdio::piped(), surroundings.debug)?
        };
        let failed = |cause: std::io::Error| Fault::Crash(cause.to_string());
        // An engine that has stopped reading must not block the runner.
        #[cfg(unix)]
        if let Some(stdin) = &process.child.stdin {
            rustix::io::ioctl_fionbio(stdin, true).map_err(|cause| failed(cause.into()))?;
        }
        let (sender, lines) = bounded(LINES_READ_AHEAD);
        let mut stdout = process.child.stdout.take().map(BufReader::new);
        let read_all = move || {
            while let Some(Ok(Some(line))) = stdout.as_mut().map(read_line)
                && sender.send((Instant::now(), line.text)).is_ok()
            {}
        };
        std::thread::Builder::new().spawn(read_all).map_err(failed)?;
        Ok(Self { process, lines, label: entrant.label(), surroundings: surroundings.clone() })
    }

    /// Sends one or more lines in a single write.
    pub fn send(&mut self, lines: &str) -> Result<(), Fault> {
        self.surroundings.trace(&self.label, '<', &lines);
        match self.process.child.stdin.as_mut().map(|stdin| stdin.write_all(format!("{lines}\n").as_bytes()))
        {
            Some(Ok(())) => Ok(()),
            Some(Err(cause)) if cause.kind() == ErrorKind::WouldBlock => {
                Err(Fault::Forfeit("it does not read its input".to_owned()))
            }
            _ => Err(self.crash()),
        }
    }

    fn crash(&mut self) -> Fault {
        Fault::Crash(
            self.process
                .exit_status(TIME_TO_QUIT)
                .unwrap_or_else(|| "the engine closed its pipes".to_owned()),
        )
    }

    /// The next line, and how long after the question it came.
    fn line(&mut self, deadline: Deadline) -> Result<(String, Duration), Fault> {
        let (at, line) = self.surroundings.receive(&self.lines, deadline)?.ok_or_else(|| self.crash())?;
        self.surroundings.trace(&self.label, '>', &line);
        Ok((line, deadline.check(at)?))
    }

    /// Sends `question`, and hands `hear` each line before the one that is `answer`.
    pub fn ask(&mut self, question: &str, answer: &str, hear: impl FnMut(&str)) -> Result<(), Fault> {
        self.ask_within(Duration::MAX, question, answer, hear)
    }

    /// As `ask`, for an answer that should not take the whole of the event's timeout.
    pub fn ask_within(
        &mut self,
        patience: Duration,
        question: &str,
        answer: &str,
        mut hear: impl FnMut(&str),
    ) -> Result<(), Fault> {
        self.send(question)?;
        let deadline = Deadline::after(patience.min(self.surroundings.timeout));
        loop {
            match self.line(deadline)?.0 {
                line if line.split_whitespace().next() == Some(answer) => return Ok(()),
                line => hear(&line),
            }
        }
    }
}

impl<G> Drop for Pipe<G> {
    fn drop(&mut self) {
        if self.send("quit").is_ok() {
            self.process.child.stdin = None;
            self.process.exit_status(TIME_TO_QUIT);
        }
    }
}

/// Greets a draughts engine as Hub would, and as UGI would if that gets no proper answer.
pub fn detect_protocol<G: Notation>(
    entrant: &Entrant,
    surroundings: &Surroundings<G>,
) -> Result<Protocol, Fault> {
    let mut pipe = Pipe::open(entrant, surroundings)?;
    for (greeting, patience) in [("hub", TIME_BEFORE_UGI), ("ugi", TIME_TO_GREET.min(surroundings.timeout))] {
        pipe.send(greeting)?;
        let deadline = Deadline::after(patience);
        loop {
            match pipe.line(deadline).map(|(line, _)| line).as_deref() {
                Ok("wait") => return Ok(Protocol::Hub),
                Ok("ugiok") => return Ok(Protocol::Ugi),
                Ok(_) => {}
                Err(Fault::Hang(_)) => break,
                Err(Fault::Interrupted) => return Err(Fault::Interrupted),
                Err(fault) => return Err(Fault::Crash(fault.detail())),
            }
        }
    }
    Err(Fault::Forfeit("it answers neither hub nor ugi".to_owned()))
}

/// What an engine has said during one search.
#[derive(Default)]
pub struct Heard {
    pub score: Option<f64>,
    pub depth: Option<u32>,
    /// The first two moves of its latest line.
    pub line: Vec<String>,
    /// Set by the answer that ends the search.
    pub best: Option<String>,
}

/// One protocol's words, from the client's side.
pub trait Language<G> {
    const PONDER_HIT: &'static str;

    /// Greets the engine and sets its options. Returns what it calls itself.
    fn set_up(pipe: &mut Pipe<G>, entrant: &Entrant, rules: &G) -> Result<Option<String>, Fault>;

    fn new_game(pipe: &mut Pipe<G>) -> Result<(), Fault>;

    /// The lines that start a search. `moves` has the game's moves as `move_text` wrote them.
    fn search(rules: &G, game: &History<G>, moves: &[String], turn: &Turn) -> String;

    fn move_text(position: &G, mv: Move) -> String;

    fn hear(line: &str, heard: &mut Heard);
}

pub struct Piped<L, G> {
    pipe: Pipe<G>,
    ponders: bool,
    /// The move that a search now running expects.
    expected: Option<Move>,
    /// The game so far in the engine's notation, so that each move is written once.
    written: Vec<String>,
    language: PhantomData<L>,
}

impl<L: Language<G>, G: Notation> Piped<L, G> {
    pub fn start(entrant: &Entrant, surroundings: &Surroundings<G>) -> Result<(Self, Option<String>), Fault> {
        let mut pipe = Pipe::open(entrant, surroundings)?;
        let name = L::set_up(&mut pipe, entrant, &surroundings.rules)?
            .map(|name| name.replace(char::is_control, " "));
        Ok((
            Self {
                pipe,
                ponders: entrant.ponders,
                expected: None,
                written: Vec::new(),
                language: PhantomData,
            },
            name,
        ))
    }

    fn search_text(&mut self, game: &History<G>, turn: &Turn) -> String {
        let unwritten = game.positions().zip(game.moves()).skip(self.written.len());
        self.written.extend(unwritten.map(|(position, &mv)| L::move_text(position, mv)));
        L::search(&self.pipe.surroundings.rules, game, &self.written, turn)
    }

    fn hear_answer(&mut self, deadline: Deadline) -> Result<(Heard, Duration), Fault> {
        let mut heard = Heard::default();
        loop {
            let (line, elapsed) = self.pipe.line(deadline)?;
            L::hear(&line, &mut heard);
            if heard.best.is_some() {
                return Ok((heard, elapsed));
            }
        }
    }

    fn stop_pondering(&mut self, deadline: Deadline) -> Result<(), Fault> {
        if self.expected.take().is_some() {
            self.pipe.send("stop")?;
            self.hear_answer(deadline)?;
        }
        Ok(())
    }
}

impl<L: Language<G>, G: Notation> Contestant<G> for Piped<L, G> {
    fn new_game(&mut self, _: &History<G>, _: Player, control: TimeControl) -> Result<TimeControl, Fault> {
        self.written.clear();
        L::new_game(&mut self.pipe).map(|()| control)
    }

    fn think(&mut self, game: &History<G>, turn: &Turn, allowed: Duration) -> Result<Reply, Fault> {
        let is_hit = self.expected.take_if(|expected| game.moves().last() == Some(expected)).is_some();
        let question = if is_hit { L::PONDER_HIT.to_owned() } else { self.search_text(game, turn) };
        let deadline = Deadline::after(allowed);
        self.stop_pondering(deadline)?;
        self.pipe.send(&question)?;
        let (heard, elapsed) = self.hear_answer(deadline)?;

        let position = game.position();
        let best = match heard.best.as_deref().unwrap_or_default() {
            "" => return Err(Fault::IllegalMove("it answered with no move".to_owned())),
            text => position.parse_move(text).map_err(|cause| Fault::IllegalMove(cause.to_string()))?,
        };
        let expected = match heard.line.as_slice() {
            [first, reply] if self.ponders && position.parse_move(first) == Ok(best) => {
                position.play(best).parse_move(reply).ok()
            }
            _ => None,
        };
        Ok(Reply { best, expected, score: heard.score, depth: heard.depth, elapsed })
    }

    fn ponder(&mut self, game: &History<G>, expected: Move, turn: &Turn) {
        let mut guessed = game.clone();
        guessed.play(expected);
        if game.ending().is_none() && guessed.ending().is_none() {
            let question = self.search_text(
                &guessed,
                &Turn { limits: Limits { purpose: Purpose::Ponder, ..turn.limits }, ..*turn },
            );
            self.written.pop();
            self.expected = self.pipe.send(&question).ok().map(|()| expected);
        }
    }

    fn end_game(&mut self, _: &History<G>, _: Option<Player>) -> Result<(), Fault> {
        self.stop_pondering(Deadline::after(self.pipe.surroundings.timeout))
    }
}
