//! Puts one game together from its tokens, within the limits on its size.

use super::Problem;
use super::lexer::{Numbering, Token};
use super::raw::{RawGame, RawItem, RawKind};

const DEEPEST_VARIATION: usize = 200;
const LARGEST_GAME_BYTES: usize = 4 << 20;
pub const MOST_TAGS: usize = 1000;
/// The writer adds these, so they do not count towards the limit.
const OWN_TAGS: [&str; 4] = ["Result", "GameType", "Variant", "FEN"];
const MOST_WARNINGS: usize = 100;
const RESULTS: [&str; 6] = ["2-0", "1-1", "0-2", "1-0", "1/2-1/2", "0-1"];

/// A variation that is still open.
struct Branch {
    line: u64,
    /// That of the line that it leaves.
    plies: u32,
    items: Vec<RawItem>,
}

#[derive(Default)]
pub struct Builder {
    pub game: RawGame,
    open: Vec<Branch>,
    pub has_moves: bool,
    /// Whether the last token was a result inside a variation, whose `)` may have been forgotten.
    pub is_variation_over: bool,
    /// Whether the tags are over.
    pub is_in_moves: bool,
    /// The last number of the main line, or 0 after a set-up.
    pub last_number: u32,
    /// The plies before the next move, by the numbers that the text gives.
    plies: u32,
    /// A number with no dot is a move's only if a move follows.
    bare_number: Option<(u64, u32)>,
    pub end_line: Option<u64>,
    /// What the closing words say, in case no result follows them.
    pub spoken_result: Option<&'static str>,
    counted_tags: usize,
    bytes: usize,
}

impl Builder {
    pub fn is_in_variation(&self) -> bool {
        !self.open.is_empty()
    }

    pub fn has_begun(&self) -> bool {
        self.is_in_moves || !self.game.tags.0.is_empty() || self.game.problem.is_some()
    }

    pub fn add(&mut self, token: Token, line: u64) {
        if self.game.line == 0 {
            self.game.line = line;
        }
        self.bytes = self.bytes.saturating_add(size(&token));
        if self.bytes > LARGEST_GAME_BYTES {
            self.fail(line, "the game is too long (the limit is 4 MB)");
        }
        self.check_bare_number(&token);
        self.is_variation_over = matches!(token, Token::End(_)) && self.is_in_variation();
        self.is_in_moves |= matches!(token, Token::Number(..) | Token::Move(_) | Token::SetUp(_));
        match token {
            Token::Tag(name, value) => self.add_tag(&name, value, line),
            Token::Position(fen) => {
                self.game.has_bare_position = true;
                self.add_tag("FEN", fen, line);
            }
            Token::Comment(text) if text.is_empty() => {}
            Token::Comment(text) => self.push(line, RawKind::Comment(text)),
            Token::Mark(text) => self.push(line, RawKind::Mark(text)),
            Token::Move(text) => {
                self.push(line, RawKind::Move(text));
                self.plies = self.plies.saturating_add(1);
                self.spoken_result = None;
            }
            Token::SetUp(fen) => {
                self.last_number = 0;
                self.push(line, RawKind::SetUp(fen));
            }
            Token::Number(_, Numbering::Bracket) if self.is_in_variation() => self.close(line),
            Token::Number(number, style) => self.add_number(number, style, line),
            Token::Open if self.open.len() >= DEEPEST_VARIATION => {
                self.fail(line, "variations are nested over 200 deep")
            }
            Token::Open => {
                self.open.push(Branch { line, plies: self.plies, items: Vec::new() });
                self.plies = self.plies.saturating_sub(1);
            }
            Token::Close => self.close(line),
            // A result at the end of a variation is a verdict on that line.
            Token::End(result) if self.is_in_variation() => self.push(line, RawKind::Comment(result)),
            Token::End(result) => {
                self.game.terminator.get_or_insert(result);
                self.end_line = Some(line);
            }
            Token::Word(cause) | Token::BrokenTag(cause) | Token::Fault(cause) => self.fail(line, &cause),
            Token::Dash => self.fail(line, "'-' stands for an unknown move"),
            Token::Filler | Token::Remark | Token::Semicolon => {}
        }
    }

