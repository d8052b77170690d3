//! `damier solve`: prove a position's result, or say that it is unknown.

mod composition;
mod exact;
mod progress;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use crossbeam_channel::Receiver;
use serde_json::json;

use super::arguments::Usage;
use super::console::{Console, interruptions, spinner};
use super::searching::{SearchArguments, search};
use crate::engine::{Limits, Purpose};
use crate::files::{Kind, Output};
use crate::game::{AnyGame, Game, History, Notation, Outcome};
use crate::search::solver::Job;
use crate::shard::Shard;
use crate::study::Numbering;
use crate::study::problem::{Prover, line_to_the_end};
use crate::text::grouped;
use composition::Solution;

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

    /// Check the problems of this file against their solutions. A limit is then for each proof
    #[arg(long, value_name = "FILE", conflicts_with_all = ["position", "moves", "all", "out"])]
    file: Option<PathBuf>,

    /// Nodes for each move that might be a second solution, and ten times as many if it looks like one; 0 for none
    #[arg(long, value_name = "N", default_value_t = 50_000)]
    rival_nodes: u64,

    /// Kōnane: save the proof's progress here, and resume from what is here
    #[arg(long, value_name = "FILE", visible_alias = "checkpoint")]
    out: Option<PathBuf>,

    /// Kōnane: write the winning strategy here, for `verify` to check
    #[arg(long, value_name = "FILE", conflicts_with_all = ["file", "shard"])]
    certificate: Option<PathBuf>,

    /// Kōnane: steer the proof with this net, which `train-solver` wrote
    #[arg(long, value_name = "FILE")]
    costs: Option<PathBuf>,

    /// Kōnane: prove only share K of N. Join the files with `merge`, and solve again with the result
    #[arg(long, value_name = "K/N", requires = "out")]
    shard: Option<Shard>,
}

pub fn run(arguments: &Arguments, rules: &AnyGame, console: Console) -> anyhow::Result<()> {
    let interrupted = interruptions()?;
    if let Some(path) = &arguments.file {
        return composition::check_file(arguments, path, rules, &interrupted, console);
    }
    let game = arguments.search.position.history(rules)?;
    if let Some(shard) = arguments.shard.filter(|_| Job::can_prove(rules)) {
        let engine = arguments.search.engine_for(game.clone())?;
        return exact::Solver::new(arguments, &engine, &interrupted)?.share(game.position(), shard, console);
    }
    with_prover(arguments, game.clone(), &interrupted, &mut |prover| {
        if arguments.all && game.ending().is_none() {
            every_move(&game, prover, console)
        } else {
            one_result(&game, arguments.rival_nodes, prover, console)
        }
    })
}

/// Gives `work` the exact solver if the game has one, and otherwise the search.
fn with_prover(
    arguments: &Arguments,
    game: History<AnyGame>,
    interrupted: &Receiver<()>,
    work: &mut dyn FnMut(&mut Prover) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let rules = *game.position();
    let mut engine = arguments.search.engine_for(game)?;
    if Job::can_prove(&rules) {
        let certificate = arguments.certificate.as_ref().map(|path| Output::claim(path, Kind::Certificate));
        let certificate = certificate.transpose()?;
        let mut solver = exact::Solver::new(arguments, &engine, interrupted)?;
        let mut certified = certificate.map(|output| solver.certify(&rules, &output)).transpose()?;
        return work(&mut |game, nodes| {
            let known = certified.take_if(|_| *game.position() == rules);
            known.map_or_else(|| solver.solve(game.position(), nodes), Ok)
        });
    }
    if arguments.out.is_some() || arguments.certificate.is_some() || arguments.costs.is_some() {
        let cause = format!(
            "--out, --shard, --costs and --certificate are for the exact solver, which {} lacks",
            rules.game_name()
        );
        return Err(Usage(cause).into());
    }
    let limits = Limits { purpose: Purpose::Solve, ..arguments.search.limits.limits(Some(DEFAULT_TIME)) };
    work(&mut |game, nodes| {
        let spinner = spinner();
        engine.set_game(game.clone());
        search(
            &mut engine,
            Vec::new(),
            Limits { nodes: nodes.or(limits.nodes), ..limits },
            interrupted,
            |report| {
                spinner.set_message(format!("depth {}, {} nodes", report.depth, grouped(report.nodes)));
                Ok(())
            },
        )
    })
}

fn name(result: Option<Outcome>) -> &'static str {
    result.map_or("unknown", Outcome::name)
}

fn one_result(
    game: &History<AnyGame>,
    rival_nodes: u64,
    prover: &mut Prover,
    console: Console,
) -> anyhow::Result<()> {
    let position = *game.position();
    let report = prover(game, None)?;
    let line = match report.proven {
        Some(Outcome::Win | Outcome::Loss) => line_to_the_end(game, &report, prover)?,
        Some(Outcome::Draw) => report.principal_variation().to_vec(),
        None => Vec::new(),
    };
    let mut solution = Solution::unchecked(Numbering { position, number: 1 }, line);
    if report.proven == Some(Outcome::Win) {
        solution.check(game, position.turn(), rival_nodes, prover)?;
    }
    conclude(&position, report.proven, &solution, (report.nodes, report.elapsed), console)
}

fn every_move(game: &History<AnyGame>, prover: &mut Prover, console: Console) -> anyhow::Result<()> {
    let position = game.position();
    let began = Instant::now();
    let mut nodes = 0;
    let mut results = Vec::new();
    for mv in position.legal_moves() {
        let mut next = game.clone();
        next.play(mv);
        let report = prover(&next, None)?;
        let text = position.move_text(mv);
        let result = report.proven.map(|outcome| -outcome);
        console.text(format!("{text:8} {}", name(result)))?;
        console.json(json!({ "move": text, "result": name(result) }))?;
        nodes += report.nodes;
        results.push((result, mv));
    }
    let is_complete = results.iter().all(|(result, _)| result.is_some());
    let best = results.into_iter().max().filter(|&(result, _)| is_complete || result == Some(Outcome::Win));
    let start = Numbering { position: *position, number: 1 };
    let solution = Solution::unchecked(start, Vec::from_iter(best.map(|(_, mv)| mv)));
    conclude(position, best.and_then(|(result, _)| result), &solution, (nodes, began.elapsed()), console)
}

fn conclude(
    position: &AnyGame,
    result: Option<Outcome>,
    solution: &Solution,
    (nodes, time): (u64, Duration),
    console: Console,
) -> anyhow::Result<()> {
    let result = name(result);
    let line = position.line_text(&solution.line);
    let seconds = time.as_secs_f64();
    console.text(format!("{} to move: {result}", position.player_name(position.turn())))?;
    if let Some(best) = line.first() {
        console.text(format!("Best move: {best}"))?;
    }
    if line.len() > 1 {
        console.text(format!("Line: {}", line.join(" ")))?;
    }
    solution.remarks().into_iter().try_for_each(|remark| console.text(remark))?;
    console.text(format!("{} nodes in {seconds:.3} s", grouped(nodes)))?;
    let mut object = json!({ "result": result, "nodes": nodes, "seconds": seconds });
    solution.add_to(&mut object);
    Ok(console.json(object)?)
}
