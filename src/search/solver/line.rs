//! The main line of a proof, in which the loser always makes the most work.

use super::{Cost, Proofs, Solvable};
use crate::game::Move;

/// It goes as far as the table remembers. With no `winning_move`, the side to move is the loser.
pub fn remembered<G: Solvable>(position: &G, winning_move: Option<Move>, proofs: &Proofs) -> Vec<Move> {
    let mut line = Vec::from_iter(winning_move);
    let mut lost = winning_move.map_or(*position, |mv| position.play(mv));
    loop {
        let answered = lost.legal_moves().into_iter().map(|mv| (cheapest_answer(&lost.play(mv), proofs), mv));
        let Some((answer, mv)) = answered.max() else { return line };
        line.push(mv);
        let Some((_, answer)) = answer else { return line };
        line.push(answer);
        lost = lost.play(mv).play(answer);
    }
}

fn cheapest_answer<G: Solvable>(position: &G, proofs: &Proofs) -> Option<(Cost, Move)> {
    let proved = |mv| Some((proofs.probe(position.play(mv).key()).filter(|it| it.is_proved())?.cost, mv));
    position.legal_moves().into_iter().filter_map(proved).min()
}
