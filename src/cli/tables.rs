//! `damier tables`: build, probe and describe endgame tables.

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::Subcommand;
use indicatif::{DecimalBytes, HumanDuration};
use serde_json::{Value, json};

use super::arguments::{PositionArguments, Usage};
use super::console::{Console, columns, note, progress_bar};
use crate::endgame::build::{Build, Estimate};
use crate::endgame::{Counts, Layout, MOST_PIECES, Slice, TableVerdict, Tables};
use crate::engine::{Options, thread_pool};
use crate::game::draughts::Variant;
use crate::game::{AnyGame, Described, Description, Game, Notation, catalogue};
use crate::machine;
use crate::shard::Shard;
use crate::text::grouped;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Build the tables that the data directory lacks
    Build(BuildArguments),
    /// Give the result of a position, and of each move
    Probe(PositionArguments),
    /// Count the wins, draws and losses of each table
    Stats,
}

#[derive(clap::Args)]
struct BuildArguments {
    /// The most pieces on the board
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(2..=i64::from(MOST_PIECES)))]
    pieces: u8,

    /// Then check every position against its successors
    #[arg(long)]
    verify: bool,

    /// Threads to build with
    #[arg(long, value_name = "N", default_value_t = machine::cores() as u64)]
    threads: u64,

    /// Build only share K of N of the largest tables
    #[arg(long, value_name = "K/N", default_value = "1/1")]
    shard: Shard,

    /// Give the estimate, and build nothing
    #[arg(long)]
    estimate: bool,
}

pub fn run(arguments: &Arguments, rules: &AnyGame, console: Console) -> Result<()> {
    let variant =
        rules.description.draughts().ok_or_else(|| Usage("there are tables for draughts only".to_owned()))?;
    match &arguments.action {
        Action::Build(arguments) => build(arguments, rules, variant, console),
        Action::Probe(position) => probe(position.history(rules)?.position(), console),
        Action::Stats => stats(&open(rules.description), console),
    }
}

pub fn open(game: &Description) -> Tables {
    let tables = Tables::open(game, MOST_PIECES, machine::data_directory().as_deref());
    tables.problems.iter().for_each(note);
    tables
}

/// Self-play comes to every kind of ending, so a cache that suits one game would keep expanding the same blocks.
pub fn open_for_self_play(game: &Description) -> Tables {
    const CACHE_BYTES: u64 = 512 << 20;
    open(game).with_cache(CACHE_BYTES)
}

fn build(
    arguments: &BuildArguments,
    rules: &AnyGame,
    variant: &'static Variant,
    console: Console,
) -> Result<()> {
    Options::default().set_threads(arguments.threads).map_err(Usage::from)?;
    let data = machine::data_directory().context("there is no data directory: set DAMIER_DATA")?;
    let mut build = Build::new(variant, arguments.pieces, &data, arguments.shard);
    build.tables.problems.iter().for_each(note);
    let estimate = build.estimate((arguments.threads as usize).min(machine::cores()));
    show_estimate(&estimate, build.folder(), console)?;
    if arguments.estimate {
        return Ok(());
    }
    check_means(&estimate, build.folder())?;

    let started = Instant::now();
    let to_verify = Slice::up_to(arguments.pieces, Layout::of(&variant.rules))
        .iter()
        .map(|slice| slice.entries())
        .sum::<u64>()
        * u64::from(arguments.verify);
    let bar = progress_bar(estimate.entries + to_verify);
    let (waiting, verified) = thread_pool(arguments.threads as usize)?.install(|| {
        let progress = |slice: Slice, entries| {
            bar.set_message(format!("{slice:12}"));
            bar.inc(entries);
        };
        let waiting = build.run(rules, &progress)?;
        anyhow::Ok((waiting, arguments.verify.then(|| build.verify(rules, &progress)).transpose()?))
    })?;
    drop(bar);

    let seconds = started.elapsed().as_secs_f64();
    let built = estimate.slices - waiting.len();
    let slices = build.tables.files().count();
    let bytes = build.tables.files().map(|file| file.bytes()).sum();
    console.text(format!(
        "Built {built} slices in {seconds:.1} s. There are now {slices}, which take {}.",
        DecimalBytes(bytes)
    ))?;
    verified.iter().try_for_each(|count| {
        console.text(format!("Every position of {count} slices agrees with its successors."))
    })?;
    if !waiting.is_empty() {
        console.text(format!(
            "{} slices wait for other shares: copy their files here, and run this again.",
            waiting.len()
        ))?;
    }
    Ok(console.json(json!({
        "built": built, "waiting": waiting.len(), "verified": verified, "slices": slices, "bytes": bytes, "seconds": seconds,
    }))?)
}

