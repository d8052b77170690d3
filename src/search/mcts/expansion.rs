//! Giving each move of a leaf its first result and its prior.
//!
//! A quiescence search values the move. Where the evaluation has a policy, the moves that this has no hope for
//! keep its guess instead, until their position has had a few visits. Most positions never do.

use super::node::{MOST_CHILDREN, Node};
use crate::eval::Score;
use crate::game::{Move, generate_by_call};
use crate::search::Searchable;
use crate::search::control::Stopped;
use crate::search::root::Path;
use crate::search::thread::SearchThread;
use crate::search::valuation::Valuation;
use crate::search::window::Window;
use crate::sorting::sort_by_key;

/// A move this much worse than another, in hundredths of a man, gets 1/e of its prior.
const PRIOR_TEMPERATURE: f32 = 120.0;
/// A move that the policy puts this far below the best so far is not searched.
const HOPELESS: i32 = 80;
pub const VISITS_TO_CHECK_GUESSES: u32 = 6;

#[derive(Clone, Copy, PartialEq)]
enum Ground {
    Guess,
    Search,
    Proof,
}

#[derive(Default)]
pub struct Expansion {
    judged: Vec<(Move, Score, Ground)>,
    guesses: Vec<i32>,
    priors: Vec<f32>,
}

impl Expansion {
    /// Returns the number of children that the position needs.
    #[inline(always)]
    pub fn judge_moves<G: Searchable>(
        &mut self,
        position: &G,
        thread: &mut SearchThread<G>,
        path: &Path,
        ply: usize,
    ) -> Result<usize, Stopped> {
        self.judged.clear();
        thread.moves.clear();
        generate_by_call(position, &mut thread.moves);
        thread.guess_moves(position, &mut self.guesses);
        self.put_best_guess_first(&mut thread.moves);
        let mut gauge = Gauge::default();
        for index in 0..thread.moves.len() {
            let mv = thread.moves[index];
            let child = position.play(mv);
            let guess = self.guesses.get(index).copied();
            if let Some(guess) = guess
                && let Some(score) = gauge.hopeless(guess)
                && child.has_moves()
            {
                self.judged.push((mv, score, Ground::Guess));
                continue;
            }
            // Only what the rules call a repetition will do: proofs outlive the root.
            let value = if path.is_third_occurrence(&child, ply) {
                Valuation::exact(Score::DRAW)
            } else {
                -thread.quiescence(&child, Window::full(), 1)?
            };
            let is_proven = value.score().is_decisive() || value.is_exact();
            if let (Some(guess), false) = (guess, is_proven) {
                gauge.add(guess, value.score());
            }
            self.judged.push((mv, value.score(), if is_proven { Ground::Proof } else { Ground::Search }));
        }
        if self.judged.len() > MOST_CHILDREN {
            self.keep_best();
        }
        Ok(self.judged.len())
    }

    #[inline(always)]
    fn put_best_guess_first(&mut self, moves: &mut [Move]) {
        for index in 1..self.guesses.len() {
            if self.guesses[index] > self.guesses[0] {
                self.guesses.swap(0, index);
                moves.swap(0, index);
            }
        }
    }

    #[cold]
    fn keep_best(&mut self) {
        sort_by_key(&mut self.judged, |&(mv, score, _)| (-score, mv));
        self.judged.truncate(MOST_CHILDREN);
    }

    /// Makes leaves of `children`, one for each judged move, and returns the best score.
    #[inline(always)]
    pub fn fill(&mut self, children: &[Node], result_scale: f32) -> Score {
        let mut best = self.judged.first().map_or(Score::DRAW, |&(_, score, _)| score);
        for &(_, score, _) in &self.judged {
            best = best.max(score);
        }
        self.priors.clear();
        let mut total = 0.0;
        for &(_, score, _) in &self.judged {
            let weight = odds(score, best);
            self.priors.push(weight);
            total += weight;
        }
        for (index, &(mv, score, ground)) in self.judged.iter().enumerate() {
            let proof = (ground == Ground::Proof).then_some(score);
            children[index].reset(mv, score.expectation_at(result_scale), self.priors[index] / total, proof);
            if ground == Ground::Guess {
                children[index].mark_as_guess();
            }
        }
        best
    }
}

/// Evaluates those of a position's children that have only been guessed at.
#[inline(always)]
pub fn check_guesses<G: Searchable>(
    children: &[Node],
    position: &G,
    thread: &mut SearchThread<G>,
    result_scale: f32,
) {
    for child in children {
        if child.is_guess() {
            let guess = Score::from_expectation_at(result_scale, child.minimax());
            let score = -thread.evaluate(&position.play(child.mv())).score();
            child.correct(score.expectation_at(result_scale), odds(score, guess));
        }
    }
}

/// How many times the prior of one score is that of the other.
#[inline(always)]
fn odds(score: Score, other: Score) -> f32 {
    ((score.hundredths() - other.hundredths()) as f32 / PRIOR_TEMPERATURE).exp()
}

/// A policy only compares the moves of a position. Those that have been searched tell where its guesses lie.
#[derive(Default)]
struct Gauge {
    best: Option<Score>,
    /// Of the scores less their guesses.
    sum: i32,
    count: i32,
    mean: i32,
}

impl Gauge {
    #[inline(always)]
    fn add(&mut self, guess: i32, score: Score) {
        self.best = self.best.max(Some(score));
        self.sum += score.hundredths() - guess;
        self.count += 1;
        self.mean = self.sum / self.count;
    }

    /// The score that a guess stands for, if that is too low to be worth a search.
    #[inline(always)]
    fn hopeless(&self, guess: i32) -> Option<Score> {
        let hundredths = guess + self.mean;
        (hundredths + HOPELESS < self.best?.hundredths()).then(|| Score::estimate(hundredths))
    }
}
