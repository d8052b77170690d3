//! Reviewed games as one HTML page that needs no other file.

use super::review::{Flaw, Review, score_for_white};
use super::svg::{BAD_ARROW, GOOD_ARROW, diagram};
use crate::engine::Score;
use crate::game::{AnyGame, Game, Move, Notation, Player};
use crate::record::{Item, Record};

pub const HEAD: &str = concat!(
    "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n",
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>Game review</title>\n<style>\n",
    include_str!("report.css"),
    "</style>\n<h1>Game review</h1>\n<p class=\"soft\">Scores are in men, for White. In a diagram, the orange arrow is the \
     move played and the blue one is better.</p>\n",
);
pub const FOOT: &str = "</html>\n";

const GRAPH_WIDTH: f64 = 900.0;
const GRAPH_HEIGHT: f64 = 140.0;

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// One game of the report. `id` keeps its links apart from those of the others.
struct Article<'a> {
    id: u64,
    record: &'a Record,
    reviews: &'a [Review],
    /// The move number of each review.
    numbers: Vec<u32>,
}

pub fn article(id: u64, record: &Record, reviews: &[Review]) -> String {
    let numbers = reviews.iter().scan(record.first_move_number, |number, review| {
        Some(std::mem::replace(
            number,
            number.saturating_add(u32::from(review.before.turn() == Player::Second)),
        ))
    });
    let article = Article { id, record, reviews, numbers: numbers.collect() };
    let figures: String = (0..reviews.len()).filter_map(|index| article.figure(index)).collect();
    let (heading, graph, tally, moves) =
        (article.heading(), article.graph(), article.tally(), article.moves());
    format!(
        "<article>\n{heading}\n{graph}\n{tally}\n<p class=\"moves\">{moves}</p>\n<div class=\"figures\">{figures}</div>\n</article>\n"
    )
}