fn show_estimate(estimate: &Estimate, folder: &Path, console: Console) -> Result<()> {
    let &Estimate { slices, time, disk_bytes, memory_bytes, .. } = estimate;
    let duration = HumanDuration(time);
    let disk = DecimalBytes(disk_bytes);
    let memory = DecimalBytes(memory_bytes);
    console.text(format!(
        "{slices} slices to build in {}: about {duration}, {disk} of disk and {memory} of memory.",
        folder.display()
    ))?;
    Ok(console.json(json!({ "to_build": slices, "seconds": time.as_secs_f64(), "disk_bytes": disk_bytes, "memory_bytes": memory_bytes }))?)
}

fn check_means(estimate: &Estimate, folder: &Path) -> Result<()> {
    let means = [
        ("memory", estimate.memory_bytes, machine::memory_bytes()),
        ("disk", estimate.disk_bytes, machine::free_disk_bytes(folder)),
    ];
    for (what, needed, available) in means {
        let available = available.unwrap_or(u64::MAX);
        ensure!(
            needed <= available,
            "the build needs {} of {what}, and this machine has {}",
            DecimalBytes(needed),
            DecimalBytes(available)
        );
    }
    Ok(())
}

fn probe(game: &AnyGame, console: Console) -> Result<()> {
    let tables = open(game.description);
    let board = game.draughts().context("there are tables for draughts only")?;
    let pieces = board.occupied().count_ones();
    let Some((verdict, moves)) = game.verdict(None, &tables).zip(game.move_verdicts(&tables)) else {
        let why = match u8::try_from(pieces) {
            _ if board.enemy == 0 => "the side that has just moved has no pieces".to_owned(),
            Ok(..=MOST_PIECES) => {
                let is_default = game.description == catalogue::DEFAULT;
                let flag = if is_default { String::new() } else { format!(" --game {}", game.game_name()) };
                format!("its table is not there: run `damier tables build{flag} --pieces {pieces}`")
            }
            _ => format!("it has {pieces} pieces, and tables go up to {MOST_PIECES}"),
        };
        console.text(format!("{} to move: unknown, as {why}", game.player_name(game.turn())))?;
        return Ok(console.json(json!({ "result": "unknown", "best": null, "reason": why }))?);
    };
    let moves: Vec<_> = moves.into_iter().map(|(mv, verdict)| (game.move_text(mv), verdict)).collect();

    console.text(format!("{} to move: {}", game.player_name(game.turn()), describe(verdict)))?;
    moves
        .iter()
        .try_for_each(|(name, verdict)| console.text(format!("  {name:<8} {}", describe(*verdict))))?;
    let mut result = verdict_json(verdict);
    result["best"] = json!(moves.first().map(|(name, _)| name));
    result["moves"] =
        moves.iter().map(|(name, verdict)| with_field(verdict_json(*verdict), "move", name)).collect();
    Ok(console.json(result)?)
}

fn describe(TableVerdict { in_theory, distance, in_play }: TableVerdict) -> String {
    match distance {
        Some(0) => in_theory.name().to_owned(),
        Some(1) => format!("{} (progress in 1 ply)", in_theory.name()),
        Some(plies) => format!("{} (progress in {plies} plies)", in_theory.name()),
        None if in_theory == in_play => in_theory.name().to_owned(),
        None => format!("{}, but drawn by the move limits", in_theory.name()),
    }
}

fn verdict_json(verdict: TableVerdict) -> Value {
    json!({ "result": verdict.in_theory.name(), "within_limits": verdict.in_play.name(), "distance": verdict.distance })
}

fn with_field(mut object: Value, name: &str, value: &str) -> Value {
    object[name] = value.into();
    object
}

fn stats(tables: &Tables, console: Console) -> Result<()> {
    let titles = ["mover v other", "positions", "wins", "draws", "losses", "barred wins", "longest", "bytes"];
    let mut rows = vec![titles.map(str::to_owned).to_vec()];
    let mut positions = 0u64;
    let mut bytes = 0;
    for file in tables.files() {
        let counts @ Counts { wins, draws, losses, barred_wins, barred_losses, longest } = file.counts;
        let size = file.bytes();
        let numbers = [counts.positions(), wins, draws, losses, barred_wins, longest, size].map(grouped);
        rows.push([&[file.slice.to_string()], &numbers[..]].concat());
        let [men, other_men, kings, other_kings] = file.slice.0;
        console.json(json!({
            "kings": kings, "men": men, "other_kings": other_kings, "other_men": other_men,
            "positions": counts.positions(), "wins": wins, "draws": draws, "losses": losses,
            "barred_wins": barred_wins, "barred_losses": barred_losses, "longest": longest, "bytes": size,
        }))?;
        (positions, bytes) = (positions.saturating_add(counts.positions()), bytes + size);
    }
    let slices = rows.len() - 1;
    console.text(format!(
        "{}\n{slices} slices, {} positions, {}",
        columns(&rows),
        grouped(positions),
        DecimalBytes(bytes)
    ))?;
    Ok(console.json(
        json!({ "slices": slices, "pieces": tables.pieces(), "positions": positions, "bytes": bytes }),
    )?)
}
