//! Elo and the sequential probability ratio test, from pairs of games.
//!
//! The two games of a pair share an opening, so their results are not independent. The pairs are,
//! and each has one of five scores (a pentanomial distribution).

use std::str::FromStr;

use crate::game::excerpt;

/// How many pairs scored 0, ½, 1, 1½ and 2 points.
pub type Pentanomial = [u64; 5];

const PAIR_SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];
/// Half of the chi-squared that 5% exceed, with one degree of freedom.
const LIKELIHOOD_DROP_FOR_95_PERCENT: f64 = 1.920_729;

fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
}

fn elo_of(score: f64) -> f64 {
    400.0 * (score.clamp(0.0, 1.0) / (1.0 - score.clamp(0.0, 1.0))).log10()
}

/// An Elo difference with its 95% interval. Any of them is infinite if the games cannot bound it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub elo: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// The interval holds every mean score that is not much less likely than the one seen. Unlike a standard
    /// error, that allows for results that a short match has yet to show.
    pub fn of(pairs: &Pentanomial) -> Option<Self> {
        let count = Some(pairs.iter().sum::<u64>()).filter(|&count| count > 0)?;
        let mean =
            pairs.iter().zip(PAIR_SCORES).map(|(&n, score)| n as f64 * score).sum::<f64>() / count as f64;
        // The chi-squared is too bold while few pairs differ from the rest. With none, twice it is about exact.
        let unusual = count - pairs.iter().max()?;
        let drop = LIKELIHOOD_DROP_FOR_95_PERCENT * (1.0 + 1.0 / (1.0 + unusual as f64));
        let counts = pairs.map(|count| (count as f64).max(1e-6));
        let bound = |mut outside: f64| {
            let mut inside = mean;
            for _ in 0..if outside == mean { 0 } else { 24 } {
                let middle = (inside + outside) / 2.0;
                if log_likelihood(&counts, middle) > -drop { inside = middle } else { outside = middle }
            }
            elo_of(inside)
        };
        Some(Self { elo: elo_of(mean), low: bound(0.0), high: bound(1.0) })
    }

    /// Half the width of the interval, whose middle need not be `elo`.
    pub fn error(self) -> f64 {
        (self.high - self.low) / 2.0
    }
}

/// A test of whether the Elo difference is `elo0` (H0) or `elo1` (H1).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    /// The chance of accepting H1 when H0 is true.
    pub alpha: f64,
    /// The chance of accepting H0 when H1 is true.
    pub beta: f64,
}

impl Sprt {
    /// The test ends when the log-likelihood ratio leaves this range.
    pub fn bounds(&self) -> (f64, f64) {
        ((self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln())
    }

    /// Compares the likeliest distribution under each hypothesis (the generalised SPRT).
    pub fn log_likelihood_ratio(&self, pairs: &Pentanomial) -> f64 {
        // A score not yet seen must still count as possible.
        let counts = pairs.map(|count| (count as f64).max(1e-3));
        log_likelihood(&counts, expected_score(self.elo1))
            - log_likelihood(&counts, expected_score(self.elo0))
    }

    /// `H0` or `H1`, once one is accepted.
    pub fn verdict(&self, pairs: &Pentanomial) -> Option<&'static str> {
        let ratio = self.log_likelihood_ratio(pairs);
        let (lower, upper) = self.bounds();
        if ratio >= upper { Some("H1") } else { (ratio <= lower).then_some("H0") }
    }
}

/// Up to a constant, the log-likelihood of the counts under the best distribution with this mean.
/// That one divides each frequency by `1 + tilt × (score − mean)`, and bisection finds the tilt.
fn log_likelihood(counts: &[f64; 5], mean: f64) -> f64 {
    let total = |term: &dyn Fn(f64) -> f64| {
        counts.iter().zip(PAIR_SCORES).map(|(count, score)| count * term(score - mean)).sum::<f64>()
    };
    let mut low = -1.0 / (1.0 - mean);
    let mut high = 1.0 / mean;
    for _ in 0..48 {
        let tilt = (low + high) / 2.0;
        if total(&|offset| offset / (1.0 + tilt * offset)) > 0.0 { low = tilt } else { high = tilt }
    }
    -total(&|offset| ((low + high) / 2.0 * offset).ln_1p())
}

