//! Why a game name, a position or a move was refused.

/// A refusal, in words fit to show to a player.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no game of that name or size.
    #[error("{0}")]
    Game(String),
    /// The position is malformed, or breaks a rule.
    #[error("{0}")]
    Position(String),
    /// The move is malformed, illegal or ambiguous.
    #[error("{0}")]
    Move(String),
}

/// The start of what a user wrote, short and printable enough to repeat in a message.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 60;
    let mut shown: String =
        text.chars().take(LONGEST).map(|c| if c.is_control() { '?' } else { c }).collect();
    if text.chars().nth(LONGEST).is_some() {
        shown.push_str("...");
    }
    shown
}
