//! Ending a game before the rules do.

use crate::game::Player;

const PLIES_TO_AGREE_A_WIN: usize = 6;
const PLIES_TO_AGREE_A_DRAW: usize = 20;
const EARLIEST_DRAW_PLY: usize = 80;

#[derive(Clone, Copy, Debug)]
pub struct Adjudication {
    pub max_plies: usize,
    pub win_score: Option<f64>,
    pub draw_score: Option<f64>,
}

impl Adjudication {
    /// The winner, or `None` for a draw, and why. `scores` are the engines' own, one a ply, in men
    /// for the first player.
    pub fn verdict(&self, plies: usize, scores: &[Option<f64>]) -> Option<(Option<Player>, &'static str)> {
        let all_last = |count: usize, test: &dyn Fn(f64) -> bool| {
            scores.len() >= count
                && scores[scores.len() - count..].iter().all(|score| score.is_some_and(test))
        };
        for (winner, sign) in [(Player::First, 1.0), (Player::Second, -1.0)] {
            if self
                .win_score
                .is_some_and(|lead| all_last(PLIES_TO_AGREE_A_WIN, &|score| sign * score >= lead))
            {
                return Some((Some(winner), "both engines see a win"));
            }
        }
        let is_level =
            self.draw_score.is_some_and(|lead| all_last(PLIES_TO_AGREE_A_DRAW, &|score| score.abs() <= lead));
        if is_level && plies >= EARLIEST_DRAW_PLY {
            return Some((None, "both engines see a draw"));
        }
        (plies >= self.max_plies).then_some((None, "the game is too long"))
    }
}
