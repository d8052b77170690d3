//! Showing how an exact proof is getting on.

use std::time::Duration;

use indicatif::ProgressBar;

use crate::cli::console::{note, spinner};
use crate::search::solver::Outlook;
use crate::text::grouped;

/// A proof that ends sooner leaves no lines behind.
const QUIET_TIME: Duration = Duration::from_secs(3);
const LONGEST_SILENCE: Duration = Duration::from_secs(120);
/// Each line of the log comes this much later in the run than the one before.
const SPACING: f64 = 1.2;

/// A count that shows only on a terminal, and now and then a line with the outlook, which reaches a log too.
pub struct Progress {
    spinner: ProgressBar,
    next_line: Duration,
}

impl Progress {
    pub fn new() -> Self {
        Self { spinner: spinner(), next_line: QUIET_TIME }
    }

    pub fn show(&mut self, nodes: u64, outlook: impl FnOnce() -> Option<Outlook>) {
        let elapsed = self.spinner.elapsed();
        let count = format!("{} nodes in {} s", grouped(nodes), elapsed.as_secs());
        if let Some(news) = (elapsed >= self.next_line).then(outlook).flatten() {
            self.spinner.suspend(|| note(format!("{count}: {}", in_words(news))));
            self.next_line = elapsed.mul_f64(SPACING).min(elapsed + LONGEST_SILENCE);
        }
        self.spinner.set_message(count);
    }
}

/// The size is a guess, so it gets two figures.
fn in_words(outlook: Outlook) -> String {
    let result = if outlook.wins { "win" } else { "loss" };
    let size = outlook.left.size() as u64;
    let unit = 10u64.pow(size.max(10).ilog10() - 1);
    format!("it looks like a {result}, with about {} positions to go", grouped(size / unit * unit))
}
