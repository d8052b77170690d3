//! What a table knows of a position.

use crate::cpu::call_with_best_isa;
use crate::game::draughts::{Draughts, Rules};
use crate::game::{Game, Move, Outcome, Tension, generate_by_call};

/// A result for the side to move. Greater is better, and it fits in a byte.
///
/// A win or a loss has a distance: the plies, with best play, until the game ends or the count towards
/// a draw starts again in a position with the same result. If the move limits do not allow that many,
/// there or later, the result is *barred*: it stands in theory, but the game is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Value(pub u8);

impl Value {
    /// For an entry that nobody will read. It is below every real value.
    pub const ANY: Self = Self(0);
    pub const BARRED_LOSS: Self = Self(126);
    pub const DRAW: Self = Self(127);
    pub const BARRED_WIN: Self = Self(128);
    /// Most tables store every distance up to this as this. A short search finds the exact one.
    pub const SHORT: u8 = 4;
    /// The greatest distance that fits. Only a game with no move limit can need more.
    pub const LONGEST: u8 = 124;

    #[inline(always)]
    pub const fn loss(distance: u8) -> Self {
        Self(1 + distance)
    }

    #[inline(always)]
    pub const fn win(distance: u8) -> Self {
        Self::loss(distance).reversed()
    }

    /// The same result for the other side.
    #[inline(always)]
    pub const fn reversed(self) -> Self {
        Self((2 * Self::DRAW.0).saturating_sub(self.0))
    }

    #[inline(always)]
    pub fn at_end(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Loss => Self::loss(0),
            Outcome::Draw => Self::DRAW,
            Outcome::Win => Self::win(0),
        }
    }

    /// The result if there were no move limits.
    #[inline(always)]
    pub fn in_theory(self) -> Outcome {
        match self.cmp(&Self::DRAW) {
            std::cmp::Ordering::Less => Outcome::Loss,
            std::cmp::Ordering::Equal => Outcome::Draw,
            std::cmp::Ordering::Greater => Outcome::Win,
        }
    }

    /// The distance of a win or a loss that is not barred.
    #[inline(always)]
    pub fn distance(self) -> Option<u8> {
        let as_loss = self.min(self.reversed());
        (as_loss < Self::BARRED_LOSS).then(|| as_loss.0.saturating_sub(1))
    }

    /// The same side's result at another distance, barred if that is over `limit`.
    #[inline(always)]
    pub fn at_distance(self, distance: u8, limit: u8) -> Self {
        let as_loss =
            if distance > limit.min(Self::LONGEST) { Self::BARRED_LOSS } else { Self::loss(distance) };
        if self < Self::DRAW { as_loss } else { as_loss.reversed() }
    }

    /// The value of a move that leads to a position with this value.
    #[inline(always)]
    pub fn before(self, restarts_count: bool, limit: u8) -> Self {
        match self.distance() {
            Some(distance) => {
                self.reversed().at_distance(if restarts_count { 1 } else { distance + 1 }, limit)
            }
            None => self.reversed(),
        }
    }

    /// As the tables that round short distances store it.
    #[inline(always)]
    pub fn rounded(self) -> Self {
        if self == Self::ANY { self } else { self.clamp(Self::loss(Self::SHORT), Self::win(Self::SHORT)) }
    }
}

/// Somewhere to find the values that tables hold: in files, or in memory during a build.
pub trait Source {
    /// Whether `stored` has a position even if a capture must be made.
    const HAS_CAPTURES: bool = false;

    /// The value of a position with pieces on both sides and no capture that must be made.
    fn stored<R: Rules>(&self, game: &Draughts<R>) -> Option<Value>;

    /// The value of any position. The tables leave forced captures out, so those are played here.
    #[inline(always)]
    fn value<R: Rules>(&self, game: &Draughts<R>, scratch: &mut Vec<Move>) -> Option<Value> {
        if game.position.own == 0 || game.is_won_by_crowning() {
            Some(Value::at_end(game.outcome_without_moves()))
        } else if !Self::HAS_CAPTURES && game.tension() == Tension::MustCapture {
            call_with_best_isa!(Self::best_move_value, self, game, scratch)
        } else {
            self.stored(game)
        }
    }

    #[inline(always)]
    fn move_value<R: Rules>(&self, game: &Draughts<R>, mv: Move, scratch: &mut Vec<Move>) -> Option<Value> {
        let position = &game.position;
        let next = game.play(mv).with_fresh_counter();
        let value = self.value(&next, scratch)?;
        Some(value.before(position.restarts_count::<R>(mv, &next.position), position.draw_limit::<R>()))
    }

    /// The value that a position has by its successors.
    #[inline(always)]
    fn best_move_value<R: Rules>(&self, game: &Draughts<R>, scratch: &mut Vec<Move>) -> Option<Value> {
        let first = scratch.len();
        generate_by_call(game, scratch);
        let mut best = Some(if scratch.len() == first {
            Value::at_end(game.outcome_without_moves())
        } else {
            Value::ANY
        });
        for index in first..scratch.len() {
            let value = self.move_value(game, scratch[index], scratch);
            best = if best.is_some() && value.is_some() { best.max(value) } else { None };
            if best >= Some(Value::win(1)) {
                break;
            }
        }
        scratch.truncate(first);
        best
    }
}
