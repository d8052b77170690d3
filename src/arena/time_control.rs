//! How long an engine may think, and its clock during a game.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use crate::engine::{Clock, Depth, Limits};
use crate::game::excerpt;
use crate::text::parse_duration;

/// A game clock: `60s`, `1s+10ms` or `40/5m`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ClockRule {
    /// The base time is added again after this many moves.
    pub period: Option<u32>,
    pub base: Duration,
    /// Added after each move.
    pub increment: Duration,
}

impl FromStr for ClockRule {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse = || {
            let (period, rest) =
                text.split_once('/').map_or((None, text), |(moves, rest)| (Some(moves), rest));
            let period = period
                .map(|moves| moves.trim().parse::<std::num::NonZeroU32>())
                .transpose()
                .ok()?
                .map(u32::from);
            let (base, increment) = rest.split_once('+').unwrap_or((rest, "0"));
            let base = parse_duration(base).ok().filter(|base| !base.is_zero())?;
            Some(Self { period, base, increment: parse_duration(increment).ok()? })
        };
        parse().ok_or_else(|| {
            format!("'{}' is not a clock: write 60s, 1s+10ms, or 40/5m for 40 moves", excerpt(text))
        })
    }
}

/// An engine's limits. It stops at the first that it meets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TimeControl {
    pub clock: Option<ClockRule>,
    pub move_time: Option<Duration>,
    pub depth: Option<u64>,
    pub nodes: Option<u64>,
}

impl TimeControl {
    /// These limits if there are any, or else the others.
    pub fn or(self, other: Self) -> Self {
        if self == Self::default() { other } else { self }
    }

    /// As PDN's `TimeControl` tag has it, in seconds.
    pub fn tag(self) -> String {
        match (self.clock, self.move_time) {
            (Some(ClockRule { period, base, increment }), _) => {
                let period = period.map(|moves| format!("{moves}/")).unwrap_or_default();
                let increment = (!increment.is_zero()).then(|| format!("+{}", increment.as_secs_f64()));
                format!("{period}{}{}", base.as_secs_f64(), increment.unwrap_or_default())
            }
            (None, Some(time)) => format!("1/{}", time.as_secs_f64()),
            (None, None) => "-".to_owned(),
        }
    }
}

/// This text is part of an event's identity on disk, so it must not change.
impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let clock = self.clock.map(|ClockRule { period, base, increment }| {
            let period = period.map(|moves| format!("{moves}/")).unwrap_or_default();
            format!("{period}{}+{}", base.as_secs_f64(), increment.as_secs_f64())
        });
        let parts = [
            clock,
            self.move_time.map(|time| format!("{} s a move", time.as_secs_f64())),
            self.depth.map(|depth| format!("depth {depth}")),
            self.nodes.map(|nodes| format!("{nodes} nodes")),
        ];
        f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}

/// One side's time during a game.
pub struct Timekeeper {
    pub control: TimeControl,
    pub remaining: Duration,
    pub moves_made: u32,
    pub used: Duration,
    pub longest: Duration,
}

impl Timekeeper {
    pub fn new(control: TimeControl) -> Self {
        let remaining = control.clock.map_or(Duration::ZERO, |rule| rule.base);
        Self { control, remaining, moves_made: 0, used: Duration::ZERO, longest: Duration::ZERO }
    }

    pub fn limits(&self) -> Limits {
        let TimeControl { clock, move_time, depth, nodes } = self.control;
        let clock = clock.map(|rule| Clock {
            remaining: self.remaining,
            increment: rule.increment,
            moves_to_go: rule.period.map(|moves| moves - self.moves_made % moves),
        });
        Limits { depth: depth.map(Depth::new), nodes, move_time, clock, ..Limits::default() }
    }

    pub fn charge(&mut self, time: Duration) {
        self.moves_made += 1;
        self.used += time;
        self.longest = self.longest.max(time);
        if let Some(rule) = self.control.clock {
            let starts_period = rule.period.is_some_and(|moves| self.moves_made.is_multiple_of(moves));
            let added = rule.increment + if starts_period { rule.base } else { Duration::ZERO };
            self.remaining = self.remaining.saturating_sub(time).saturating_add(added);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_period_adds_its_time_again_and_an_increment_follows_each_move() {
        let mut keeper =
            Timekeeper::new(TimeControl { clock: "2/10s+1s".parse().ok(), ..TimeControl::default() });
        for (spent, seconds_left, moves_to_go) in [(4, 7, 1), (5, 13, 2), (1, 13, 1)] {
            keeper.charge(Duration::from_secs(spent));
            let clock = keeper.limits().clock.unwrap();
            assert_eq!((clock.remaining.as_secs(), clock.moves_to_go), (seconds_left, Some(moves_to_go)));
        }
    }
}
