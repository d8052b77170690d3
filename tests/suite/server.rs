//! The routes and the guards of `damier serve`. `tests/browser` uses the page itself.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use base64::prelude::*;
use rand::prelude::*;
use serde_json::{Value, json};

use crate::support::{PATIENCE, Running, wait_until};

struct Server {
    _process: Running,
    address: String,
}

impl Server {
    fn start() -> Self {
        let process = Running::start(&["serve", "--port", "0", "--hash", "1", "--json"]);
        let url = process.line().parse::<Value>().unwrap()["url"].as_str().unwrap().to_owned();
        assert!(url.starts_with("http://127.0.0.1:"));
        Self { _process: process, address: url["http://".len()..url.len() - 1].to_owned() }
    }

    fn request(&self, route: &str, headers: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let head = format!(
            "POST {route} HTTP/1.1\r\n{headers}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n",
            body.len()
        );
        stream.write_all((head + body).as_bytes()).unwrap();
        stream
    }

    /// The status of the answer, and the connection with the rest of it.
    fn send(&self, route: &str, headers: &str, body: &str) -> (u16, BufReader<TcpStream>) {
        let mut reader = BufReader::new(self.request(route, headers, body));
        let mut status = String::new();
        reader.read_line(&mut status).unwrap();
        (status[9..12].parse().unwrap(), reader)
    }

    fn post(&self, route: &str, body: &str) -> (u16, BufReader<TcpStream>) {
        self.send(route, &format!("Host: {}", self.address), body)
    }

    fn text(&self, route: &str, body: &str) -> String {
        let answer = std::io::read_to_string(self.post(route, body).1).unwrap();
        answer.split_once("\r\n\r\n").unwrap().1.to_owned()
    }

