//! `damier annotate`: find the mistakes in every game of a file.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use rayon::prelude::*;
use serde_json::json;

use super::arguments::{EngineArguments, LimitArguments};
use super::console::{Console, progress_bar};
use super::pdn::{ReadCounts, for_each_game};
use crate::engine::{Engine, Limits, Options, thread_pool};
use crate::files::{self, Kind, Output};
use crate::game::{AnyGame, History, Notation};
use crate::machine;
use crate::record::{Fate, Reader, Record};
use crate::study::{self, Review, report};

const DEFAULT_TIME: Duration = Duration::from_millis(100);
/// Enough games in hand that the cores rarely wait for the longest of them.
const GAMES_PER_CORE: usize = 8;

#[derive(clap::Args)]
#[command(after_help = "The limits are for each position, and are 100ms if none is given.")]
#[command(mut_arg("threads", |threads| threads.help("Games to work on at once [default: one for each core]")))]
pub struct Arguments {
    /// Game files, or - for stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    #[command(flatten)]
    limits: LimitArguments,

    #[command(flatten)]
    engine: EngineArguments,

    /// Write an HTML report instead of PDN
    #[arg(long)]
    html: bool,

    /// Write to this file instead of stdout. A name ending in .html implies --html
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Arguments {
    fn is_html(&self) -> bool {
        let extension = self.out.as_ref().and_then(|path| path.extension());
        self.html || extension.is_some_and(|end| end == "html" || end == "htm")
    }
}

pub fn run(arguments: &Arguments, rules: &AnyGame, console: Console) -> Result<()> {
    let counts = match &arguments.out {
        Some(path) => {
            let output = Output::claim(path, if arguments.is_html() { Kind::Html } else { Kind::Games })?;
            let mut draft = output.draft()?;
            let counts = write_all(arguments, rules, console, &mut draft)?;
            ensure!(
                counts.is_whole() || !output.has_content(),
                "{} is left as it was, since some games could not be read",
                path.display()
            );
            draft.finish()?;
            counts
        }
        None if console.is_json() => write_all(arguments, rules, console, &mut io::sink())?,
        None => write_all(arguments, rules, console, &mut io::stdout())?,
    };
    console.json(counts.json())?;
    counts.into_result()
}

fn write_all(
    arguments: &Arguments,
    rules: &AnyGame,
    console: Console,
    out: &mut dyn Write,
) -> Result<ReadCounts> {
    let mut options = arguments.engine.options()?;
    let at_once = if arguments.engine.has_threads() { options.threads() } else { machine::cores() };
    options.set_threads(1)?;
    options.set_move_overhead(Duration::ZERO)?;
    let (pool, limits, bar) = (
        thread_pool(at_once)?,
        arguments.limits.limits(Some(DEFAULT_TIME)),
        progress_bar(count_plies(&arguments.files, rules)),
    );
    let is_html = arguments.is_html();

    out.write_all(if is_html { report::HEAD } else { "" }.as_bytes())?;
    let (mut batch, mut written) = (Vec::new(), 0);
    let mut finish_batch = |batch: &mut Vec<Record>| -> Result<()> {
        let reviewed: Vec<_> = pool.install(|| {
            batch.par_iter().with_max_len(1).map(|record| review(record, &options, limits, &bar)).collect()
        });
        for (mut record, reviews) in batch.drain(..).zip(reviewed) {
            let (reviews, article) = (reviews?, &mut String::new());
            written += 1;
            if is_html {
                *article = report::article(written, &record, &reviews);
            }
            study::annotate(&mut record, &reviews);
            bar.suspend(|| {
                if is_html { out.write_all(article.as_bytes())? } else { write!(out, "{record}")? }
                console.json(json!({ "game": written, "flaws": reviews.iter().filter_map(flaw_json).collect::<Vec<_>>(), "pdn": record.to_string() }))
            })?;
        }
        Ok(())
    };
    let counts = for_each_game(&arguments.files, rules, console, |_, record| {
        batch.push(record);
        if batch.len() >= GAMES_PER_CORE * at_once { finish_batch(&mut batch) } else { Ok(()) }
    })?;
    finish_batch(&mut batch)?;
    out.write_all(if is_html { report::FOOT } else { "" }.as_bytes())?;
    Ok(counts)
}

/// The length of the job, as far as it is in files that can be read twice.
fn count_plies(paths: &[PathBuf], rules: &AnyGame) -> u64 {
    let files = paths.iter().filter(|path| path.is_file()).filter_map(|path| files::open(path).ok());
    let entries = files.flat_map(|file| Reader::new(file, *rules).map_while(Result::ok));
    entries
        .map(
            |entry| {
                if let Fate::Read(record, _) = entry.fate { record.positions().count() as u64 - 1 } else { 0 }
            },
        )
        .sum()
}

/// A review for each move of the main line, in order.
fn review(record: &Record, options: &Options, limits: Limits, bar: &ProgressBar) -> Result<Vec<Review>> {
    let mut engine = Engine::new(History::new(record.start));
    *engine.options_mut() = options.clone();
    let mut reviews = Vec::new();
    for stretch in record.stretches().iter().rev() {
        study::review(&mut engine, stretch, limits, |review| {
            bar.inc(1);
            reviews.push(review);
            true
        })?;
    }
    reviews.reverse();
    Ok(reviews)
}

fn flaw_json(review: &Review) -> Option<serde_json::Value> {
    let (flaw, better) = review.flaw.as_ref()?;
    Some(json!({
        "ply": review.ply + 1,
        "move": review.before.move_text(review.played),
        "mark": flaw.mark(),
        "score": review.score.men(),
        "better": review.before.line_text(&better.moves),
        "better_score": better.score.men(),
    }))
}
