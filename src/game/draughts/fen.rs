//! Positions as PDN FEN and as Hub's 51 letters.

use super::board::{ALL_SQUARES, Bitboard, Square, squares};
use super::king_runs::{KingRuns, Run};
use super::position::{BLACK, Position, WHITE, far_row};
use super::view::colour_name;
use crate::game::error::Cause;
use crate::game::notation::{bare_position, is_dash};
use crate::game::{Player, excerpt};

impl Position {
    /// Written without ranges, which lidraughts does not read.
    pub fn fen(&self) -> String {
        let list = |player| {
            let crown = |square: Square| if self.kings & square.bit() != 0 { "K" } else { "" };
            let names: Vec<_> = squares(self.pieces(player)).map(|at| format!("{}{at}", crown(at))).collect();
            names.join(",")
        };
        format!("{}:W{}:B{}", self.turn_letter(), list(WHITE), list(BLACK))
    }

    /// The side to move, then each square as `w`, `b`, `W`, `B` or `e`.
    pub fn letters(&self) -> String {
        let board = squares(ALL_SQUARES).map(|square| self.letter(square).unwrap_or('e'));
        std::iter::once(self.turn_letter()).chain(board).collect()
    }

    fn letter(&self, square: Square) -> Option<char> {
        let holds = |set: Bitboard| set & square.bit() != 0;
        let man = if holds(self.pieces(WHITE)) { 'w' } else { 'b' };
        holds(self.occupied()).then(|| if holds(self.kings) { man.to_ascii_uppercase() } else { man })
    }

    fn turn_letter(&self) -> char {
        if self.turn == WHITE { 'W' } else { 'B' }
    }
}

/// The field that lidraughts appends in Frisian: for Black and then White, a count and the king's square.
pub fn runs_field(runs: KingRuns, turn: Player) -> String {
    let text = |run: Run| match run.moves() {
        0 => "+0".to_owned(),
        moves => format!("+{moves}{:02}", Square::first_of(run.king()).number()),
    };
    let (black, white) = if turn == BLACK { (runs.own, runs.enemy) } else { (runs.enemy, runs.own) };
    if runs == KingRuns::default() { String::new() } else { format!(":{}{}", text(black), text(white)) }
}

fn parse_runs(field: &str, position: &Position) -> Result<KingRuns, String> {
    let malformed = || Cause::BadKingCount.with(&[&excerpt(field)]);
    let (black, white) = field.split_once('+').ok_or_else(malformed)?;
    let run = |player: Player| {
        let text = if player == BLACK { black } else { white };
        let (moves, square) = text.trim().split_at_checked(1).ok_or_else(malformed)?;
        let moves = moves.parse().ok().filter(|&moves| moves <= Run::LONGEST).ok_or_else(malformed)?;
        if moves == 0 || position.pieces(player) & !position.kings == 0 {
            return Ok(Run::NONE);
        }
        let king = parse_square(Some(square).filter(|digits| !digits.is_empty()).ok_or_else(malformed)?)?;
        if position.pieces(player) & position.kings & king.bit() == 0 {
            return Err(Cause::CountWithoutKing.with(&[&king, &colour_name(player)]));
        }
        Ok(Run::new(king, moves))
    };
    Ok(KingRuns { own: run(position.turn)?, enemy: run(position.turn.opponent())? })
}

/// Reads a position, the plies already counted towards a draw, and the kings' moves in a row.
pub fn parse(text: &str) -> Result<(Position, u8, KingRuns), String> {
    let text = bare_position(text);
    if text.contains(':') {
        parse_fen(&text.to_ascii_uppercase())
    } else if text.len() > 10 && text.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        parse_letters(text).map(|position| (position, 0, KingRuns::default()))
    } else if text.contains('/') && text.chars().all(|c| c.is_ascii_digit() || "bwBW/ ".contains(c)) {
        Err(Cause::RowsForDraughts.with(&[&excerpt(text)]))
    } else {
        Err(Cause::NotAPosition.with(&[&excerpt(text)]))
    }
}

fn parse_letters(text: &str) -> Result<Position, String> {
    if text.len() != 51 {
        return Err(Cause::LetterCount.with(&[&text.len()]));
    }
    let mut board = Builder::default();
    for (letter, square) in text.chars().skip(1).zip(squares(ALL_SQUARES)) {
        match letter {
            'w' | 'W' => board.place(square, WHITE, letter == 'W')?,
            'b' | 'B' => board.place(square, BLACK, letter == 'B')?,
            'e' | 'E' => {}
            _ => return Err(Cause::BadLetter.with(&[&square, &letter])),
        }
    }
    Ok(board.finish(parse_turn(&text[..1].to_ascii_uppercase())?))
}

