//! The search at the leaves, shared by both algorithms: captures are played out before judging.

use super::Searchable;
use super::control::Stopped;
use super::thread::SearchThread;
use super::valuation::Valuation;
use super::window::Window;
use crate::cpu::call_with_best_isa;
use crate::game::{Tension, generate_by_call};

#[derive(Clone, Copy)]
struct Leaf {
    window: Window,
    ply: u16,
}

impl<G: Searchable> SearchThread<'_, G> {
    /// Scores a position where the main search ends. A side under threat gets one more ply, since
    /// it may have no answer.
    #[inline(always)]
    pub fn quiescence(&mut self, position: &G, window: Window, ply: usize) -> Result<Valuation, Stopped> {
        call_with_best_isa!(Self::leaf::<true>, self, position, Leaf { window, ply: ply as u16 })
    }

    /// The same with no call, for the one place that most leaves are reached from.
    #[inline(always)]
    pub fn inlined_quiescence(
        &mut self,
        position: &G,
        window: Window,
        ply: usize,
    ) -> Result<Valuation, Stopped> {
        self.leaf::<true>(position, Leaf { window, ply: ply as u16 })
    }

    #[inline(always)]
    fn leaf<const MEET_THREATS: bool>(&mut self, position: &G, leaf: Leaf) -> Result<Valuation, Stopped> {
        self.nodes.visit()?;
        let ply = leaf.ply.into();
        if let Some(value) = Valuation::by_draw_counter(position, ply) {
            return Ok(value);
        }
        if let Some(value) = self.probe_endgame(position, 0, ply) {
            return Ok(value);
        }
        let tension = position.tension();
        if tension == Tension::MustCapture {
            return self.best_move::<true>(position, leaf);
        }
        if tension == Tension::Calm && !position.has_moves() {
            return Ok(Valuation::without_moves(position, ply));
        }
        if MEET_THREATS && tension == Tension::Calm && position.is_threatened() {
            return self.best_move::<false>(position, leaf);
        }
        let stand_pat = self.evaluate(position);
        if tension == Tension::Calm || stand_pat.score() >= leaf.window.beta {
            return Ok(stand_pat);
        }
        let leaf = Leaf { window: leaf.window.raised_to(stand_pat.score()), ..leaf };
        Ok(self.best_move::<true>(position, leaf)?.best_of(stand_pat))
    }

    #[inline(always)]
    fn best_move<const CAPTURES_ONLY: bool>(
        &mut self,
        position: &G,
        leaf: Leaf,
    ) -> Result<Valuation, Stopped> {
        call_with_best_isa!(Self::try_moves::<CAPTURES_ONLY>, self, position, leaf)
    }

    #[inline(always)]
    fn try_moves<const CAPTURES_ONLY: bool>(
        &mut self,
        position: &G,
        leaf: Leaf,
    ) -> Result<Valuation, Stopped> {
        let first = self.moves.len();
        if CAPTURES_ONLY {
            position.generate_captures(&mut self.moves);
        } else {
            generate_by_call(position, &mut self.moves);
        }
        let mut best = Valuation::NO_MOVE_YET;
        for index in first..self.moves.len() {
            let reply = Leaf { window: leaf.window.raised_to(best.score()).flipped(), ply: leaf.ply + 1 };
            best = best.best_of(-self.leaf::<false>(&position.play(self.moves[index]), reply)?);
            if best.score() >= leaf.window.beta {
                break;
            }
        }
        self.moves.truncate(first);
        Ok(best)
    }
}
