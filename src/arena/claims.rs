//! A DXP engine may end a game that the rules have not. The referee looks at the position for itself.

use crate::engine::{Engine, Limits, Purpose};
use crate::game::{History, Notation, Outcome, Player};

const NODES: u64 = 300_000;
/// With no more plies than this to a draw by rule, the search sees far enough.
const SHORT_ENDING: u8 = 32;

/// The winner or a draw, and why, if the side to move was right to end the game.
pub fn judge<G: Notation>(game: &History<G>, claims_to_win: bool) -> Option<(Option<Player>, &'static str)> {
    let position = game.position();
    let mover = position.turn();
    let has_recurred =
        game.repeatable_hashes().any(|hash| hash == position.hash()) && position.repetition_draws();
    let is_ending = position.draw_counter().is_some_and(|counter| counter.limit <= SHORT_ENDING);
    match proven_outcome(game) {
        Some(Outcome::Win) if claims_to_win => Some((Some(mover), "a claimed win is proven")),
        Some(Outcome::Loss) => None,
        Some(_) => Some((None, "a claimed draw is proven")),
        None if claims_to_win => None,
        None if has_recurred => Some((None, "a draw is claimed in a position that has come before")),
        None => is_ending.then_some((None, "a draw is claimed in an ending that a count will soon draw")),
    }
}

/// With the built-in tables alone, so that it is the same on every machine.
fn proven_outcome<G: Notation>(game: &History<G>) -> Option<Outcome> {
    let mut listed = History::new(*game.start().listed()?);
    game.moves().iter().for_each(|&mv| listed.play(mv));
    let limits = Limits { nodes: Some(NODES), purpose: Purpose::Solve, ..Limits::default() };
    Engine::new(listed).start(limits).and_then(|search| search.wait()).ok()?.proven
}
