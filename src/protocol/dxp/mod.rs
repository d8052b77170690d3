//! DXP (DamExchange): two programs play each other over TCP, with no GUI between them.

mod bout;
pub mod link;
pub mod message;
mod peer;

use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::time::Duration;

pub use peer::Peer;

use crate::game::{AnyGame, Player};
use crate::record::Record;

pub const PORT: u16 = 27531;

/// Reads `PORT` (on loopback), `HOST` (at the usual port) or `HOST:PORT`.
pub fn socket_address(text: &str) -> Result<SocketAddr, String> {
    let found = if text.bytes().all(|byte| byte.is_ascii_digit()) {
        text.parse::<u16>().ok().map(|port| (Ipv4Addr::LOCALHOST, port).into())
    } else {
        let addresses = text.to_socket_addrs().or_else(|_| (text, PORT).to_socket_addrs());
        // Other DXP programs know only IPv4.
        addresses.ok().and_then(|addresses| addresses.min_by_key(SocketAddr::is_ipv6))
    };
    found.ok_or_else(|| format!("'{}' is not a port, a known host or HOST:PORT", crate::game::excerpt(text)))
}

/// The games that an initiator asks for. Colours alternate, so each start is played both ways.
pub struct Plan {
    pub games: u64,
    pub start: AnyGame,
    pub first_colour: Player,
    pub time: Duration,
    pub moves: u32,
}

/// What the operator can do during a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Order {
    Chat(String),
    TakeBack {
        move_number: u32,
        turn: Player,
    },
    /// End the game and the session.
    Quit,
}

/// What the operator is told.
pub enum News {
    GameOver(Record),
    Chat(String),
    /// Something that the other side sent and that made no sense.
    Complaint(String),
}
