//! `damier solve`: prove a position's result, or say that it is unknown.

mod exact;
mod progress;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde_json::json;

use super::arguments::Usage;
use super::console::{Console, interruptions, spinner};
use super::searching::{SearchArguments, search};
use crate::engine::{Limits, Purpose, Report};
use crate::game::{AnyGame, Game, History, Move, Notation, Outcome};
use crate::search::solver::Job;
use crate::shard::Shard;
use crate::text::grouped;

const DEFAULT_TIME: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
#[command(
    after_help = "In draughts the move limits and repetition apply, and with no limit it gives up after a minute.
In Kōnane it goes on until it has a proof, by default with every core and up to 1 GB.
That solver takes no --depth, --level or --search."
)]
pub struct Arguments {
    #[command(flatten)]
    search: SearchArguments,

    /// Prove the result of every move. A limit is then for each move
    #[arg(long, conflicts_with = "shard")]
    all: bool,

    /// Kōnane: save the proof's progress here, and resume from what is here
    #[arg(long, value_name = "FILE", visible_alias = "checkpoint")]
    out: Option<PathBuf>,

    /// Kōnane: prove only share K of N. Join the files with `merge`, and solve again with the result
    #[arg(long, value_name = "K/N", requires = "out")]
    shard: Option<Shard>,
}

type Solver<'a> = dyn FnMut(&History<AnyGame>) -> anyhow::Result<Report> + 'a;

pub fn run(arguments: &Arguments, rules: &AnyGame, console: Console) -> anyhow::Result<()> {
    let mut engine = arguments.search.engine(rules)?;
    let game = engine.game().clone();
    let interrupted = interruptions()?;
    let answer = |solver: &mut Solver| {
        if arguments.all { every_move(&game, solver, console) } else { one_result(&game, solver, console) }
    };
    if Job::can_prove(rules) {
        let mut solver = exact::Solver::new(arguments, &engine, &interrupted)?;
        return match arguments.shard {
            Some(shard) => solver.share(game.position(), shard, console),
            None => answer(&mut |game| solver.solve(game.position())),
        };
    }
    if arguments.out.is_some() {
        return Err(Usage(format!(
            "--out and --shard are for the exact solver, which {} lacks",
            rules.game_name()
        ))
        .into());
    }
    let limits = Limits { purpose: Purpose::Solve, ..arguments.search.limits.limits(Some(DEFAULT_TIME)) };
    answer(&mut |game| {
        let spinner = spinner();
        engine.set_game(game.clone());
        search(&mut engine, limits, &interrupted, |report| {
            spinner.set_message(format!("depth {}, {} nodes", report.depth, grouped(report.nodes)));
            Ok(())
        })
    })
}

fn name(result: Option<Outcome>) -> &'static str {
    result.map_or("unknown", Outcome::name)
}

fn one_result(game: &History<AnyGame>, solver: &mut Solver, console: Console) -> anyhow::Result<()> {
    let report = solver(game)?;
    let line = if report.proven.is_some() { report.principal_variation() } else { &[] };
    conclude(game.position(), report.proven, line, (report.nodes, report.elapsed), console)
}

fn every_move(game: &History<AnyGame>, solver: &mut Solver, console: Console) -> anyhow::Result<()> {
    if game.ending().is_some() {
        return one_result(game, solver, console);
    }
    let position = game.position();
    let began = Instant::now();
    let mut nodes = 0;
    let mut results = Vec::new();
    for mv in position.legal_moves() {
        let mut next = game.clone();
        next.play(mv);
        let report = solver(&next)?;
        let text = position.move_text(mv);
        let result = report.proven.map(|outcome| -outcome);
        console.text(format!("{text:8} {}", name(result)))?;
        console.json(json!({ "move": text, "result": name(result) }))?;
        nodes += report.nodes;
        results.push((result, mv));
    }
    let is_complete = results.iter().all(|(result, _)| result.is_some());
    let best = results.into_iter().max().filter(|&(result, _)| is_complete || result == Some(Outcome::Win));
    conclude(
        position,
        best.and_then(|(result, _)| result),
        best.map(|(_, mv)| mv).as_slice(),
        (nodes, began.elapsed()),
        console,
    )
}

fn conclude(
    position: &AnyGame,
    result: Option<Outcome>,
    line: &[Move],
    (nodes, time): (u64, Duration),
    console: Console,
) -> anyhow::Result<()> {
    let result = name(result);
    let line = position.line_text(line);
    let seconds = time.as_secs_f64();
    console.text(format!("{} to move: {result}", position.player_name(position.turn())))?;
    if let Some(best) = line.first() {
        console.text(format!("Best move: {best}"))?;
    }
    if line.len() > 1 {
        console.text(format!("Line: {}", line.join(" ")))?;
    }
    console.text(format!("{} nodes in {seconds:.3} s", grouped(nodes)))?;
    Ok(console.json(
        json!({ "result": result, "best": line.first(), "pv": line, "nodes": nodes, "seconds": seconds }),
    )?)
}
