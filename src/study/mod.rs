//! Studying games: finding their mistakes, and showing positions and reviews.

mod annotation;
mod lettering;
pub mod report;
mod review;
pub mod svg;

pub use annotation::annotate;
pub use review::{Review, review, score_for_white};
