//! Splits a file into games and free text, with no regard to any rules.

use std::io::{self, Read};

use super::Problem;
use super::builder::Builder;
use super::decode::Source;
use super::lexer::{Numbering, Token, closing_words, first_line, head, is_blank, next_token, tokens};
use super::prose::{self, FreeText, Start};
use super::raw::{RawGame, RawKind};
use crate::game::excerpt;

/// How far a token's meaning may depend on what follows it.
const CONTEXT_BYTES: usize = 200;

/// The white space before a token.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    None,
    Space,
    Line,
    Paragraph,
}

pub struct Parser<R> {
    source: Source<R>,
    gap: Gap,
    /// The next game is read ahead, since free text at the end of a file goes with the last one.
    ahead: Option<RawGame>,
}

impl<R: Read> Parser<R> {
    pub fn new(input: R) -> Self {
        Self { source: Source::new(input), gap: Gap::Paragraph, ahead: None }
    }

    pub fn next_game(&mut self) -> io::Result<Option<RawGame>> {
        let mut game = match self.ahead.take() {
            Some(game) => game,
            None => match self.read_on()? {
                builder if builder.has_begun() => builder.finish(),
                builder => return Ok(only_free_text(builder.finish())),
            },
        };
        match self.read_on()? {
            next if next.has_begun() => self.ahead = Some(next.finish()),
            rest => free_text_of(rest.finish()).for_each(|text| game.margin.add(text)),
        }
        Ok(Some(game))
    }

    /// Reads up to the start of the next game.
    fn read_on(&mut self) -> io::Result<Builder> {
        let mut builder = Builder::default();
        while self.skip_blanks()? {
            let line = self.source.line;
            let Some(length) =
                (Cursor { text: self.source.window()?, line, gap: self.gap }).feed(&mut builder)
            else {
                break;
            };
            self.source.advance(length);
            self.gap = Gap::None;
        }
        Ok(builder)
    }

    /// Returns whether there is more to read.
    fn skip_blanks(&mut self) -> io::Result<bool> {
        let line = self.source.line;
        loop {
            let text = self.source.window()?;
            match text.len() - text.trim_start_matches(is_blank).len() {
                0 => return Ok(!text.is_empty()),
                blanks => self.source.advance(blanks),
            }
            self.gap = self.gap.max(match self.source.line - line {
                0 => Gap::Space,
                1 => Gap::Line,
                _ => Gap::Paragraph,
            });
        }
    }
}

/// All that is in a stretch with no game, where even a comment belongs to nothing.
fn free_text_of(rest: RawGame) -> impl Iterator<Item = FreeText> {
    let mut lines = rest.margin.lines;
    for item in rest.items {
        if let RawKind::Comment(text) = item.kind {
            lines.push(FreeText {
                line: item.line,
                text: Some(text),
                is_remark: false,
                is_after_the_game: true,
            });
        }
    }
    lines.into_iter().map(|text| FreeText { is_after_the_game: true, ..text })
}

fn only_free_text(file: RawGame) -> Option<RawGame> {
    let FreeText { line, text, .. } = free_text_of(file).next()?;
    let text = excerpt(text.unwrap_or_default().trim());
    let cause = format!("there is no game, only text with no tag and no move such as 1. 32-28: '{text}'");
    Some(RawGame { line, problem: Some(Problem { line, cause }), ..RawGame::default() })
}

fn has_moves(line: &str) -> bool {
    matches!(prose::start_of(line), Start::Game(at) if !line[at..].starts_with('['))
}

/// A place in a file, just before a token.
struct Cursor<'a> {
    text: &'a str,
    line: u64,
    gap: Gap,
}