fn parse_turn(text: &str) -> Result<Player, String> {
    match text {
        "W" | "?" => Ok(WHITE),
        "B" => Ok(BLACK),
        _ => Err(Cause::BadTurn.with(&[&excerpt(text)])),
    }
}

fn parse_fen(text: &str) -> Result<(Position, u8, KingRuns), String> {
    let mut fields = text.split(':').map(str::trim);
    let turn = parse_turn(fields.next().unwrap_or_default())?;
    let mut board = Builder::default();
    let mut listed = [false; 2];
    let mut plies_towards_draw = 0;
    let mut runs = "0+0";
    for field in fields.filter(|field| !field.is_empty()) {
        let (letter, rest) = field.split_at_checked(1).unwrap_or_default();
        match (letter, rest.trim().parse::<u32>()) {
            ("W" | "B", _) => {
                let player = parse_turn(letter)?;
                if std::mem::replace(&mut listed[player.index()], true) {
                    return Err(Cause::ListedTwice.with(&[&colour_name(player)]));
                }
                board.place_list(rest, player)?;
            }
            // lidraughts appends its draw counter and the move number.
            ("H", Ok(plies)) => plies_towards_draw = plies.try_into().unwrap_or(u8::MAX),
            ("F", Ok(_)) => {}
            ("+", _) => runs = rest,
            _ => return Err(Cause::NotAList.with(&[&excerpt(field)])),
        }
    }
    match [WHITE, BLACK].into_iter().find(|player| !listed[player.index()]) {
        Some(player) => Err(Cause::NotListed.with(&[&colour_name(player)])),
        None => {
            let position = board.finish(turn);
            Ok((position, plies_towards_draw, parse_runs(runs, &position)?))
        }
    }
}

/// Reads a square number, which may have leading zeros.
pub(super) fn parse_square(digits: &str) -> Result<Square, String> {
    let square = digits.parse().ok().and_then(Square::numbered);
    square.ok_or_else(|| Cause::SquareOffBoard.with(&[&excerpt(digits)]))
}

/// Takes the square number from the front of `rest`.
fn take_square(rest: &mut &str) -> Result<Square, String> {
    let text = rest.trim_start();
    let (digits, after) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    *rest = after.trim_start();
    match text.chars().next() {
        _ if !digits.is_empty() => parse_square(digits),
        Some('G' | 'P') => Err(Cause::UnfinishedCapture.with(&[])),
        Some(_) => Err(Cause::NotASquare.with(&[&excerpt(text)])),
        None => Err(Cause::SquareMissing.with(&[])),
    }
}

#[derive(Default)]
struct Builder {
    pieces: [Bitboard; 2],
    kings: Bitboard,
}

impl Builder {
    fn place_list(&mut self, mut rest: &str, player: Player) -> Result<(), String> {
        loop {
            rest = rest.trim_start_matches(|c: char| c == ',' || c.is_whitespace());
            if rest.is_empty() {
                return Ok(());
            }
            let is_king = rest.starts_with('K');
            rest = &rest[usize::from(is_king)..];
            let first = take_square(&mut rest)?;
            let mut last = first;
            if let Some(end) = rest.strip_prefix(is_dash) {
                rest = end.trim_start().strip_prefix('K').filter(|_| is_king).unwrap_or(end);
                last = take_square(&mut rest)?;
            }
            if last < first {
                return Err(Cause::BackwardRange.with(&[&first, &last]));
            }
            for square in squares(ALL_SQUARES).filter(|square| (first..=last).contains(square)) {
                self.place(square, player, is_king)?;
            }
        }
    }

    fn place(&mut self, square: Square, player: Player, is_king: bool) -> Result<(), String> {
        if (self.pieces[0] | self.pieces[1]) & square.bit() != 0 {
            return Err(Cause::SquareGivenTwice.with(&[&square]));
        }
        if !is_king && far_row(player) & square.bit() != 0 {
            return Err(Cause::Uncrowned.with(&[&colour_name(player), &square, &square]));
        }
        self.pieces[player.index()] |= square.bit();
        self.kings |= if is_king { square.bit() } else { 0 };
        Ok(())
    }

    fn finish(self, turn: Player) -> Position {
        Position::from_colours(self.pieces[WHITE.index()], self.pieces[BLACK.index()], self.kings, turn)
    }
}
