//! `damier annotate`: find the mistakes in every game of a file.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use rayon::ThreadPool;
use rayon::prelude::*;
use serde_json::json;

use super::arguments::{EngineArguments, LimitArguments};
use super::console::{Console, note, progress_bar};
use super::pdn::{ReadCounts, for_each_game};
use crate::engine::{Engine, Limits, Options, thread_pool};
use crate::files::{self, Kind, Output};
use crate::game::{AnyGame, History, Notation};
use crate::machine;
use crate::record::{Fate, Item, Reader, Record};
use crate::study::{self, Report, Review};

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
            let replaced = output.has_content().then_some(path.as_path());
            let counts = write_all(arguments, rules, console, &mut draft, replaced)?;
            draft.finish()?;
            counts
        }
        None if console.is_json() => write_all(arguments, rules, console, &mut io::sink(), None)?,
        None => write_all(arguments, rules, console, &mut io::stdout(), None)?,
    };
    console.json(counts.json())?;
    counts.into_result()
}

/// `replaced` is the file that `out` will take the place of. If that is refused, no game has been reviewed.
fn write_all(
    arguments: &Arguments,
    rules: &AnyGame,
    console: Console,
    out: &mut dyn Write,
    replaced: Option<&Path>,
) -> Result<ReadCounts> {
    let mut options = arguments.engine.options()?;
    let at_once = if arguments.engine.has_threads() { options.threads() } else { machine::cores() };
    options.set_threads(1)?;
    options.set_move_overhead(Duration::ZERO)?;
    let surveys: Vec<_> = arguments.files.iter().map(|path| Survey::of(path, rules)).collect();
    let mut job = Job {
        options,
        limits: arguments.limits.limits(Some(DEFAULT_TIME)),
        pool: thread_pool(at_once)?,
        bar: progress_bar(surveys.iter().flatten().map(|survey| survey.plies).sum()),
        console,
        out,
        report: arguments.is_html().then(Report::new).transpose()?,
        written: 0,
    };
    // A report names the games that it lacks, but a game file would just have lost them.
    let must_be_whole = replaced.is_some() && job.report.is_none();
    let is_in_vain = must_be_whole && surveys.iter().flatten().any(|survey| !survey.unread.is_empty());
    let must_read_first = must_be_whole && surveys.iter().any(Option::is_none);

    let batch_size = GAMES_PER_CORE * at_once;
    let mut waiting = Vec::new();
    let mut counts = ReadCounts::default();
    for (path, mut survey) in arguments.files.iter().zip(surveys) {
        let found = for_each_game(std::slice::from_ref(path), rules, console, |number, record| {
            let warnings = survey.as_mut().and_then(|survey| survey.warnings.remove(&number));
            waiting.extend((!is_in_vain).then_some((record, warnings.unwrap_or_default())));
            if waiting.len() >= batch_size && !must_read_first {
                job.review(&std::mem::take(&mut waiting))?;
            }
            Ok(())
        })?;
        if let Some(report) = &mut job.report {
            report.add_unread(survey.map_or_else(|| unread_in_stream(path, &found), |survey| survey.unread));
        }
        counts.read += found.read;
        counts.skipped += found.skipped;
        counts.failed += found.failed;
        counts.unreadable_files += found.unreadable_files;
    }
    if let Some(path) = replaced {
        let is_worth_it = if must_be_whole { counts.is_whole() && !is_in_vain } else { counts.read > 0 };
        ensure!(is_worth_it, "{} is left as it was, since some games could not be read", path.display());
    }
    waiting.chunks(batch_size).try_for_each(|batch| job.review(batch))?;
    job.report.map_or(Ok(()), |report| report.finish(job.out))?;
    Ok(counts)
}

/// What a first reading of a file finds, before any time goes into its games.
#[derive(Default)]
struct Survey {
    plies: u64,
    unread: Vec<String>,
    /// By the game's number.
    warnings: HashMap<u64, Vec<String>>,
}

