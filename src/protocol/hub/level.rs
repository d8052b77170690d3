//! Hub's `level` lines, which add up to the limits of the next search.

use super::message::Arguments;
use crate::engine::{Clock, Depth, Limits, Purpose};
use crate::protocol::DEFAULT_MOVE_TIME;
use crate::text::{clamped_seconds, parse_count, parse_number};

#[derive(Clone, Copy, Default)]
pub struct Level {
    depth: Option<u64>,
    nodes: Option<u64>,
    move_time: Option<f64>,
    moves: Option<u64>,
    time: Option<f64>,
    increment: f64,
    is_infinite: bool,
}

impl Level {
    /// This level with one more line's limits.
    pub fn with(mut self, arguments: &Arguments) -> Result<Self, String> {
        for &(name, value) in &arguments.0 {
            let named = |cause| format!("level {name}: {cause}");
            match name {
                "depth" => self.depth = Some(parse_count(value).map_err(named)?),
                "nodes" => self.nodes = Some(parse_count(value).map_err(named)?),
                "move-time" => self.move_time = Some(parse_number(value).map_err(named)?),
                "moves" => self.moves = Some(parse_count(value).map_err(named)?),
                "time" => self.time = Some(parse_number(value).map_err(named)?),
                "inc" => self.increment = parse_number(value).map_err(named)?,
                "infinite" => self = Self { is_infinite: true, ..Self::default() },
                _ => {}
            }
        }
        Ok(self)
    }

    pub fn limits(self, purpose: Purpose) -> Limits {
        let mut limits = Limits {
            depth: self.depth.map(Depth::new),
            nodes: self.nodes,
            move_time: self.move_time.map(clamped_seconds),
            // Hub adds the increment before the move. Either number may be negative.
            clock: self.time.map(|time| Clock {
                remaining: clamped_seconds(time + self.increment),
                increment: clamped_seconds(self.increment),
                moves_to_go: self.moves.and_then(|moves| moves.try_into().ok()),
            }),
            purpose,
        };
        if !limits.is_bounded() && !self.is_infinite && purpose != Purpose::Analyse {
            limits.move_time = Some(DEFAULT_MOVE_TIME);
        }
        limits
    }
}
