//! The guards of `damier serve`. `tests/browser` uses the page itself.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use crate::support::{PATIENCE, Running, wait_until};

struct Server {
    _process: Running,
    address: String,
}

impl Server {
    fn start() -> Self {
        let process = Running::start(&["serve", "--port", "0", "--hash", "1", "--json"]);
        let url = process.line().parse::<serde_json::Value>().unwrap()["url"].as_str().unwrap().to_owned();
        assert!(url.starts_with("http://127.0.0.1:"));
        Self { _process: process, address: url["http://".len()..url.len() - 1].to_owned() }
    }

    /// The status of the answer, and the connection with the rest of it.
    fn send(&self, route: &str, headers: &str, body: &str) -> (u16, BufReader<TcpStream>) {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let head = format!(
            "POST {route} HTTP/1.1\r\n{headers}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n",
            body.len()
        );
        stream.write_all((head + body).as_bytes()).unwrap();
        let (mut reader, mut status) = (BufReader::new(stream), String::new());
        reader.read_line(&mut status).unwrap();
        (status[9..12].parse().unwrap(), reader)
    }

    fn post(&self, route: &str, body: &str) -> (u16, BufReader<TcpStream>) {
        self.send(route, &format!("Host: {}", self.address), body)
    }
}

#[test]
fn other_sites_are_turned_away() {
    let server = Server::start();
    for (headers, status) in [
        ("Host: localhost:1\r\nOrigin: http://localhost:1", 200),
        ("Host: [::1]:1", 200),
        ("Host: localhost.example:1", 403),
        ("Host: localhost:1\r\nOrigin: http://localhost:2", 403),
        ("Host: localhost:1\r\nOrigin: null", 403),
    ] {
        assert_eq!(server.send("/api/position", headers, "{}").0, status, "{headers}");
    }
}

#[test]
fn a_bad_request_is_refused_with_its_cause() {
    let server = Server::start();
    for (route, body, cause) in [
        ("/api/position", "{", "EOF"),
        ("/api/position", r#"{"moves": ["32-29"]}"#, "32-29 is not legal"),
        ("/api/position", &format!(r#"{{"moves": [{}""]}}"#, r#""","#.repeat(5000)), "too long"),
        ("/api/search", r#"{"level": 11}"#, "from 1 to 10"),
        ("/api/review", r#"{"game": "go"}"#, "no game called"),
        ("/api/import", r#"{"game": "house", "file": "", "number": 2}"#, "no game 2"),
    ] {
        let (status, rest) = server.post(route, body);
        assert!(status == 400 && std::io::read_to_string(rest).unwrap().contains(cause), "{route}: {cause}");
    }
    assert_eq!(server.post("/api/import", &" ".repeat((16 << 20) + 1)).0, 413);
}

#[test]
fn searches_are_bounded_and_stop_when_their_page_has_gone() {
    let server = Server::start();
    let long_search = || server.post("/api/search", r#"{"seconds": 1e30}"#);
    let started = std::time::Instant::now();
    let mut held: Vec<_> = (0..4).map(|_| long_search()).collect();
    assert!(held.iter().all(|(status, _)| *status == 200));
    assert_eq!(long_search().0, 503);
    held.pop();
    wait_until("an engine to be free", || long_search().0 == 200);
    assert!(started.elapsed().as_secs() < 60, "the engine came free only when its search ran out");
}
