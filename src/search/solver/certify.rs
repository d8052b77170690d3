//! Writing a proof out as a strategy, which `certificate.rs` can check.

use std::collections::HashSet;

use super::{Cost, Pass, Proofs, Prover, Solvable, Task};
use crate::game::konane::{Cell, Cells, Konane};
use crate::game::{Game, Move, Player};
use crate::search::certificate::{FORMAT, GAME, SHOWN_BEFORE};
use crate::search::control::{Monitor, Stopped};

const TO_THE_END: Task = Task { pass: Pass::EXACT, limit: Cost::MOST };

/// The file for a position whose result is known. What `proofs` has forgotten is proved again.
pub fn certificate<C: Cells>(
    position: &Konane<C>,
    mover_wins: bool,
    proofs: &Proofs,
    monitor: &Monitor,
) -> Result<Vec<u8>, Stopped>
where
    Konane<C>: Solvable,
{
    let size = position.size();
    let mut bytes = vec![
        size.width() as u8,
        size.height() as u8,
        u8::from(position.turn() == Player::First) + 2 * position.owner(Cell { column: 0, row: 0 }) as u8,
        mover_wins.into(),
    ];
    bytes.extend(size.cells().map(|cell| u8::from(position.has_stone(cell))));
    let mut writer = Writer { prover: Prover::new(position, proofs, monitor), lost: HashSet::new(), bytes };
    if mover_wins { writer.win(position) } else { writer.loss(position) }?;
    Ok(FORMAT.wrap(GAME, &writer.bytes))
}

struct Writer<'a, C: Cells>
where
    Konane<C>: Solvable,
{
    prover: Prover<'a, Konane<C>>,
    /// The stones of the lost positions written so far.
    lost: HashSet<[C; 2]>,
    bytes: Vec<u8>,
}

impl<C: Cells> Writer<'_, C>
where
    Konane<C>: Solvable,
{
    /// A move into what has been written costs nothing more, so that is looked for first.
    fn win(&mut self, position: &Konane<C>) -> Result<(), Stopped> {
        let free =
            position.legal_moves().into_iter().find(|&mv| self.lost.contains(&position.play(mv).stones()));
        let mv = match free {
            Some(mv) => mv,
            None => self.prover.find_move(position, TO_THE_END)?.winning_move.ok_or(Stopped)?,
        };
        self.write(position, mv);
        self.loss(&position.play(mv))
    }

    fn loss(&mut self, position: &Konane<C>) -> Result<(), Stopped> {
        let replies = position.legal_moves();
        // A finished game is as short to write out as to refer to.
        if !replies.is_empty() && !self.lost.insert(position.stones()) {
            self.bytes.extend(SHOWN_BEFORE.to_le_bytes());
            return Ok(());
        }
        self.bytes.extend((replies.len() as u16).to_le_bytes());
        replies.into_iter().try_for_each(|mv| {
            self.write(position, mv);
            self.win(&position.play(mv))
        })
    }

    fn write(&mut self, position: &Konane<C>, mv: Move) {
        let (from, to) = position.cells_of(mv);
        let number = |cell: Cell| (cell.row * position.size().width() + cell.column) as u16;
        self.bytes.extend([from, to].into_iter().flat_map(|cell| number(cell).to_le_bytes()));
    }
}
