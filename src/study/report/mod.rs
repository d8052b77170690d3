//! Reviewed games as one HTML page that needs no other file. The templates escape all that they are given.

mod score_sheet;

use std::io::{self, Seek, Write};

use anyhow::Result;
use minijinja::{Environment, Value, context};
use tempfile::SpooledTempFile;

use super::diagram::{BAD_ARROW, Diagram, GOOD_ARROW};
use super::review::{Flaw, Review, score_for_white};
use super::{Note, texts, with_remarks};
use crate::engine::Score;
use crate::game::{AnyGame, Game, Notation};
use crate::record::Record;
use score_sheet::{Numbering, ScoreSheet};

const GRAPH_WIDTH: f64 = 900.0;
const GRAPH_HEIGHT: f64 = 140.0;
const ARTICLES_IN_MEMORY_BYTES: usize = 16 << 20;

/// The index comes first and needs every game, so the articles wait until the report is finished.
pub struct Report {
    templates: Environment<'static>,
    articles: SpooledTempFile,
    index: Vec<Value>,
    unread: Vec<String>,
}

impl Report {
    pub fn new() -> Result<Self> {
        let mut templates = Environment::new();
        templates.add_template("opening.html", include_str!("opening.html"))?;
        templates.add_template("article.html", include_str!("article.html"))?;
        let articles = SpooledTempFile::new(ARTICLES_IN_MEMORY_BYTES);
        Ok(Self { templates, articles, index: Vec::new(), unread: Vec::new() })
    }

    /// `reviews` has one for each move of the main line, and `warnings` are those of the reader.
    pub fn add_game(&mut self, record: &Record, reviews: &[Review], warnings: &[String]) -> Result<()> {
        let game = heading(self.index.len() + 1, record);
        let own_items = with_remarks(record.start, &record.items, &mut |before, remarks| {
            Note::take(before, remarks);
        });
        let sheet = ScoreSheet::new(record, &own_items, reviews);
        let figures = reviews.iter().zip(&sheet.numberings).enumerate();
        let article = context! {
            game => game.clone(),
            warnings => warnings.to_vec(),
            graph => graph(reviews, &sheet.numberings),
            tally => vec![tally(record, reviews, "White"), tally(record, reviews, "Black")],
            figures => Value::from_iter(figures.filter_map(|(ply, (review, at))| figure(ply, review, *at))),
            words => sheet.words,
        };
        writeln!(self.articles, "{}", self.templates.get_template("article.html")?.render(article)?)?;
        self.index.push(game);
        Ok(())
    }

    /// Each message names a game or a file that could not be read.
    pub fn add_unread(&mut self, messages: Vec<String>) {
        self.unread.extend(messages);
    }

    pub fn finish(mut self, out: &mut dyn Write) -> Result<()> {
        let opening =
            context! { style => include_str!("style.css"), games => self.index, unread => self.unread };
        writeln!(out, "{}", self.templates.get_template("opening.html")?.render(opening)?)?;
        self.articles.rewind()?;
        io::copy(&mut self.articles, out)?;
        Ok(writeln!(out, "</html>")?)
    }
}

/// Files fill what they do not know with question marks.
fn tag<'a>(record: &'a Record, name: &str) -> Option<&'a str> {
    record.tags.get(name).filter(|value| value.chars().any(char::is_alphanumeric))
}

fn heading(id: usize, record: &Record) -> Value {
    let known = |name| tag(record, name).unwrap_or_default();
    context! {
        id => id,
        title => texts::title(&record.start),
        white => tag(record, "White").unwrap_or("White"),
        black => tag(record, "Black").unwrap_or("Black"),
        result => known("Result"),
        event => known("Event"),
        site => known("Site"),
        round => known("Round"),
        date => known("Date").trim_end_matches(['?', '.']),
    }
}

/// `12… 19-23??`
fn move_name(review: &Review, at: Numbering) -> String {
    at.line(&[review.played]) + review.flaw.as_ref().map_or("", |(flaw, _)| flaw.mark())
}

fn graph(reviews: &[Review], numberings: &[Numbering]) -> Value {
    let points = reviews.iter().zip(numberings).enumerate().map(|(ply, (review, at))| {
        let expectation = f64::from(score_for_white(&review.before, review.score).expectation());
        let flaw = review.flaw.as_ref().map(|(flaw, _)| flaw);
        context! {
            ply => ply,
            x => format!("{:.1}", GRAPH_WIDTH * (ply + 1) as f64 / (reviews.len() + 1) as f64),
            y => format!("{:.1}", GRAPH_HEIGHT * (0.95 - 0.9 * expectation)),
            radius => flaw.map_or(0, |&flaw| 4 + 2 * flaw as u32),
            name => flaw.map(|_| move_name(review, *at)).unwrap_or_default(),
        }
    });
    context! { width => GRAPH_WIDTH, height => GRAPH_HEIGHT, dot => BAD_ARROW.to_string(), points => Value::from_iter(points) }
}

fn tally(record: &Record, reviews: &[Review], colour: &str) -> Value {
    let own = reviews.iter().filter(|review| review.before.player_name(review.before.turn()) == colour);
    let mut counts = vec![0; Flaw::ALL.len()];
    own.filter_map(|review| review.flaw.as_ref()).for_each(|(flaw, _)| counts[*flaw as usize] += 1);
    context! { colour => colour, name => tag(record, colour).unwrap_or_default(), counts => counts }
}

fn figure(ply: usize, review: &Review, at: Numbering) -> Option<Value> {
    let Review { before, played, score, flaw, .. } = review;
    let (flaw, better) = flaw.as_ref()?;
    let arrows = [(*played, BAD_ARROW), (better.moves[0], GOOD_ARROW)];
    Some(context! {
        ply => ply,
        diagram => Value::from_safe_string(Diagram::new(before, false, &arrows).svg()),
        name => move_name(review, at),
        flaw => flaw.name(),
        score => score_words(before, *score),
        better => Value::from_iter(at.line(&better.moves).split(' ')),
        better_score => score_words(before, better.score),
    })
}

fn score_words(position: &AnyGame, score: Score) -> String {
    match score_for_white(position, score) {
        score if score.is_win() => "White wins".to_owned(),
        score if score.is_loss() => "Black wins".to_owned(),
        score => score.to_string(),
    }
}
