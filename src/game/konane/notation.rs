//! Kōnane's game names, positions and moves as text.

use super::grid::Grid;
use super::jumps::Ends;
use super::layout::{Cell, Cells, Size};
use super::{BLACK, Konane};
use crate::game::catalogue::KONANE;
use crate::game::error::Cause;
use crate::game::notation::{illegal_move, is_dash, list_moves};
use crate::game::{Error, Game, Move, Notation, Player, excerpt};

/// The board that the position `text` fills. A word for a full board gets the `usual` one.
pub fn size_of_position(text: &str, usual: Size) -> Result<Size, Error> {
    Ok(Grid::parse(text, usual).map_err(Error::Position)?.size)
}

fn game_name(size: Size) -> String {
    if size == Size::USUAL {
        KONANE.name.to_owned()
    } else {
        format!("{}-{}x{}", KONANE.name, size.width(), size.height())
    }
}

pub fn size_named(name: &str) -> Option<Size> {
    let sides = name.strip_prefix(KONANE.name)?;
    if sides.is_empty() {
        return Some(Size::USUAL);
    }
    let (width, height) = sides.strip_prefix('-')?.split_once('x')?;
    Size::new(width.parse().ok()?, height.parse().ok()?).ok()
}

pub(super) fn cell_name(cell: Cell, size: Size) -> String {
    format!("{}{}", file_letter(cell.column), size.height() - cell.row)
}

fn file_letter(column: u32) -> char {
    char::from(b'a' + column as u8)
}

fn letter(player: Player) -> char {
    ['b', 'w'][player.index()]
}

/// Reads the one or more cells that a move names.
fn parse_cells(text: &str, size: Size) -> Result<Vec<Cell>, String> {
    let lower = text.to_ascii_lowercase();
    let mut rest = lower.trim();
    let mut cells = Vec::new();
    while !rest.is_empty() || cells.is_empty() {
        let end = rest.bytes().skip(1).take_while(u8::is_ascii_digit).count() + 1;
        if end == 1 || !rest.as_bytes()[0].is_ascii_lowercase() {
            return Err(Cause::NotAJump.with(&[&excerpt(text)]));
        }
        let column = u32::from(rest.as_bytes()[0] - b'a');
        match rest[1..end].parse::<u32>() {
            Ok(rank) if column < size.width() && (1..=size.height()).contains(&rank) => {
                cells.push(Cell { column, row: size.height() - rank });
            }
            _ => {
                let last = cell_name(Cell { column: size.width() - 1, row: 0 }, size);
                return Err(Cause::CellOffBoard.with(&[&excerpt(&rest[..end]), &last]));
            }
        }
        rest = rest[end..].trim_start_matches(|c: char| is_dash(c) || c == 'x' || c.is_whitespace());
    }
    Ok(cells)
}

/// Whether the cells lie in order along one row or column, a whole number of jumps apart.
fn is_straight(cells: &[Cell]) -> bool {
    let heading = |pair: &[Cell]| {
        let distance = pair[0].column.abs_diff(pair[1].column) + pair[0].row.abs_diff(pair[1].row);
        (pair[0].column.cmp(&pair[1].column), pair[0].row.cmp(&pair[1].row), distance % 2, distance > 0)
    };
    cells.windows(2).all(|pair| heading(pair) == heading(&cells[..2]) && heading(pair).3)
}

impl<C: Cells> Konane<C> {
    #[inline(always)]
    pub fn cells_of(&self, mv: Move) -> (Cell, Cell) {
        let cell = |index| Cell::from_index::<C>(index, self.usual_turn.index());
        (cell(Ends::of(mv).from), cell(Ends::of(mv).to))
    }

    fn why_illegal(&self, from: Cell) -> String {
        let side = self.player_name(self.turn());
        let name = cell_name(from, self.size);
        let mut moves = self.legal_moves();
        if self.removals_left > 0 {
            return Cause::MustRemove.with(&[&side, &list_moves(self, &moves)]);
        }
        if self.owner(from) != self.turn() || !self.has_stone(from) {
            return Cause::NoStone.with(&[&side, &name]);
        }
        moves.retain(|&mv| self.cells_of(mv).0 == from);
        if moves.is_empty() {
            Cause::StoneIsBlocked.with(&[&name])
        } else {
            Cause::StoneCanPlay.with(&[&name, &list_moves(self, &moves)])
        }
    }

    fn row_letters(&self, row: u32) -> impl Iterator<Item = Option<char>> {
        let cells = (0..self.size.width()).map(move |column| Cell { column, row });
        cells.map(|cell| self.has_stone(cell).then(|| letter(self.owner(cell))))
    }
}

impl<C: Cells> Notation for Konane<C> {
    fn start(name: &str) -> Result<Self, Error> {
        let size = size_named(name).filter(|size| size.fits::<C>());
        let size = size.ok_or_else(|| Error::Game(format!("not Kōnane with sides up to {}", C::MAX_SIDE)))?;
        Ok(Self::full(size))
    }

    fn game_name(&self) -> String {
        game_name(self.size)
    }

    fn parse_position(&self, text: &str) -> Result<Self, Error> {
        let grid = Grid::parse(text, self.size).map_err(Error::Position)?;
        if !grid.size.fits::<C>() {
            return Err(Error::Position(format!("a side is longer than {}", C::MAX_SIDE)));
        }
        Ok(Self::new(grid.size, grid.turn, grid.is_inverse, |cell| grid.stone(cell).is_some()))
    }

    fn position_text(&self) -> String {
        let row_text = |row| {
            let letters: Vec<_> = self.row_letters(row).collect();
            let runs = letters.chunk_by(|a, b| a.is_none() && b.is_none());
            runs.map(|run| run[0].map_or_else(|| run.len().to_string(), String::from)).collect::<String>()
        };
        let rows: Vec<String> = (0..self.size.height()).map(row_text).collect();
        format!("{} {}", rows.join("/"), letter(self.turn()))
    }

    fn move_text(&self, mv: Move) -> String {
        let (from, to) = self.cells_of(mv);
        let start = cell_name(from, self.size);
        if from == to { start } else { start + &cell_name(to, self.size) }
    }

    fn matching_moves(&self, text: &str) -> Result<Vec<Move>, Error> {
        let cells = parse_cells(text, self.size).map_err(Error::Move)?;
        let ends = (cells[0], cells[cells.len() - 1]);
        match self.legal_moves().into_iter().find(|&mv| self.cells_of(mv) == ends) {
            Some(mv) if is_straight(&cells) => Ok(vec![mv]),
            _ => Err(illegal_move(self, text, &self.why_illegal(cells[0]))),
        }
    }

    fn diagram(&self) -> String {
        let mut lines: Vec<String> = (0..self.size.height())
            .map(|row| {
                let cells: String =
                    self.row_letters(row).flat_map(|stone| [' ', stone.unwrap_or('.')]).collect();
                format!("{:>2} {cells}", self.size.height() - row)
            })
            .collect();
        let files: String = (0..self.size.width()).flat_map(|column| [' ', file_letter(column)]).collect();
        lines.push(format!("   {files}"));
        lines.join("\n")
    }

    fn player_name(&self, player: Player) -> &'static str {
        if player == BLACK { "Black" } else { "White" }
    }
}
