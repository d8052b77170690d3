//! `damier analyse`: search a position, and show a line for each depth.

use std::io;
use std::time::Duration;

use serde_json::{Value, json};

use super::arguments::Usage;
use super::console::{Console, interruptions};
use super::searching::{SearchArguments, search};
use crate::engine::{Line, Report};
use crate::game::{AnyGame, Game, History, Notation, Outcome};
use crate::text::grouped;

const DEFAULT_TIME: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
#[command(after_help = "With no limit the search takes 10 seconds. Ctrl-C prints the best move so far.")]
pub struct Arguments {
    #[command(flatten)]
    search: SearchArguments,

    /// Show the best N moves
    #[arg(long, value_name = "N", default_value_t = 1)]
    lines: u64,
}

pub fn run(arguments: &Arguments, rules: &AnyGame, console: Console) -> anyhow::Result<()> {
    let mut engine = arguments.search.engine(rules)?;
    engine.options_mut().set_lines(arguments.lines).map_err(Usage::from)?;
    let position = *engine.game().position();
    let side = position.player_name(position.turn());
    console.text(format!("{}\n\n{side} to move: {}\n", position.diagram(), position.position_text()))?;
    if position.has_moves() {
        console.text(format!("{:>5} {:>11} {:>9} {:>15}  line", "depth", "score", "time", "nodes"))?;
    }
    let mut shown = Vec::new();
    let report = search(
        &mut engine,
        arguments.search.limits.limits(Some(DEFAULT_TIME)),
        &interruptions()?,
        |report| {
            shown.clone_from(&report.lines);
            show_lines(&position, &report, console)?;
            console.json(report_json(&position, &report))
        },
    )?;
    if report.lines != shown && report.best().is_some() {
        show_lines(&position, &report, console)?;
    }
    console.text(verdict(engine.game(), &report))?;
    Ok(console.json(report_json(&position, &report))?)
}

fn show_lines(position: &AnyGame, report: &Report, console: Console) -> io::Result<()> {
    const MOST_MOVES_SHOWN: usize = 12;
    let seconds = report.elapsed.as_secs_f64();
    let nodes = grouped(report.nodes);
    report.lines.iter().try_for_each(|line| {
        let moves = position.line_text(&line.moves[..line.moves.len().min(MOST_MOVES_SHOWN)]).join(" ");
        console.text(format!("{:>5} {:>11} {seconds:>8.3}s {nodes:>15}  {moves}", report.depth, line.score))
    })
}

fn verdict(game: &History<AnyGame>, report: &Report) -> String {
    let position = game.position();
    let side = position.player_name(position.turn());
    let worth = match (report.proven, report.score().plies_to_end(), game.ending()) {
        (Some(Outcome::Draw), _, Some(ending)) => format!("the game is drawn: {}", ending.reason),
        (Some(Outcome::Draw), ..) => "a proven draw".to_owned(),
        (Some(outcome), plies, _) => {
            let verb = if outcome == Outcome::Win { "wins" } else { "loses" };
            match plies {
                None => format!("{side} {verb}, by the endgame tables"),
                Some(0) => format!("{side} {verb}"),
                Some(1) => format!("{side} {verb} in 1 ply"),
                Some(plies) => format!("{side} {verb} in {plies} plies"),
            }
        }
        _ => format!("{} for {side}", report.score()),
    };
    match report.best() {
        None => format!("No legal move ({worth})."),
        Some(best) => format!(
            "\nBest move: {} ({worth})\nDepth {}, {} nodes in {:.3} s, {:.1} million a second",
            position.move_text(best),
            report.depth,
            grouped(report.nodes),
            report.elapsed.as_secs_f64(),
            report.nodes_per_second() / 1e6,
        ),
    }
}

fn report_json(position: &AnyGame, report: &Report) -> Value {
    let line_json = |line: &Line| json!({ "score": line.score.men(), "pv": position.line_text(&line.moves) });
    json!({
        "best": report.best().map(|mv| position.move_text(mv)),
        "score": report.score().men(),
        "depth": report.depth,
        "nodes": report.nodes,
        "seconds": report.elapsed.as_secs_f64(),
        "pv": position.line_text(report.principal_variation()),
        "proven": report.proven.map(Outcome::name),
        "lines": report.lines.iter().filter(|line| !line.moves.is_empty()).map(line_json).collect::<Vec<_>>(),
    })
}
