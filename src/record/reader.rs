//! Reads the games of a file one at a time. A bad game costs only itself.

use std::collections::VecDeque;
use std::io::{self, Read};

use super::game_type::{self, SMALL_BOARD_GUESS};
use super::parser::{Parser, RawGame, RawKind};
use super::replay::{replay, set_up};
use super::{Problem, Record};
use crate::game::{Described, Notation, catalogue, is_dash};

/// An 8×8 position is also a legal 10×10 one, so only its neighbours in the file can give it away.
const GAMES_READ_AHEAD: usize = 16;
const SQUARES_THAT_SHOW_A_SMALL_BOARD: u32 = 12;

pub struct Entry<G> {
    /// The game's place in its file, from 1.
    pub number: u64,
    pub fate: Fate<G>,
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
        let Some(fate) = self.ahead.pop_front().map(|raw| self.judge(raw)) else { return Ok(None) };
        self.last_looked_small =
            matches!(&fate, Fate::Skipped(problem) if problem.cause == SMALL_BOARD_GUESS);
        Ok(Some(Entry { number: self.number, fate }))
    }

    fn judge(&self, raw: RawGame) -> Fate<G> {
        let skipped = |cause| Fate::Skipped(Problem { line: raw.line, cause });
        let rules = match game_type::declared(&raw.tags) {
            Err(cause) => return skipped(cause),
            Ok(Some(rules)) => return read(raw, &rules),
            Ok(None) if self.default_game.draughts().is_none() => return read(raw, &self.default_game),
            Ok(None) if game_type::looks_like_konane(&raw) => {
                G::start(catalogue::KONANE.name).unwrap_or(self.default_game)
            }
            Ok(None) if game_type::opens_like_small_board(&raw) || self.is_in_small_board_file(&raw) => {
                return skipped(SMALL_BOARD_GUESS.to_owned());
            }
            Ok(None) => self.default_game,
        };
        let may_be_small =
            raw.tags.get("FEN").is_some() && game_type::fit_small_board(game_type::squares_named(&raw));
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
        if has_no_moves && raw.tags.get("FEN").is_none() {
            return self.last_looked_small;
        }
        raw.tags.get("FEN").is_some()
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

fn read<G: Notation>(raw: RawGame, rules: &G) -> Fate<G> {
    let mut warnings = Vec::new();
    record(raw, rules, &mut warnings).map_or_else(Fate::Failed, |record| Fate::Read(record, warnings))
}

fn record<G: Notation>(
    mut raw: RawGame,
    rules: &G,
    warnings: &mut Vec<Problem>,
) -> Result<Record<G>, Problem> {
    if let Some(problem) = raw.problem {
        return Err(problem);
    }
    let fen = raw.tags.get("FEN").filter(|fen| !fen.trim().is_empty());
    let start = fen.map_or(Ok(*rules), |fen| set_up(rules, fen, raw.fen_line))?;
    // Other ways of scoring, such as 4-6, end a game with what looks like a move.
    let is_the_result = |text: &str| raw.terminator.is_none() && raw.tags.get("Result") == Some(text);
    raw.items.pop_if(|last| matches!(&last.kind, RawKind::Move(text) if is_the_result(text)));
    let items = replay(start, &raw.items, warnings)?;

    let mut tags = raw.tags;
    ["GameType", "Variant", "FEN", "SetUp"].into_iter().for_each(|name| tags.remove(name));
    let tagged = tags.get("Result").filter(|result| !["", "*", "?"].contains(&result.trim()));
    let result = standard_result(tagged.or(raw.terminator.as_deref()).unwrap_or("*"));
    tags.set("Result", result);
    Ok(Record { tags, start, first_move_number: raw.first_move_number.unwrap_or(1).max(1), items })
}

fn standard_result(written: &str) -> String {
    let plain = written.replace(' ', "").replace(is_dash, "-");
    match plain.as_str() {
        "1-0" | "2-0" => "2-0",
        "0-1" | "0-2" => "0-2",
        "1-1" | "1/2-1/2" | "½-½" | "0.5-0.5" => "1-1",
        _ => written,
    }
    .to_owned()
}
