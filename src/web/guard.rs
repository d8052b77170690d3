//! Keeps other web sites from using the server through the user's browser.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::Response;

use super::{Refusal, Server};

const CONTENT_POLICY: &str =
    "default-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'";

pub async fn check(
    State(server): State<Arc<Server>>,
    request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    check_caller(request.headers(), &server.host)?;
    let mut response = next.run(request).await;
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    Ok(response)
}

fn check_caller(headers: &HeaderMap, bound_as: &str) -> Result<(), Refusal> {
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let host = text(header::HOST).unwrap_or_default();
    if !is_ours(host, bound_as) {
        return Err(Refusal(StatusCode::FORBIDDEN, "the Host header names another server".to_owned()));
    }
    if text(header::ORIGIN).is_some_and(|origin| origin.strip_prefix("http://") != Some(host)) {
        return Err(Refusal(StatusCode::FORBIDDEN, "the request comes from another site".to_owned()));
    }
    Ok(())
}

/// A site can point a name of its own at this machine (DNS rebinding), but not a bare address.
fn is_ours(host: &str, bound_as: &str) -> bool {
    let Ok(authority) = host.parse::<Authority>() else { return false };
    let is_loopback = |name: &str| {
        name.eq_ignore_ascii_case("localhost")
            || name.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
    };
    let name = authority.host().trim_matches(['[', ']']);
    is_loopback(name)
        || name.eq_ignore_ascii_case(bound_as)
        || !is_loopback(bound_as) && name.parse::<IpAddr>().is_ok()
}
