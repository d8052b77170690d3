//! Game files in and out of the page.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::position::Whereabouts;
use super::{Refusal, Server};
use crate::game::{AnyGame, Game, Notation};
use crate::record::{Fate, Item, Reader, Record};

const MOST_GAMES_LISTED: usize = 5000;

/// An [`Item`] with its move as text.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Written {
    Move(String),
    Mark(String),
    Comment(String),
    Variation(Vec<Written>),
}

#[derive(Deserialize)]
pub struct Import {
    /// The file's bytes in base 64, so that its encoding is for the reader to find out.
    file: String,
    /// The game of a record that does not say.
    game: String,
    /// The one to open, from 1. Without it, the games are listed.
    number: Option<u64>,
}

pub fn import(_: &Server, request: Import) -> Result<Value, Refusal> {
    let bytes = STANDARD.decode(&request.file)?;
    let mut entries = Reader::new(bytes.as_slice(), AnyGame::start(&request.game)?).map_while(Result::ok);
    let tags = |record: &Record| {
        record
            .tags
            .iter()
            .map(|(name, value)| (name.to_owned(), value.into()))
            .collect::<serde_json::Map<_, _>>()
    };
    let Some(number) = request.number else {
        let listed = entries.by_ref().take(MOST_GAMES_LISTED).map(|entry| match entry.fate {
            Fate::Read(record, _) => json!({ "number": entry.number, "tags": tags(&record) }),
            Fate::Skipped(problem) | Fate::Failed(problem) => {
                json!({ "number": entry.number, "error": problem.to_string() })
            }
        });
        return Ok(json!({ "games": listed.collect::<Vec<_>>(), "more": entries.next().is_some() }));
    };
    match entries.find(|entry| entry.number == number).map(|entry| entry.fate) {
        Some(Fate::Read(record, warnings)) => {
            let mut warnings: Vec<String> = warnings.iter().map(ToString::to_string).collect();
            let items = write(record.start, &record.items, &mut warnings);
            let (game, start) = (record.start.game_name(), record.start.position_text());
            Ok(
                json!({ "game": game, "start": start, "firstNumber": record.first_move_number, "tags": tags(&record), "items": items, "warnings": warnings }),
            )
        }
        Some(Fate::Skipped(problem) | Fate::Failed(problem)) => Err(Refusal::bad(problem)),
        None => Err(Refusal::bad(format!("the file has no game {number}"))),
    }
}

fn write(start: AnyGame, items: &[Item], warnings: &mut Vec<String>) -> Vec<Written> {
    let (mut before, mut position) = (start, start);
    let written = items.iter().map_while(|item| match item {
        Item::Move(mv) => {
            (before, position) = (position, position.play(*mv));
            Some(Written::Move(before.move_text(*mv)))
        }
        Item::Mark(mark) => Some(Written::Mark(mark.clone())),
        Item::Comment(comment) => Some(Written::Comment(comment.clone())),
        Item::Variation(line) => Some(Written::Variation(write(before, line, warnings))),
        Item::SetUp(next) => {
            warnings.push(format!(
                "a line goes on from another position, {}, and is shown only up to there",
                next.position_text()
            ));
            None
        }
    });
    written.collect()
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Export {
    /// With the moves of the main line, which decide the result if they end the game.
    #[serde(flatten)]
    whereabouts: Whereabouts,
    first_number: u32,
    tags: serde_json::Map<String, Value>,
    items: Vec<Written>,
}

pub fn export(server: &Server, request: Export) -> Result<Value, Refusal> {
    let game = request.whereabouts.history(server)?;
    let mut record = Record {
        first_move_number: request.first_number.max(1),
        items: read(*game.start(), request.items)?,
        ..Record::new(&game)
    };
    for (name, value) in request
        .tags
        .iter()
        .filter(|(name, _)| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_'))
    {
        record.tags.set(name, value.as_str().unwrap_or_default());
    }
    game.ending().into_iter().for_each(|ending| record.set_winner(ending.winner));
    Ok(json!({ "pdn": record.to_string() }))
}

fn read(start: AnyGame, written: Vec<Written>) -> Result<Vec<Item>, Refusal> {
    let (mut before, mut position) = (start, start);
    let items = written.into_iter().map(|item| match item {
        Written::Move(text) => {
            let mv = position.parse_move(&text)?;
            (before, position) = (position, position.play(mv));
            Ok(Item::Move(mv))
        }
        Written::Mark(mark) if mark.chars().all(|c| c.is_ascii_digit() || "!?()$".contains(c)) => {
            Ok(Item::Mark(mark))
        }
        Written::Mark(text) | Written::Comment(text) => Ok(Item::Comment(text)),
        Written::Variation(line) => read(before, line).map(Item::Variation),
    });
    items.collect()
}