impl FromStr for Sprt {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers: Option<Vec<f64>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
        let test = match numbers.as_deref() {
            Some(&[elo0, elo1]) => Self { elo0, elo1, alpha: 0.05, beta: 0.05 },
            Some(&[elo0, elo1, alpha, beta]) => Self { elo0, elo1, alpha, beta },
            _ => return Err(format!("'{}' is not ELO0,ELO1 or ELO0,ELO1,ALPHA,BETA", excerpt(text))),
        };
        let is_sound = -1000.0 <= test.elo0
            && test.elo0 < test.elo1
            && test.elo1 <= 1000.0
            && [test.alpha, test.beta].iter().all(|rate| *rate > 0.0 && *rate < 0.5);
        is_sound.then_some(test).ok_or_else(|| {
            "ELO0 must be below ELO1, both within 1000, and the rates between 0 and 0.5".to_owned()
        })
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;

    /// A pair between engines `elo` apart, from an opening that favours one colour by `bias`.
    fn random_pair(elo: f64, draw_rate: f64, bias: f64, rng: &mut SmallRng) -> usize {
        let half_points = |edge: f64| {
            let luck = rng.random::<f64>();
            let win_rate = expected_score(elo) + edge - draw_rate / 2.0;
            usize::from(luck < win_rate) + usize::from(luck < win_rate + draw_rate)
        };
        [bias, -bias].map(half_points).iter().sum()
    }

    #[test]
    fn the_sprt_errs_about_as_often_as_it_says() {
        const TESTS: usize = 1000;
        let mut rng = SmallRng::seed_from_u64(1);
        for (bounds, draw_rate, bias) in
            [("0,30", 0.0, 0.0), ("0,20", 0.6, 0.15), ("-15,5,0.1,0.02", 0.8, 0.0)]
        {
            let test: Sprt = bounds.parse().unwrap();
            for (elo, wrong, stated) in [(test.elo0, "H1", test.alpha), (test.elo1, "H0", test.beta)] {
                let run = |_: &usize| {
                    let mut pairs = [0; 5];
                    loop {
                        pairs[random_pair(elo, draw_rate, bias, &mut rng)] += 1;
                        if let Some(verdict) = test.verdict(&pairs) {
                            return verdict == wrong;
                        }
                    }
                };
                let rate = (0..TESTS).filter(run).count() as f64 / TESTS as f64;
                println!("{bounds} with {draw_rate} draws: {wrong} wrongly accepted {rate}, stated {stated}");
                assert!((rate - stated).abs() < 3.0 * (stated * (1.0 - stated) / TESTS as f64).sqrt());
            }
        }
    }

    #[test]
    fn the_interval_covers_the_truth_19_times_in_20() {
        let mut rng = SmallRng::seed_from_u64(2);
        let covers = |_: &usize| {
            let mut pairs = [0; 5];
            (0..200).for_each(|_| pairs[random_pair(40.0, 0.4, 0.2, &mut rng)] += 1);
            Estimate::of(&pairs).is_some_and(|estimate| (estimate.low..estimate.high).contains(&40.0))
        };
        assert!((3750..3850).contains(&(0..4000).filter(covers).count()));
    }

    #[test]
    fn the_interval_holds_for_short_and_lopsided_matches() {
        let mut rng = SmallRng::seed_from_u64(3);
        for (pairs_played, elo, draw_rate) in [
            (2, 0.0, 0.0),
            (2, 100.0, 0.3),
            (5, 200.0, 0.2),
            (10, 10.0, 0.9),
            (20, 450.0, 0.1),
            (50, 0.0, 0.96),
        ] {
            let covers = |_: &usize| {
                let mut pairs = [0; 5];
                (0..pairs_played).for_each(|_| pairs[random_pair(elo, draw_rate, 0.0, &mut rng)] += 1);
                Estimate::of(&pairs).is_some_and(|estimate| (estimate.low..estimate.high).contains(&elo))
            };
            let covered = (0..1000).filter(covers).count();
            println!("{pairs_played} pairs at {elo} Elo with {draw_rate} draws: {covered} in 1000");
            assert!(covered >= 935);
        }
        let three_and_a_half = Estimate::of(&[0, 0, 0, 1, 1]).unwrap();
        assert!(three_and_a_half.low < 0.0 && three_and_a_half.high.is_finite());
    }

    #[test]
    fn three_points_in_four_are_191_elo() {
        assert!((Estimate::of(&[0, 0, 10, 20, 10]).unwrap().elo - 190.85).abs() < 0.01);
        assert_eq!(Estimate::of(&[0; 5]), None);
    }
}
