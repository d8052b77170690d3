//! Reads the games of a file one at a time. A bad game costs only itself.

use std::collections::VecDeque;
use std::io::{self, Read};

use super::game_type::{self, SMALL_BOARD_GUESS};
use super::parser::Parser;
use super::raw::{RawGame, RawKind};
use super::replay::{replay, set_up};
use super::{FreeText, Problem, Record};
use crate::game::{Described, Notation, is_dash};
use crate::sorting::sort_by_key;

/// An 8×8 position is also a legal 10×10 one, so only its neighbours in the file can give it away.
const GAMES_READ_AHEAD: usize = 16;
const SQUARES_THAT_SHOW_A_SMALL_BOARD: u32 = 12;

pub struct Entry<G> {
    /// The game's place in its file, from 1.
    pub number: u64,
    pub line: u64,
    pub fate: Fate<G>,
    /// What stands around the game. Unless it is a remark, it is also among the warnings of one that is read.
    pub free_text: Vec<FreeText>,
}

pub enum Fate<G> {
    /// The game, and what had to be assumed or set aside to read it.
    Read(Record<G>, Vec<Problem>),
    /// A game of a type that Damier does not play.
    Skipped(Problem),
    Failed(Problem),
}

pub struct Reader<R, G> {
    parser: Parser<R>,
    /// The game of a record that does not say.
    default_game: G,
    ahead: VecDeque<RawGame>,
    games_parsed: usize,
    squares_named: u64,
    last_looked_small: bool,
    number: u64,
}

impl<R: Read, G: Notation> Reader<R, G> {
    pub fn new(input: R, default_game: G) -> Self {
        let parser = Parser::new(input);
        Self {
            parser,
            default_game,
            ahead: VecDeque::new(),
            games_parsed: 0,
            squares_named: 0,
            last_looked_small: false,
            number: 0,
        }
    }

    fn next_entry(&mut self) -> io::Result<Option<Entry<G>>> {
        while (self.ahead.is_empty() || self.games_parsed < GAMES_READ_AHEAD)
            && let Some(raw) = self.parser.next_game()?
        {
            self.squares_named |= game_type::squares_named(&raw);
            self.games_parsed += 1;
            self.ahead.push_back(raw);
        }
        self.number += 1;
        let Some(mut raw) = self.ahead.pop_front() else { return Ok(None) };
        let free_text = std::mem::take(&mut raw.margin.lines);
        raw.warnings.extend(free_text.iter().filter(|text| !text.is_remark).map(FreeText::problem));
        let line = raw.line;
        let fate = self.judge(raw);
        self.last_looked_small =
            matches!(&fate, Fate::Skipped(problem) if problem.cause == SMALL_BOARD_GUESS);
        Ok(Some(Entry { number: self.number, line, fate, free_text }))
    }

    fn judge(&self, raw: RawGame) -> Fate<G> {
        let skipped = |cause| Fate::Skipped(Problem { line: raw.line, cause });
        let other_game = game_type::other_than_draughts(&raw);
        let rules = match game_type::declared(&raw.tags, &self.default_game) {
            Err(cause) => return skipped(cause),
            Ok(Some(rules)) => return read(raw, &rules),
            Ok(None) if self.default_game.draughts().is_none() => return read(raw, &self.default_game),
            Ok(None)
                if other_game.is_none()
                    && (game_type::opens_like_small_board(&raw) || self.is_in_small_board_file(&raw)) =>
            {
                return skipped(SMALL_BOARD_GUESS.to_owned());
            }
            Ok(None) => other_game.unwrap_or(self.default_game),
        };
        let may_be_small = raw.fen().is_some() && game_type::fit_small_board(game_type::squares_named(&raw));
        match read(raw, &rules) {
            Fate::Failed(Problem { line, cause }) if may_be_small && rules.draughts().is_some() => {
                Fate::Failed(Problem {
                    line,
                    cause: format!("{cause} (no square is above 32: is this an 8x8 game?)"),
                })
            }
            fate => fate,
        }
    }

