//! One game of self-play, at four bytes a ply, and what its positions should be taught.

use crate::container::Fields;
use crate::eval::Score;
use crate::game::{AnyGame, Game, Move, Outcome};

/// The log of the odds that the side to move wins, a draw counting half.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Logit(i16);

impl Logit {
    const SCALE: f32 = 256.0;
    const CERTAIN: i16 = i16::MAX;
    const ABSENT: i16 = i16::MIN;

    pub fn of_score(score: Score, hundredths_per_logit: f32) -> Self {
        let estimate = (score.hundredths() as f32 / hundredths_per_logit * Self::SCALE) as i16;
        score.decided().map_or(Self(estimate.max(-Self::CERTAIN)), Self::of_outcome)
    }

    pub fn of_outcome(outcome: Outcome) -> Self {
        Self((outcome as i16 - Outcome::Draw as i16) * Self::CERTAIN)
    }

    /// The result that it stands for, if it is not the score of a game that was cut short.
    pub fn outcome(self) -> Option<Outcome> {
        [Outcome::Loss, Outcome::Draw, Outcome::Win]
            .into_iter()
            .find(|&outcome| Self::of_outcome(outcome) == self)
    }

    pub fn value(self) -> f32 {
        f32::from(self.0) / Self::SCALE
    }
}

/// The expected result, from 0 to 1.
#[inline(always)]
pub fn expectation(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit.clamp(-30.0, 30.0)).exp())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ply {
    /// How many of the legal moves have a lower value than the one played. Unlike a place in the
    /// list, this does not depend on the order of generation.
    pub rank: u16,
    /// What the search made of the position, if there was one.
    pub score: Option<Logit>,
    /// Whether the rest of the game says nothing of this position: the move was random, or the score exact.
    pub stands_alone: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// The game's number in its job, from 0.
    pub number: u64,
    /// From the initial position.
    pub plies: Vec<Ply>,
    /// The worth of the last position: its result, or its score if the game was cut short.
    pub last: Logit,
}

impl Record {
    pub fn write(&self, bytes: &mut Vec<u8>) {
        bytes.extend(self.number.to_le_bytes());
        let plies = self.plies.iter().flat_map(|ply| {
            [
                ply.rank << 1 | u16::from(ply.stands_alone),
                ply.score.map_or(Logit::ABSENT, |score| score.0) as u16,
            ]
        });
        bytes.extend(
            [self.plies.len() as u16, self.last.0 as u16].into_iter().chain(plies).flat_map(u16::to_le_bytes),
        );
    }

    pub fn read(fields: &mut Fields) -> Result<Self, String> {
        let number = fields.u64()?;
        let [count, last] = fields.numbers(u16::from_le_bytes)?;
        let ply = |_| {
            let [packed, score] = fields.numbers(u16::from_le_bytes)?;
            let score = Some(Logit(score as i16)).filter(|score| score.0 != Logit::ABSENT);
            Ok(Ply { rank: packed >> 1, score, stands_alone: packed & 1 == 1 })
        };
        Ok(Self {
            number,
            last: Logit(last as i16),
            plies: (0..count).map(ply).collect::<Result<_, String>>()?,
        })
    }

    /// For each ply, the expected result to learn: TD(λ), a mean of its own score and all later ones in
    /// which each counts `lambda` times as much as the one before.
    fn targets(&self, lambda: f32) -> Vec<f32> {
        let mut later = expectation(self.last.value());
        let backwards = self.plies.iter().rev().map(|ply| {
            let own = ply.score.map(|score| expectation(score.value()));
            let ahead = 1.0 - later;
            later =
                own.map_or(ahead, |own| if ply.stands_alone { own } else { own + lambda * (ahead - own) });
            later
        });
        let mut targets: Vec<f32> = backwards.collect();
        targets.reverse();
        targets
    }

    /// Calls `learn` with each scored position, the move played in it, and its target.
    pub fn replay(
        &self,
        start: &AnyGame,
        lambda: f32,
        mut learn: impl FnMut(&AnyGame, Move, f32),
    ) -> Result<(), String> {
        let targets = self.targets(lambda);
        let last = self.walk(start, &mut |position, mv, index| {
            if self.plies[index].score.is_some() {
                learn(position, mv, targets[index]);
            }
        });
        last.map(drop)
    }

    /// Calls `visit` with each position, the move played in it and its place in `plies`. Returns the last position.
    pub fn walk(
        &self,
        start: &AnyGame,
        visit: &mut dyn FnMut(&AnyGame, Move, usize),
    ) -> Result<AnyGame, String> {
        let mut position = *start;
        let mut moves = Vec::new();
        for (index, ply) in self.plies.iter().enumerate() {
            moves.clear();
            position.generate(&mut moves);
            moves.sort_unstable();
            let &mv = moves
                .get(usize::from(ply.rank))
                .ok_or_else(|| format!("game {} has an illegal move", self.number))?;
            visit(&position, mv, index);
            position = position.play(mv);
        }
        Ok(position)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_fades_with_distance_and_stops_at_a_random_move() {
        let ply = |score: Option<i16>, stands_alone| Ply { rank: 0, score: score.map(Logit), stands_alone };
        let plies = vec![ply(Some(0), true), ply(Some(0), false), ply(None, false), ply(Some(0), false)];
        let record = Record { number: 7, plies, last: Logit::of_outcome(Outcome::Loss) };
        assert_eq!(record.targets(0.5), [0.5, 0.625, 0.25, 0.75]);
        let mut bytes = Vec::new();
        record.write(&mut bytes);
        assert_eq!(Record::read(&mut Fields(&bytes)), Ok(record));
    }
}
