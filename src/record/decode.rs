//! A window of text over a file of any length, in any of the encodings that game files come in.

use std::io::{self, Chain, Cursor, Read};
use std::path::Path;

use anyhow::{Context, ensure};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{UTF_16BE, UTF_16LE};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

/// The lexer can always see this far ahead, so no token may be longer.
pub const LOOKAHEAD: usize = 1 << 20;
const READ_BYTES: u64 = 2 << 20;
const LARGEST_TEXT: u64 = 256 << 20;
/// A few names are little to go on. The detector takes a hint as a domain, and this one, Georgia's, makes it
/// favour the two code pages in which most draughts is written.
const WESTERN_OR_CYRILLIC: &[u8] = b"ge";

pub struct Source<R> {
    /// Gives UTF-16 as UTF-8, and all else as it is.
    input: DecodeReaderBytes<Chain<Cursor<Vec<u8>>, R>, Vec<u8>>,
    /// Of the first read, which was made before there was anyone to tell.
    failure: Option<io::Error>,
    has_ended: bool,
    decoder: LineDecoder,
    text: String,
    cursor: usize,
    /// The line of the cursor, from 1.
    pub line: u64,
}

impl<R: Read> Source<R> {
    pub fn new(mut input: R) -> Self {
        let mut start = Vec::new();
        let failure = input.by_ref().take(4).read_to_end(&mut start).err();
        // Neither library knows UTF-16 that lacks its byte order mark.
        let unmarked = match start[..] {
            [1..=255, 0, _, 0] => Some(UTF_16LE),
            [0, 1..=255, 0, _] => Some(UTF_16BE),
            _ => None,
        };
        let input = DecodeReaderBytesBuilder::new()
            .encoding(unmarked)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(Cursor::new(start).chain(input));
        let decoder = LineDecoder::default();
        Self { input, failure, has_ended: false, decoder, text: String::new(), cursor: 0, line: 1 }
    }

    /// The text from the cursor on, with every line ending as `\n`. It is empty only at the end.
    pub fn window(&mut self) -> io::Result<&str> {
        while !self.has_ended && self.text.len() - self.cursor < LOOKAHEAD {
            self.failure.take().map_or(Ok(()), Err)?;
            self.text.drain(..std::mem::take(&mut self.cursor));
            let read = self.input.by_ref().take(READ_BYTES).read_to_end(&mut self.decoder.waiting)?;
            self.has_ended = (read as u64) < READ_BYTES;
            self.decoder.decode(self.has_ended, &mut self.text);
        }
        Ok(&self.text[self.cursor..])
    }

    pub fn advance(&mut self, bytes: usize) {
        self.line += self.text[self.cursor..self.cursor + bytes].matches('\n').count() as u64;
        self.cursor += bytes;
    }
}

/// Goes line by line, since collections are joined from files in UTF-8 and files in a code page.
#[derive(Default)]
struct LineDecoder {
    waiting: Vec<u8>,
    detector: Option<Box<EncodingDetector>>,
    last_was_return: bool,
}

impl LineDecoder {
    fn decode(&mut self, is_last: bool, out: &mut String) {
        let is_line_end = |byte: &u8| matches!(byte, b'\n' | b'\r');
        // What the read cut in two waits for its other half: a line, or else a character.
        let last_line = self.waiting.iter().rposition(is_line_end).map(|end| end + 1);
        let cut = last_line.or_else(|| self.waiting.iter().rposition(|byte| byte & 0xc0 != 0x80));
        let cut = cut.filter(|&cut| !is_last && cut > 0).unwrap_or(self.waiting.len());
        let lines = || self.waiting[..cut].split_inclusive(is_line_end);

        for line in lines().filter(|line| str::from_utf8(line).is_err()) {
            let new = || Box::new(EncodingDetector::new(Iso2022JpDetection::Deny));
            self.detector.get_or_insert_with(new).feed(line, false);
        }
        let guess = self
            .detector
            .as_ref()
            .map(|detector| detector.guess(Some(WESTERN_OR_CYRILLIC), Utf8Detection::Deny));
        let mut text = String::with_capacity(cut);
        for line in lines() {
            match (str::from_utf8(line), guess) {
                (Err(_), Some(code_page)) => text.push_str(&code_page.decode_without_bom_handling(line).0),
                (line, _) => text.push_str(line.unwrap_or_default()),
            }
        }
        self.waiting.drain(..cut);
        let fresh = text.strip_prefix('\n').filter(|_| self.last_was_return).unwrap_or(&text);
        self.last_was_return = fresh.ends_with('\r');
        out.push_str(&fresh.replace("\r\n", "\n").replace('\r', "\n"));
    }
}

/// The whole of a small text file, in whichever of those encodings it has.
pub fn read_text(path: &Path) -> anyhow::Result<String> {
    let file = crate::files::open(path)?;
    // A pipe has no length, and is measured as it is read.
    let length = file.metadata().map_or(0, |found| found.len());
    let mut source = Source::new(file);
    let mut text = String::new();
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
