//! A DXP connection: messages ended by NUL, however TCP splits or joins them.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, bounded};

use super::message::{LONGEST_MESSAGE, Message};

const MESSAGES_READ_AHEAD: usize = 64;
/// A peer that reads nothing for this long has hung.
const WRITE_TIMEOUT: Duration = Duration::from_secs(10);

/// A message, or why it could not be read.
pub struct Received {
    pub at: Instant,
    pub letter: u8,
    pub message: Result<Message, String>,
}

pub struct Link {
    stream: TcpStream,
    /// Closes when the connection does.
    pub incoming: Receiver<Received>,
}

impl Link {
    pub fn new(stream: TcpStream) -> io::Result<Self> {
        stream.set_nonblocking(false)?;
        stream.set_nodelay(true)?;
        stream.set_write_timeout(Some(WRITE_TIMEOUT))?;
        let mut reader = BufReader::new(stream.try_clone()?);
        let (sender, incoming) = bounded(MESSAGES_READ_AHEAD);
        std::thread::Builder::new().name("dxp".to_owned()).spawn(move || {
            while let Ok(Some(received)) = receive(&mut reader)
                && sender.send(received).is_ok()
            {}
        })?;
        Ok(Self { stream, incoming })
    }

    pub fn send(&mut self, message: &Message) -> io::Result<()> {
        self.stream.write_all(format!("{message}\0").as_bytes())
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        let _it_may_be_closed_already = self.stream.shutdown(Shutdown::Both);
    }
}

fn receive(reader: &mut impl BufRead) -> io::Result<Option<Received>> {
    let mut bytes = Vec::new();
    while bytes.len() <= 1 {
        bytes.clear();
        if reader.take(LONGEST_MESSAGE as u64 + 1).read_until(0, &mut bytes)? == 0 {
            return Ok(None);
        }
    }
    let message = match bytes.strip_suffix(&[0]) {
        // A field is as wide as its bytes, whatever the sender's encoding.
        Some(body) => Message::parse(&body.iter().copied().map(char::from).collect::<String>()),
        None if bytes.len() <= LONGEST_MESSAGE => return Ok(None),
        None => reader
            .skip_until(0)
            .map(|_| Err(format!("a message is longer than {LONGEST_MESSAGE} characters")))?,
    };
    Ok(Some(Received { at: Instant::now(), letter: bytes[0], message }))
}
