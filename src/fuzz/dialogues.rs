//! Whole sessions of Hub, UGI and DXP, and requests to the web server. Sockets are on loopback.

use std::io::{self, Cursor, Read, Write};
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::LazyLock;
use std::time::Duration;

use super::game_and_rest;
use crate::engine::{Engine, Options};
use crate::game::{History, Player};
use crate::protocol::dxp::link::Link;
use crate::protocol::dxp::{Peer, Plan};
use crate::protocol::input::read_line;
use crate::protocol::{self, Protocol};

fn small_options() -> Options {
    let mut options = Options::default();
    options.set_hash_megabytes(1).and_then(|()| options.set_table_pieces(0)).unwrap();
    options
}

/// Lines from a Hub client.
pub fn hub(input: &[u8]) {
    session(Protocol::Hub, "done", input);
}

/// Lines from a UGI client.
pub fn ugi(input: &[u8]) {
    session(Protocol::Ugi, "bestmove", input);
}

struct Overheard(crossbeam_channel::Sender<Vec<u8>>);

impl Write for Overheard {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.send(bytes.to_vec()).map(|()| bytes.len()).map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Every `go` must get one answer. The match runner also hears each line, as if from an engine.
fn session(protocol: Protocol, answer: &str, input: &[u8]) {
    let script = [input, b"\nquit\n"].concat();
    let mut unread = script.as_slice();
    let mut searches = 0;
    while let Some(line) = read_line(&mut unread).unwrap() {
        crate::arena::hear_in_every_language(&line.text);
        match line.text.split_whitespace().next().map(str::to_ascii_lowercase).as_deref() {
            Some("quit") if line.fault.is_none() => break,
            word => searches += usize::from(word == Some("go")),
        }
    }
    let (sender, heard) = crossbeam_channel::unbounded();
    protocol::serve(Some(protocol), None, small_options(), (Cursor::new(script), Overheard(sender))).unwrap();
    let said = String::from_utf8(heard.iter().flatten().collect()).unwrap();
    assert_eq!(said.lines().filter(|line| line.starts_with(answer)).count(), searches, "{said}");
}

fn listen() -> (SocketAddr, TcpListener) {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    (listener.local_addr().unwrap(), listener)
}

/// Messages from the other program. If the first answers a request, our side is the initiator.
pub fn dxp(input: &[u8]) {
    static LISTENER: LazyLock<(SocketAddr, TcpListener)> = LazyLock::new(listen);
    let (rules, messages) = game_and_rest(input);
    let mut other = TcpStream::connect(LISTENER.0).unwrap();
    let link = Link::new(LISTENER.1.accept().unwrap().0).unwrap();
    other.write_all(messages).and_then(|()| other.shutdown(Shutdown::Write)).unwrap();
    let mut engine = Engine::new(History::new(rules));
    *engine.options_mut() = small_options();
    let plan = Plan { games: 3, start: rules, first_colour: Player::Second, time: Duration::ZERO, moves: 2 };
    let plan = messages.starts_with(b"A").then_some(&plan);
    let ponders = messages.len() % 2 == 0;
    let _it_may_leave_midway =
        Peer::new(link, &mut engine, rules, plan, ponders, &mut |_| Ok(())).run(&crossbeam_channel::never());
}

/// A line with a route, one with a header, and a body. Every request must get an answer.
pub fn web(input: &[u8]) {
    static SERVER: LazyLock<SocketAddr> = LazyLock::new(|| {
        let (address, listener) = listen();
        std::thread::spawn(|| {
            crate::web::serve(listener, "127.0.0.1", game_and_rest(&[]).0, small_options())
        });
        address
    });
    let [route, header, body] = input.splitn(3, |&byte| byte == b'\n').collect::<Vec<_>>()[..] else {
        return;
    };
    let length = format!(" HTTP/1.1\r\nContent-Length: {}\r\n", body.len());
    let mut stream = TcpStream::connect(*SERVER).unwrap();
    stream.write_all(&[b"POST /api/", route, length.as_bytes(), header, b"\r\n\r\n", body].concat()).unwrap();
    let mut status = [0; 12];
    stream.read_exact(&mut status).unwrap();
    assert!(status.starts_with(b"HTTP/") && !status.ends_with(b"500"));
}
