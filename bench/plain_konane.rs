//! A yardstick for Kōnane: plain alpha-beta on hand-written terms, as a UGI engine.
//!
//! It shares no code with Damier, so it stays the same from release to release. It deepens iteratively,
//! tries first the move that was best before, and prunes nothing else. It plays boards up to 10×10, from
//! the first jump on, with `go movetime`.

use std::io::stdin;
use std::time::{Duration, Instant};

/// A row has a spare cell, which keeps shifts from wrapping.
const STRIDE: i32 = 11;
const DIRECTIONS: [i32; 4] = [1, -1, STRIDE, -STRIDE];
const WIN: i32 = 10_000;
const MOVABLE_STONE: i32 = 10;
const LANDING_CELL: i32 = 5;
const VICTIM: i32 = 3;
const MOVABLE_ON_RIM: i32 = 4;
const MOVABLE_IN_CORNER: i32 = 6;
const HINT_BITS: u32 = 20;
const NODES_PER_CLOCK_CHECK: u64 = 1024;

fn shift(cells: u128, by: i32) -> u128 {
    if by > 0 { cells << by } else { cells >> -by }
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Jump {
    from: i8,
    to: i8,
}

impl Jump {
    fn parse(text: &str) -> Option<Self> {
        let cell = |text: &str| {
            let (file, rank) = (text.bytes().next()?.checked_sub(b'a')?, text.get(1..)?.parse::<u8>().ok()?);
            (file < 10 && (1..=10).contains(&rank)).then(|| ((rank - 1) * STRIDE as u8 + file) as i8)
        };
        let (from, to) = text.split_at(text.rfind(char::is_alphabetic)?);
        Some(Self { from: cell(from).or(cell(to))?, to: cell(to)? })
    }

    fn text(self) -> String {
        let cell = |at: i8| format!("{}{}", (b'a' + at as u8 % STRIDE as u8) as char, at / STRIDE as i8 + 1);
        cell(self.from) + &cell(self.to)
    }
}

#[derive(Clone, Copy, Default)]
struct Position {
    own: u128,
    enemy: u128,
    board: u128,
}

impl Position {
    fn start(width: i32, height: i32) -> Self {
        let mut stones = [0; 2];
        for (row, column) in (0..height).flat_map(|row| (0..width).map(move |column| (row, column))) {
            stones[((height - 1 - row + column) % 2) as usize] |= 1 << (row * STRIDE + column);
        }
        Self { own: stones[0], enemy: stones[1], board: stones[0] | stones[1] }
    }

    /// A jump that goes nowhere is one of the two opening removals.
    fn play(self, jump: Jump) -> Self {
        let (low, high) = (i32::from(jump.from.min(jump.to)), i32::from(jump.from.max(jump.to)));
        let step = if high - low < STRIDE { 1 } else { STRIDE as usize };
        let passed = (low..high).step_by(step).fold(0, |cells, at| cells | 1 << at);
        let own = (self.own | 1 << jump.to) & !(1 << jump.from);
        Self { own: self.enemy & !passed, enemy: own, ..self }
    }

    fn landings(self, from: u128, direction: i32) -> u128 {
        shift(shift(from, direction) & self.enemy, direction) & self.board & !(self.own | self.enemy)
    }

    fn add_jumps(self, jumps: &mut Vec<Jump>) {
        for direction in DIRECTIONS {
            let mut landings = self.landings(self.own, direction);
            let mut distance = 2 * direction;
            while landings != 0 {
                let mut left = landings;
                while left != 0 {
                    let to = left.trailing_zeros() as i32;
                    jumps.push(Jump { from: (to - distance) as i8, to: to as i8 });
                    left &= left - 1;
                }
                (landings, distance) = (self.landings(landings, direction), distance + 2 * direction);
            }
        }
    }

    /// It is zero for a side that cannot move.
    fn mobility(self, rim: u128, corners: u128) -> i32 {
        let mut landings = 0;
        let mut victims = 0;
        let mut movable = 0;
        for direction in DIRECTIONS {
            let cells = self.landings(self.own, direction);
            landings |= cells;
            victims |= shift(cells, -direction);
            movable |= shift(cells, -2 * direction);
        }
        MOVABLE_STONE * movable.count_ones() as i32
            + LANDING_CELL * landings.count_ones() as i32
            + VICTIM * victims.count_ones() as i32
            + MOVABLE_ON_RIM * (movable & rim).count_ones() as i32
            + MOVABLE_IN_CORNER * (movable & corners).count_ones() as i32
    }

    fn hint_slot(self) -> usize {
        let mixed = (self.own | self.enemy).wrapping_mul(0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835);
        (mixed >> (128 - HINT_BITS)) as usize
    }
}

struct Search<'a> {
    rim: u128,
    corners: u128,
    hints: &'a mut [Jump],
    jumps: Vec<Jump>,
    nodes: u64,
    deadline: Instant,
}

