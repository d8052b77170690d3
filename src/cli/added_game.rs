//! The command line of a program that adds a game of its own.

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use super::console::Console;
use super::{exit_code, play_match};
use crate::engine::{Options, Playable};
use crate::protocol;

/// An engine built on Damier. With no command it speaks UGI on stdin and stdout.
#[derive(Parser)]
struct Cli {
    /// Print one JSON object a line, the final result last
    #[arg(long, global = true)]
    json: bool,

    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Be an engine that speaks UGI
    Ugi,
    /// Run a match or a tournament between UGI engines
    Match(Box<play_match::Arguments>),
}

/// Runs a program with the commands `ugi` and `match`, for the game that begins in `start`.
///
/// ```no_run
/// use damier::game::{AnyGame, Notation};
///
/// damier::cli::run_game(AnyGame::start("konane-8x8")?);
/// # Ok::<(), damier::game::Error>(())
/// ```
pub fn run_game<G: Playable>(start: G) -> ExitCode {
    let Cli { json, command } = Cli::parse();
    exit_code(match command {
        None | Some(Command::Ugi) => protocol::serve_ugi(start, Options::default()).map_err(Into::into),
        Some(Command::Match(arguments)) => play_match::run(*arguments, None, start, Console::new(json)),
    })
}