    fn add_tag(&mut self, name: &str, value: String, line: u64) {
        if name.eq_ignore_ascii_case("FEN") {
            self.game.fen_line = line;
        }
        if self.counted_tags > MOST_TAGS || self.bytes > LARGEST_GAME_BYTES {
            return;
        }
        let is_own = OWN_TAGS.iter().any(|own| own.eq_ignore_ascii_case(name));
        self.counted_tags += usize::from(!is_own && self.game.tags.get(name).is_none());
        self.game.tags.set(name, value);
        if self.counted_tags > MOST_TAGS {
            self.fail(line, "the game has over 1,000 tags");
        }
    }

    fn add_number(&mut self, number: u32, style: Numbering, line: u64) {
        if style == Numbering::Bare {
            self.bare_number = Some((line, number));
        }
        self.plies = number.saturating_sub(1).saturating_mul(2) | u32::from(style == Numbering::Reply);
        if !self.is_in_variation() {
            self.game.first_move_number = self.game.first_move_number.or((!self.has_moves).then_some(number));
            self.last_number = number;
        }
    }

    fn check_bare_number(&mut self, next: &Token) {
        match (self.bare_number.take(), next) {
            (None, _) | (_, Token::Move(_) | Token::Filler) => {}
            (Some((line, from)), Token::Number(to, Numbering::Bare)) => {
                let cause = format!("'{from} {to}' is not a move: write {from}-{to}");
                let number = self.game.main_moves().count() / 2 + 1;
                self.game.problem.get_or_insert(Problem { line, cause: format!("{cause} (move {number})") });
            }
            (Some((line, number)), _) => self.warn(line, format!("'{number}' is no move, and is skipped")),
        }
    }

    fn close(&mut self, line: u64) {
        let Some(branch) = self.open.pop() else { return self.fail(line, "a ) closes no variation") };
        self.plies = branch.plies;
        // A result alone in brackets is the game's, unless more moves follow.
        if let [RawItem { kind: RawKind::Comment(text), .. }] = &branch.items[..]
            && let Some(result) = RESULTS.into_iter().find(|result| result == text)
            && !self.is_in_variation()
        {
            self.spoken_result = Some(result);
        }
        self.push(branch.line, RawKind::Variation(branch.items));
    }

    fn push(&mut self, line: u64, kind: RawKind) {
        self.has_moves |= matches!(kind, RawKind::Move(_) | RawKind::SetUp(_));
        if self.bytes <= LARGEST_GAME_BYTES {
            let items = self.open.last_mut().map_or(&mut self.game.items, |branch| &mut branch.items);
            items.push(RawItem { line, move_number: self.plies / 2 + 1, kind });
        }
    }

    pub fn warn(&mut self, line: u64, cause: String) {
        if self.game.warnings.len() < MOST_WARNINGS {
            self.game.warnings.push(Problem { line, cause });
        }
    }

    fn fail(&mut self, line: u64, cause: &str) {
        if self.game.problem.is_none() {
            let place =
                if self.is_in_moves { format!(" (move {})", self.plies / 2 + 1) } else { String::new() };
            self.game.problem = Some(Problem { line, cause: format!("{cause}{place}") });
        }
    }

    pub fn finish(mut self) -> RawGame {
        self.check_bare_number(&Token::Close);
        if let Some(&Branch { line, plies, .. }) = self.open.first() {
            self.plies = plies.saturating_sub(1);
            self.fail(line, "a variation is not closed");
        }
        self.game.terminator = self.game.terminator.or(self.spoken_result.map(str::to_owned));
        self.game
    }
}

/// What a token counts towards the limit. That does not depend on how it is spelt, so a game that is read
/// is also read once it has been written.
fn size(token: &Token) -> usize {
    const LONGEST_MOVE: usize = 64;
    const LONGEST_POSITION: usize = 512;
    match token {
        Token::Tag(name, value) if OWN_TAGS.contains(&name.as_str()) => {
            value.len().saturating_sub(LONGEST_POSITION)
        }
        Token::Tag(name, value) => name.len() + value.len(),
        Token::Comment(text) => 2 + text.len(),
        Token::Mark(text) | Token::End(text) => text.len(),
        Token::Move(text) => 4 + text.len().saturating_sub(LONGEST_MOVE),
        Token::SetUp(text) => 64 + text.len().saturating_sub(LONGEST_POSITION),
        Token::Open => 2,
        _ => 0,
    }
}