    /// A set-up, or a game with no moves, can be judged only by the games around it.
    fn is_in_small_board_file(&self, raw: &RawGame) -> bool {
        let has_no_moves = raw.main_moves().next().is_none();
        if has_no_moves && raw.fen().is_none() {
            return self.last_looked_small;
        }
        raw.fen().is_some()
            && self.games_parsed >= GAMES_READ_AHEAD / 2
            && game_type::fit_small_board(self.squares_named)
            && self.squares_named.count_ones() >= SQUARES_THAT_SHOW_A_SMALL_BOARD
    }
}

impl<R: Read, G: Notation> Iterator for Reader<R, G> {
    type Item = io::Result<Entry<G>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_entry().transpose()
    }
}

fn read<G: Notation>(mut raw: RawGame, rules: &G) -> Fate<G> {
    let line = raw.line;
    let first_number = raw.first_move_number;
    // Moves in a sentence may be a line of analysis, or not moves at all.
    let is_doubtful = raw.has_label && raw.tags.0.is_empty() && first_number != Some(1);
    let has_position =
        raw.fen().is_some() || raw.items.iter().any(|item| matches!(item.kind, RawKind::SetUp(_)));
    let late_start = first_number.filter(|&number| number > 1 && !has_position);
    let mut warnings = std::mem::take(&mut raw.warnings);
    let skipped = |cause| {
        Fate::Skipped(Problem { line, cause: format!("moves in free text belong to no game: {cause}") })
    };
    match (record(raw, rules, &mut warnings), late_start) {
        (_, Some(number)) if is_doubtful => skipped(format!("they begin at move {number}")),
        (Err(problem), _) if is_doubtful => skipped(problem.cause),
        (Err(problem), _) => Fate::Failed(problem),
        (Ok(record), _) => {
            warnings.extend(late_start.map(|number| Problem {
                line,
                cause: format!(
                    "it begins at move {number} with no FEN, and is played from the initial position"
                ),
            }));
            sort_by_key(&mut warnings, |warning| warning.line);
            Fate::Read(record, warnings)
        }
    }
}

fn record<G: Notation>(
    mut raw: RawGame,
    rules: &G,
    warnings: &mut Vec<Problem>,
) -> Result<Record<G>, Problem> {
    if let Some(problem) = raw.problem {
        return Err(problem);
    }
    let start = raw.fen().map_or(Ok(*rules), |fen| set_up(rules, fen, raw.fen_line))?;
    // Other ways of scoring, such as 4-6, end a game with what looks like a move.
    let is_the_result = |text: &str| raw.terminator.is_none() && raw.tags.get("Result") == Some(text);
    raw.items.pop_if(|last| last.move_text().is_some_and(is_the_result));
    let items = replay(start, &raw.items, warnings)?;

    let mut tags = raw.tags;
    ["GameType", "Variant", "FEN", "SetUp"].into_iter().for_each(|name| tags.remove(name));
    let [tagged, ending] =
        [tags.get("Result"), raw.terminator.as_deref()].map(|it| it.and_then(standard_result));
    if let (Some(tagged @ ("2-0" | "1-1" | "0-2")), Some(ending)) = (tagged, ending)
        && tagged != ending
    {
        let cause = format!("the moves end with {ending}, but the tag's result, {tagged}, is kept");
        warnings.push(Problem { line: raw.line, cause });
    }
    let result = tagged.or(ending).unwrap_or("*").to_owned();
    tags.set("Result", result);
    Ok(Record { tags, start, first_move_number: raw.first_move_number.unwrap_or(1).max(1), items })
}

/// There is none while the game is open.
fn standard_result(written: &str) -> Option<&str> {
    let plain =
        written.replace(' ', "").replace(|c| is_dash(c) || matches!(c, ':' | '：'), "-").replace(',', ".");
    match plain.as_str() {
        "" | "*" | "?" | "-" | "--" | "?-?" => None,
        "1-0" | "2-0" => Some("2-0"),
        "0-1" | "0-2" => Some("0-2"),
        "1-1" | "1/2-1/2" | "½-½" | "0.5-0.5" | "1/2" | "½" => Some("1-1"),
        "0-0" => Some("0-0"),
        _ => Some(written),
    }
}
