//! The words of PDN, read forgivingly.

use super::decode::LOOKAHEAD;
use super::escape::{unescape_comment, unescape_tag};
use crate::game::{excerpt, is_dash};

pub const RESULTS: [&str; 7] = ["2-0", "0-2", "1-1", "0-0", "1-0", "0-1", "1/2-1/2"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    Tag(String, String),
    Comment(String),
    Open,
    Close,
    Mark(String),
    /// `12.`, or with `is_reply`, `12...`
    Number {
        number: u32,
        is_reply: bool,
    },
    Move(String),
    /// The end of a game, with its result or `*`.
    End(String),
    SetUp(String),
    /// A `%` line, or dots that stand for the move before.
    Filler,
    /// What is not PDN, and why.
    Fault(String),
}

pub fn is_blank(letter: char) -> bool {
    // Byte order marks, and the end-of-file mark of DOS, turn up inside joined files.
    letter.is_whitespace() || matches!(letter, '\u{feff}' | '\u{1a}' | '\0')
}

pub fn first_line(text: &str) -> &str {
    text.split_once('\n').map_or(text, |(line, _)| line)
}

/// The token at the start of `text`, which must not be blank, and its length in bytes.
pub fn next_token(text: &str) -> (Token, usize) {
    let bytes = text.as_bytes();
    let token = match bytes[0] {
        b'[' => {
            Some(tag(text).unwrap_or_else(|| fault(first_line(text), "is not a tag: write [Name \"value\"]")))
        }
        b'{' => Some(comment(text)),
        b'}' => Some((Token::Fault("a } closes no comment".to_owned()), 1)),
        b'(' => Some(bracketed_mark(text).unwrap_or((Token::Open, 1))),
        b')' => Some((Token::Close, 1)),
        b'%' => Some((Token::Filler, first_line(text).len())),
        b'*' => Some((Token::End("*".to_owned()), 1)),
        b'!' | b'?' => Some(mark(text, span(text, |c| matches!(c, '!' | '?')))),
        b'$' => Some(span(&text[1..], |c| c.is_ascii_digit()))
            .filter(|&digits| digits > 0)
            .map(|digits| mark(text, 1 + digits)),
        b'/' => set_up(text),
        b'0'..=b'9' => result(text).or_else(|| numeric(text)),
        b'a'..=b'z' | b'A'..=b'Z' => lettered_move(text),
        _ if text.starts_with(is_dot) => Some((Token::Filler, span(text, is_dot))),
        _ => result(text),
    };
    token.unwrap_or_else(|| {
        let word = &text[..span(text, |c| !is_blank(c) && !"(){}[".contains(c))];
        if word.chars().all(is_dash) {
            fault(word, "stands for an unknown move")
        } else {
            fault(word, "is not a move")
        }
    })
}

fn span(text: &str, is_part: impl Fn(char) -> bool) -> usize {
    text.find(|c| !is_part(c)).unwrap_or(text.len())
}

fn is_dot(letter: char) -> bool {
    matches!(letter, '.' | '…')
}

fn fault(word: &str, why: &str) -> (Token, usize) {
    (Token::Fault(format!("'{}' {why}", excerpt(word))), word.len())
}

fn mark(text: &str, length: usize) -> (Token, usize) {
    (Token::Mark(text[..length].to_owned()), length)
}

fn bracketed_mark(text: &str) -> Option<(Token, usize)> {
    let signs = span(&text[1..], |c| matches!(c, '!' | '?'));
    (signs > 0 && text[1 + signs..].starts_with(')')).then(|| mark(text, signs + 2))
}

/// A value ends at the first quote that a `]` follows, so that unescaped quotes inside it are text.
fn tag(text: &str) -> Option<(Token, usize)> {
    let inside = text.strip_prefix('[')?.trim_start_matches([' ', '\t']);
    let (name, rest) = inside.split_at(span(inside, |c| c.is_alphanumeric() || c == '_'));
    let rest = rest.trim_start_matches([' ', '\t']).strip_prefix(['"', '“'])?;
    let mut after_backslash = false;
    let mut escaped_end = None;
    for (at, letter) in rest.char_indices().take_while(|&(_, letter)| letter != '\n') {
        if matches!(letter, '"' | '”')
            && let Some(after) =
                rest[at + letter.len_utf8()..].trim_start_matches([' ', '\t']).strip_prefix(']')
        {
            escaped_end = Some((at, after));
            if !after_backslash {
                break;
            }
        }
        after_backslash = letter == '\\' && !after_backslash;
    }
    // If the only possible end is an escaped one, the value ends in a backslash, as a folder does.
    let (end, after) = escaped_end.filter(|_| !name.is_empty())?;
    Some((Token::Tag(name.to_owned(), unescape_tag(&rest[..end])), text.len() - after.len()))
}

