//! Pairs of games between two settings of this program, with no other process and no protocol between them.

use std::io;

use crate::endgame::Tables;
use crate::eval::Weights;
use crate::game::{AnyGame, Game, History, Outcome, Player, Tuning};
use crate::search::{Control, Limits, Request, Searcher};

const HASH_BYTES: usize = 4 << 20;
const LONGEST_GAME: usize = 400;
/// A game is won once both sides have seen this lead, in hundredths of a man, for so many plies in a row.
const WINNING_LEAD: i32 = 250;
const PLIES_TO_AGREE: i32 = 4;

#[derive(Clone, Copy)]
pub struct Contender<'a> {
    pub weights: &'a Weights,
    pub tuning: Tuning,
}

pub struct Duel<'a> {
    /// They end the games. The searches do without them.
    pub tables: &'a Tables,
    pub limits: Limits,
}

impl Duel<'_> {
    /// The half points, from 0 to 4, that the first contender takes from `opening` with both colours.
    pub fn pair(&self, opening: &AnyGame, [first, second]: [Contender; 2]) -> io::Result<usize> {
        let as_first = self.game(opening, [first, second])?;
        let as_second = -self.game(opening, [second, first])?;
        Ok(as_first as usize + as_second as usize)
    }

    /// The result for the first of `sides`, which plays [`Player::First`].
    fn game(&self, opening: &AnyGame, sides: [Contender; 2]) -> io::Result<Outcome> {
        let searcher = |side: Contender| {
            if side.tuning.prefers_mcts {
                Searcher::mcts(HASH_BYTES)
            } else {
                Searcher::alpha_beta(HASH_BYTES)
            }
        };
        let mut searchers = [searcher(sides[0])?, searcher(sides[1])?];
        let no_tables = Tables::default();
        let mut game = History::new(*opening);
        // How many plies in a row have had the first side winning or, below zero, losing.
        let mut streak = 0;
        while game.moves().len() < LONGEST_GAME {
            let turn = game.position().turn();
            let for_first = |outcome: Outcome| if turn == Player::First { outcome } else { -outcome };
            if let Some(outcome) =
                game.outcome().or_else(|| game.position().table_outcome(self.tables, &mut Vec::new()))
            {
                return Ok(for_first(outcome));
            }
            let Contender { weights, tuning } = sides[turn.index()];
            let control = Control::new();
            let request = Request {
                tuning: Some(tuning),
                ..Request::plain(self.limits, &control, &no_tables, weights)
            };
            let report = searchers[turn.index()].run(&game, &request, &mut |_| ());
            let lead = if turn == Player::First { report.score() } else { -report.score() }.hundredths();
            streak = match lead {
                WINNING_LEAD.. => streak.max(0) + 1,
                _ if lead <= -WINNING_LEAD => streak.min(0) - 1,
                _ => 0,
            };
            if i32::abs(streak) >= PLIES_TO_AGREE {
                return Ok(if streak > 0 { Outcome::Win } else { Outcome::Loss });
            }
            game.play(report.best().unwrap_or_default());
        }
        Ok(Outcome::Draw)
    }
}
