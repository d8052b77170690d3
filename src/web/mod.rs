//! The server of the browser board. It owns the rules, and keeps nothing between requests: each one
//! brings its whole game, so tabs cannot disturb each other. `docs/board.md` lists the routes.

mod games;
mod guard;
mod position;
mod searches;

use std::collections::HashMap;
use std::net::TcpListener;
use std::sync::{Arc, Mutex, PoisonError};

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use axum::{Json, Router, middleware};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::endgame::Tables;
use crate::engine::Options;
use crate::game::AnyGame;
use crate::game::Description;
use searches::Engines;

const LARGEST_REQUEST: usize = 16 << 20;
/// Requests that can be worked on at once. The others wait.
const WORKERS: usize = 16;

macro_rules! page_files {
    ($($name:literal),+) => { [$((concat!("/", $name), include_str!(concat!("page/", $name)))),+] };
}

const PAGE: [(&str, &str); 16] = page_files![
    "index.html",
    "style.css",
    "icon.svg",
    "main.js",
    "api.js",
    "dom.js",
    "words.js",
    "rules.js",
    "tree.js",
    "session.js",
    "board.js",
    "moves.js",
    "play.js",
    "analysis.js",
    "editor.js",
    "files.js"
];

struct Server {
    host: String,
    /// The game that a new visitor sees.
    rules: AnyGame,
    options: Options,
    engines: Engines,
    tables: Mutex<HashMap<&'static str, Arc<Tables>>>,
}

impl Server {
    fn tables(&self, game: &'static Description) -> Arc<Tables> {
        let mut opened = self.tables.lock().unwrap_or_else(PoisonError::into_inner);
        let open =
            || Arc::new(Tables::open(game, self.options.table_pieces(), self.options.data_directory()));
        Arc::clone(opened.entry(game.name).or_insert_with(open))
    }
}

/// A request that was turned down, and why.
struct Refusal(StatusCode, String);

impl<E: std::error::Error> From<E> for Refusal {
    fn from(cause: E) -> Self {
        Self::bad(cause)
    }
}

impl Refusal {
    fn bad(cause: impl ToString) -> Self {
        Self(StatusCode::BAD_REQUEST, cause.to_string())
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, Json(json!({ "error": self.1 }))).into_response()
    }
}

/// Serves until the process ends. `host` is the name that the listener was bound by.
pub fn serve(listener: TcpListener, host: &str, rules: AnyGame, options: Options) -> anyhow::Result<()> {
    let server = Server {
        host: host.to_owned(),
        rules,
        engines: Engines::new(rules, &options),
        options,
        tables: Mutex::default(),
    };
    listener.set_nonblocking(true)?;
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().max_blocking_threads(WORKERS).build()?;
    runtime.block_on(async {
        Ok(axum::serve(tokio::net::TcpListener::from_std(listener)?, routes(Arc::new(server))).await?)
    })
}

fn routes(server: Arc<Server>) -> Router {
    let files = PAGE.into_iter().fold(Router::new(), |router, (path, text)| {
        let kind = match path.rsplit('.').next() {
            Some("html") => "text/html; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            Some("svg") => "image/svg+xml",
            _ => "text/javascript; charset=utf-8",
        };
        router.route(
            if path == "/index.html" { "/" } else { path },
            get(move || async move { ([(header::CONTENT_TYPE, kind)], text) }),
        )
    });
    files
        .route("/api/position", answer(position::describe))
        .route("/api/arrange", answer(position::arrange))
        .route("/api/import", answer(games::import))
        .route("/api/export", answer(games::export))
        .route("/api/search", post(searches::search))
        .route("/api/review", post(searches::review))
        .layer(DefaultBodyLimit::max(LARGEST_REQUEST))
        .layer(middleware::from_fn_with_state(Arc::clone(&server), guard::check))
        .with_state(server)
}

/// A route that takes JSON and gives JSON, worked out away from the thread that serves connections.
fn answer<T: DeserializeOwned + 'static>(
    work: fn(&Server, T) -> Result<Value, Refusal>,
) -> MethodRouter<Arc<Server>> {
    post(move |State(server): State<Arc<Server>>, body: Bytes| async move {
        tokio::task::spawn_blocking(move || work(&server, serde_json::from_slice(&body)?)).await?.map(Json)
    })
}
