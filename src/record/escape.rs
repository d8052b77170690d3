//! Keeping any text as text inside tags and comments.
//!
//! PDN has no escape in comments. The few characters that would end one early, for us or for
//! pydraughts, are written as character references such as `&#125;`, and read back.

use super::lexer::RESULTS;

pub fn escape_tag(value: &str) -> String {
    let escaped = value.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ");
    // A curly quote is read as the end of a value too, but only if a bracket follows it.
    if escaped.contains(']') { escaped.replace('”', "\\”") } else { escaped }
}

pub fn unescape_tag(text: &str) -> String {
    let mut value = String::with_capacity(text.len());
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        value.push(
            letters.next_if(|&next| letter == '\\' && matches!(next, '\\' | '"' | '”')).unwrap_or(letter),
        );
    }
    value
}

/// The words of a comment, safe to write between braces.
pub fn escape_comment(comment: &str) -> Vec<String> {
    let depth = comment
        .chars()
        .try_fold(0u32, |depth, c| (depth + u32::from(c == '(')).checked_sub(u32::from(c == ')')));
    // pydraughts strips variations, and looks for a game's end, before it strips comments.
    let is_unsafe = |c: char| matches!(c, '{' | '}') || depth != Some(0) && matches!(c, '(' | ')');
    let escape_word = |word: &str| {
        let looks_like_end = word.split(['[', ']', '|']).any(|part| part == "*" || RESULTS.contains(&part));
        let mut escaped = String::with_capacity(word.len());
        for (at, letter) in word.char_indices() {
            if is_unsafe(letter)
                || looks_like_end && matches!(letter, '*' | '-')
                || word[at..].starts_with("&#")
            {
                escaped.push_str(&format!("&#{};", u32::from(letter)));
            } else {
                escaped.push(letter);
            }
        }
        escaped
    };
    comment.split_whitespace().map(escape_word).collect()
}

/// The comment written as `text`, with each run of white space made one space.
pub fn unescape_comment(text: &str) -> String {
    let joined = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut pieces = joined.split("&#");
    let mut comment = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let reference =
            piece.split_once(';').and_then(|(code, rest)| Some((char::from(code.parse::<u8>().ok()?), rest)));
        match reference.filter(|(letter, _)| "{}()*-&".contains(*letter)) {
            Some((letter, rest)) => comment.extend([letter].into_iter().chain(rest.chars())),
            None => comment.extend(["&#", piece]),
        }
    }
    comment
}