impl Cursor<'_> {
    /// Gives the game what comes next, and returns its length, unless that is past the game's end.
    fn feed(&self, builder: &mut Builder) -> Option<usize> {
        let (token, length) = next_token(self.text);
        if builder.end_line.is_some_and(|end| self.line > end) {
            return None;
        }
        if let Some(length) = self.free_text(builder, &token, length) {
            let is_remark = token == Token::Remark;
            let text = Some(self.text[usize::from(is_remark)..length].trim_end().to_owned());
            if !builder.has_begun() {
                builder.game.has_label = !first_line(head(&self.text[length..], 4)).is_empty();
            }
            builder.game.margin.add(FreeText {
                line: self.line,
                text,
                is_remark,
                is_after_the_game: builder.has_moves,
            });
            return Some(length);
        }
        let (token, length) = self.in_context(builder, token, length);
        if self.begins_next_game(builder, &token) {
            return None;
        }
        let written = &self.text[..length];
        match token {
            Token::Comment(_) if written.matches('{').count() > written.matches('}').count() => builder.warn(
                self.line,
                "a comment has a { in it: if a } is missing, moves are taken for text".to_owned(),
            ),
            // It has taken its line, and any moves in it.
            Token::BrokenTag(_) if has_moves(&written[1..]) => {
                builder.add(token, self.line);
                builder.is_in_moves = true;
                return Some(length);
            }
            _ => {}
        }
        builder.add(token, self.line);
        Some(length)
    }

    /// The length of the free text that begins here, if any does.
    fn free_text(&self, builder: &Builder, token: &Token, token_length: usize) -> Option<usize> {
        let is_word = matches!(token, Token::Word(_));
        match token {
            Token::Remark => Some(first_line(self.text).len()),
            _ if builder.end_line.is_some() => None,
            Token::Semicolon if !builder.has_begun() => Some(first_line(self.text).len()),
            Token::Comment(_) if self.text.starts_with('{') => None,
            Token::Tag(..) | Token::Position(_) | Token::SetUp(_) | Token::BrokenTag(_) | Token::Fault(_) => {
                None
            }
            _ if builder.has_begun() && (!is_word || builder.is_in_moves && self.gap < Gap::Line) => None,
            _ if builder.has_moves && self.closing_words().is_some() => None,
            _ => match prose::start_of(self.text) {
                Start::Game(label) => Some(label).filter(|&label| label > 0 && !builder.is_in_moves),
                Start::Prose(length) => {
                    // A word of any length is looked at only once.
                    let length = length.max(first_line(&self.text[..token_length]).len());
                    (!builder.has_begun() || prose::has_no_moves(&self.text[..length])).then_some(length)
                }
            },
        }
    }

    /// The tokens after the first `length` bytes, on this line.
    fn later_in_line(&self, length: usize) -> impl Iterator<Item = Token> {
        tokens(first_line(head(&self.text[length..], CONTEXT_BYTES))).map(|(_, token)| token)
    }

    /// Moves after such words would be somebody's analysis, and not the game.
    fn closing_words(&self) -> Option<(usize, Option<&'static str>)> {
        closing_words(self.text).filter(|&(length, _)| {
            let next = self.later_in_line(length).next();
            !matches!(next, Some(Token::Move(_) | Token::Number(..) | Token::Word(_)))
        })
    }

    /// Settles what a token stands for, where that depends on its neighbours.
    fn in_context(&self, builder: &mut Builder, token: Token, length: usize) -> (Token, usize) {
        match token {
            Token::Semicolon => self.semicolon(builder),
            Token::Dash => (self.dash(builder, length), length),
            Token::Word(_) if builder.has_moves => match self.closing_words() {
                Some((length, result)) => {
                    builder.spoken_result = result.filter(|_| !builder.is_in_variation());
                    (Token::Comment(self.text[..length].to_owned()), length)
                }
                None => (token, length),
            },
            _ => (token, length),
        }
    }

    /// Books put one between moves, and PGN before a note.
    fn semicolon(&self, builder: &Builder) -> (Token, usize) {
        let later: Vec<Token> = self.later_in_line(1).take(4).collect();
        let goes_on = match later[..] {
            [] | [Token::End(_)] => true,
            [Token::Number(number, _), Token::Move(_), ..] if number <= builder.last_number => {
                self.gap == Gap::None
            }
            [Token::Number(..), Token::Move(_), ..] | [Token::Move(_), ..] => {
                let has_words = later.iter().any(|token| matches!(token, Token::Word(_)));
                self.gap == Gap::None || self.gap == Gap::Space && !has_words
            }
            [Token::Number(..)] => self.gap == Gap::None,
            _ => false,
        };
        if goes_on {
            return (Token::Filler, 1);
        }
        let note = first_line(self.text);
        (Token::Comment(note[1..].split_whitespace().collect::<Vec<_>>().join(" ")), note.len())
    }

    fn dash(&self, builder: &Builder, length: usize) -> Token {
        let next = tokens(head(&self.text[length..], CONTEXT_BYTES)).next().map(|(_, token)| token);
        match (self.later_in_line(length).next(), next) {
            (Some(Token::Move(_)), _) => Token::Filler,
            (Some(Token::Word(_)), _) if builder.has_moves => Token::Filler,
            (_, Some(Token::Number(1, _))) => Token::End("*".to_owned()),
            (_, Some(Token::Move(_) | Token::Number(..) | Token::End(_) | Token::Close | Token::Dash)) => {
                Token::Dash
            }
            _ => Token::End("*".to_owned()),
        }
    }

    fn begins_next_game(&self, builder: &Builder, token: &Token) -> bool {
        let game = &builder.game;
        let is_new_paragraph = self.gap == Gap::Paragraph;
        if builder.end_line.is_some() {
            return !matches!(token, Token::Comment(_) | Token::End(_) | Token::Filler);
        }
        match token {
            Token::Tag(name, value) => {
                // Some files repeat a tag by mistake. Only one that says something new opens a game.
                builder.has_moves
                    || game.tags.get(name).is_some_and(|known| known != value || name == "Event")
                    || game.problem.is_some() && (builder.is_in_moves || is_new_paragraph || name == "Event")
                    || game.has_bare_position && (is_new_paragraph || game.has_label && name == "Event")
            }
            Token::Position(_) => builder.is_in_moves || game.fen().is_some(),
            Token::BrokenTag(_) => builder.has_moves && self.gap >= Gap::Line,
            Token::Number(1, Numbering::Dot | Numbering::Bracket | Numbering::Bare) => {
                let is_apart = is_new_paragraph && builder.has_moves && builder.last_number > 0;
                let follows_a_fault = is_new_paragraph && builder.is_in_moves && game.problem.is_some();
                let follows_a_result = is_new_paragraph && builder.is_variation_over;
                (builder.last_number > 1 || is_apart) && !builder.is_in_variation()
                    || follows_a_fault
                    || follows_a_result
            }
            // A label with a game after it.
            Token::Word(_) if builder.is_in_moves && self.gap >= Gap::Line => {
                match prose::start_of(self.text) {
                    Start::Game(label) if label > 0 => matches!(
                        next_token(&self.text[label..]).0,
                        Token::Tag(..)
                            | Token::Position(_)
                            | Token::Number(1, Numbering::Dot | Numbering::Bracket)
                    ),
                    _ => false,
                }
            }
            _ => false,
        }
    }
}
