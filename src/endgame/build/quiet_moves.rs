//! What the moves that take nothing do in a slice, as tables that no longer depend on the rules.

use super::captures::best_free_capture;
use super::expanded::Expanded;
use super::placements::Placements;
use crate::cpu::call_with_best_isa;
use crate::endgame::slice::Slice;
use crate::endgame::value::Value;
use crate::game::draughts::board::{Bitboard, Direction, Square, bits};
use crate::game::draughts::{Draughts, Position, RuleSet, Rules, WHITE};
use crate::game::{Game, Move};

/// The value of a move, by that of the position which it leads to.
pub type Before = [u8; 256];
type BestCapture = fn(Position, &Expanded, &mut Vec<Move>) -> Value;

/// The rules, as they bear on one slice.
pub struct SliceRules {
    pub set: RuleSet,
    pub before_king_move: Before,
    pub before_step: Before,
    /// Where a crowning ends the game there is no table, and the value is at `ANY`.
    pub before_crowning: Before,
    pub blocked: Value,
    pub best_free_capture: Option<BestCapture>,
}

impl SliceRules {
    pub fn new<R: Rules>(slice: Slice) -> Self {
        // The count towards a draw goes by the material and the kind of move, so any position will do.
        let mut free = bits(R::SIZE.row(R::SIZE.side() - 1) | R::SIZE.row(R::SIZE.side() - 2));
        let [men, enemy_men, kings, enemy_kings] =
            slice.0.map(|count| free.by_ref().take(count.into()).sum::<Bitboard>());
        let position = Position {
            own: men | kings,
            enemy: enemy_men | enemy_kings,
            kings: kings | enemy_kings,
            turn: WHITE,
        };
        let before = |pieces: Bitboard, row: u32| {
            let mv = Move(bits(pieces).take(1).chain(bits(R::SIZE.row(row)).take(1)).sum());
            let next = Draughts::<R>::new(position.play::<R>(mv));
            let (restarts, limit) =
                (position.restarts_count::<R>(mv, &next.position), position.draw_limit::<R>());
            std::array::from_fn(|reply| {
                let reply =
                    if reply == 0 { Value::at_end(next.outcome_without_moves()) } else { Value(reply as u8) };
                reply.before(restarts, limit).0
            })
        };
        Self {
            set: R::SET,
            before_king_move: before(kings, 1),
            before_step: before(men, 1),
            before_crowning: before(men, 0),
            blocked: Value::at_end(R::SET.blocked),
            best_free_capture: if R::CAPTURE_IS_FREE {
                Some(|position, tables, scratch| {
                    call_with_best_isa!(best_free_capture::<R>, position, tables, scratch)
                })
            } else {
                None
            },
        }
    }
}

/// A king's move, if no man and no enemy king is on its way.
#[derive(Clone, Copy)]
pub struct KingMove {
    /// Of the mover's kings after it.
    pub rank: u32,
    pub to: Square,
    /// Otherwise it goes one square further than the move before.
    pub starts_line: bool,
}

/// By the rank of the mover's kings.
pub struct KingMoves {
    moves: Vec<KingMove>,
    firsts: Vec<usize>,
}

impl KingMoves {
    pub fn new(slice: Slice, placements: &Placements, rules: &RuleSet) -> Self {
        let group = slice.groups()[2];
        let (mut moves, mut firsts) = (Vec::new(), vec![0]);
        for &(kings, run) in &placements.0[2] {
            let free = rules.size.squares() & !kings;
            for king in bits(kings & !run.spent_king()) {
                let earlier = if run.king() == king { run.moves() } else { 0 };
                let run_moves = if group.has_runs { earlier + 1 } else { 0 };
                for direction in &Direction::ALL[..4] {
                    let line = std::iter::successors(Some(king), |&at| {
                        Some(direction.step(at) & free).filter(|&to| to != 0)
                    });
                    for (length, to) in
                        line.skip(1).take(if rules.kings_fly { usize::MAX } else { 1 }).enumerate()
                    {
                        let after = kings ^ king ^ to;
                        let rank = (group.rank(after) + group.run_rank(after, to, run_moves)) as u32;
                        moves.push(KingMove { rank, to: Square::first_of(to), starts_line: length == 0 });
                    }
                }
            }
            firsts.push(moves.len());
        }
        Self { moves, firsts }
    }

    pub fn memory_for(slice: Slice) -> u64 {
        const MOVES_OF_A_KING: u64 = 12;
        let kings = slice.groups()[2];
        kings.ranks() * kings.count as u64 * MOVES_OF_A_KING * size_of::<KingMove>() as u64
    }

    #[inline(always)]
    pub fn from(&self, rank: usize) -> &[KingMove] {
        &self.moves[self.firsts[rank]..self.firsts[rank + 1]]
    }
}