impl Search<'_> {
    /// The score and the best jump, unless time runs out.
    fn negamax(&mut self, position: Position, depth: i32, mut alpha: i32, beta: i32) -> Option<(i32, Jump)> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(NODES_PER_CLOCK_CHECK) && Instant::now() >= self.deadline {
            return None;
        }
        let mut best = (-WIN - depth, Jump::default());
        if depth == 0 {
            let other = Position { own: position.enemy, enemy: position.own, ..position };
            let [ours, theirs] = [position, other].map(|side| side.mobility(self.rim, self.corners));
            return Some(if ours == 0 { best } else { (ours - theirs, best.1) });
        }
        let first = self.jumps.len();
        let slot = position.hint_slot();
        position.add_jumps(&mut self.jumps);
        if let Some(at) = self.jumps[first..].iter().position(|&jump| jump == self.hints[slot]) {
            self.jumps.swap(first, first + at);
        }
        for index in first..self.jumps.len() {
            let jump = self.jumps[index];
            let score = -self.negamax(position.play(jump), depth - 1, -beta, -alpha)?.0;
            if score > best.0 {
                (best, alpha) = ((score, jump), alpha.max(score));
            }
            if alpha >= beta {
                break;
            }
        }
        self.jumps.truncate(first);
        self.hints[slot] = best.1;
        Some(best)
    }
}

fn best_jump(position: Position, hints: &mut [Jump], time: Duration) -> Jump {
    let at_edge = |step| position.board & !(shift(position.board, step) & shift(position.board, -step));
    let sides = at_edge(1);
    let ends = at_edge(STRIDE);
    let deadline = Instant::now() + time;
    let mut search =
        Search { rim: sides | ends, corners: sides & ends, hints, jumps: Vec::new(), nodes: 0, deadline };
    let mut best = Jump::default();
    for depth in 1.. {
        let Some((score, jump)) = search.negamax(position, depth, -2 * WIN, 2 * WIN) else { break };
        best = jump;
        println!("info depth {depth} score cp {score} nodes {} pv {}", search.nodes, jump.text());
        if score.abs() >= WIN {
            break;
        }
    }
    best
}

fn start_of(game: &str) -> Option<Position> {
    let (width, height) = game.strip_prefix("konane-").unwrap_or("10x10").split_once('x')?;
    let side = |text: &str| text.parse().ok().filter(|side| (2..=10).contains(side));
    Some(Position::start(side(width)?, side(height)?))
}

fn main() {
    let mut start = Position::start(10, 10);
    let mut position = start;
    let mut hints = vec![Jump::default(); 1 << HINT_BITS];
    for line in stdin().lines().map_while(Result::ok) {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["ugi"] => println!("id name Plain\noption name Game type string default konane\nugiok"),
            ["isready"] => println!("readyok"),
            ["setoption", "name", "Game", "value", game] => match start_of(game) {
                Some(found) => start = found,
                None => println!("info string error: {game} is larger than 10x10"),
            },
            ["position", "startpos", ref moves @ ..] => {
                position = moves.iter().filter_map(|text| Jump::parse(text)).fold(start, Position::play);
            }
            ["go", "movetime", time] => {
                let time = Duration::from_millis(time.parse().unwrap_or_default());
                println!("bestmove {}", best_jump(position, &mut hints, time).text());
            }
            ["uginewgame" | "stop"] => {}
            ["quit"] => return,
            _ => println!("info string error: cannot follow '{line}'"),
        }
    }
}