impl Survey {
    /// There is none of a stream, which can be read only once, nor of a file that is not text.
    fn of(path: &Path, rules: &AnyGame) -> Option<Self> {
        if path == Path::new("-") || path.exists() && !path.is_file() || crate::train::has_records(path) {
            return None;
        }
        let mut survey = Self::default();
        if let Err(cause) = survey.read(path, rules) {
            survey.unread.push(format!("{}: {}", short_name(path), cause.root_cause()));
        }
        Some(survey)
    }

    fn read(&mut self, path: &Path, rules: &AnyGame) -> Result<()> {
        let mut entries = Reader::new(files::open(path)?, *rules).peekable();
        ensure!(entries.peek().is_some(), "there is no game in it");
        for entry in entries {
            let entry = entry?;
            match entry.fate {
                Fate::Read(record, warnings) => {
                    self.plies +=
                        record.items.iter().filter(|item| matches!(item, Item::Move(_))).count() as u64;
                    let warnings: Vec<_> = warnings.iter().map(ToString::to_string).collect();
                    self.warnings.extend((!warnings.is_empty()).then_some((entry.number, warnings)));
                }
                Fate::Skipped(problem) | Fate::Failed(problem) => {
                    self.unread.push(format!("{}, game {}, {problem}", short_name(path), entry.number));
                }
            }
        }
        Ok(())
    }
}

/// A report is passed on, and need not tell where its files were kept.
fn short_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).display().to_string()
}

fn unread_in_stream(path: &Path, found: &ReadCounts) -> Vec<String> {
    let unread = found.skipped + found.failed;
    let name = if path == Path::new("-") { "The standard input".to_owned() } else { short_name(path) };
    Vec::from_iter((!found.is_whole()).then(|| format!("{name}: {unread} of {} games", found.read + unread)))
}

struct Job<'a> {
    options: Options,
    limits: Limits,
    pool: ThreadPool,
    bar: ProgressBar,
    console: Console,
    out: &'a mut dyn Write,
    report: Option<Report>,
    written: u64,
}

impl Job<'_> {
    /// Reviews and writes some games, each of which has the reader's warnings.
    fn review(&mut self, batch: &[(Record, Vec<String>)]) -> Result<()> {
        let Self { options, limits, bar, .. } = &*self;
        let review_one = |(record, _): &(Record, _)| review(record, options, *limits, bar);
        let reviewed: Vec<_> =
            self.pool.install(|| batch.par_iter().with_max_len(1).map(review_one).collect());
        for ((record, warnings), reviews) in batch.iter().zip(reviewed) {
            let reviews = reviews?;
            if let Some(report) = &mut self.report {
                report.add_game(record, &reviews, warnings)?;
            }
            self.written += 1;
            let pdn = annotated_text(record, &reviews).unwrap_or_else(|cause| {
                self.bar.suspend(|| {
                    note(format!("game {} is written without its review: {cause}", self.written))
                });
                record.to_string()
            });
            let flaws: Vec<_> = reviews.iter().filter_map(flaw_json).collect();
            self.bar.suspend(|| {
                if self.report.is_none() {
                    self.out.write_all(pdn.as_bytes())?;
                }
                self.console.json(json!({ "game": self.written, "flaws": flaws, "pdn": pdn }))
            })?;
        }
        Ok(())
    }
}

/// A game at the limits of a file may have no room for an `Annotator` tag, or for the review itself.
fn annotated_text(record: &Record, reviews: &[Review]) -> Result<String, String> {
    let mut annotated = record.clone();
    study::annotate(&mut annotated, reviews);
    annotated.checked_text().or_else(|_| Record { tags: record.tags.clone(), ..annotated }.checked_text())
}

/// A review for each move of the main line, in order.
fn review(record: &Record, options: &Options, limits: Limits, bar: &ProgressBar) -> Result<Vec<Review>> {
    let mut engine = Engine::new(History::new(record.start));
    *engine.options_mut() = options.clone();
    let mut reviews = Vec::new();
    for stretch in record.stretches().iter().rev().filter(|stretch| !stretch.moves().is_empty()) {
        study::review(&mut engine, stretch, limits, &mut |review| {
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
