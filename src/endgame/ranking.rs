//! What the tables say of each move, and which to play. It serves the root and the tools, so it is compiled once.

use std::cmp::Reverse;

use super::distance::{ends_within, exact_value, is_fresh, outcome, plies_left, value_of};
use super::tables::Tables;
use super::value::Value;
use crate::game::catalogue::Typed;
use crate::game::{AnyGame, DrawCounter, Game, Move, Outcome, Tension};
use crate::sorting::sort_by_key;

/// All that the tables say of a position, or of a move, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TableVerdict {
    /// The result if there were no move limits.
    pub in_theory: Outcome,
    /// The result under the move limits, with the count where it stands.
    pub in_play: Outcome,
    /// In a game that will be won: the plies until it ends, or the count starts again.
    pub distance: Option<u8>,
}

impl TableVerdict {
    /// Greater is better: a nearer win, or a later loss.
    fn rank(self) -> impl Ord {
        let distance = self.distance.map_or(0, i32::from);
        (self.in_play, self.in_theory, if self.in_play == Outcome::Win { -distance } else { distance })
    }
}

impl AnyGame {
    /// Every legal move, best first. In a won position the first makes the fastest progress.
    pub(crate) fn moves_by_table(&self, tables: &Tables) -> Option<Vec<Move>> {
        let game = &self.typed;
        let scratch = &mut Vec::new();
        let result = self.table_outcome(tables, scratch)?;
        let mut ranked = Vec::new();
        for mv in game.legal_moves() {
            let child = game.play(mv);
            let for_mover = -outcome(&child, tables, scratch)?;
            let stays_drawn = (result, for_mover) == (Outcome::Draw, Outcome::Draw);
            let appeal = if stays_drawn { appeal_in_draw(&child, tables) } else { 0 };
            let value = before(game, &child, value_of(&child, tables, scratch)?);
            ranked.push((for_mover, value, appeal, mv));
        }
        sort_by_key(&mut ranked, |&rank| Reverse(rank));
        // The tables round short distances, so the fastest of those moves has to be searched for.
        let rounded = ranked
            .iter()
            .take_while(|rank| (rank.0, rank.1) == (Outcome::Win, Value::win(Value::SHORT + 1)))
            .count();
        let mut fastest_within = |plies| {
            ranked[..rounded].iter().position(|rank| ends_within(&game.play(rank.3), plies, tables, scratch))
        };
        if let Some(fastest) = (0..Value::SHORT).find_map(&mut fastest_within) {
            ranked.swap(0, fastest);
        }
        Some(ranked.into_iter().map(|rank| rank.3).collect())
    }

    /// The verdict on a move, or with `None` on the position.
    pub(crate) fn verdict(&self, mv: Option<Move>, tables: &Tables) -> Option<TableVerdict> {
        let game = &self.typed;
        let scratch = &mut Vec::new();
        self.table_outcome(tables, scratch)?;
        let value = match mv.map(|mv| game.play(mv)) {
            None => exact_value(game, tables, scratch)?,
            Some(child) => before(game, &child, exact_value(&child, tables, scratch)?),
        };
        let distance = value.distance().filter(|&distance| distance <= plies_left(game));
        Some(TableVerdict {
            in_theory: value.in_theory(),
            in_play: distance.map_or(Outcome::Draw, |_| value.in_theory()),
            distance,
        })
    }

    /// Every legal move with its verdict, best first.
    pub(crate) fn move_verdicts(&self, tables: &Tables) -> Option<Vec<(Move, TableVerdict)>> {
        let judged =
            self.moves_by_table(tables)?.into_iter().map(|mv| Some((mv, self.verdict(Some(mv), tables)?)));
        let mut verdicts: Vec<_> = judged.collect::<Option<_>>()?;
        sort_by_key(&mut verdicts, |(_, verdict)| Reverse(verdict.rank()));
        Some(verdicts)
    }
}

/// The value of the move from `game` to `child`, given the child's.
fn before(game: &Typed, child: &Typed, value: Value) -> Value {
    value.before(is_fresh(child), game.draw_counter().map_or(DrawCounter::NO_LIMIT, |counter| counter.limit))
}

/// Between moves that draw: give nothing away, and then leave the opponent the most ways to go wrong.
fn appeal_in_draw(child: &Typed, tables: &Tables) -> usize {
    if child.tension() != Tension::Calm {
        return 0;
    }
    let replies = child.legal_moves();
    let scratch = &mut Vec::new();
    let losing =
        replies.iter().filter(|&&mv| outcome(&child.play(mv), tables, scratch) == Some(Outcome::Win)).count();
    1 + 100 * losing / replies.len().max(1)
}
