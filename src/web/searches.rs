//! Searches for the page. Each streams lines of JSON, and stops when its page stops listening.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::body::{Body, Bytes};
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, bounded};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::mpsc;
use tokio_stream::wrappers::UnboundedReceiverStream;

use super::position::{Whereabouts, move_json};
use super::{Refusal, Server};
use crate::engine::{self, Engine, Event, Level, Limits, Options, Purpose, Report, Score};
use crate::game::{AnyGame, History, Notation};
use crate::study::{self, score_for_white};
use crate::text::clamped_seconds;

const MOST_SEARCHES: usize = 4;
const MOST_LINES: u64 = 5;
const LONGEST_SEARCH: Duration = Duration::from_secs(60);
const LONGEST_REVIEW: Duration = Duration::from_secs(120);
const REVIEW_MOVE_TIME: Duration = Duration::from_millis(100);
/// Long enough for a search that the page has just dropped to give its engine back.
const WAIT_FOR_ENGINE: Duration = Duration::from_millis(500);
const LOOK_FOR_PAGE: Duration = Duration::from_millis(20);

/// The engines that are free. There being only so many is what bounds the searches.
pub struct Engines {
    free: Receiver<Engine>,
    returned: Sender<Engine>,
}

impl Engines {
    pub fn new(rules: AnyGame, options: &Options) -> Self {
        let (returned, free) = bounded(MOST_SEARCHES);
        for _ in 0..MOST_SEARCHES {
            let mut engine = Engine::new(History::new(rules));
            *engine.options_mut() = options.clone();
            drop(returned.send(engine));
        }
        Self { free, returned }
    }
}

#[derive(Deserialize)]
struct Request {
    #[serde(flatten)]
    whereabouts: Whereabouts,
    /// With a level the search is for a move to play. Without one it is analysis.
    level: Option<u64>,
    lines: Option<u64>,
    seconds: Option<f64>,
}

/// The page's end of a stream.
struct Listener(mpsc::UnboundedSender<Result<String, Infallible>>);

impl Listener {
    /// Returns whether the page is still there.
    fn tell(&self, object: &Value) -> bool {
        self.0.send(Ok(format!("{object}\n"))).is_ok()
    }
}

type Work = fn(&mut Engine, &Request, &Listener) -> Result<(), engine::Error>;

async fn stream(server: Arc<Server>, body: Bytes, work: Work) -> Result<Response, Refusal> {
    let begin = move || {
        let request: Request = serde_json::from_slice(&body)?;
        let game = request.whereabouts.history(&server)?;
        let level = request
            .level
            .map_or(Ok(Level::BEST), |number| number.to_string().parse())
            .map_err(Refusal::bad)?;
        let busy = |_| {
            Refusal(
                StatusCode::SERVICE_UNAVAILABLE,
                format!("the engine is busy with {MOST_SEARCHES} other searches"),
            )
        };
        let mut engine = server.engines.free.recv_timeout(WAIT_FOR_ENGINE).map_err(busy)?;
        engine.set_game(game);
        engine.options_mut().set_level(level);
        engine.options_mut().set_seed(rand::random());
        let (sender, lines) = mpsc::unbounded_channel();
        tokio::task::spawn_blocking(move || {
            let listener = Listener(sender);
            let lines = request.lines.unwrap_or(1).clamp(1, MOST_LINES);
            if let Err(cause) =
                engine.options_mut().set_lines(lines).and_then(|()| work(&mut engine, &request, &listener))
            {
                listener.tell(&json!({ "error": cause.to_string() }));
            }
            drop(server.engines.returned.send(engine));
        });
        Ok::<_, Refusal>(lines)
    };
    let lines = UnboundedReceiverStream::new(tokio::task::spawn_blocking(begin).await??);
    Ok(([(header::CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response())
}

pub async fn search(State(server): State<Arc<Server>>, body: Bytes) -> Result<Response, Refusal> {
    stream(server, body, |engine, request, listener| {
        let position = *engine.game().position();
        let move_time = Some(request.seconds.map_or(LONGEST_SEARCH, clamped_seconds).min(LONGEST_SEARCH));
        let purpose = if request.level.is_some() { Purpose::Play } else { Purpose::Analyse };
        let search = engine.start(Limits { move_time, purpose, ..Limits::default() })?;
        while !listener.0.is_closed() {
            match search.events().recv_timeout(LOOK_FOR_PAGE) {
                Ok(Event::Progress(report)) => listener.tell(&report_json(&position, &report, false)),
                Ok(Event::Done(report)) => listener.tell(&report_json(&position, &report, true)),
                Err(RecvTimeoutError::Timeout) => true,
                Err(RecvTimeoutError::Disconnected) => break,
            };
        }
        Ok(())
    })
    .await
}

pub async fn review(State(server): State<Arc<Server>>, body: Bytes) -> Result<Response, Refusal> {
    stream(server, body, |engine, _, listener| {
        let (game, started) = (engine.game().clone(), Instant::now());
        // A suspect move takes two searches.
        let move_time = Some(REVIEW_MOVE_TIME.min(LONGEST_REVIEW / (2 * game.moves().len() as u32 + 1)));
        study::review(engine, &game, Limits { move_time, ..Limits::default() }, |review| {
            let before = &review.before;
            let flaw = review.flaw.map(|(flaw, better)| {
                json!({ "mark": flaw.mark(), "score": score_json(before, better.score), "line": before.line_text(&better.moves), "move": move_json(before, better.moves[0]) })
            });
            listener.tell(&json!({ "ply": review.ply, "score": score_json(before, review.score), "flaw": flaw })) && started.elapsed() < LONGEST_REVIEW
        })
    })
    .await
}

/// For White: in men, as a share of the bar, and with the winner if that is proved.
fn score_json(position: &AnyGame, for_mover: Score) -> Value {
    let score = score_for_white(position, for_mover);
    let winner = score.is_decisive().then_some(if score.is_win() { "white" } else { "black" });
    json!({ "men": score.men(), "share": score.expectation(), "winner": winner, "plies": score.plies_to_end() })
}

fn report_json(position: &AnyGame, report: &Report, is_done: bool) -> Value {
    let lines = report.lines.iter().filter_map(|line| {
        Some(json!({ "score": score_json(position, line.score), "move": move_json(position, *line.moves.first()?), "line": position.line_text(&line.moves) }))
    });
    json!({ "depth": report.depth, "nodes": report.nodes, "lines": lines.collect::<Vec<_>>(), "done": is_done })
}
