//! What the standings need to know of a game, and how its record holds that.

use std::time::SystemTime;

use super::entrant::Entrant;
use super::referee::{END_OF_OPENING, Played};
use crate::game::hash::mix;
use crate::game::{Described, Move, Notation, Player};
use crate::machine;
use crate::record::{Item, Record};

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
    /// The moves that the engines were given.
    pub opening: Vec<Move>,
    /// Equal for games in which the same engines played the same moves from the same position.
    pub fingerprint: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Side {
    pub name: String,
    pub is_white: bool,
    pub moves: u64,
    pub seconds: f64,
    pub longest_seconds: f64,
}

/// The record of a game as it is stored, with all that resuming and merging need in its tags.
pub fn stored_record<G: Notation>(
    played: Played<G>,
    event: &str,
    number: u64,
    entrants: [&Entrant; 2],
) -> Record<G> {
    let mut record = played.record;
    record.tags.set("Event", "Damier match");
    record.tags.set(IDENTITY_TAG, event);
    record.tags.set("Site", machine::host_name().as_deref().unwrap_or("?"));
    record.tags.set("Date", date(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()));
    record.tags.set("Round", number);
    let mut sides =
        [Player::First, Player::Second].map(|side| (record.start.player_name(side), side.index()));
    if !record.start.is_white(Player::First) {
        sides.reverse();
    }
    for (colour, index) in sides {
        record.tags.set(colour, entrants[index].label());
    }
    record.set_winner(played.winner);
    record.tags.set("Termination", played.reason);
    let controls = played.clocks.each_ref().map(|clock| clock.control.tag());
    let is_even = controls[0] == controls[1];
    record.tags.set("TimeControl", if is_even { &controls[0] } else { "?" });
    for (colour, index) in sides {
        let clock = &played.clocks[index];
        if !is_even {
            record.tags.set(&format!("TimeControl{colour}"), &controls[index]);
        }
        record.tags.set(&format!("{colour}Command"), entrants[index].command_text());
        record.tags.set(&format!("{colour}Options"), entrants[index].options_text());
        record.tags.set(&format!("{colour}Limits"), clock.control);
        let used = clock.used.as_secs_f64();
        let longest = clock.longest.as_secs_f64();
        record.tags.set(&format!("{colour}Used"), format!("{} {used:.6} {longest:.6}", clock.moves_made));
    }
    record
}

/// The day, in UTC, of a time in seconds since 1970.
fn date(seconds: u64) -> String {
    let mut days = seconds / 86_400;
    let mut year = 1970u64;
    let mut month = 1;
    loop {
        let is_leap = year.is_multiple_of(4) && !year.is_multiple_of(100) || year.is_multiple_of(400);
        let length = [31, 28 + u64::from(is_leap), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month - 1];
        if days < length {
            return format!("{year}.{month:02}.{:02}", days + 1);
        }
        days -= length;
        (year, month) = if month == 12 { (year + 1, 1) } else { (year, month + 1) };
    }
}

impl Summary {
    /// `None` unless the record comes from a match.
    pub fn of(record: &Record<impl Notation>) -> Option<Self> {
        let tag = |name: &str| record.tags.get(name).map(str::to_owned);
        let side = |player| {
            let colour = record.start.player_name(player);
            let used = tag(&format!("{colour}Used"))?;
            let mut numbers = used.split(' ').map(|number| number.parse::<f64>().ok());
            Some(Side {
                name: tag(colour)?,
                is_white: record.start.is_white(player),
                moves: numbers.next()?? as u64,
                seconds: numbers.next()??,
                longest_seconds: numbers.next()??,
            })
        };
        let sides = [side(Player::First)?, side(Player::Second)?];
        let given = record
            .items
            .iter()
            .position(|item| matches!(item, Item::Comment(text) if text.starts_with(END_OF_OPENING)));
        let given = record.items[..given.unwrap_or(0)].iter();
        let opening: Vec<Move> =
            given.filter_map(|item| if let Item::Move(mv) = item { Some(*mv) } else { None }).collect();
        let names = sides.iter().map(|side| u64::from(crc32fast::hash(side.name.as_bytes())));
        let positions = record.positions().skip(opening.len()).map(|position| position.hash());
        Some(Self {
            event: tag(IDENTITY_TAG)?,
            number: tag("Round")?.parse().ok().filter(|&number| number > 0)?,
            fingerprint: names.chain(positions).fold(0, mix),
            sides,
            opening,
            winner: record.winner()?,
            result: tag("Result")?,
            reason: tag("Termination")?,
        })
    }

    /// The kind of fault that lost the game, if one did.
    pub fn fault(&self) -> Option<&str> {
        self.reason.split(':').next().filter(|kind| !NORMAL_ENDINGS.contains(kind))
    }

    /// White's name, then Black's.
    pub fn names(&self) -> [&str; 2] {
        let white = usize::from(!self.sides[0].is_white);
        [&self.sides[white].name, &self.sides[1 - white].name]
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn dates_know_the_leap_years() {
        for (seconds, date) in [(0, "1970.01.01"), (951_868_799, "2000.02.29"), (4_107_542_400, "2100.03.01")]
        {
            assert_eq!(super::date(seconds), date);
        }
    }
}
