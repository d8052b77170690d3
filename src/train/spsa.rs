//! Simultaneous perturbation stochastic approximation: every constant is nudged at once, a pair of games is
//! played against the opposite nudge, and all of them move towards the winner.

use rand::prelude::*;

use crate::game::constants::{Constant, Overrides};

pub struct Spsa {
    values: Vec<(&'static Constant, f64)>,
}

/// For each constant, whether the first contender has it raised.
pub struct Nudge(Vec<bool>);

impl Spsa {
    pub fn new(Overrides(values): Overrides) -> Self {
        Self { values: values.into_iter().map(|(constant, value)| (constant, value.into())).collect() }
    }

    pub fn values(&self) -> Overrides {
        Overrides(self.values.iter().map(|&(constant, value)| (constant, value.round() as i32)).collect())
    }

    /// A nudge, and the two contenders that it makes.
    pub fn nudge(&self, rng: &mut impl Rng) -> (Nudge, [Overrides; 2]) {
        let raised: Vec<bool> = self.values.iter().map(|_| rng.random()).collect();
        let contenders = [true, false].map(|is_first| {
            let nudged = self.values.iter().zip(&raised).map(|(&(constant, value), &is_raised)| {
                let step = if is_raised == is_first { constant.step } else { -constant.step };
                // Rounding at random lets a change of less than one count too.
                let whole = (value + rng.random::<f64>()).floor() as i32 + step;
                (constant, whole.clamp(*constant.range.start(), *constant.range.end()))
            });
            Overrides(nudged.collect())
        });
        (Nudge(raised), contenders)
    }

    /// `lead` is the first contender's wins less its losses. Each moves a constant by `rate` of its step.
    pub fn learn(&mut self, Nudge(raised): &Nudge, lead: f64, rate: f64) {
        for ((constant, value), &is_raised) in self.values.iter_mut().zip(raised) {
            let change = rate * lead * f64::from(if is_raised { constant.step } else { -constant.step });
            *value =
                (*value + change).clamp((*constant.range.start()).into(), (*constant.range.end()).into());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn noisy_results_lead_it_to_the_best_values() {
        let best = [60, 11];
        let weakness = |Overrides(values): &Overrides| -> f64 {
            let errors = values
                .iter()
                .zip(best)
                .map(|(&(constant, value), best)| f64::from(value - best) / f64::from(constant.step));
            errors.map(|error| 0.02 * error * error).sum()
        };
        let mut rng = SmallRng::seed_from_u64(1);
        let mut spsa = Spsa::new("futility_above=30,probcut_margin=20".parse().unwrap());
        for _ in 0..20_000 {
            let (nudge, [first, second]) = spsa.nudge(&mut rng);
            let lead = weakness(&second) - weakness(&first) + rng.random_range(-1.0..1.0);
            spsa.learn(&nudge, lead, 0.01);
        }
        assert!(weakness(&spsa.values()) < 0.005, "{}", spsa.values());
    }
}
