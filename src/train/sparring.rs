//! One game of the engine against itself, played to learn from and not to win.

use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;

use super::record::{Logit, Ply, Record};
use crate::endgame::Tables;
use crate::eval::Weights;
use crate::game::{AnyGame, DrawCounter, Game, History, Move, Outcome};
use crate::search::{Control, Limits, Request, Searcher};

const HASH_BYTES_PER_NODE: u64 = 32;
/// A search finishes its iteration, unless it has used this many times its nodes.
const OVERRUN: u64 = 16;
const OPENING_PLIES: std::ops::RangeInclusive<usize> = 2..=16;
const CHANCE_OF_RANDOM_MOVE: f64 = 0.04;
/// Most random moves are tried first, and passed over if they lose more than `TOLERANCE` logits.
const CHANCE_OF_BLUNDER: f64 = 0.12;
const TOLERANCE: f32 = 1.0;
const TRIES: usize = 4;
const NODES_PER_TRY: u64 = 20;
/// Most games stop once the lead is this many logits. The others keep such scores honest.
const HOPELESS: f32 = 4.5;
const CHANCE_OF_PLAYING_ON: f64 = 0.2;
/// Kings that move about for this long are taken to have drawn, or for half of what the rules allow if that is more.
const IDLE_PLIES: u8 = 26;
/// A game goes on for a little inside the tables, whose scores are exact.
const PLIES_IN_TABLES: usize = 5;
const LONGEST_GAME: usize = 600;

pub struct Sparring<'a> {
    searcher: Searcher<AnyGame>,
    weights: &'a Weights,
    /// The search uses them too, so that the net learns what they know of the endings just beyond them.
    tables: &'a Tables,
    nodes: u64,
}

impl<'a> Sparring<'a> {
    pub fn new(weights: &'a Weights, tables: &'a Tables, nodes: u64) -> std::io::Result<Self> {
        let bytes = nodes.saturating_mul(HASH_BYTES_PER_NODE).clamp(1 << 16, 64 << 20) as usize;
        Ok(Self { searcher: Searcher::alpha_beta(bytes)?, weights, tables, nodes })
    }

    /// The game depends on nothing but the arguments and the settings.
    pub fn play(&mut self, start: &AnyGame, number: u64, seed: u64) -> Record {
        self.searcher.clear();
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let opening = rng.random_range(OPENING_PLIES);
        let plays_on = rng.random_bool(CHANCE_OF_PLAYING_ON);
        let mut game = History::new(*start);
        let mut plies = Vec::new();
        let mut in_tables = 0;
        let mut was_hopeless = false;
        let last = loop {
            let position = *game.position();
            let moves = game.position().legal_moves();
            let exact = position.table_outcome(self.tables, &mut Vec::new());
            if let Some(outcome) = ending(&game, exact, in_tables) {
                break Logit::of_outcome(outcome);
            }
            in_tables += usize::from(exact.is_some());
            let (mv, score, stands_alone) = if let Some(outcome) = exact {
                (moves[rng.random_range(0..moves.len())], Some(Logit::of_outcome(outcome)), true)
            } else if let [only] = moves[..] {
                (only, None, false)
            } else if plies.len() < opening {
                (self.random_move(&mut game, &moves, 0.0, rng), None, true)
            } else {
                let (best, score) = self.search(&game, self.nodes);
                let is_hopeless = score.value().abs() > HOPELESS;
                if std::mem::replace(&mut was_hopeless, is_hopeless) && is_hopeless && !plays_on {
                    break score;
                }
                let is_random = rng.random_bool(CHANCE_OF_RANDOM_MOVE);
                let mv =
                    if is_random { self.random_move(&mut game, &moves, score.value(), rng) } else { best };
                (mv, Some(score), mv != best)
            };
            plies.push(Ply {
                rank: moves.iter().filter(|&&other| other < mv).count() as u16,
                score,
                stands_alone,
            });
            game.play(mv);
        };
        Record { number, plies, last }
    }

    fn random_move(
        &mut self,
        game: &mut History<AnyGame>,
        moves: &[Move],
        expected: f32,
        rng: &mut impl Rng,
    ) -> Move {
        let mut mv = moves[rng.random_range(0..moves.len())];
        for _ in 0..if rng.random_bool(CHANCE_OF_BLUNDER) { 0 } else { TRIES } {
            game.play(mv);
            let (_, reply) = self.search(game, NODES_PER_TRY);
            game.undo();
            if -reply.value() >= expected - TOLERANCE {
                break;
            }
            mv = moves[rng.random_range(0..moves.len())];
        }
        mv
    }

    fn search(&mut self, game: &History<AnyGame>, nodes: u64) -> (Move, Logit) {
        let control = Control::new();
        let limits = Limits { nodes: Some(nodes.saturating_mul(OVERRUN)), ..Limits::default() };
        let request = Request::plain(limits, &control, self.tables, self.weights);
        let report = self.searcher.run(game, &request, &mut |report| {
            if report.nodes >= nodes || report.score().is_decisive() {
                control.stop();
            }
        });
        (
            report.best().unwrap_or_default(),
            Logit::of_score(report.score(), self.weights.hundredths_per_logit()),
        )
    }
}

/// The result for the side to move, if the game stops here.
fn ending(game: &History<AnyGame>, exact: Option<Outcome>, plies_in_tables: usize) -> Option<Outcome> {
    let position = game.position();
    if let Some(outcome) = game.outcome() {
        return Some(outcome);
    }
    let patience =
        |limit| if limit == DrawCounter::NO_LIMIT { IDLE_PLIES } else { IDLE_PLIES.max(limit / 2) };
    let is_idle = position.draw_counter().is_some_and(|counter| counter.plies >= patience(counter.limit));
    (is_idle || plies_in_tables >= PLIES_IN_TABLES || game.moves().len() >= LONGEST_GAME)
        .then(|| exact.unwrap_or(Outcome::Draw))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::WeightsSource;
    use crate::game::{Notation, catalogue};

    #[test]
    fn a_capture_into_a_won_table_is_labelled_as_won() {
        let start = AnyGame::start("international").unwrap();
        let weights = WeightsSource::BuiltIn.weights_for(&start).unwrap();
        let game = History::new(start.parse_position("W:WK47,K48,28:B1,23").unwrap());
        let label = |tables| Sparring::new(&weights, &tables, 10).unwrap().search(&game, 10).1.outcome();
        assert_eq!(label(Tables::open(catalogue::DEFAULT, 4, None)), Some(Outcome::Win));
        assert_eq!(label(Tables::default()), None);
    }
}
