//! A new game in a hundred lines, which gets Damier's searches, UGI and matches: Clobber on 7×7.
//!
//! A move takes an enemy stone that is next to one's own, along a row or a column, and stands in its
//! place. White starts, and a player who cannot move loses.

use damier::engine::{Heuristic, Score};
use damier::game::{Error, Game, Move, MoveKey, Notation, Player};

/// A row takes eight bits. The last is never used, so that no step wraps round to the next row.
const BOARD: u64 = 0x007f_7f7f_7f7f_7f7f;
const CHEQUER: u64 = 0x0055_2a55_2a55_2a55;
const START: Clobber = Clobber { own: CHEQUER, enemy: BOARD ^ CHEQUER, turn: Player::First };

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Clobber {
    own: u64,
    enemy: u64,
    turn: Player,
}

fn neighbours(stones: u64) -> u64 {
    (stones << 1 | stones >> 1 | stones << 8 | stones >> 8) & BOARD
}

fn each(set: u64) -> impl Iterator<Item = u64> {
    let without_lowest = |&rest: &u64| Some(rest & rest.wrapping_sub(1));
    std::iter::successors(Some(set), without_lowest)
        .take_while(|&rest| rest != 0)
        .map(|rest| rest & rest.wrapping_neg())
}

/// A move is the set of its two cells.
impl Game for Clobber {
    fn turn(&self) -> Player {
        self.turn
    }

    fn generate(&self, moves: &mut Vec<Move>) {
        for from in each(self.own & neighbours(self.enemy)) {
            moves.extend(each(neighbours(from) & self.enemy).map(|to| Move(from | to)));
        }
    }

    fn play(&self, Move(cells): Move) -> Self {
        Self { own: self.enemy & !cells, enemy: self.own ^ cells, turn: self.turn.opponent() }
    }

    fn hash(&self) -> u64 {
        use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
        BuildHasherDefault::<DefaultHasher>::new().hash_one(self)
    }

    fn move_key(&self, Move(cells): Move) -> MoveKey {
        MoveKey::new(
            ((cells & self.own).trailing_zeros() * 64 + (cells & self.enemy).trailing_zeros()) as usize,
        )
    }
}

/// A position is its cells from a1 to g7 as `w`, `b` or `.`, and the side to move. A move is `a1b1`.
impl Notation for Clobber {
    fn start(name: &str) -> Result<Self, Error> {
        if name == "clobber" { Ok(START) } else { Err(Error::Game("the only game is clobber".into())) }
    }

    fn game_name(&self) -> String {
        "clobber".into()
    }

    fn parse_position(&self, text: &str) -> Result<Self, Error> {
        let stones =
            |colour| each(BOARD).zip(text.chars()).filter(|&(_, c)| c == colour).map(|(cell, _)| cell).sum();
        let (own, enemy, turn) =
            if text.ends_with('w') { ('w', 'b', Player::First) } else { ('b', 'w', Player::Second) };
        match (Self { own: stones(own), enemy: stones(enemy), turn }) {
            _ if text == "start" => Ok(START),
            read if read.position_text() == text => Ok(read),
            _ => Err(Error::Position(format!("a position looks like {}", START.position_text()))),
        }
    }

    fn position_text(&self) -> String {
        let (own, enemy) = if self.turn == Player::First { ('w', 'b') } else { ('b', 'w') };
        let letter = |cell| {
            if self.own & cell != 0 {
                own
            } else if self.enemy & cell != 0 {
                enemy
            } else {
                '.'
            }
        };
        each(BOARD).map(letter).chain([' ', own]).collect()
    }

    fn move_text(&self, Move(cells): Move) -> String {
        let name = |bit: u32| format!("{}{}", char::from(b'a' + bit as u8 % 8), bit / 8 + 1);
        [self.own, self.enemy].map(|stones| name((cells & stones).trailing_zeros())).concat()
    }

    fn matching_moves(&self, text: &str) -> Result<Vec<Move>, Error> {
        let found = self.legal_moves().into_iter().find(|&mv| self.move_text(mv) == text);
        found.map(|mv| vec![mv]).ok_or_else(|| Error::Move(format!("{text} is not legal here")))
    }

    fn diagram(&self) -> String {
        (0..7).rev().map(|row| self.position_text()[7 * row..][..7].to_owned() + "\n").collect()
    }

    fn player_name(&self, player: Player) -> &'static str {
        if player == Player::First { "White" } else { "Black" }
    }
}

impl Heuristic for Clobber {
    fn estimate(&self) -> Score {
        let able = |stones: u64, targets| (stones & neighbours(targets)).count_ones() as i32;
        Score::estimate(30 * (able(self.own, self.enemy) - able(self.enemy, self.own)))
    }
}

fn main() -> std::process::ExitCode {
    damier::cli::run_game(START)
}
