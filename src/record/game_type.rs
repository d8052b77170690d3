//! Which game a record holds: by its tags, or else by the look of it.

use super::Tags;
use super::parser::RawGame;
use crate::game::{Described, GAMES, Notation, catalogue, excerpt};

/// The other `GameType` numbers of the PDN standard and of lidraughts.
const OTHER_TYPES: [(&str, &str); 13] = [
    ("0", "chess"),
    ("21", "English draughts (8x8)"),
    ("22", "Italian draughts (8x8)"),
    ("23", "American pool (8x8)"),
    ("24", "Spanish draughts (8x8)"),
    ("25", "Russian draughts (8x8)"),
    ("26", "Brazilian draughts (8x8)"),
    ("27", "Canadian draughts (12x12)"),
    ("28", "Portuguese draughts (8x8)"),
    ("29", "Czech draughts (8x8)"),
    ("30", "Turkish draughts (8x8)"),
    ("31", "Thai draughts (8x8)"),
    ("41", "Spantsiretti (10x8)"),
];
pub const SMALL_BOARD_GUESS: &str =
    "there is no GameType tag, and this looks like an 8x8 game, which Damier does not play";

/// The initial position of the game that the tags name, if they name one, or else why it cannot be played.
pub fn declared<G: Notation>(tags: &Tags) -> Result<Option<G>, String> {
    let given = |name| tags.get(name).map(str::trim).filter(|value| !value.is_empty() && *value != "?");
    let unplayed = |what: &str| Err(format!("it is {what}, which Damier does not play"));
    let variant = given("Variant");
    if let Some(game) = variant.and_then(|name| G::start(name).ok()) {
        return Ok(Some(game));
    }
    let number = given("GameType").map(|value| value.split(',').next().unwrap_or_default().trim());
    let by_number =
        GAMES.iter().find(|game| number.is_some_and(|number| game.pdn.game_types.contains(&number)));
    if let Some(number) = number.filter(|_| by_number.is_none()) {
        let name = OTHER_TYPES
            .iter()
            .find(|(known, _)| *known == number)
            .map_or("an unknown game", |(_, name)| name);
        return unplayed(&format!("{name} (GameType {})", excerpt(number)));
    }
    let lower = variant.map(str::to_lowercase).unwrap_or_default();
    let by_name = GAMES.iter().find(|game| game.pdn.variants.contains(&lower.as_str()));
    if let Some(name) = variant.filter(|_| by_name.is_none()) {
        return unplayed(&format!("the variant '{}'", excerpt(name)));
    }
    // The default game's other names, such as "From Position", are also given to games of other types.
    let found = by_name.filter(|&&game| game != catalogue::DEFAULT).or(by_number).or(by_name);
    Ok(found.and_then(|game| G::start(game.name).ok()))
}

/// The tag that says which game this is. PDN has no number for some of ours.
pub fn declaration(game: &impl Notation) -> (&'static str, String) {
    match game.description().and_then(|game| game.pdn.game_types.first()) {
        Some(&number) => ("GameType", number.to_owned()),
        None => ("Variant", game.game_name()),
    }
}

/// The result in the points that the game's players count.
pub fn customary_result<'a>(game: &impl Notation, result: &'a str) -> &'a str {
    let in_ones =
        [("2-0", "1-0"), ("1-1", "1/2-1/2"), ("0-2", "0-1")].into_iter().find(|(twos, _)| *twos == result);
    let counts_ones = game.description().is_some_and(|game| game.pdn.win_is_one_point);
    in_ones.filter(|_| counts_ones).map_or(result, |(_, ones)| ones)
}

/// Kōnane shows by the slashes in its position, or by an opening removal.
pub fn looks_like_konane(raw: &RawGame) -> bool {
    let is_removal =
        |text: &str| text.starts_with(char::is_alphabetic) && text.matches(char::is_alphabetic).count() == 1;
    raw.tags
        .get("FEN")
        .map_or_else(|| raw.main_moves().next().is_some_and(is_removal), |fen| fen.contains('/'))
}

/// The numbers below 64 in a game's position and main line, as a set.
pub fn squares_named(raw: &RawGame) -> u64 {
    let numbers = raw
        .tags
        .get("FEN")
        .into_iter()
        .chain(raw.main_moves())
        .flat_map(|text| text.split(|c: char| !c.is_ascii_digit()));
    numbers.filter_map(|digits| digits.parse::<u32>().ok()).fold(0, |set, number| set | 1 << number.min(63))
}

pub fn fit_small_board(squares: u64) -> bool {
    squares != 0 && squares >> 33 == 0
}

/// Whether the first move is one of an 8×8 board: by letters, or from the front row of either side.
pub fn opens_like_small_board(raw: &RawGame) -> bool {
    let Some(first) = raw.main_moves().next() else { return false };
    let squares: Vec<u32> = first.split('-').filter_map(|digits| digits.parse().ok()).collect();
    first.starts_with(char::is_alphabetic)
        || raw.tags.get("FEN").is_none() && matches!(squares[..], [9..=12, 13..=16] | [21..=24, 17..=20])
}
