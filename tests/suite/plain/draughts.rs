use std::collections::{BTreeMap, BTreeSet};

type Cell = (i32, i32);
const DIAGONALS: [Cell; 4] = [(-1, -1), (-1, 1), (1, -1), (1, 1)];
const STRAIGHTS: [Cell; 4] = [(-2, 0), (0, -2), (0, 2), (2, 0)];

#[derive(Clone, Copy)]
struct Piece {
    is_white: bool,
    is_king: bool,
}

type Board = BTreeMap<Cell, Piece>;
/// Start, end, and the pieces taken.
type Move = (Cell, Cell, BTreeSet<Cell>);

/// In Frisian, Black's and White's king moves in a row, with that king's cell.
type Runs = [Option<(u32, Cell)>; 2];

pub fn successors(fen: &str, game: &str) -> Vec<String> {
    let (fen, runs) = fen.split_once(":+").map_or((fen, [None; 2]), |(fen, runs)| (fen, parse_runs(runs)));
    let (board, is_white) = parse(fen);
    if game == "breakthrough" && board.values().any(|piece| piece.is_king) {
        return Vec::new();
    }
    let directions = if game == "frisian" { [DIAGONALS, STRAIGHTS].concat() } else { DIAGONALS.to_vec() };
    let mut quiet = BTreeSet::new();
    let mut captures = BTreeSet::new();
    for (&from, &piece) in board.iter().filter(|(_, piece)| piece.is_white == is_white) {
        let mut lifted = board.clone();
        lifted.remove(&from);
        let mut search = Captures {
            board: &lifted,
            piece,
            directions: &directions,
            is_killer: game == "killer",
            seen: BTreeSet::new(),
            found: &mut captures,
        };
        search.jump((from, from, BTreeSet::new()));
        let is_spent = runs[usize::from(is_white)] == Some((3, from));
        for direction in
            DIAGONALS.into_iter().filter(|(down, _)| !is_spent && (piece.is_king || (*down < 0) == is_white))
        {
            quiet.extend(
                open_cells(&board, from, direction, piece).into_iter().map(|to| (from, to, BTreeSet::new())),
            );
        }
    }
    let worth = |(from, _, taken): &Move| match game {
        "house" => (0, false),
        "frisian" => (
            taken.iter().map(|cell| if board[cell].is_king { 199 } else { 100 }).sum(),
            board[from].is_king && !taken.is_empty(),
        ),
        _ => (taken.len(), false),
    };
    let most = captures.iter().map(worth).max().unwrap_or_default();
    let moves = captures.into_iter().chain(quiet).filter(|mv| worth(mv) == most);
    let text = |mv: Move| {
        let next = play(&board, &mv);
        write(&next, !is_white)
            + &if game == "frisian" { write_runs(runs, &board, &mv, &next) } else { String::new() }
    };
    moves.map(text).collect()
}

fn parse_runs(text: &str) -> Runs {
    let run = |run: &str| run[1..].parse().ok().map(|square| (run[..1].parse().unwrap(), cell(square)));
    let (black, white) = text.split_once('+').unwrap();
    [run(black), run(white)]
}

fn write_runs(mut runs: Runs, board: &Board, (from, to, taken): &Move, next: &Board) -> String {
    let own = &mut runs[usize::from(board[from].is_white)];
    let earlier = own.filter(|(_, king)| king == from).map_or(0, |(moves, _)| moves);
    *own = (board[from].is_king && taken.is_empty()).then_some((earlier + 1, *to));
    let has_men = |is_white| next.values().any(|piece| piece.is_white == is_white && !piece.is_king);
    let texts = [false, true].map(|is_white| match runs[usize::from(is_white)] {
        Some((moves, king)) if has_men(is_white) && !taken.contains(&king) => {
            format!("+{moves}{:02}", number(king))
        }
        _ => "+0".to_owned(),
    });
    if texts == ["+0", "+0"] { String::new() } else { format!(":{}", texts.concat()) }
}

fn cell(number: i32) -> Cell {
    let index = number - 1;
    (index / 5, index % 5 * 2 + 1 - index / 5 % 2)
}

fn number(cell: Cell) -> i32 {
    cell.0 * 5 + cell.1 / 2 + 1
}

fn open_cells(board: &Board, from: Cell, direction: Cell, piece: Piece) -> Vec<Cell> {
    let ray =
        (1..if piece.is_king { 10 } else { 2 }).map(|n| (from.0 + n * direction.0, from.1 + n * direction.1));
    ray.take_while(|cell| (0..10).contains(&cell.0) && (0..10).contains(&cell.1) && !board.contains_key(cell))
        .collect()
}

/// The search for one piece's captures.
struct Captures<'a> {
    board: &'a Board,
    piece: Piece,
    directions: &'a [Cell],
    is_killer: bool,
    seen: BTreeSet<Move>,
    found: &'a mut BTreeSet<Move>,
}

impl Captures<'_> {
    fn jump(&mut self, (from, at, taken): Move) {
        let board = self.board;
        let piece = self.piece;
        for &direction in self.directions {
            let run_up =
                if piece.is_king { open_cells(board, at, direction, piece).pop().unwrap_or(at) } else { at };
            let victim = (run_up.0 + direction.0, run_up.1 + direction.1);
            if board.get(&victim).is_none_or(|other| other.is_white == piece.is_white)
                || taken.contains(&victim)
            {
                continue;
            }
            for (distance, landing) in open_cells(board, victim, direction, piece).into_iter().enumerate() {
                let mv = (from, landing, taken.iter().copied().chain([victim]).collect::<BTreeSet<_>>());
                if !(self.is_killer && board[&victim].is_king && distance > 0) {
                    self.found.insert(mv.clone());
                }
                if self.seen.insert(mv.clone()) {
                    self.jump(mv);
                }
            }
        }
    }
}

fn play(board: &Board, (from, to, taken): &Move) -> Board {
    let mut next = board.clone();
    let mut piece = next.remove(from).unwrap();
    piece.is_king |= to.0 == if piece.is_white { 0 } else { 9 };
    next.retain(|cell, _| !taken.contains(cell));
    next.insert(*to, piece);
    next
}

fn parse(fen: &str) -> (Board, bool) {
    let mut board = Board::new();
    for list in fen.split(':').skip(1) {
        for name in list[1..].split(',').filter(|name| !name.is_empty()) {
            let cell = cell(name.trim_start_matches('K').parse().unwrap());
            board.insert(cell, Piece { is_white: list.starts_with('W'), is_king: name.starts_with('K') });
        }
    }
    (board, fen.starts_with('W'))
}

fn write(board: &Board, is_white: bool) -> String {
    let list = |white| {
        let pieces = board.iter().filter(|(_, piece)| piece.is_white == white);
        let name = |(cell, piece): (&Cell, &Piece)| {
            format!("{}{}", if piece.is_king { "K" } else { "" }, number(*cell))
        };
        pieces.map(name).collect::<Vec<_>>().join(",")
    };
    format!("{}:W{}:B{}", if is_white { 'W' } else { 'B' }, list(true), list(false))
}
