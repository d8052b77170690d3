//! Which reply has lately won against each move. Answering a move the same way wherever it is played
//! makes the lines of a proof transpose.

use super::Cost;
use crate::game::MoveKey;

const SLOTS: usize = 1 << 16;
/// For a reply that always wins, which is worth one doubling of cost.
const FULL_BONUS: u8 = 100;
/// Each result moves a bonus this fraction of the way.
const FORGETTING: u8 = 5;

pub struct Replies(Box<[u8; SLOTS]>);

impl Replies {
    pub fn new() -> Self {
        Self(bytemuck::zeroed_box())
    }

    #[inline(always)]
    pub fn bonus(&self, mv: MoveKey, reply: MoveKey) -> Cost {
        Cost::of_steps(i32::from(self.0[slot(mv, reply)]) * Cost::STEPS_PER_DOUBLING / i32::from(FULL_BONUS))
    }

    /// `rivals` are all the replies that were open, the winner among them.
    #[inline(always)]
    pub fn reward(&mut self, mv: MoveKey, winner: MoveKey, rivals: impl Iterator<Item = MoveKey>) {
        for rival in rivals {
            let bonus = &mut self.0[slot(mv, rival)];
            *bonus -= bonus.div_ceil(FORGETTING);
        }
        self.0[slot(mv, winner)] += FULL_BONUS / FORGETTING;
    }
}

#[inline(always)]
fn slot(mv: MoveKey, reply: MoveKey) -> usize {
    // An odd factor scatters the moves' rows over the table.
    (mv.index() * 40_503 + reply.index()) % SLOTS
}
