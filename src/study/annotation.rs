//! Writing reviews into a game's record.

use super::review::{Review, score_for_white};
use crate::engine::Score;
use crate::game::{AnyGame, Notation};
use crate::record::{Item, Record};

/// Adds a score to each move of the main line, and a mark and a better line to each flawed one.
/// `reviews` has one for each move, in order. All that the record had is kept.
pub fn annotate(record: &mut Record, reviews: &[Review]) {
    let original = std::mem::take(&mut record.items);
    let mut reviews = reviews.iter();
    for stretch in original.chunk_by(|_, next| !matches!(next, Item::Move(_) | Item::SetUp(_))) {
        let review = matches!(stretch[0], Item::Move(_)).then(|| reviews.next()).flatten();
        let marks = 1 + stretch[1..].iter().take_while(|item| matches!(item, Item::Mark(_))).count();
        record.items.extend_from_slice(&stretch[..marks]);
        // The annotator's own marks stand, and what an earlier run added is not added again.
        let is_new = |item: &Item| !stretch.contains(item) && (marks == 1 || !matches!(item, Item::Mark(_)));
        record.items.extend(review.map(remarks).into_iter().flatten().filter(is_new));
        record.items.extend_from_slice(&stretch[marks..]);
    }
    if record.tags.get("Annotator").is_none() {
        record.tags.set("Annotator", concat!("Damier ", env!("CARGO_PKG_VERSION")));
    }
}

fn remarks(review: &Review) -> Vec<Item> {
    let score = eval_command(&review.before, review.score);
    let Some((flaw, better)) = &review.flaw else { return vec![Item::Comment(score)] };
    let verdict =
        format!("{score} {}: {} was better.", flaw.name(), review.before.move_text(better.moves[0]));
    let mut line: Vec<Item> = better.moves.iter().copied().map(Item::Move).collect();
    line.push(Item::Comment(eval_command(&review.before, better.score)));
    vec![Item::Mark(flaw.mark().to_owned()), Item::Comment(verdict), Item::Variation(line)]
}

fn eval_command(position: &AnyGame, score: Score) -> String {
    format!("[%eval {:.2}]", score_for_white(position, score).men())
}
