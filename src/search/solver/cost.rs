//! How much work a proof is expected to take, and how closely that has been looked at.

use std::ops::{Add, Sub};

use crate::eval::Score;

/// The size of a proof that the side to move loses, as a binary logarithm. Doubt counts as size, so the cheapest
/// proof is also a likely one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cost(i32);

impl Cost {
    /// The net gives a cost in these steps.
    pub const STEPS_PER_DOUBLING: i32 = 32;
    /// Of a position with no moves.
    pub const NOTHING: Self = Self(0);
    /// No estimate is higher.
    pub const MOST: Self = Self::doublings(100);
    /// The side to move wins, so there is no such proof.
    pub const REFUTED: Self = Self((1 << Self::BITS) - 1);
    const BITS: u32 = 12;
    /// A float's exponent and the top of its fraction are a logarithm. It is rough, but alike on every machine.
    const FLOAT_SHIFT: u32 = f32::MANTISSA_DIGITS - 1 - Self::STEPS_PER_DOUBLING.ilog2();

    pub const fn doublings(count: i32) -> Self {
        Self(count * Self::STEPS_PER_DOUBLING)
    }

    pub const fn of_steps(steps: i32) -> Self {
        Self(steps)
    }

    #[inline(always)]
    pub fn steps(self) -> i32 {
        self.0
    }

    #[inline(always)]
    pub fn of_size(positions: f32) -> Self {
        Self(((positions.max(1.0).to_bits() - 1f32.to_bits()) >> Self::FLOAT_SHIFT) as i32).in_range()
    }

    #[inline(always)]
    pub fn size(self) -> f32 {
        f32::from_bits(1f32.to_bits() + ((self.in_range().0 as u32) << Self::FLOAT_SHIFT))
    }

    #[inline(always)]
    pub fn in_range(self) -> Self {
        Self(self.0.clamp(Self::NOTHING.0, Self::MOST.0))
    }
}

impl Add for Cost {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Cost {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

/// One walk over the proof. It stops at positions that are cheap enough, and each pass goes on to cheaper ones
/// than the one before. They count down to the exact pass, which stops only at the end of the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pass(u8);

impl Pass {
    pub const EXACT: Self = Self(0);
    /// It takes the net's word for everything.
    pub const ROUGHEST: Self = Self((1 << Self::BITS) - 1);
    const BITS: u32 = 6;
    /// What the last pass before the exact one takes on trust, and what each earlier pass adds to that.
    const LEAST_TRUSTED: i32 = 13;
    const STEP: i32 = 2;

    pub fn in_order() -> impl Iterator<Item = Self> {
        (0..=Self::ROUGHEST.0).rev().map(Self)
    }

    #[inline(always)]
    pub fn earlier(self, passes: u8) -> Self {
        Self((self.0 + passes).min(Self::ROUGHEST.0))
    }

    #[inline(always)]
    pub fn trusts(self, cost: Cost) -> bool {
        self != Self::EXACT
            && cost <= Cost::doublings(Self::LEAST_TRUSTED + Self::STEP * (i32::from(self.0) - 1))
    }
}

/// A cost, and the last pass that it has been through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Estimate {
    pub cost: Cost,
    pub pass: Pass,
}

impl Estimate {
    pub const BITS: u32 = Cost::BITS + Pass::BITS;
    pub const REFUTED: Self = Self::exact(Cost::REFUTED);

    #[inline(always)]
    pub const fn exact(cost: Cost) -> Self {
        Self { cost, pass: Pass::EXACT }
    }

    #[inline(always)]
    pub fn guess(cost: Cost) -> Self {
        Self { cost: cost.in_range(), pass: Pass::ROUGHEST }
    }

    /// The guess of the cost net, whose score is in steps.
    #[inline(always)]
    pub fn of_net(score: Score) -> Self {
        Self::guess(Cost::of_steps(score.hundredths()))
    }

    /// Whether the side to move wins, if that is proven.
    #[inline(always)]
    pub fn mover_wins(self) -> Option<bool> {
        (self.pass == Pass::EXACT).then_some(self.cost == Cost::REFUTED)
    }

    #[inline(always)]
    pub fn is_proved(self) -> bool {
        self.mover_wins() == Some(false)
    }

    /// The pass that it needs next on its way to `wanted`. A rough one finds a mistake for far less than a fine one.
    #[inline(always)]
    pub fn next_pass(self, wanted: Pass) -> Pass {
        let mut pass = wanted;
        while pass.earlier(1) < self.pass && !pass.earlier(1).trusts(self.cost) {
            pass = pass.earlier(1);
        }
        pass
    }

    #[inline(always)]
    pub fn pack(self) -> u64 {
        (self.cost.0 as u64) << Pass::BITS | u64::from(self.pass.0)
    }

    #[inline(always)]
    pub fn unpack(bits: u64) -> Self {
        let cost = Cost((bits >> Pass::BITS) as i32 & Cost::REFUTED.0);
        Self { cost, pass: Pass(bits as u8 & Pass::ROUGHEST.0) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cost_is_within_a_tenth_of_a_doubling_of_the_logarithm() {
        for cost in (0..=Cost::MOST.0).map(Cost) {
            assert_eq!(Cost::of_size(cost.size()), cost);
            assert!((cost.size().log2() - cost.0 as f32 / 32.0).abs() < 0.1, "{cost:?}");
        }
        assert_eq!([-5.0, 0.0, f32::INFINITY].map(Cost::of_size), [Cost::NOTHING, Cost::NOTHING, Cost::MOST]);
    }

    #[test]
    fn an_estimate_is_unpacked_as_it_was_packed() {
        for pass in Pass::in_order() {
            for cost in [Cost::NOTHING, Cost(777), Cost::MOST, Cost::REFUTED] {
                let estimate = Estimate { cost, pass };
                assert_eq!(Estimate::unpack(estimate.pack() | u64::MAX << Estimate::BITS), estimate);
            }
        }
    }
}
