//! Studying games: finding their mistakes, and showing positions and reviews.

mod annotation;
pub mod diagram;
mod report;
mod review;
pub mod texts;

pub use annotation::{Advice, Note, annotate, with_remarks};
pub use report::Report;
pub use review::{Flaw, Review, review, score_for_white};
