//! Showing how an exact proof is getting on.

use std::time::Duration;

use indicatif::ProgressBar;

use crate::cli::console::{note, spinner};
use crate::search::solver::Outlook;
use crate::text::grouped;

/// A proof that ends sooner leaves no lines behind.
const QUIET_TIME: Duration = Duration::from_secs(3);

/// A count that shows only on a terminal, and a line for each change of outlook, which reaches a log too.
pub struct Progress {
    spinner: ProgressBar,
    told: Option<Outlook>,
}

impl Progress {
    pub fn new() -> Self {
        Self { spinner: spinner(), told: None }
    }

    pub fn show(&mut self, nodes: u64, outlook: Option<Outlook>) {
        let elapsed = self.spinner.elapsed();
        let count = format!("{} nodes in {} s", grouped(nodes), elapsed.as_secs());
        if let Some(news) = outlook.filter(|_| outlook != self.told && elapsed >= QUIET_TIME) {
            self.spinner.suspend(|| note(format!("{count}: {news}")));
            self.told = outlook;
        }
        self.spinner.set_message(count);
    }
}
