//! What books say of a game between its moves: signs such as `+=`, and words such as "White resigns".

use super::{Token, first_line, head, span};
use crate::game::is_dash;

/// With the number that PDN has for each.
const SIGNS: [(u8, &[&str]); 14] = [
    (3, &["‼"]),
    (4, &["⁇"]),
    (5, &["⁉"]),
    (6, &["⁈"]),
    (7, &["□"]),
    (10, &["=", "=="]),
    (13, &["∞", "~"]),
    (14, &["+=", "+/=", "⩲"]),
    (15, &["=+", "=/+", "⩱"]),
    (16, &["±", "+/-"]),
    (17, &["∓", "-/+"]),
    (18, &["+-", "+--"]),
    (19, &["-+", "--+"]),
    (22, &["⨀"]),
];

const WHITE: [&str; 5] = ["white", "wit", "blancs", "weiß", "белые"];
const BLACK: [&str; 6] = ["black", "zwart", "noirs", "schwarz", "черные", "чёрные"];
const WINS: [&str; 6] = ["wins", "won", "wint", "gagnent", "gewinnt", "выиграли"];
const LOSES: [&str; 10] = [
    "resigns",
    "resigned",
    "loses",
    "lost",
    "forfeits",
    "geeft",
    "verliest",
    "abandonnent",
    "gibt",
    "сдались",
];
const DRAWS: [&str; 6] = ["draw", "drawn", "remise", "nulle", "remis", "ничья"];
const OTHER_ENDINGS: [&str; 8] =
    ["resign", "resignation", "forfeit", "abandoned", "adjourned", "opgegeven", "etc", "enz"];
const LONGEST_ENDING: usize = 80;

/// A sign that PDN has a number for is a mark. Any other, or a score such as `+0.35`, is a comment.
pub fn sign(text: &str) -> Option<(Token, usize)> {
    let length = span(text, |c| is_dash(c) || "+=/#~±∓⩲⩱∞□‼⁇⁉⁈⨀".contains(c));
    let written = text[..length].replace(is_dash, "-");
    if let ("+" | "-", Some(digits)) = (written.as_str(), decimal(&text[length..])) {
        return Some((Token::Comment(written + &text[length..length + digits]), length + digits));
    }
    match SIGNS.iter().find(|(_, spellings)| spellings.contains(&written.as_str())) {
        Some((number, _)) => Some((Token::Mark(format!("${number}")), length)),
        None if written.contains(|c| c != '-' && c != '/') => Some((Token::Comment(written), length)),
        None => None,
    }
}

fn decimal(text: &str) -> Option<usize> {
    let (number, after) = text.split_at(span(text, |c| c.is_ascii_digit() || c == '.'));
    let is_a_move = after.starts_with(|c: char| c.is_alphabetic() || is_dash(c));
    let (whole, fraction) = number.split_once('.')?;
    (!whole.is_empty() && !fraction.is_empty() && !is_a_move).then_some(number.len())
}

/// Words that close a game, if `text` begins with some: their length, and the result if they are plain.
pub fn closing_words(text: &str) -> Option<(usize, Option<&'static str>)> {
    let line = first_line(head(text, LONGEST_ENDING));
    let phrase = line[..span(line, |c| c.is_alphabetic() || " ,.!:'’".contains(c))].trim_end();
    let lower = phrase.to_lowercase();
    let words = lower.split(|c: char| !c.is_alphabetic());
    let words: Vec<&str> =
        words.filter(|word| !["", "and", "en", "et", "les", "game"].contains(word)).collect();
    let vocabulary = [&WINS[..], &LOSES, &DRAWS, &OTHER_ENDINGS].concat();
    let is_among = |at: usize, list: &[&str]| words.get(at).is_some_and(|word| list.contains(word));
    let result = match (is_among(0, &WHITE), is_among(0, &BLACK), is_among(1, &WINS), is_among(1, &LOSES)) {
        (true, _, true, _) | (_, true, _, true) => Some("2-0"),
        (true, _, _, true) | (_, true, true, _) => Some("0-2"),
        _ => (is_among(0, &DRAWS) && !lower.contains("offer") && !lower.contains("declin")).then_some("1-1"),
    };
    words.iter().any(|word| vocabulary.contains(word)).then_some((phrase.len(), result))
}
