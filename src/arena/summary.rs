//! What the standings need to know of a game, and how its record holds that.

use super::referee::Played;
use crate::game::{Notation, Player};
use crate::record::Record;

const IDENTITY_TAG: &str = "EventId";
const NORMAL_ENDINGS: [&str; 6] =
    ["no moves", "crowning", "repetition", "move limit", "adjudication", "resignation"];

#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    pub event: String,
    pub number: u64,
    /// The first player, then the second.
    pub sides: [Side; 2],
    pub winner: Option<Player>,
    /// As the `Result` tag has it.
    pub result: String,
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Side {
    pub name: String,
    pub colour: &'static str,
    pub moves: u64,
    pub seconds: f64,
    pub longest_seconds: f64,
}

/// The record of a game as it is stored, with all that resuming and merging need in its tags.
pub fn stored_record<G: Notation>(
    played: Played<G>,
    event: &str,
    number: u64,
    names: [&str; 2],
) -> Record<G> {
    let mut record = played.record;
    record.tags.set("Event", "Damier match");
    record.tags.set(IDENTITY_TAG, event);
    record.tags.set("Round", number);
    let mut sides =
        [Player::First, Player::Second].map(|side| (record.start.player_name(side), side.index()));
    sides.sort_by_key(|&(colour, _)| colour != "White");
    for (colour, index) in sides {
        record.tags.set(colour, names[index]);
    }
    record.set_winner(played.winner);
    record.tags.set("Termination", played.reason);
    for (colour, index) in sides {
        let clock = &played.clocks[index];
        record.tags.set(&format!("{colour}Limits"), clock.control);
        let (used, longest) = (clock.used.as_secs_f64(), clock.longest.as_secs_f64());
        record.tags.set(&format!("{colour}Used"), format!("{} {used:.6} {longest:.6}", clock.moves_made));
    }
    record
}

impl Summary {
    /// `None` unless the record comes from a match.
    pub fn of(record: &Record<impl Notation>) -> Option<Self> {
        let tag = |name: &str| record.tags.get(name).map(str::to_owned);
        let side = |player| {
            let colour = record.start.player_name(player);
            let used = tag(&format!("{colour}Used"))?;
            let mut numbers = used.split(' ').map(|number| number.parse::<f64>().ok());
            let (moves, seconds, longest_seconds) =
                (numbers.next()?? as u64, numbers.next()??, numbers.next()??);
            Some(Side { name: tag(colour)?, colour, moves, seconds, longest_seconds })
        };
        Some(Self {
            event: tag(IDENTITY_TAG)?,
            number: tag("Round")?.parse().ok().filter(|&number| number > 0)?,
            sides: [side(Player::First)?, side(Player::Second)?],
            winner: record.winner()?,
            result: tag("Result")?,
            reason: tag("Termination")?,
        })
    }

    /// The kind of fault that lost the game, if one did.
    pub fn fault(&self) -> Option<&str> {
        self.reason.split(':').next().filter(|kind| !NORMAL_ENDINGS.contains(kind))
    }

    /// The name of whoever had this colour.
    pub fn name_of(&self, colour: &str) -> &str {
        self.sides.iter().find(|side| side.colour == colour).map_or("", |side| &side.name)
    }
}
