//! The squares that a capture passes through, which only its notation and its picture need.

use super::board::{Bitboard, Direction, Square};
use super::position::MoveParts;
use super::view::View;

impl View<'_> {
    /// A way to make the capture that stops on the squares `via` in order, and perhaps on others.
    /// It lists every landing square, choosing the one just behind a taken piece where it is free to.
    pub fn capture_path(&self, capture: MoveParts, via: &[Square]) -> Option<Vec<Square>> {
        self.capture_paths(capture, via, 1).pop()
    }

    /// As [`capture_path`](Self::capture_path), with up to `most` different ways.
    pub fn capture_paths(&self, capture: MoveParts, via: &[Square], most: usize) -> Vec<Vec<Square>> {
        let mut tracer = Tracer {
            occupied: self.position.occupied() ^ capture.from.bit(),
            is_king: self.position.kings & capture.from.bit() != 0,
            directions: &Direction::ALL[..if self.rules.captures_straight { 8 } else { 4 }],
            stoppers: if self.rules.king_stops_behind_king { self.position.kings } else { 0 },
            end: capture.to,
            found: Vec::new(),
            most,
        };
        tracer.extend(&mut vec![capture.from], capture.taken, via);
        tracer.found
    }
}

struct Tracer {
    occupied: Bitboard,
    is_king: bool,
    directions: &'static [Direction],
    /// The pieces that, if taken last, hold the king to the square behind them.
    stoppers: Bitboard,
    end: Square,
    found: Vec<Vec<Square>>,
    most: usize,
}

impl Tracer {
    /// Returns whether enough paths have been found.
    fn extend(&mut self, path: &mut Vec<Square>, to_take: Bitboard, via: &[Square]) -> bool {
        let at = path[path.len() - 1];
        if to_take == 0 {
            self.found.extend((at == self.end && via.is_empty()).then(|| path.clone()));
            return self.found.len() >= self.most;
        }
        for &direction in self.directions {
            let victim = to_take
                & if self.is_king {
                    at.slide(direction, self.occupied).blocker
                } else {
                    direction.step(at.bit())
                };
            if victim == 0 {
                continue;
            }
            let open = Square::first_of(victim).slide(direction, self.occupied).reach;
            let mut landing = direction.step(victim) & open;
            while landing != 0 {
                let square = Square::first_of(landing);
                let is_stop = to_take != victim && via.first() == Some(&square);
                path.push(square);
                if self.extend(path, to_take ^ victim, &via[usize::from(is_stop)..]) {
                    return true;
                }
                path.pop();
                let flies = self.is_king && (to_take != victim || victim & self.stoppers == 0);
                landing = if flies { direction.step(landing) & open } else { 0 };
            }
        }
        false
    }
}