fn comment(text: &str) -> (Token, usize) {
    let close = text.find('}');
    if let Some(next_game) = next_game_within(&text[..close.unwrap_or(text.len())]) {
        return (Token::Fault("a comment is not closed".to_owned()), next_game);
    }
    let Some(mut close) = close else {
        let cause = if text.len() >= LOOKAHEAD {
            "a comment is too long (the limit is 1 MB)"
        } else {
            "a comment is not closed"
        };
        return (Token::Fault(cause.to_owned()), text.len());
    };
    // Comments do not nest. But where an inner `{` has its own `}`, the writer thought that they did.
    for _ in 0..text[1..close].matches('{').count() {
        match text[close + 1..].find(['{', '}']).map(|at| close + 1 + at) {
            Some(at) if text.as_bytes()[at] == b'}' && next_game_within(&text[close..at]).is_none() => {
                close = at
            }
            _ => break,
        }
    }
    (Token::Comment(unescape_comment(&text[1..close])), close + 1)
}

/// Where a line of `text` opens with a tag, which means that a comment was left open.
fn next_game_within(text: &str) -> Option<usize> {
    text.match_indices("\n[").map(|(at, _)| at + 1).find(|&at| tag(&text[at..]).is_some())
}

fn set_up(text: &str) -> Option<(Token, usize)> {
    let (inside, after) =
        text[1..].trim_start().strip_prefix("FEN")?.trim_start().strip_prefix('"')?.split_once('"')?;
    let after = after.trim_start().strip_prefix('/')?;
    Some((Token::SetUp(inside.to_owned()), text.len() - after.len()))
}

/// Results that cannot be read as numbers joined by a dash.
fn result(text: &str) -> Option<(Token, usize)> {
    let spelling = ["1/2-1/2", "1/2 - 1/2", "1/2–1/2", "½-½", "0.5-0.5"]
        .into_iter()
        .find(|draw| text.starts_with(draw))?;
    Some((Token::End("1/2-1/2".to_owned()), spelling.len()))
}

/// The length of a separator and any spaces around it, if `text` starts with one and `then` follows.
fn separator(text: &str, then: impl Fn(char) -> bool) -> Option<usize> {
    let is_separator = |c| is_dash(c) || matches!(c, 'x' | 'X' | '×' | ':');
    let rest = text.trim_start().strip_prefix(is_separator)?.trim_start();
    rest.starts_with(then).then_some(text.len() - rest.len())
}

fn numeric(text: &str) -> Option<(Token, usize)> {
    let digits = |from: usize| from + span(&text[from..], |c| c.is_ascii_digit());
    let first = digits(0);
    let dots = span(&text[first..], is_dot);
    let number =
        |is_reply| Some((Token::Number { number: text[..first].parse().ok()?, is_reply }, first + dots));
    if dots > 0 {
        return number(dots > 1);
    }
    let mut end = first;
    while let Some(gap) = separator(&text[end..], |c| c.is_ascii_digit()) {
        end = digits(end + gap);
    }
    if text[end..].starts_with(|c: char| c.is_alphabetic() || is_dash(c)) {
        return None;
    }
    let written: String = text[..end]
        .chars()
        .filter(|c| !c.is_whitespace())
        .map(|c| if is_dash(c) { '-' } else { c })
        .collect();
    match (end == first, first) {
        (true, 1..=3) => number(false),
        _ if RESULTS.contains(&written.as_str()) => Some((Token::End(written), end)),
        (true, 4) | (false, 1..=2) => Some(move_token(written, text, end)),
        _ => None,
    }
}

/// A move by cells, such as `d5`, `b5d5` or `c3-d4`.
fn lettered_move(text: &str) -> Option<(Token, usize)> {
    let cell = |from: usize| {
        let rest = text[from..].strip_prefix(|c: char| c.is_ascii_alphabetic())?;
        Some(span(rest, |c| c.is_ascii_digit()))
            .filter(|digits| (1..=2).contains(digits))
            .map(|digits| from + 1 + digits)
    };
    let mut end = cell(0)?;
    while let Some(next) = cell(end + separator(&text[end..], |c| c.is_ascii_alphabetic()).unwrap_or(0)) {
        end = next;
    }
    (!text[end..].starts_with(char::is_alphanumeric)).then(|| move_token(text[..end].to_owned(), text, end))
}

/// A star on a move says that it was forced, and does not end the game.
fn move_token(written: String, text: &str, end: usize) -> (Token, usize) {
    (Token::Move(written), end + usize::from(text[end..].starts_with('*')))
}
