//! A window of text over a file of any length, in any of the encodings that game files come in.

use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, ensure};
use encoding_rs::{Decoder, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The lexer can always see this far ahead, so no token may be longer.
pub const LOOKAHEAD: usize = 1 << 20;
const READ_BYTES: u64 = 2 << 20;
const LARGEST_TEXT: u64 = 256 << 20;

pub struct Source<R> {
    input: R,
    /// Bytes read but not yet decoded.
    undecoded: Vec<u8>,
    utf16: Option<Decoder>,
    has_begun: bool,
    has_ended: bool,
    last_was_return: bool,
    text: String,
    cursor: usize,
    /// The line of the cursor, from 1.
    pub line: u64,
}

impl<R: Read> Source<R> {
    pub fn new(input: R) -> Self {
        let (undecoded, utf16, has_begun, has_ended, last_was_return, text, cursor) = Default::default();
        Self { input, undecoded, utf16, has_begun, has_ended, last_was_return, text, cursor, line: 1 }
    }

    /// The text from the cursor on, with every line ending as `\n`. It is empty only at the end.
    pub fn window(&mut self) -> io::Result<&str> {
        while !self.has_ended && self.text.len() - self.cursor < LOOKAHEAD {
            self.refill()?;
        }
        Ok(&self.text[self.cursor..])
    }

    pub fn advance(&mut self, bytes: usize) {
        let passed = &self.text.as_bytes()[self.cursor..self.cursor + bytes];
        self.line += passed.iter().filter(|&&byte| byte == b'\n').count() as u64;
        self.cursor += bytes;
    }

    fn refill(&mut self) -> io::Result<()> {
        self.text.drain(..std::mem::take(&mut self.cursor));
        self.has_ended =
            (self.input.by_ref().take(READ_BYTES).read_to_end(&mut self.undecoded)? as u64) < READ_BYTES;
        if !std::mem::replace(&mut self.has_begun, true) {
            self.utf16 = utf16_decoder(&self.undecoded);
        }
        let decoded = self.decode();
        let fresh = decoded.strip_prefix('\n').filter(|_| self.last_was_return).unwrap_or(&decoded);
        self.last_was_return = fresh.ends_with('\r');
        self.text.push_str(&fresh.replace("\r\n", "\n").replace('\r', "\n"));
        Ok(())
    }

    fn decode(&mut self) -> String {
        let mut bytes = std::mem::take(&mut self.undecoded);
        let mut text = String::with_capacity(2 * bytes.len() + 16);
        if let Some(decoder) = &mut self.utf16 {
            let _there_is_room_for_all = decoder.decode_to_string(&bytes, &mut text, self.has_ended);
            return text;
        }
        if !self.has_ended {
            // A character that the read cut in two waits for its other half.
            let tail =
                bytes.iter().rev().take(3).position(|&byte| byte >= 0xc0).map_or(0, |from_end| from_end + 1);
            self.undecoded = bytes.split_off(bytes.len() - tail);
        }
        // What is not UTF-8 is Latin-1. Going byte by byte also reads files joined from both kinds.
        for chunk in bytes.utf8_chunks() {
            text.push_str(chunk.valid());
            text.push_str(&WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0);
        }
        text
    }
}

/// UTF-16 shows by its byte order mark, or by the zeros in every second byte.
fn utf16_decoder(start: &[u8]) -> Option<Decoder> {
    match start {
        [0xff, 0xfe, ..] | [1..=255, 0, _, 0, ..] => Some(UTF_16LE.new_decoder()),
        [0xfe, 0xff, ..] | [0, 1..=255, 0, ..] => Some(UTF_16BE.new_decoder()),
        _ => None,
    }
}

/// The whole of a small text file, in whichever of those encodings it has.
pub fn read_text(path: &Path) -> anyhow::Result<String> {
    let file = crate::files::open(path)?;
    // A pipe has no length, and is measured as it is read.
    let length = file.metadata().map_or(0, |found| found.len());
    let (mut source, mut text) = (Source::new(file), String::new());
    loop {
        let window = source.window().with_context(|| format!("cannot read {}", path.display()))?;
        if window.is_empty() {
            return Ok(text.replace('\u{feff}', ""));
        }
        text.push_str(window);
        ensure!(
            length.max(text.len() as u64) <= LARGEST_TEXT,
            "{} is too large (the limit is 256 MB)",
            path.display()
        );
        let read = window.len();
        source.advance(read);
    }
}