    fn ask(&self, route: &str, body: &Value) -> Value {
        self.text(route, &body.to_string()).parse().unwrap()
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
    let started = Instant::now();
    let mut held: Vec<_> = (0..4).map(|_| long_search()).collect();
    assert!(held.iter().all(|(status, _)| *status == 200));
    assert_eq!(long_search().0, 503);
    held.pop();
    wait_until("an engine to be free", || long_search().0 == 200);
    assert!(started.elapsed().as_secs() < 60, "the engine came free only when its search ran out");
}

#[test]
fn waiting_searches_hold_up_no_other_route() {
    let server = Server::start();
    let _held: Vec<_> = (0..4).map(|_| server.post("/api/search", r#"{"level": 10}"#)).collect();
    // Were each to wait its turn, these would take four seconds. A busy machine gets more than one try.
    let is_prompt = |_| {
        let _waiting: Vec<_> =
            (0..100).map(|_| server.request("/api/search", "Host: localhost", "{}")).collect();
        let asked = Instant::now();
        server.post("/api/position", "{}").0 == 200 && asked.elapsed() < Duration::from_secs(1)
    };
    assert!((0..5).any(is_prompt));
}

#[test]
fn a_refusal_gives_its_cause_as_data() {
    let request = json!({ "game": "frisian", "start": "B:W23,33,21,50:B19,16", "moves": ["16x27"] });
    let refusal = Server::start().ask("/api/position", &request);
    let cause = &refusal["cause"];
    assert_eq!((&cause["name"], &cause["values"]["move"]), (&json!("Illegal"), &json!("16x27")));
    assert_eq!(cause["text"], refusal["error"]);
    let rule = &cause["values"]["cause"];
    assert_eq!(rule["name"], "LargerCapture");
    assert_eq!(rule["values"]["cause"]["values"], json!({ "side": "black", "moves": ["19x39"], "more": 0 }));
}

#[test]
fn all_that_the_reader_says_of_a_file_has_a_named_cause() {
    let server = Server::start();
    let too_deep = format!("1. 32-28 {}", "(1. 31-27 ".repeat(201));
    for (file, innermost) in [
        ("Dear Ada,", "NoGame"),
        ("Our club night\n\n1. 32-28 *", "FreeText"),
        ("1. 32-28 19-23 2. 33-29", "MustCapture"),
        ("1. 32-28 (1. 32-29) *", "PieceCanPlay"),
        ("1. 32-28 19-53 *", "SquareOffBoard"),
        ("1. 32-28 oops 19-23 *", "NotAWord"),
        ("[Event \"a\"] 1. 32-28 19 23 2. 28x19 *", "MoveWithSpace"),
        ("1. 32-28 )", "StrayBracket"),
        ("1. 32-28 (1. 31-27", "OpenVariation"),
        ("1. 32-28 {a", "OpenComment"),
        ("1. 32-28 } 19-23", "StrayBrace"),
        ("[Event \"a]\n1. 32-28 *", "NotATag"),
        ("[Event \"a\"] 5. 32-28 *", "LateStart"),
        ("[Result \"2-0\"] 1. 32-28 0-2", "TwoResults"),
        ("[GameType \"27\"] 1. 44-38 *", "OtherType"),
        ("[Variant \"go\"] 1. 32-28 *", "OtherVariant"),
        ("[Variant \"konane-4x4\"] 1. k1 *", "CellOffBoard"),
        ("[FEN \"W:WK1:B7,13,19,20,45\"] 1. 1x25 *", "Ambiguous"),
        (&too_deep, "TooDeep"),
    ] {
        let request = json!({ "game": "international", "file": BASE64_STANDARD.encode(file), "number": 1 });
        let answer = server.ask("/api/import", &request);
        let outermost = answer.get("cause").unwrap_or(&answer["causes"][0]);
        let cause =
            std::iter::successors(Some(outermost), |cause| cause["values"].get("cause")).last().unwrap();
        assert_eq!(cause["name"], innermost, "{outermost}");
        assert!(!cause["values"].to_string().contains("(move"), "{outermost}");
    }
}

#[test]
fn what_is_imported_can_be_exported() {
    let server = Server::start();
    let import = |pdn: &str| {
        let request = json!({ "game": "international", "file": BASE64_STANDARD.encode(pdn), "number": 1 });
        server.text("/api/import", &request.to_string())
    };
    let deep = format!("1. 32-28 {}{} *", "(1. 31-27 ".repeat(200), ")".repeat(200));
    let tagged: String = (0..1000).map(|number| format!("[T{number} \"x\"]\n")).collect();
    let long = format!("[FEN \"W:WK47:BK4\"] [Result \"2-0\"] {}", "47-41 4-9 41-47 9-4 ".repeat(1500));
    let set_up = "1. 32-28 $14 {a \\ \"[ b} /FEN \"B:W32:B19\"/ 1... 19-24(?) (1... 19-23) *";
    for pdn in [&deep, &(tagged + "1. 32-28 *"), &long, set_up] {
        let imported = import(pdn);
        assert!(imported.contains("\"items\":[{\"move\""), "{imported}");
        let exported: Value = server.text("/api/export", &imported).parse().unwrap();
        let again = import(exported["pdn"].as_str().unwrap_or_else(|| panic!("{exported}")));
        let sorted = |text: &str| {
            let mut parts: Vec<_> = text.split([',', '}']).map(str::to_owned).collect();
            parts.sort();
            parts
        };
        assert_eq!(sorted(&again), sorted(&imported));
    }
}

#[test]
fn an_export_past_the_limits_of_a_file_is_refused() {
    let server = Server::start();
    let nested =
        |depth| format!("{}[]{}", r#"[{"move":"32-28"},{"variation":"#.repeat(depth), "}]".repeat(depth));
    let tags = |count| (0..count).map(|number| format!("\"T{number}\":\"\"")).collect::<Vec<_>>().join(",");
    for (tags, items, cause) in [
        (tags(0), nested(201), "nested over 200 deep"),
        (tags(0), nested(50_000), "nested over 200 deep"),
        (tags(1001), nested(0), "over 1,000 tags"),
        (tags(100_000), nested(0), "over 1,000 tags"),
        (tags(0), r#"[{"review":{"score":{"men":0}}}]"#.to_owned(), "not a review of the move before it"),
    ] {
        let answer =
            server.text("/api/export", &format!(r#"{{"firstNumber":1,"tags":{{{tags}}},"items":{items}}}"#));
        assert!(answer.contains(cause), "{cause}: {answer:.200}");
    }
}

#[test]
fn the_tables_verdicts_agree_with_each_other_and_with_the_games_past() {
    let server = Server::start();
    let view = |moves: &[String]| {
        server.ask("/api/position", &json!({ "start": "W:WK41,K6,K11:BK45", "moves": moves }))
    };
    let verdict_on = |view: &Value, text: &str| {
        view["table"]["moves"].as_array().unwrap().iter().find(|entry| entry["text"] == text).unwrap().clone()
    };
    let shuffle = ["6-1", "45-50", "1-6", "50-45", "6-1", "45-50", "1-6"].map(str::to_owned);
    assert_eq!(verdict_on(&view(&shuffle[..3]), "50-45")["result"], "loss");
    assert_eq!(verdict_on(&view(&shuffle), "50-45")["result"], "draw");
    // A move earlier, it is White's move that lets the win go.
    assert_eq!(verdict_on(&view(&shuffle[..6]), "1-6")["repeats"], true);

    let mut rng = SmallRng::seed_from_u64(17);
    for plies in (4..=7).cycle().take(16) {
        let mut moves = shuffle[..plies].to_vec();
        let before = view(&moves);
        let verdicts = before["table"]["moves"].as_array().unwrap();
        assert_eq!(before["table"]["position"]["distance"], verdicts[0]["distance"], "{moves:?}");
        assert_eq!(before["table"]["position"]["result"], verdicts[0]["result"], "{moves:?}");
        let chosen = verdicts.choose(&mut rng).unwrap();
        moves.push(chosen["text"].as_str().unwrap().to_owned());
        let results = [&chosen["result"], &view(&moves)["table"]["position"]["result"]].map(Value::to_string);
        assert!(
            ["\"win\"\"loss\"", "\"draw\"\"draw\"", "\"loss\"\"win\""].contains(&results.concat().as_str()),
            "{moves:?}"
        );
    }
}
