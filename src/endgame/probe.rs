//! Asking the tables about a position in a game, with its count towards a draw.

use std::cmp::Reverse;

use super::slice::Slice;
use super::tables::Tables;
use super::value::{Source, Value};
use crate::game::draughts::{Draughts, Rules};
use crate::game::konane::{Cells, Konane};
use crate::game::{AnyGame, DrawCounter, Game, Move, Outcome, Tension, with_game};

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

/// A game as the tables know it. The defaults are for one that has none.
pub trait Probe: Game {
    /// The result under the move limits. `scratch` is working space, and is left as it was found.
    #[inline(always)]
    fn table_outcome(&self, _tables: &Tables, _scratch: &mut Vec<Move>) -> Option<Outcome> {
        None
    }

    /// Whether so many pieces have yet to come off that few lines into the tables can matter.
    fn is_far_from(&self, _tables: &Tables) -> bool {
        false
    }

    /// Every legal move, best first. In a won position the first makes the fastest progress.
    fn moves_by_table(&self, _tables: &Tables) -> Option<Vec<Move>> {
        None
    }

    /// The verdict on a move, or with `None` on the position.
    fn verdict(&self, _mv: Option<Move>, _tables: &Tables) -> Option<TableVerdict> {
        None
    }

    /// Every legal move with its verdict, best first.
    fn move_verdicts(&self, tables: &Tables) -> Option<Vec<(Move, TableVerdict)>> {
        let judged =
            self.moves_by_table(tables)?.into_iter().map(|mv| Some((mv, self.verdict(Some(mv), tables)?)));
        let mut verdicts: Vec<_> = judged.collect::<Option<_>>()?;
        verdicts.sort_by_key(|(_, verdict)| Reverse(verdict.rank()));
        Some(verdicts)
    }
}

impl<C: Cells> Probe for Konane<C> {}

impl Probe for AnyGame {
    fn table_outcome(&self, tables: &Tables, scratch: &mut Vec<Move>) -> Option<Outcome> {
        with_game!(self, game => game.table_outcome(tables, scratch))
    }

    fn moves_by_table(&self, tables: &Tables) -> Option<Vec<Move>> {
        with_game!(self, game => game.moves_by_table(tables))
    }

    fn verdict(&self, mv: Option<Move>, tables: &Tables) -> Option<TableVerdict> {
        with_game!(self, game => game.verdict(mv, tables))
    }
}

impl<R: Rules> Probe for Draughts<R> {
    #[inline(always)]
    fn table_outcome(&self, tables: &Tables, scratch: &mut Vec<Move>) -> Option<Outcome> {
        if self.position.occupied().count_ones() > tables.pieces() {
            None
        } else {
            outcome(self, tables, scratch)
        }
    }

    fn is_far_from(&self, tables: &Tables) -> bool {
        const FAR_PIECES: u32 = 14;
        self.position.occupied().count_ones() >= tables.pieces() + FAR_PIECES
    }

    fn moves_by_table(&self, tables: &Tables) -> Option<Vec<Move>> {
        let scratch = &mut Vec::new();
        let result = self.table_outcome(tables, scratch)?;
        let mut ranked = Vec::new();
        for mv in self.legal_moves() {
            let child = self.play(mv);
            let for_mover = -outcome(&child, tables, scratch)?;
            let appeal = if (result, for_mover) == (Outcome::Draw, Outcome::Draw) {
                appeal_in_draw(&child, tables)
            } else {
                0
            };
            ranked.push((for_mover, tables.move_value(self, mv, scratch)?, appeal, mv));
        }
        ranked.sort_by_key(|&rank| Reverse(rank));
        // The tables round short distances, so the fastest of those moves has to be searched for.
        let rounded = ranked
            .iter()
            .take_while(|rank| (rank.0, rank.1) == (Outcome::Win, Value::win(Value::SHORT + 1)))
            .count();
        let mut fastest_within = |plies| {
            ranked[..rounded].iter().position(|rank| ends_within(&self.play(rank.3), plies, tables, scratch))
        };
        if let Some(fastest) = (0..Value::SHORT).find_map(&mut fastest_within) {
            ranked.swap(0, fastest);
        }
        Some(ranked.into_iter().map(|rank| rank.3).collect())
    }

