//! The board in colour.

use anstyle::{Ansi256Color, Style};

use crate::game::picture::{Pictured, Piece};
use crate::game::{AnyGame, Described, History};

const LIGHT_SQUARE: u8 = 180;
const DARK_SQUARE: u8 = 94;
const KONANE_BOARD: u8 = 137;
const LAST_MOVE: u8 = 67;
const WHITE_PIECE: u8 = 231;
const BLACK_PIECE: u8 = 16;
const SQUARE_NUMBER: u8 = 180;

/// The letters tell the pieces apart where there is no colour.
fn piece_text(piece: Piece, is_white: bool) -> &'static str {
    [["(b)", "[B]"], ["(w)", "[W]"]][usize::from(is_white)][usize::from(piece.is_king)]
}

pub fn draw(game: &History<AnyGame>, is_flipped: bool) -> String {
    let position = game.position();
    let mut picture = position.picture();
    if is_flipped {
        picture.flip();
    }
    let last = game
        .positions()
        .zip(game.moves())
        .last()
        .map(|(before, &mv)| before.gesture(mv).routes.swap_remove(0))
        .unwrap_or_default();
    let paint = |ink: u8, ground: u8, text: &str| {
        let style = Style::new()
            .bold()
            .fg_color(Some(Ansi256Color(ink).into()))
            .bg_color(Some(Ansi256Color(ground).into()));
        format!("{style}{text}{style:#}")
    };
    let (width, height) = (picture.width as usize, picture.height as usize);
    let is_chequered = picture.is_chequered();
    let mut cells = vec![vec![paint(LIGHT_SQUARE, LIGHT_SQUARE, "   "); width]; height];
    let mut key = vec![vec!["  ".to_owned(); if is_chequered { width } else { 1 }]; height];
    let mut files = vec![String::new(); width];
    for (index, place) in picture.places.iter().enumerate() {
        let row = place.row as usize;
        let column = place.column as usize;
        let ground = if last.contains(&index) {
            LAST_MOVE
        } else if is_chequered {
            DARK_SQUARE
        } else {
            KONANE_BOARD
        };
        cells[row][column] = match place.piece {
            Some(piece) if position.is_white(piece.owner) => {
                paint(WHITE_PIECE, ground, piece_text(piece, true))
            }
            Some(piece) => paint(BLACK_PIECE, ground, piece_text(piece, false)),
            None => paint(SQUARE_NUMBER, ground, " . "),
        };
        if is_chequered {
            key[row][column] = format!("{:>2}", place.name);
        } else {
            (files[column], key[row][0]) = (format!(" {} ", &place.name[..1]), place.name[1..].to_owned());
        }
    }
    let gap = if is_chequered { "    " } else { " " };
    let rows = cells
        .iter()
        .zip(&key)
        .map(|(cells, key)| format!("  {}{gap}{}\n", cells.concat(), key.concat().trim_end()));
    format!("\n{}  {}", rows.collect::<String>(), files.concat())
}
