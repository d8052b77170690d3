//! Keeps other web sites from using the server through the user's browser.

use std::net::IpAddr;

use super::Refusal;

pub const RESPONSE_HEADERS: [(&str, &str); 3] = [
    (
        "content-security-policy",
        "default-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("cache-control", "no-store"),
];

/// Judges a request by its `Host` and `Origin` headers.
pub fn check_caller(host: &str, origin: Option<&str>, bound_as: &str) -> Result<(), Refusal> {
    if !is_ours(host, bound_as) {
        return Err(Refusal::forbidden("the Host header names another server"));
    }
    if origin.is_some_and(|origin| origin.strip_prefix("http://") != Some(host)) {
        return Err(Refusal::forbidden("the request comes from another site"));
    }
    Ok(())
}

/// A site can point a name of its own at this machine (DNS rebinding), but not a bare address.
fn is_ours(host: &str, bound_as: &str) -> bool {
    let is_loopback = |name: &str| {
        name.eq_ignore_ascii_case("localhost")
            || name.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
    };
    let with_port = host.rsplit_once(':').filter(|(_, port)| port.bytes().all(|byte| byte.is_ascii_digit()));
    let name = with_port.map_or(host, |(name, _)| name).trim_matches(['[', ']']);
    is_loopback(name)
        || name.eq_ignore_ascii_case(bound_as)
        || !is_loopback(bound_as) && name.parse::<IpAddr>().is_ok()
}
