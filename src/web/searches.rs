//! Searches for the page. Each streams lines of JSON, and stops when its page stops listening.

use std::time::{Duration, Instant};

use crossbeam_channel::RecvTimeoutError;
use serde::Deserialize;
use serde_json::{Value, json};

use super::position::{Whereabouts, move_json};
use super::{Job, Listener, Refusal, Server};
use crate::engine::{self, Engine, Event, Level, Limits, Purpose, Report, Score};
use crate::game::{AnyGame, Notation};
use crate::study::{self, Note, score_for_white};
use crate::text::clamped_seconds;

const MOST_LINES: u64 = 5;
const LONGEST_SEARCH: Duration = Duration::from_secs(60);
const LONGEST_REVIEW: Duration = Duration::from_secs(120);
const REVIEW_MOVE_TIME: Duration = Duration::from_millis(100);
const LOOK_FOR_PAGE: Duration = Duration::from_millis(20);

#[derive(Deserialize)]
struct Request {
    #[serde(flatten)]
    whereabouts: Whereabouts,
    /// With a level the search is for a move to play. Without one it is analysis.
    level: Option<u64>,
    lines: Option<u64>,
    seconds: Option<f64>,
}

type Task = fn(&mut Engine, &Request, &dyn Listener) -> Result<(), engine::Error>;

fn begin(server: &Server, body: &[u8], task: Task) -> Result<Job, Refusal> {
    let request: Request = serde_json::from_slice(body)?;
    let game = request.whereabouts.history(server)?;
    let level = request.level.map_or(Ok(Level::BEST), |number| number.to_string().parse());
    let level = level.map_err(|cause| Refusal::bad(cause.to_string()))?;
    server.engines.lend(Box::new(move |engine, listener| {
        engine.set_game(game);
        engine.options_mut().set_level(level);
        engine.options_mut().set_seed(rand::random());
        engine.options_mut().set_lines(request.lines.unwrap_or(1).clamp(1, MOST_LINES))?;
        task(engine, &request, listener)
    }))
}

pub fn search(server: &Server, body: &[u8]) -> Result<Job, Refusal> {
    begin(server, body, |engine, request, listener| {
        let position = *engine.game().position();
        let move_time = Some(request.seconds.map_or(LONGEST_SEARCH, clamped_seconds).min(LONGEST_SEARCH));
        let purpose = if request.level.is_some() { Purpose::Play } else { Purpose::Analyse };
        let search = engine.start(Limits { move_time, purpose, ..Limits::default() })?;
        while !listener.has_gone() {
            match search.events().recv_timeout(LOOK_FOR_PAGE) {
                Ok(Event::Progress(report)) => listener.tell(&report_json(&position, &report, false)),
                Ok(Event::Done(report)) => listener.tell(&report_json(&position, &report, true)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        Ok(())
    })
}

pub fn review(server: &Server, body: &[u8]) -> Result<Job, Refusal> {
    begin(server, body, |engine, _, listener| {
        let game = engine.game().clone();
        let started = Instant::now();
        // A suspect move takes two searches.
        let move_time = Some(REVIEW_MOVE_TIME.min(LONGEST_REVIEW / (2 * game.moves().len() as u32 + 1)));
        study::review(engine, &game, Limits { move_time, ..Limits::default() }, &mut |review| {
            let mut object = note_json(&review.before, &Note::of(&review));
            object["ply"] = review.ply.into();
            listener.tell(&object);
            !listener.has_gone() && started.elapsed() < LONGEST_REVIEW
        })
    })
}

/// The review of a move that was played in `before`.
pub fn note_json(before: &AnyGame, note: &Note) -> Value {
    let flaw = note.advice.as_ref().map(|advice| {
        json!({
            "mark": advice.flaw.mark(),
            "score": advice.score.map(score_json),
            "line": before.line_text(&advice.line),
            "move": move_json(before, advice.line[0]),
        })
    });
    json!({ "score": score_json(note.score), "flaw": flaw })
}

/// In men, as a share of the bar, and with the winner if that is proved.
fn score_json(for_white: Score) -> Value {
    let winner = for_white.is_decisive().then_some(if for_white.is_win() { "white" } else { "black" });
    json!({ "men": for_white.men(), "share": for_white.expectation(), "winner": winner, "plies": for_white.plies_to_end() })
}

fn report_json(position: &AnyGame, report: &Report, is_done: bool) -> Value {
    let lines = report.lines.iter().filter_map(|line| {
        Some(json!({
            "score": score_json(score_for_white(position, line.score)),
            "move": move_json(position, *line.moves.first()?),
            "line": position.line_text(&line.moves),
        }))
    });
    json!({ "depth": report.depth, "nodes": report.nodes, "lines": lines.collect::<Vec<_>>(), "done": is_done })
}
