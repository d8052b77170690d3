//! Lines from the other side, read on their own thread so that a search never makes them wait.

use std::io::{self, BufRead, BufReader, Read};

use crossbeam_channel::{Receiver, bounded};

const LONGEST_LINE: usize = 1 << 20;
const LINES_READ_AHEAD: usize = 4;

/// A line without its ending. One with a fault keeps what could be read of its start.
#[derive(Debug, PartialEq, Eq)]
pub struct InputLine {
    pub text: String,
    pub fault: Option<&'static str>,
}

/// Reads a line in bounded memory. `None` is the end of input.
pub fn read_line(reader: &mut impl BufRead) -> io::Result<Option<InputLine>> {
    let mut bytes = Vec::new();
    if reader.take(LONGEST_LINE as u64 + 1).read_until(b'\n', &mut bytes)? == 0 {
        return Ok(None);
    }
    let mut fault = std::str::from_utf8(&bytes).is_err().then_some("the line is not UTF-8 text");
    if bytes.len() > LONGEST_LINE && bytes.last() != Some(&b'\n') {
        reader.skip_until(b'\n')?;
        fault = Some("the line is too long (the limit is 1 MB)");
    }
    let text = String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim().to_owned();
    Ok(Some(InputLine { text, fault }))
}

pub struct Input {
    lines: Receiver<InputLine>,
    put_back: Option<InputLine>,
}

impl Input {
    pub fn new(source: impl Read + Send + 'static) -> io::Result<Self> {
        let (sender, lines) = bounded(LINES_READ_AHEAD);
        std::thread::Builder::new().name("input".to_owned()).spawn(move || {
            let mut reader = BufReader::new(source);
            while let Ok(Some(line)) = read_line(&mut reader)
                && sender.send(line).is_ok()
            {}
        })?;
        Ok(Self { lines, put_back: None })
    }

    pub fn next_line(&mut self) -> Option<InputLine> {
        self.put_back.take().or_else(|| self.lines.recv().ok())
    }

    pub fn put_back(&mut self, line: InputLine) {
        self.put_back = Some(line);
    }

    /// For waiting on input and on something else at once. A line that was put back is not in it.
    pub fn channel(&self) -> &Receiver<InputLine> {
        &self.lines
    }
}