    fn verdict(&self, mv: Option<Move>, tables: &Tables) -> Option<TableVerdict> {
        let scratch = &mut Vec::new();
        self.table_outcome(tables, scratch)?;
        let value = match mv {
            None => exact_value(self, tables, scratch)?,
            Some(mv) => {
                let child = self.play(mv);
                exact_value(&child, tables, scratch)?
                    .before(is_fresh(&child), self.position.draw_limit::<R>())
            }
        };
        let distance = value.distance().filter(|&distance| distance <= plies_left(self));
        Some(TableVerdict {
            in_theory: value.in_theory(),
            in_play: distance.map_or(Outcome::Draw, |_| value.in_theory()),
            distance,
        })
    }
}

fn plies_left<R: Rules>(game: &Draughts<R>) -> u8 {
    let limited = game.draw_counter().filter(|counter| counter.limit != DrawCounter::NO_LIMIT);
    limited.map_or(u8::MAX, DrawCounter::plies_left)
}

/// Whether the move that led here started the count again.
fn is_fresh<R: Rules>(game: &Draughts<R>) -> bool {
    game.draw_counter().is_none_or(|counter| counter.plies == 0)
}

#[inline(never)]
fn outcome<R: Rules>(game: &Draughts<R>, tables: &Tables, scratch: &mut Vec<Move>) -> Option<Outcome> {
    let left = plies_left(game);
    let value =
        if left < Value::SHORT { exact_value(game, tables, scratch) } else { tables.value(game, scratch) }?;
    Some(if value.distance().is_some_and(|distance| distance <= left) {
        value.in_theory()
    } else {
        Outcome::Draw
    })
}

fn is_rounded<R: Rules>(game: &Draughts<R>, value: Value) -> bool {
    value.distance() == Some(Value::SHORT) && !Slice::of(&game.position, R::SET.kings).has_exact_distances()
}

fn exact_value<R: Rules>(game: &Draughts<R>, tables: &Tables, scratch: &mut Vec<Move>) -> Option<Value> {
    let value = tables.value(game, scratch)?;
    if !is_rounded(game, value) {
        return Some(value);
    }
    let shorter = (0..Value::SHORT).find(|&plies| ends_within(game, plies, tables, scratch));
    Some(shorter.map_or(value, |distance| value.at_distance(distance, u8::MAX)))
}

/// Whether the position is won or lost at a distance of `plies` or less.
fn ends_within<R: Rules>(game: &Draughts<R>, plies: u8, tables: &Tables, scratch: &mut Vec<Move>) -> bool {
    let Some(value) = tables.value(game, scratch) else { return false };
    if !is_rounded(game, value) {
        return value.distance().is_some_and(|distance| distance <= plies);
    }
    if plies == 0 || !game.has_moves() {
        return !game.has_moves();
    }
    let is_winning = value > Value::DRAW;
    let mut moves = game.legal_moves().into_iter();
    let mut is_in_time = |mv| {
        let child = game.play(mv);
        // With the last ply, only a move that ends something can be in time. That spares most probes.
        let may_be = is_fresh(&child) || plies > 1 || !child.has_moves();
        may_be
            && (!is_winning || tables.value(&child, scratch).is_some_and(|reply| reply < Value::BARRED_LOSS))
            && (is_fresh(&child) || ends_within(&child, plies - 1, tables, scratch))
    };
    if is_winning { moves.any(&mut is_in_time) } else { moves.all(&mut is_in_time) }
}

/// Between moves that draw: give nothing away, and then leave the opponent the most ways to go wrong.
fn appeal_in_draw<R: Rules>(child: &Draughts<R>, tables: &Tables) -> usize {
    if child.tension() != Tension::Calm {
        return 0;
    }
    let (replies, scratch) = (child.legal_moves(), &mut Vec::new());
    let losing =
        replies.iter().filter(|&&mv| outcome(&child.play(mv), tables, scratch) == Some(Outcome::Win)).count();
    1 + 100 * losing / replies.len().max(1)
}
