//! A game so far, and whether it has ended.

use super::error::Cause;
use super::{DrawCounter, Error, Game, Move, Notation, Outcome, Player};

/// A starting position and the moves played from it.
///
/// ```
/// use damier::game::{AnyGame, History, Notation, Player};
///
/// let mut game = History::new(AnyGame::start("international")?.parse_position("W:W32:B28")?);
/// game.play_text("32x23")?;
/// assert_eq!(game.ending().and_then(|ending| ending.winner), Some(Player::First));
/// # Ok::<(), damier::game::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct History<G> {
    earlier: Vec<G>,
    moves: Vec<Move>,
    current: G,
}

/// How a game ended under its rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ending {
    /// `None` in a draw.
    pub winner: Option<Player>,
    /// The rule that ended it: `no moves`, `crowning`, `repetition` or `move limit`.
    pub reason: &'static str,
}

impl<G: Game> History<G> {
    /// A game with no moves yet.
    pub fn new(start: G) -> Self {
        Self { earlier: Vec::new(), moves: Vec::new(), current: start }
    }

    /// The position that the game began in.
    pub fn start(&self) -> &G {
        self.earlier.first().unwrap_or(&self.current)
    }

    /// The position now.
    pub fn position(&self) -> &G {
        &self.current
    }

    /// The moves played.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The starting position, and the one after each move.
    pub fn positions(&self) -> impl Iterator<Item = &G> {
        self.earlier.iter().chain([&self.current])
    }

    /// Plays a move that is legal in the current position.
    pub fn play(&mut self, mv: Move) {
        self.earlier.push(self.current);
        self.moves.push(mv);
        self.current = self.current.play(mv);
    }

    /// Takes back the last move, if there is one.
    pub fn undo(&mut self) -> Option<Move> {
        self.current = self.earlier.pop()?;
        self.moves.pop()
    }

    /// How the game has ended in the current position, if it has.
    pub fn ending(&self) -> Option<Ending> {
        let position = &self.current;
        if !position.has_moves() {
            let winner = match position.outcome_without_moves() {
                Outcome::Win => Some(position.turn()),
                Outcome::Loss => Some(position.turn().opponent()),
                Outcome::Draw => None,
            };
            return Some(Ending { winner, reason: position.reason_without_moves() });
        }
        let counter = position.draw_counter()?;
        if counter.plies_left() == 0 {
            return Some(Ending { winner: None, reason: "move limit" });
        }
        let recurrences = self.repeatable_hashes().filter(|&hash| hash == position.hash()).count();
        (recurrences >= 2 && position.repetition_draws())
            .then_some(Ending { winner: None, reason: "repetition" })
    }

    /// The result for the side to move, if the game has ended.
    pub(crate) fn outcome(&self) -> Option<Outcome> {
        let for_mover = |winner| if winner == self.current.turn() { Outcome::Win } else { Outcome::Loss };
        Some(self.ending()?.winner.map_or(Outcome::Draw, for_mover))
    }

    /// The last plies of the game, as far back as the draw counter reaches. A search needs no more.
    pub(crate) fn recent(&self) -> Self {
        let plies = self.current.draw_counter().map_or(0, |counter| counter.plies.into());
        let first = self.moves.len().saturating_sub(plies);
        let earlier = self.earlier[first..].to_vec();
        Self { earlier, moves: self.moves[first..].to_vec(), current: self.current }
    }

    /// The hashes of the earlier positions that could come again, oldest first.
    pub(crate) fn repeatable_hashes(&self) -> impl Iterator<Item = u64> {
        let plies = self.current.draw_counter().map_or(0, |counter| match counter.plies {
            DrawCounter::MOST_PLIES => usize::MAX,
            plies => plies.into(),
        });
        self.earlier[self.earlier.len().saturating_sub(plies)..].iter().map(G::hash)
    }
}

impl<G: Notation> History<G> {
    /// Reads a position under the same rules as `rules`, and plays a list of moves from it.
    pub fn from_text(rules: &G, position: &str, moves: &str) -> Result<Self, Error> {
        let mut game = Self::new(rules.parse_position(position)?);
        game.play_text(moves)?;
        Ok(game)
    }

    /// Plays a list of moves, which may carry move numbers. After an error nothing has been played.
    pub fn play_text(&mut self, moves: &str) -> Result<(), Error> {
        let mut position = self.current;
        let mut parsed = Vec::new();
        for word in moves.split(|c: char| c.is_whitespace() || c == ',') {
            let text = without_move_number(word);
            if !text.is_empty() {
                let ply = parsed.len() + 1;
                let mv = position.parse_move(text).map_err(|cause| {
                    if ply > 1 { Error::Move(Cause::AtPly.with(&[&ply, &cause])) } else { cause }
                })?;
                position = position.play(mv);
                parsed.push(mv);
            }
        }
        parsed.into_iter().for_each(|mv| self.play(mv));
        Ok(())
    }
}

fn without_move_number(word: &str) -> &str {
    let after_digits = word.trim_start_matches(|c: char| c.is_ascii_digit());
    if after_digits.starts_with('.') { after_digits.trim_start_matches('.') } else { word }
}
