//! Carries the page's files and the routes over HTTP.

use std::convert::Infallible;
use std::io;
use std::net::TcpListener;
use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::Value;
use tokio::sync::mpsc;
use tokio::task::spawn_blocking;
use tokio_stream::wrappers::UnboundedReceiverStream;

use super::engines::{MOST_SEARCHES, MOST_WAITING};
use super::{LARGEST_REQUEST, Listener, ROUTES, Refusal, Route, Server, guard, page};

/// Requests that can be worked on at once. Searches can take up only some of them.
const WORKERS: usize = MOST_SEARCHES + MOST_WAITING + 8;

pub fn serve(listener: TcpListener, server: Server) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().max_blocking_threads(WORKERS).build()?;
    runtime.block_on(async {
        axum::serve(tokio::net::TcpListener::from_std(listener)?, router(Arc::new(server))).await
    })
}

fn router(server: Arc<Server>) -> Router {
    let mut router = Router::new();
    for file in page::files() {
        let send = move || async move { ([(header::CONTENT_TYPE, file.kind)], file.text) };
        router = router.route(file.path, get(send));
    }
    for (path, route) in ROUTES {
        // The work is done away from the thread that serves the connections.
        let work = move |State(server): State<Arc<Server>>, body: Bytes| async move {
            spawn_blocking(move || respond(&server, route, &body)).await?
        };
        router = router.route(path, post(work));
    }
    router
        .layer(DefaultBodyLimit::max(LARGEST_REQUEST))
        .layer(middleware::from_fn_with_state(Arc::clone(&server), guarded))
        .with_state(server)
}

fn respond(server: &Server, route: Route, body: &[u8]) -> Result<Response, Refusal> {
    match route {
        Route::Answer(answer) => Ok(Json(answer(server, body)?).into_response()),
        Route::Stream(begin) => {
            let job = begin(server, body)?;
            let (sender, lines) = mpsc::unbounded_channel();
            spawn_blocking(move || job(&sender));
            let body = Body::from_stream(UnboundedReceiverStream::new(lines));
            Ok(([(header::CONTENT_TYPE, "application/x-ndjson")], body).into_response())
        }
    }
}

async fn guarded(
    State(server): State<Arc<Server>>,
    request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    let [host, origin] = [header::HOST, header::ORIGIN]
        .map(|name| request.headers().get(name).map(|value| value.to_str().unwrap_or_default()));
    guard::check_caller(host.unwrap_or_default(), origin, &server.host)?;
    let mut response = next.run(request).await;
    for (name, value) in guard::RESPONSE_HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    Ok(response)
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status).unwrap_or(StatusCode::BAD_REQUEST);
        (status, Json(self.json())).into_response()
    }
}

impl Listener for mpsc::UnboundedSender<Result<String, Infallible>> {
    fn tell(&self, object: &Value) {
        let _the_page_may_have_gone = self.send(Ok(format!("{object}\n")));
    }

    fn has_gone(&self) -> bool {
        self.is_closed()
    }
}
