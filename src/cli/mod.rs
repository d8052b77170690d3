//! The command line, one file a command.

mod added_game;
mod analyse;
mod annotate;
mod arguments;
mod bench;
mod book;
mod completions;
mod console;
mod crew;
mod diagram;
mod dxp;
mod engine;
mod games;
mod learn;
mod merge;
mod moves;
mod openings;
mod pdn;
mod perft;
mod play;
mod play_match;
mod puzzles;
mod searching;
mod selfplay;
mod serve;
mod solve;
mod spreadsheet;
mod standings;
mod tables;
mod train;
mod train_solver;
#[cfg(feature = "tune")]
mod tune;
mod verify;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::game::{AnyGame, catalogue};
use crate::protocol::Protocol;
pub use added_game::run_game;
use arguments::{NamedGame, Usage};
use console::Console;

/// An engine for international draughts and Kōnane.
///
/// With no command it is an engine on stdin and stdout, and speaks Hub or UGI as its client does.
#[derive(Parser)]
#[command(name = "damier", version)]
struct Cli {
    #[arg(long, global = true, value_name = "NAME", value_parser = NamedGame::parse)]
    #[arg(help = format!("The game, {} unless told. The games are {}", catalogue::DEFAULT.name, AnyGame::names()))]
    game: Option<NamedGame>,

    /// Print one JSON object a line, the final result last
    #[arg(long, global = true)]
    json: bool,

    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Play and study in your browser
    Serve(serve::Arguments),
    /// Play in the terminal
    Play(play::Arguments),
    /// Find the mistakes in every game of a file
    Annotate(annotate::Arguments),
    /// Keep games in a database, find them and explore their moves
    Games(Box<games::Arguments>),
    /// Find the shots of some games, and make exercises of them
    Puzzles(Box<puzzles::Arguments>),
    /// Draw a position as SVG or PNG
    Diagram(diagram::Arguments),
    /// Search a position for its best move
    #[command(alias = "analyze")]
    Analyse(analyse::Arguments),
    /// Prove a position's result
    Solve(solve::Arguments),
    /// Check a certificate that `solve` wrote
    Verify(verify::Arguments),
    /// Build, probe and describe endgame tables
    Tables(tables::Arguments),
    /// List the legal moves
    Moves(moves::Arguments),
    /// Count the move sequences of a given length
    Perft(perft::Arguments),
    /// Run a fixed search, whose node count is the build's signature
    Bench(bench::Arguments),
    /// Run a match or a tournament between any engines
    Match(Box<play_match::Arguments>),
    /// Make openings for a match, from a seed
    Openings(openings::Arguments),
    /// Improve the evaluation: play, train and test, over and over
    Learn(learn::Arguments),
    /// Fit the search's constants by SPSA
    #[cfg(feature = "tune")]
    Tune(tune::Arguments),
    /// Play games against itself, to train on
    Selfplay(selfplay::Arguments),
    /// Fit an evaluation's weights to self-play
    Train(train::Arguments),
    /// Teach Kōnane's solver what proofs cost
    TrainSolver(train_solver::Arguments),
    /// Build, show and merge opening books
    Book(book::Arguments),
    /// Join the shares of a match, of self-play or of a proof
    Merge(merge::Arguments),
    /// Check, convert and replay game files
    Pdn(pdn::Arguments),
    /// Play another program over DXP (DamExchange)
    Dxp(dxp::Arguments),
    /// Be an engine that speaks Hub 2
    Hub,
    /// Be an engine that speaks UGI (the game is konane unless told)
    Ugi,
    /// Print a script that makes a shell complete these commands
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    Man {
        /// Write it in this folder instead, with a page for each command
        #[arg(long, value_name = "FOLDER")]
        out: Option<std::path::PathBuf>,
    },
}

/// Runs the `damier` program with this process's arguments.
pub fn run() -> ExitCode {
    exit_code(dispatch(Cli::parse()))
}

fn exit_code(outcome: anyhow::Result<()>) -> ExitCode {
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    // A reader that has seen enough, such as `head`, is no failure.
    if error.downcast_ref::<io::Error>().is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    let _nowhere_left_to_complain = writeln!(io::stderr(), "error: {error:#}");
    if error.is::<Usage>() { ExitCode::from(2) } else { ExitCode::FAILURE }
}

fn dispatch(cli: Cli) -> anyhow::Result<()> {
    let named = cli.game.map(|game| game.start);
    let game = named.map_or_else(|| AnyGame::of(catalogue::DEFAULT), Ok)?;
    let console = Console::new(cli.json);
    match cli.command {
        None => engine::run(None, named),
        Some(Command::Hub) => engine::run(Some(Protocol::Hub), named),
        Some(Command::Ugi) => engine::run(Some(Protocol::Ugi), named),
        Some(Command::Analyse(arguments)) => analyse::run(&arguments, &game, console),
        Some(Command::Moves(arguments)) => moves::run(&arguments, &game, console),
        Some(Command::Perft(arguments)) => perft::run(&arguments, &game, console),
        Some(Command::Match(arguments)) => play_match::run(*arguments, named, game, console),
        Some(Command::Openings(arguments)) => openings::run(&arguments, &game, console),
        Some(Command::Learn(arguments)) => learn::run(&arguments, &game, console),
        #[cfg(feature = "tune")]
        Some(Command::Tune(arguments)) => tune::run(&arguments, &game, console),
        Some(Command::Selfplay(arguments)) => selfplay::run(&arguments, &game, console),
        Some(Command::Train(arguments)) => train::run(arguments, console),
        Some(Command::TrainSolver(arguments)) => train_solver::run(arguments, console),
        Some(Command::Book(arguments)) => book::run(&arguments, &game, console),
        Some(Command::Completions { shell }) => completions::script(shell, Cli::command()),
        Some(Command::Man { out }) => completions::man_pages(Cli::command(), out),
        Some(Command::Merge(arguments)) => merge::run(&arguments, console),
        Some(Command::Pdn(arguments)) => pdn::run(&arguments, &game, console),
        Some(Command::Dxp(arguments)) => dxp::run(&arguments, &game, console),
        Some(Command::Solve(arguments)) => solve::run(&arguments, &game, console),
        Some(Command::Verify(arguments)) => verify::run(&arguments, console),
        Some(Command::Tables(arguments)) => tables::run(&arguments, &game, console),
        Some(Command::Serve(arguments)) => serve::run(&arguments, &game, console),
        Some(Command::Play(arguments)) => play::run(&arguments, &game),
        Some(Command::Annotate(arguments)) => annotate::run(&arguments, &game, console),
        Some(Command::Games(arguments)) => games::run(&arguments, &game, console),
        Some(Command::Puzzles(arguments)) => puzzles::run(&arguments, &game, console),
        Some(Command::Diagram(arguments)) => diagram::run(&arguments, &game, console),
        Some(Command::Bench(arguments)) => bench::run(&arguments, &game, console),
    }
}
