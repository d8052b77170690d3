//! `damier openings`: positions for a match to start from.

use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::ensure;
use serde_json::json;

use super::arguments::{Usage, WorkerArguments};
use super::console::{Console, progress_bar};
use crate::arena::Ballot;
use crate::engine::Options;
use crate::files::{Kind, Output};
use crate::game::{AnyGame, Notation, excerpt, is_dash};
use crate::text::parse_number;

const MOST_PLIES: f64 = 400.0;

#[derive(clap::Args)]
#[command(after_help = "Each has equal material and no capture for the side to move, and none comes twice.
The same flags and weights give the same list.")]
pub struct Arguments {
    /// How many
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    count: u64,

    /// Chooses the random moves
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,

    /// How many random plies lead to each
    #[arg(long, value_name = "MIN-MAX", default_value = "8-16", value_parser = parse_plies)]
    plies: RangeInclusive<u16>,

    /// How far ahead either side is, in men [default: 0.25-0.5]
    #[arg(long, value_name = "MIN-MAX", value_parser = parse_range)]
    edge: Option<RangeInclusive<f64>>,

    /// The size of the search that measures the edge
    #[arg(long, value_name = "N", default_value_t = 50_000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,

    /// Its weights: built-in, material, or a file that `train` wrote
    #[arg(long, value_name = "WEIGHTS", default_value = "built-in")]
    weights: String,

    /// Write to this file instead of stdout
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    #[command(flatten)]
    workers: WorkerArguments,
}

fn parse_range(text: &str) -> Result<RangeInclusive<f64>, String> {
    let (least, most) = text.split_once("..").or(text.split_once(is_dash)).unwrap_or((text, text));
    match (parse_number(least), parse_number(most)) {
        (Ok(least), Ok(most)) if 0.0 <= least && least <= most => Ok(least..=most),
        _ => Err(format!("'{}' is not a range: write MIN-MAX, the smaller first", excerpt(text))),
    }
}

fn parse_plies(text: &str) -> Result<RangeInclusive<u16>, String> {
    let (least, most) = parse_range(text)?.into_inner();
    let is_sound = least.fract() == 0.0 && most.fract() == 0.0 && most <= MOST_PLIES;
    is_sound
        .then_some(least as u16..=most as u16)
        .ok_or_else(|| format!("plies are whole numbers up to {MOST_PLIES}"))
}

pub fn run(arguments: &Arguments, &start: &AnyGame, console: Console) -> anyhow::Result<()> {
    let &Arguments { count, seed, nodes, .. } = arguments;
    let ballot = Ballot {
        start,
        seed,
        plies: arguments.plies.clone(),
        edge: arguments.edge.clone().unwrap_or(Ballot::USUAL_EDGE),
        nodes,
    };
    let mut options = Options::default();
    options.set_weights(&arguments.weights).map_err(Usage::from)?;
    let output = arguments.out.as_ref().map(|path| Output::claim(path, Kind::Positions)).transpose()?;
    let mut draft = output.as_ref().map(Output::draft).transpose()?;
    let bar = progress_bar(count);
    let mut found = 0;
    ballot.draw(options, arguments.workers.count()?, &mut |position, score| {
        let fen = position.position_text();
        bar.suspend(|| -> io::Result<()> {
            match &mut draft {
                Some(draft) => writeln!(draft, "{fen}")?,
                None => console.text(&fen)?,
            }
            console.json(json!({ "fen": fen, "score": score }))
        })?;
        bar.inc(1);
        found += 1;
        Ok(found < count)
    })?;
    drop(bar);
    // Too few are better than none, but not than an earlier list.
    let is_worth_keeping = found == count || found > 0 && !output.as_ref().is_some_and(Output::has_content);
    draft.filter(|_| is_worth_keeping).map(|draft| draft.finish()).transpose()?;
    console.json(json!({ "openings": found }))?;
    ensure!(found == count, "only {found} of {count} openings were found: widen --plies or --edge");
    Ok(())
}
