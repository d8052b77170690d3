//! The commands' side of the terminal: results on stdout, progress on stderr, and Ctrl-C.

use std::fmt::Display;
use std::io::{self, Write};

use comfy_table::{CellAlignment, Table, presets};
use crossbeam_channel::{Receiver, bounded};
use indicatif::{ProgressBar, ProgressStyle};

/// Prints for people or for programs, whichever was asked for.
#[derive(Clone, Copy)]
pub struct Console {
    is_json: bool,
}

impl Console {
    pub fn new(is_json: bool) -> Self {
        Self { is_json }
    }

    pub fn is_json(self) -> bool {
        self.is_json
    }

    pub fn text(self, text: impl Display) -> io::Result<()> {
        self.text_to(&mut io::stdout(), text)
    }

    pub fn text_to(self, out: &mut impl Write, text: impl Display) -> io::Result<()> {
        if self.is_json { Ok(()) } else { writeln!(out, "{text}") }
    }

    pub fn json(self, object: serde_json::Value) -> io::Result<()> {
        self.json_to(&mut io::stdout(), || object)
    }

    /// Writes the line in one piece, so that a buffer never holds half of it.
    pub fn json_to(self, out: &mut impl Write, object: impl FnOnce() -> serde_json::Value) -> io::Result<()> {
        if self.is_json { out.write_all(format!("{}\n", object()).as_bytes()) } else { Ok(()) }
    }
}

/// A word to the user that is not a result.
pub fn note(text: impl Display) {
    let _nowhere_left_to_complain = writeln!(io::stderr(), "{text}");
}

/// A bar that shows only on a terminal, and is erased when it is dropped.
pub fn progress_bar(steps: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%  {eta} left  {msg}");
    let bar = ProgressBar::new(steps).with_finish(indicatif::ProgressFinish::AndClear);
    bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

/// As [`progress_bar`], for work of unknown length.
pub fn spinner() -> ProgressBar {
    ProgressBar::new_spinner().with_finish(indicatif::ProgressFinish::AndClear)
}

/// From now on Ctrl-C, or a request to terminate, sends a message and does not end the process.
pub fn interruptions() -> anyhow::Result<Receiver<()>> {
    let (sender, receiver) = bounded(1);
    ctrlc::set_handler(move || sender.try_send(()).unwrap_or_default())?;
    Ok(receiver)
}

/// Lines up a table, with the first column to the left and the others to the right.
pub fn columns(rows: &[Vec<String>]) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).add_rows(rows);
    for (at, column) in table.column_iter_mut().enumerate() {
        column.set_padding((if at == 0 { 0 } else { 2 }, 0));
        column.set_cell_alignment(if at == 0 { CellAlignment::Left } else { CellAlignment::Right });
    }
    table.lines().map(|line| line + "\n").collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn columns_line_up_whatever_the_script() {
        let rows = [["name", "n"], ["周伟", "10"], ["é", "200"]].map(|row| row.map(str::to_owned).to_vec());
        assert_eq!(super::columns(&rows), "name    n\n周伟   10\né     200\n");
        assert_eq!(super::columns(&[]), "");
    }
}
