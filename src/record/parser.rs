//! Splits a stream of tokens into games, with no regard to any rules.

use std::io::{self, Read};

use super::decode::Source;
use super::lexer::{Token, first_line, is_blank, next_token};
use super::{Problem, Tags};

const DEEPEST_VARIATION: usize = 200;
const LARGEST_GAME_BYTES: usize = 4 << 20;
const MOST_TAGS: usize = 1000;

/// A game as it was written.
#[derive(Default)]
pub struct RawGame {
    pub line: u64,
    pub tags: Tags,
    /// The line of the `FEN` tag.
    pub fen_line: u64,
    pub first_move_number: Option<u32>,
    pub items: Vec<RawItem>,
    pub terminator: Option<String>,
    /// The first thing in it that is not PDN.
    pub problem: Option<Problem>,
}

pub struct RawItem {
    pub line: u64,
    pub kind: RawKind,
}

pub enum RawKind {
    Move(String),
    Mark(String),
    Comment(String),
    SetUp(String),
    Variation(Vec<RawItem>),
}

impl RawGame {
    pub fn main_moves(&self) -> impl Iterator<Item = &str> {
        self.items
            .iter()
            .filter_map(|item| if let RawKind::Move(text) = &item.kind { Some(text.as_str()) } else { None })
    }
}

pub struct Parser<R> {
    source: Source<R>,
}

impl<R: Read> Parser<R> {
    pub fn new(input: R) -> Self {
        Self { source: Source::new(input) }
    }

    pub fn next_game(&mut self) -> io::Result<Option<RawGame>> {
        let mut builder = Builder::default();
        while self.skip_blanks()? {
            let line = self.source.line;
            let text = self.source.window()?;
            let (token, length) = next_token(text);
            if !builder.has_moves && builder.game.tags.0.is_empty() && is_prose(&token, text) {
                let length = first_line(text).len();
                self.source.advance(length);
            } else if builder.is_ended_by(&token, line) {
                break;
            } else {
                self.source.advance(length);
                builder.add(token, line, length);
            }
        }
        Ok(builder.finish())
    }

    /// Returns whether there is more to read.
    fn skip_blanks(&mut self) -> io::Result<bool> {
        loop {
            let text = self.source.window()?;
            match text.len() - text.trim_start_matches(is_blank).len() {
                0 => return Ok(!text.is_empty()),
                blanks => self.source.advance(blanks),
            }
        }
    }
}

/// Whether these bytes, the start of some file, have games in them.
pub fn holds_games(sample: &[u8]) -> bool {
    let mut parser = Parser::new(sample);
    std::iter::from_fn(|| parser.next_game().ok()?)
        .any(|game| !game.tags.0.is_empty() || game.problem.is_none() || game.main_moves().nth(1).is_some())
}

/// Whether a line outside any game is free text, rather than the start of a game with no tags.
fn is_prose(first: &Token, text: &str) -> bool {
    let mut rest = text;
    let mut tokens = std::iter::from_fn(|| {
        rest = rest.trim_start_matches(is_blank);
        let (token, length) = (!rest.is_empty()).then(|| next_token(rest))?;
        // A comment that is left open, or is too long, is still a comment.
        let is_comment = rest.starts_with('{');
        rest = &rest[length..];
        Some(if is_comment { Token::Filler } else { token })
    })
    .filter(|token| *token != Token::Filler)
    .skip(1);
    match first {
        Token::Tag(..) | Token::Comment(_) | Token::SetUp(_) | Token::Filler => false,
        Token::Number { .. } => !matches!(tokens.next(), Some(Token::Move(_))),
        Token::Move(text) => text.parse::<u32>().is_ok() || matches!(tokens.next(), Some(Token::Fault(_))),
        // A broken tag, or a comment left open, belongs to a game.
        Token::Fault(_) => {
            !(text.starts_with('{') || text.starts_with('[') && first_line(text).contains('"'))
        }
        _ => true,
    }
}

