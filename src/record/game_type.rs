//! Which game a record holds: by its tags, or else by the look of it.

use super::Tags;
use super::parser::RawGame;
use crate::game::{Notation, excerpt};

/// The `GameType` numbers of our games, in the PDN standard and at lidraughts. A game's first is written.
const OUR_TYPES: [(&str, &str); 6] = [
    ("20", "international"),
    ("99", "international"),
    ("40", "frisian"),
    (FRYSK, "frisian"),
    ("96", "breakthrough"),
    ("98", "antidraughts"),
];
/// Frysk! is Frisian with five men a side.
const FRYSK: &str = "97";
const FRYSK_START: &str = "W:W46-50:B1-5";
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
const NAMES_OF_INTERNATIONAL: [&str; 4] = ["standard", "normal", "from position", "fromposition"];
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
    let ours = OUR_TYPES.iter().find(|(known, _)| Some(*known) == number).map(|&(_, name)| name);
    if number == Some(FRYSK)
        || variant.is_some_and(|name| name.trim_end_matches('!').eq_ignore_ascii_case("frysk"))
    {
        return Ok(G::start("frisian").and_then(|rules| rules.parse_position(FRYSK_START)).ok());
    }
    if let Some(number) = number.filter(|_| ours.is_none()) {
        let name = OTHER_TYPES
            .iter()
            .find(|(known, _)| *known == number)
            .map_or("an unknown game", |(_, name)| name);
        return unplayed(&format!("{name} (GameType {})", excerpt(number)));
    }
    if let Some(name) = variant.filter(|name| !NAMES_OF_INTERNATIONAL.contains(&name.to_lowercase().as_str()))
    {
        return unplayed(&format!("the variant '{}'", excerpt(name)));
    }
    Ok(ours.or(variant.and(Some("international"))).and_then(|name| G::start(name).ok()))
}

/// The tag that says which game this is. PDN has no number for some of ours.
pub fn declaration(game: &impl Notation) -> (&'static str, String) {
    let name = game.game_name();
    match OUR_TYPES.iter().find(|(_, known)| *known == name) {
        Some(&(number, _)) => ("GameType", number.to_owned()),
        None => ("Variant", name),
    }
}

/// Frisian players count a win as one point, and all others as two.
pub fn customary_result<'a>(game: &impl Notation, result: &'a str) -> &'a str {
    let in_ones =
        [("2-0", "1-0"), ("1-1", "1/2-1/2"), ("0-2", "0-1")].into_iter().find(|(twos, _)| *twos == result);
    in_ones.filter(|_| game.game_name() == "frisian").map_or(result, |(_, ones)| ones)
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
