//! Which game a record holds: by its tags, or else by the look of it.

use super::Tags;
use super::raw::RawGame;
use crate::game::{Described, Description, GAMES, Notation, catalogue, excerpt};

/// The other `GameType` numbers of the PDN standard and of lidraughts.
const OTHER_TYPES: [(&str, &str); 15] = [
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
    ("64", "a game on 8x8"),
    ("144", "a game on 12x12"),
];
/// Chinese collections give the number of cells, which leaves the rules open.
const BOARD_TYPES: [&str; 2] = ["100", "10x10"];
/// Words in a variant's name that do not tell one from another.
const IDLE_WORDS: [&str; 9] =
    ["draughts", "checkers", "dammen", "dames", "rules", "game", "10x10", "fmjd", "polish"];
pub const SMALL_BOARD_GUESS: &str =
    "there is no GameType tag, and this looks like an 8x8 game, which Damier does not play";

/// The initial position of the game that the tags name, if they name one, or else why it cannot be played.
pub fn declared<G: Notation>(tags: &Tags, default_game: &G) -> Result<Option<G>, String> {
    let given = |name| tags.get(name).map(str::trim).filter(|value| !["", "?", "-"].contains(value));
    let unplayed = |what: &str| Err(format!("it is {what}, which Damier does not play"));
    let variant = given("Variant");
    if let Some(game) = variant.and_then(|name| G::start(name).ok()) {
        return Ok(Some(game));
    }
    let number = given("GameType").map(|value| value.split(',').next().unwrap_or_default().trim());
    let gives_the_board = number.is_some_and(|number| BOARD_TYPES.contains(&number));
    let number = number.filter(|_| !gives_the_board);
    let by_number =
        GAMES.iter().find(|game| number.is_some_and(|number| game.pdn.game_types.contains(&number)));
    if let Some(number) = number.filter(|_| by_number.is_none()) {
        let name = OTHER_TYPES
            .iter()
            .find(|(known, _)| *known == number)
            .map_or("an unknown game", |(_, name)| name);
        return unplayed(&format!("{name} (GameType {})", excerpt(number)));
    }
    let by_name = variant.and_then(variant_named);
    if let Some(name) = variant.filter(|_| by_name.is_none()) {
        return unplayed(&format!("the variant '{}'", excerpt(name)));
    }
    // The default game's other names, such as "From Position", are also given to games of other types.
    let found = by_name.filter(|&game| game != catalogue::DEFAULT).or(by_number.copied()).or(by_name);
    let on_this_board = || default_game.description().filter(|game| game.draughts().is_some());
    let found = found.or_else(|| gives_the_board.then(|| on_this_board().unwrap_or(catalogue::DEFAULT)));
    Ok(found.and_then(|game| G::start(game.name).ok()))
}

/// Reads a name of several words too, such as "Standard (international) checkers", if it knows them all.
fn variant_named(name: &str) -> Option<&'static Description> {
    let find = |word: &str| {
        GAMES.iter().copied().find(|game| game.name == word || game.pdn.variants.contains(&word))
    };
    let lower = name.to_lowercase();
    let by_words = || {
        let words = lower.split(|c: char| c.is_whitespace() || "(),_".contains(c));
        let telling = words.filter(|word| !word.is_empty() && !IDLE_WORDS.contains(word));
        let games = telling.map(find).collect::<Option<Vec<_>>>()?;
        // "Checkers" alone is the English game.
        let usual = (!games.is_empty() || lower != "checkers").then_some(catalogue::DEFAULT);
        games.into_iter().find(|&game| game != catalogue::DEFAULT).or(usual)
    };
    find(&lower).or_else(by_words)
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

/// A game that is not draughts shows by the slashes in its position, or by a first move of one cell.
pub fn other_than_draughts<G: Notation>(raw: &RawGame) -> Option<G> {
    let is_one_cell =
        |text: &str| text.starts_with(char::is_alphabetic) && text.matches(char::is_alphabetic).count() == 1;
    let shows =
        raw.fen().map_or_else(|| raw.main_moves().next().is_some_and(is_one_cell), |fen| fen.contains('/'));
    GAMES.iter().filter(|game| shows && game.draughts().is_none()).find_map(|game| G::start(game.name).ok())
}

/// The numbers below 64 in a game's position and main line, as a set.
pub fn squares_named(raw: &RawGame) -> u64 {
    let numbers = raw
        .fen()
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
        || raw.fen().is_none() && matches!(squares[..], [9..=12, 13..=16] | [21..=24, 17..=20])
}