impl Article<'_> {
    fn tag(&self, name: &str) -> Option<String> {
        self.record.tags.get(name).filter(|value| !["", "?", "*"].contains(value)).map(escape)
    }

    fn player(&self, colour: &str) -> String {
        self.tag(colour).unwrap_or_else(|| colour.to_owned())
    }

    fn heading(&self) -> String {
        let details: Vec<String> =
            ["Result", "Event", "Site", "Date"].into_iter().filter_map(|name| self.tag(name)).collect();
        format!(
            "<h2>{} – {}</h2>\n<p class=\"soft\">{}</p>",
            self.player("White"),
            self.player("Black"),
            details.join(" · ")
        )
    }

    /// `12… 19-23??`
    fn move_name(&self, index: usize) -> String {
        let review = &self.reviews[index];
        numbered(&review.before, self.numbers[index], &[review.played])
            + review.flaw.as_ref().map_or("", |(flaw, _)| flaw.mark())
    }

    fn graph(&self) -> String {
        let point = |index: usize| {
            let Review { before, score, .. } = &self.reviews[index];
            let expectation = f64::from(score_for_white(before, *score).expectation());
            (
                GRAPH_WIDTH * (index + 1) as f64 / (self.reviews.len() + 1) as f64,
                GRAPH_HEIGHT * (0.95 - 0.9 * expectation),
            )
        };
        let ys: Vec<(f64, f64)> = (0..self.reviews.len()).map(point).collect();
        let (Some(first), Some(last)) = (ys.first(), ys.last()) else { return String::new() };
        let curve: String = ys.iter().map(|(x, y)| format!("L{x:.1} {y:.1}")).collect();
        let dots = ys.iter().enumerate().filter_map(|(index, (x, y))| {
            let radius = 4 + 2 * self.reviews[index].flaw.as_ref()?.0 as u32;
            let (id, name) = (self.id, self.move_name(index));
            Some(format!(r##"<a href="#g{id}m{index}"><circle cx="{x:.1}" cy="{y:.1}" r="{radius}" fill="{BAD_ARROW}"><title>{name}</title></circle></a>"##))
        });
        format!(
            r##"<svg class="graph" viewBox="0 0 {GRAPH_WIDTH} {GRAPH_HEIGHT}" role="img" aria-label="The score after each move"><path d="M0 {GRAPH_HEIGHT}V{:.1}{curve}L{GRAPH_WIDTH} {:.1}V{GRAPH_HEIGHT}z" fill="#efe9dd"/><path d="M0 {}H{GRAPH_WIDTH}" stroke="#8d8478" stroke-dasharray="4"/>{}</svg>"##,
            first.1,
            last.1,
            GRAPH_HEIGHT / 2.0,
            dots.collect::<String>(),
        )
    }

    fn tally(&self) -> String {
        let row = |colour: &str| {
            let own = || {
                self.reviews.iter().filter(|review| review.before.player_name(review.before.turn()) == colour)
            };
            let count = |kind| {
                own().filter(|review| review.flaw.as_ref().is_some_and(|(flaw, _)| *flaw == kind)).count()
            };
            format!(
                "<tr><th>{}{}",
                self.player(colour),
                Flaw::ALL.map(|kind| format!("<td>{}", count(kind))).concat()
            )
        };
        format!(
            "<table><tr><td><td>Inaccuracies<td>Mistakes<td>Blunders{}{}</table>",
            row("White"),
            row("Black")
        )
    }

    /// The main line, with the comments that it came with.
    fn moves(&self) -> String {
        let mut indices = 0..self.reviews.len();
        let words = self.record.items.iter().filter_map(|item| match item {
            Item::Move(played) => indices.next().map(|index| match &self.reviews[index] {
                Review { flaw: Some(_), .. } => format!(
                    r##"<span><a class="flaw" href="#g{}m{index}">{}</a></span>"##,
                    self.id,
                    self.move_name(index)
                ),
                Review { before, .. } if before.turn() == Player::Second && index > 0 => {
                    format!("<span>{}</span>", before.move_text(*played))
                }
                _ => format!("<span>{}</span>", self.move_name(index)),
            }),
            Item::Comment(text) => Some(without_commands(text))
                .filter(|text| !text.is_empty())
                .map(|text| format!("<span class=\"comment\">{}</span>", escape(&text))),
            _ => None,
        });
        words.collect::<Vec<_>>().join(" ")
    }

    fn figure(&self, index: usize) -> Option<String> {
        let Review { before, played, score, flaw, .. } = &self.reviews[index];
        let (flaw, better) = flaw.as_ref()?;
        Some(format!(
            "<figure id=\"g{}m{index}\">{}<figcaption><b>{}</b> {} ({}). Better was {} ({}).</figcaption></figure>\n",
            self.id,
            diagram(before, false, &[(*played, BAD_ARROW), (better.moves[0], GOOD_ARROW)]),
            self.move_name(index),
            flaw.name(),
            score_words(before, *score),
            numbered(before, self.numbers[index], &better.moves),
            score_words(before, better.score),
        ))
    }
}

fn score_words(position: &AnyGame, score: Score) -> String {
    match score_for_white(position, score) {
        score if score.is_win() => "White wins".to_owned(),
        score if score.is_loss() => "Black wins".to_owned(),
        score => score.to_string(),
    }
}

fn numbered(start: &AnyGame, first_number: u32, line: &[Move]) -> String {
    let words =
        (start.turn().index() as u32..).zip(start.line_text(line)).enumerate().map(|(index, (ply, text))| {
            let number = first_number.saturating_add(ply / 2);
            match (ply % 2, index) {
                (0, _) => format!("{number}.\u{a0}{text}"),
                (_, 0) => format!("{number}…\u{a0}{text}"),
                _ => text,
            }
        });
    words.collect::<Vec<_>>().join(" ")
}

fn without_commands(comment: &str) -> String {
    let mut pieces = comment.split("[%");
    let first = pieces.next().unwrap_or_default();
    pieces
        .fold(first.to_owned(), |text, piece| text + piece.split_once(']').map_or(piece, |(_, after)| after))
        .trim()
        .to_owned()
}
