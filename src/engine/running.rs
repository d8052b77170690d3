//! A search that runs in the background, as its owner sees it.

use std::sync::Arc;

use crossbeam_channel::Receiver;

use super::{Error, Report};
use crate::search::Control;

/// News from a running search.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// A depth is finished.
    Progress(Report),
    /// The search is over. This comes exactly once, and last.
    Done(Report),
}

/// A search that has been started. Dropping it stops the search.
#[must_use = "a search stops when it is dropped"]
pub struct Search {
    pub(super) control: Arc<Control>,
    pub(super) events: Receiver<Event>,
}

impl Search {
    /// Asks for the best move so far. [`Event::Done`] follows within a millisecond or so.
    pub fn stop(&self) {
        self.control.stop();
    }

    /// Tells a pondering search that the expected move was played, which starts its clock.
    pub fn ponder_hit(&self) {
        self.control.ponder_hit();
    }

    /// Waits for the next event. There is none after [`Event::Done`].
    pub fn next_event(&self) -> Option<Event> {
        self.events.recv().ok()
    }

    /// Waits for the search to end.
    pub fn wait(self) -> Result<Report, Error> {
        let done = self
            .events
            .iter()
            .find_map(|event| if let Event::Done(report) = event { Some(report) } else { None });
        done.ok_or_else(|| Error::Resources("the search has already given its result".to_owned()))
    }

    /// For front ends that wait on other channels too.
    pub(crate) fn events(&self) -> &Receiver<Event> {
        &self.events
    }
}

impl Drop for Search {
    fn drop(&mut self) {
        self.stop();
    }
}
