//! Driving somebody's engine, whatever it speaks.

mod detection;
mod dxp;
mod hub;
mod language;
mod last_words;
mod options;
mod pipe;
mod piped;
mod process;
mod ugi;

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, select_biased};

use super::entrant::{Entrant, Protocol};
use super::time_control::TimeControl;
use crate::engine::{Clock, Limits};
use crate::game::{History, Move, Notation, Player};
use crate::protocol::hub::variant_of;
use piped::Piped;

/// A running engine.
pub trait Contestant<G> {
    /// Gets ready to play `side` after the opening. Returns the limits that it could be told of.
    fn new_game(
        &mut self,
        opening: &History<G>,
        side: Player,
        control: TimeControl,
    ) -> Result<TimeControl, Fault>;

    /// Asks for a legal move, and gives up after `allowed`.
    fn think(&mut self, game: &History<G>, turn: &Turn, allowed: Duration) -> Result<Reply, Fault>;

    /// Lets it think on the opponent's time, if it is set to. A failure shows in the next `think`.
    fn ponder(&mut self, game: &History<G>, expected: Move, turn: &Turn);

    fn end_game(&mut self, game: &History<G>, winner: Option<Player>) -> Result<(), Fault>;
}

/// What an engine's start brought to light.
#[derive(Default)]
pub struct Greeting {
    /// What it calls itself.
    pub name: Option<String>,
    /// What it will not do as it was told.
    pub warnings: Vec<String>,
}

/// What an engine is told of the time for a move.
#[derive(Clone, Copy)]
pub struct Turn {
    pub limits: Limits,
    pub opponents_clock: Option<Clock>,
}

pub struct Reply {
    pub best: Move,
    pub expected: Option<Move>,
    /// In men, for the mover.
    pub score: Option<f64>,
    pub depth: Option<u32>,
    pub elapsed: Duration,
}

/// Why an engine gave no move.
#[derive(Debug)]
pub enum Fault {
    Crash(String),
    Hang(Duration),
    FlagFall(Duration),
    IllegalMove(String),
    /// It broke off the game, or would not start one.
    Forfeit(String),
    Resignation,
    /// A DXP engine has played the number of moves that it was asked for.
    AgreedLimit,
    /// A DXP engine takes the game to be over, and the rules do not.
    Claim {
        is_win: bool,
    },
    Interrupted,
}

impl Fault {
    pub fn detail(&self) -> String {
        match self {
            Self::Crash(cause) | Self::IllegalMove(cause) | Self::Forfeit(cause) => cause.clone(),
            Self::Hang(waited) => format!("no answer within the time limit of {:.3} s", waited.as_secs_f64()),
            Self::FlagFall(remaining) => {
                format!("no move in the {:.3} s on its clock", remaining.as_secs_f64())
            }
            Self::Resignation | Self::AgreedLimit => "the engine ended the game".to_owned(),
            Self::Claim { is_win } => {
                format!(
                    "it claimed a {} that the position does not bear out",
                    if *is_win { "win" } else { "draw" }
                )
            }
            Self::Interrupted => "interrupted".to_owned(),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self {
            Self::Crash(_) => "crash",
            Self::Hang(_) => "hang",
            Self::FlagFall(_) => "time forfeit",
            Self::IllegalMove(_) => "illegal move",
            Self::Resignation => "resignation",
            Self::Forfeit(_) | Self::Claim { .. } | Self::AgreedLimit | Self::Interrupted => "forfeit",
        };
        write!(f, "{kind}: {}", self.detail())
    }
}

/// What all the engines of an event have in common.
#[derive(Clone)]
pub struct Surroundings<G> {
    pub rules: G,
    /// The wait for anything but a move.
    pub timeout: Duration,
    pub debug: bool,
    /// Has a message, or closes, when every wait should end.
    pub halt: Receiver<()>,
    /// Held by whoever is starting an engine.
    pub starting: Arc<Mutex<()>>,
}

/// A time by which an answer is due.
#[derive(Clone, Copy)]
struct Deadline {
    asked: Instant,
    allowed: Duration,
}

impl Deadline {
    fn after(allowed: Duration) -> Self {
        Self { asked: Instant::now(), allowed }
    }

    fn left(self) -> Duration {
        self.allowed.saturating_sub(self.asked.elapsed())
    }

    /// The wait for something that arrived at `then`, unless that was too late.
    fn check(self, then: Instant) -> Result<Duration, Fault> {
        Some(then.saturating_duration_since(self.asked))
            .filter(|&waited| waited <= self.allowed)
            .ok_or(Fault::Hang(self.allowed))
    }
}

impl<G> Surroundings<G> {
    /// Engines start one at a time. A new process briefly holds copies of the runner's sockets, so it
    /// could keep a port that was just freed for a DXP engine. Nor may two be offered the same port.
    fn turn_to_start(&self) -> MutexGuard<'_, ()> {
        self.starting.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The next item, or `None` if the engine has gone.
    fn receive<T>(&self, channel: &Receiver<T>, deadline: Deadline) -> Result<Option<T>, Fault> {
        select_biased! {
            recv(self.halt) -> _ => Err(Fault::Interrupted),
            recv(channel) -> item => Ok(item.ok()),
            default(deadline.left()) => Err(Fault::Hang(deadline.allowed)),
        }
    }

    fn trace(&self, label: &str, arrow: char, text: &dyn fmt::Display) {
        if self.debug {
            let line = format!("{label} {arrow} {text}\n");
            let _nowhere_left_to_complain =
                std::io::Write::write_all(&mut std::io::stderr(), line.as_bytes());
        }
    }
}

/// Starts an engine whose protocol is known.
pub fn start<G: Notation>(
    entrant: &Entrant,
    surroundings: &Surroundings<G>,
) -> Result<Box<dyn Contestant<G>>, Fault> {
    Ok(match entrant.protocol {
        Some(Protocol::Dxp) => Box::new(dxp::Follower::start(entrant, surroundings)?),
        Some(Protocol::Ugi) => Box::new(Piped::<ugi::Ugi, G>::start(entrant, surroundings)?.0),
        Some(Protocol::Hub) | None => Box::new(Piped::<hub::Hub, G>::start(entrant, surroundings)?.0),
    })
}

/// Finds out what an engine speaks and what it calls itself.
pub fn greet<G: Notation>(
    entrant: &Entrant,
    surroundings: &Surroundings<G>,
) -> Result<(Protocol, Greeting), Fault> {
    let protocol = match entrant.protocol {
        Some(protocol) => protocol,
        None if variant_of(&surroundings.rules).is_none() || entrant.has_argument("ugi") => Protocol::Ugi,
        None => detection::detect_protocol(entrant, surroundings)?,
    };
    let greeting = match protocol {
        Protocol::Hub => Piped::<hub::Hub, G>::start(entrant, surroundings)?.1,
        Protocol::Ugi => Piped::<ugi::Ugi, G>::start(entrant, surroundings)?.1,
        // One that is already running may take only one connection. Its name comes with a game.
        Protocol::Dxp if entrant.command.is_empty() => dxp::greeting(entrant.limits),
        Protocol::Dxp => {
            dxp::Follower::start(entrant, surroundings).map(|_| dxp::greeting(entrant.limits))?
        }
    };
    Ok((protocol, greeting))
}

#[cfg(fuzzing)]
pub fn hear_in_every_language(line: &str) {
    <hub::Hub as language::Language<crate::game::AnyGame>>::hear(line, &mut language::Heard::default());
    <ugi::Ugi as language::Language<crate::game::AnyGame>>::hear(line, &mut language::Heard::default());
}
