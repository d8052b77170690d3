//! `[Name "value"]`, and the ways in which it goes wrong.

use super::{Token, first_line, head, span};
use crate::game::excerpt;
use crate::record::escape::unescape_tag;

/// These are read even with single quotes, or none. Other words in brackets are free text.
const USUAL_NAMES: [&str; 11] =
    ["Event", "Site", "Date", "Round", "White", "Black", "Result", "GameType", "Variant", "FEN", "SetUp"];
const OPENING_QUOTES: [char; 3] = ['"', '“', '„'];
const LONGEST_MENDED: usize = 1000;

/// The token for text that begins with `[`.
pub fn bracketed(text: &str) -> (Token, usize) {
    tag(text).or_else(|| wrapped(text)).or_else(|| unquoted(text)).unwrap_or_else(|| {
        let near = first_line(head(text, LONGEST_MENDED));
        let has_open_value = name_and_rest(text).is_some_and(|(_, rest)| rest.starts_with(OPENING_QUOTES));
        let length = match near.find(']') {
            _ if has_open_value => first_line(text).len(),
            Some(close) => close + 1,
            None if near.contains('"') => near.len(),
            None => 1 + span(&near[1..], char::is_alphabetic),
        };
        let cause = format!("'{}' is not a tag: write [Name \"value\"]", excerpt(&text[..length]));
        let was_meant_as_tag = has_open_value || text[..length].contains('"');
        (if was_meant_as_tag { Token::BrokenTag(cause) } else { Token::Word(cause) }, length)
    })
}

fn name_and_rest(text: &str) -> Option<(&str, &str)> {
    let inside = text.strip_prefix('[')?.trim_start_matches([' ', '\t']);
    let (name, rest) = inside.split_at(span(inside, |c| c.is_alphanumeric() || c == '_'));
    (!name.is_empty()).then(|| (name, rest.trim_start_matches([' ', '\t'])))
}

/// A value ends at the first quote that a `]` follows, so that unescaped quotes inside it are text.
pub fn tag(text: &str) -> Option<(Token, usize)> {
    let (name, rest) = name_and_rest(text)?;
    let rest = rest.strip_prefix(OPENING_QUOTES)?;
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
    let (end, after) = escaped_end?;
    Some((Token::Tag(name.to_owned(), unescape_tag(&rest[..end])), text.len() - after.len()))
}

/// A tag that a mail or an editor has broken over lines.
fn wrapped(text: &str) -> Option<(Token, usize)> {
    let near = head(text, LONGEST_MENDED);
    let (name, rest) = name_and_rest(near)?;
    let (value, after) = rest.trim_start().strip_prefix(OPENING_QUOTES)?.split_once(['"', '”', '“'])?;
    let after = after.trim_start().strip_prefix(']').filter(|_| !value.contains(['[', ']']))?;
    let is_list = name.eq_ignore_ascii_case("FEN") && value.contains([',', '/']);
    let value = value.lines().map(str::trim).collect::<Vec<_>>().join(if is_list { "" } else { " " });
    Some((Token::Tag(name.to_owned(), unescape_tag(&value)), near.len() - after.len()))
}

fn unquoted(text: &str) -> Option<(Token, usize)> {
    let near = first_line(head(text, LONGEST_MENDED));
    let (name, rest) = name_and_rest(near)?;
    let (value, after) = rest.split_once(']')?;
    let is_heading = value.starts_with("to ") || value.is_empty();
    let is_tag = USUAL_NAMES.iter().any(|usual| usual.eq_ignore_ascii_case(name)) && !is_heading;
    let value = value.trim_start_matches([':', '=']).trim().trim_matches(['\'', '‘', '’']);
    (is_tag && !value.contains(['"', '[']))
        .then(|| (Token::Tag(name.to_owned(), value.to_owned()), near.len() - after.len()))
}
