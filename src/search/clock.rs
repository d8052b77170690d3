//! Sharing out the time on the clock.

use std::time::Duration;

use super::{Clock, Limits};

/// The moves that the remaining time is spread over when nothing says how many are left.
const HORIZON: u32 = 22;
/// How far past its share a move may run to finish an iteration.
const OVERRUN: u32 = 3;

/// The time for one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// What the move should take on average, if it is free to choose.
    pub target: Option<Duration>,
    /// When the search is cut off.
    pub most: Option<Duration>,
}

impl Budget {
    /// `overhead` is what each move loses between the search and the clock.
    pub fn new(limits: &Limits, overhead: Duration) -> Self {
        let fixed = limits.move_time.map(|time| time.saturating_sub(overhead).max(time / 2));
        let shared = limits.clock.map(|clock| share(clock, overhead));
        Self {
            target: shared.map(|(target, _)| target),
            most: fixed.into_iter().chain(shared.map(|(_, most)| most)).min(),
        }
    }
}

fn share(clock: Clock, overhead: Duration) -> (Duration, Duration) {
    let moves = clock.moves_to_go.filter(|&moves| moves > 0).map_or(HORIZON, |moves| moves.min(2 * HORIZON));
    // Holding back the overhead of all the moves to come also absorbs one long hiccup.
    let reserve = overhead.saturating_mul(moves + 2);
    let usable = clock.remaining.saturating_sub(reserve);
    let ceiling = if moves == 1 { usable / 10 * 8 } else { usable / 2 };
    // Even inside the reserve, a few nodes are far better than none.
    let floor = clock.remaining / 100 / moves;
    let target = (usable / moves).saturating_add(clock.increment / 4 * 3).min(ceiling).max(floor);
    (target, target.saturating_mul(OVERRUN).min(ceiling).max(floor))
}

#[cfg(test)]
mod tests {
    use super::*;

    const OVERHEAD: Duration = Duration::from_millis(5);

    /// The lowest that the clock falls over 150 moves that each take all that they may, and the overhead.
    fn lowest_time(base_ms: u64, increment_ms: u64, period: Option<u32>) -> Option<Duration> {
        let base = Duration::from_millis(base_ms);
        let increment = Duration::from_millis(increment_ms);
        let mut remaining = base;
        let mut lowest = base;
        for played in 0..150 {
            let moves_to_go = period.map(|moves| moves - played % moves);
            let (_, most) = share(Clock { remaining, increment, moves_to_go }, OVERHEAD);
            remaining = remaining.checked_sub(most + OVERHEAD)?;
            lowest = lowest.min(remaining);
            remaining += increment + if moves_to_go == Some(1) { base } else { Duration::ZERO };
        }
        Some(lowest)
    }

    #[test]
    fn the_flag_never_falls_even_if_every_move_overruns() {
        for (base, increment, period) in [
            (1_000, 10, None),
            (100, 1_000, None),
            (60_000, 0, Some(40)),
            (500, 0, Some(1)),
            (180_000, 0, Some(75)),
        ] {
            assert!(lowest_time(base, increment, period).is_some(), "{base}+{increment} {period:?}");
        }
    }

    #[test]
    fn an_empty_or_endless_clock_gives_a_budget() {
        assert_eq!(share(Clock::default(), OVERHEAD), (Duration::ZERO, Duration::ZERO));
        let endless =
            Clock { remaining: Duration::MAX, increment: Duration::MAX, moves_to_go: Some(u32::MAX) };
        assert!(share(endless, Duration::MAX / 100).1 > Duration::from_secs(1));
    }

    #[test]
    fn the_overhead_comes_out_of_a_fixed_time() {
        let limits = Limits { move_time: Some(Duration::from_millis(100)), ..Limits::default() };
        assert_eq!(
            Budget::new(&limits, OVERHEAD),
            Budget { target: None, most: Some(Duration::from_millis(95)) }
        );
    }
}
