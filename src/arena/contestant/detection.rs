//! Finding out which protocol an engine speaks.

use std::time::Duration;

use super::pipe::{Pipe, TIME_TO_GREET};
use super::{Deadline, Fault, Surroundings};
use crate::arena::entrant::{Entrant, Protocol};
use crate::game::Notation;

/// An engine that says nothing to `hub` for this long is also tried with `ugi`.
const TIME_BEFORE_UGI: Duration = Duration::from_millis(500);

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
    Err(pipe.process.explain(Fault::Forfeit("it answers neither hub nor ugi".to_owned())))
}