#[derive(Default)]
struct Builder {
    game: RawGame,
    /// The variations now open, each with the line where it began.
    open: Vec<(u64, Vec<RawItem>)>,
    has_moves: bool,
    last_number: u32,
    end_line: Option<u64>,
    bytes: usize,
}

impl Builder {
    /// Whether `token` is the start of the next game.
    fn is_ended_by(&self, token: &Token, line: u64) -> bool {
        match (token, self.end_line) {
            (Token::Comment(_) | Token::End(_), Some(end_line)) => line > end_line,
            (_, Some(_)) => true,
            (Token::Tag(name, value), _) => {
                // Some files repeat a tag by mistake. Only one that says something new opens a game.
                self.has_moves
                    || self.game.tags.get(name).is_some_and(|known| known != value || name == "Event")
            }
            (Token::Number { number: 1, is_reply: false }, _) => self.last_number > 1 && self.open.is_empty(),
            _ => false,
        }
    }

    fn add(&mut self, token: Token, line: u64, length: usize) {
        if self.game.line == 0 && token != Token::Filler {
            self.game.line = line;
        }
        self.bytes += length;
        if self.bytes > LARGEST_GAME_BYTES {
            self.fail(line, "the game is too long (the limit is 4 MB)");
        }
        match token {
            Token::Tag(name, value) => self.add_tag(&name, value, line),
            Token::Comment(text) if text.is_empty() => {}
            Token::Comment(text) => self.push(line, RawKind::Comment(text)),
            Token::Mark(text) => self.push(line, RawKind::Mark(text)),
            Token::Move(text) => self.push(line, RawKind::Move(text)),
            Token::SetUp(fen) => {
                self.last_number = 0;
                self.push(line, RawKind::SetUp(fen));
            }
            Token::Number { number, .. } if self.open.is_empty() => {
                self.game.first_move_number =
                    self.game.first_move_number.or((!self.has_moves).then_some(number));
                self.last_number = number;
            }
            Token::Open if self.open.len() >= DEEPEST_VARIATION => {
                self.fail(line, "variations are nested over 200 deep")
            }
            Token::Open => self.open.push((line, Vec::new())),
            Token::Close => match self.open.pop() {
                Some((start, items)) => self.push(start, RawKind::Variation(items)),
                None => self.fail(line, "a ) closes no variation"),
            },
            // A result at the end of a variation is a verdict on that line.
            Token::End(result) if !self.open.is_empty() => self.push(line, RawKind::Comment(result)),
            Token::End(result) => {
                self.game.terminator.get_or_insert(result);
                self.end_line = Some(line);
            }
            Token::Fault(cause) => self.fail(line, &cause),
            Token::Number { .. } | Token::Filler => {}
        }
    }

    fn add_tag(&mut self, name: &str, value: String, line: u64) {
        if name.eq_ignore_ascii_case("FEN") {
            self.game.fen_line = line;
        }
        if self.game.tags.0.len() >= MOST_TAGS {
            self.fail(line, "the game has over 1,000 tags");
        } else if self.bytes <= LARGEST_GAME_BYTES {
            self.game.tags.set(name, value);
        }
    }

    fn push(&mut self, line: u64, kind: RawKind) {
        self.has_moves |= matches!(kind, RawKind::Move(_) | RawKind::SetUp(_));
        if self.bytes <= LARGEST_GAME_BYTES {
            self.open
                .last_mut()
                .map_or(&mut self.game.items, |(_, items)| items)
                .push(RawItem { line, kind });
        }
    }

    fn fail(&mut self, line: u64, cause: &str) {
        self.game.problem.get_or_insert_with(|| Problem { line, cause: cause.to_owned() });
    }

    fn finish(mut self) -> Option<RawGame> {
        if let Some(&(line, _)) = self.open.first() {
            self.fail(line, "a variation is not closed");
        }
        (self.has_moves || !self.game.tags.0.is_empty() || self.game.problem.is_some()).then_some(self.game)
    }
}
