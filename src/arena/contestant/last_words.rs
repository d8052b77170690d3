//! What an engine said outside its protocol, which is often the only clue to why it failed.

use std::collections::VecDeque;
use std::io::{self, BufReader, Read, Write};
use std::sync::{Arc, Mutex, PoisonError};

use crate::protocol::input::read_line;

const MOST_LINES: usize = 4;
const MOST_LETTERS: usize = 200;

/// Each thread that listens holds a copy.
#[derive(Clone, Default)]
pub struct LastWords(Arc<Mutex<VecDeque<String>>>);

impl LastWords {
    pub fn hear(&self, line: &str) {
        let mut lines = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if !line.trim().is_empty() {
            lines.push_back(line.trim().chars().take(MOST_LETTERS).collect());
        }
        if lines.len() > MOST_LINES {
            lines.pop_front();
        }
    }

    pub fn listen_to(&self, stream: Box<dyn Read + Send>, is_shown: bool) -> io::Result<()> {
        let words = self.clone();
        let listen = move || {
            let mut stream = BufReader::new(stream);
            while let Ok(Some(line)) = read_line(&mut stream) {
                words.hear(&line.text);
                let _nowhere_left_to_complain = is_shown.then(|| writeln!(io::stderr(), "{}", line.text));
            }
        };
        std::thread::Builder::new().spawn(listen).map(drop)
    }

    pub fn are_all_heard(&self) -> bool {
        Arc::strong_count(&self.0) == 1
    }

    pub fn text(&self) -> Option<String> {
        let mut lines = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        (!lines.is_empty()).then(|| lines.make_contiguous().join(" / ").replace(char::is_control, " "))
    }
}
