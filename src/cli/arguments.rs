//! Arguments that several commands share.

use std::time::Duration;

use clap::Args;

use crate::engine::{self, Algorithm, Depth, Level, Limits, Options};
use crate::game::{self, AnyGame, History};
use crate::text::parse_duration;

/// A mistake in the command line that its parser could not see. It exits with 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Usage(pub String);

impl From<engine::Error> for Usage {
    fn from(cause: engine::Error) -> Self {
        Self(cause.to_string())
    }
}

#[derive(Args)]
pub struct PositionArguments {
    /// The position: start, a FEN, Hub's 51 letters, or Kōnane's rows and side to move
    #[arg(value_name = "POS", default_value = "start")]
    position: Vec<String>,

    /// Moves to play from the position, such as "32-28 19-23"
    #[arg(long, default_value = "", hide_default_value = true)]
    moves: String,
}

impl PositionArguments {
    pub fn history(&self, rules: &AnyGame) -> Result<History<AnyGame>, game::Error> {
        // Without quotes, the shell splits a position at its spaces.
        History::from_text(rules, &self.position.join(" "), &self.moves)
    }
}

/// The engine's defaults, with the user's data directory.
pub fn default_options() -> Options {
    let mut options = Options::default();
    options.set_data_directory(crate::machine::data_directory());
    options
}

#[derive(Args)]
pub struct EngineArguments {
    /// Search threads [default: 1]
    #[arg(long, value_name = "N")]
    threads: Option<u64>,

    /// The playing strength, from 1 to 10 [default: 10]
    #[arg(long, value_name = "N")]
    pub level: Option<Level>,

    /// Memory for the search, in MB [default: 64]
    #[arg(long, value_name = "MB")]
    hash: Option<u64>,

    /// The search: alphabeta, mcts, or auto for the stronger one in this game
    #[arg(long, value_name = "NAME", default_value = "auto")]
    search: Algorithm,

    /// Use endgame tables of up to this many pieces; 0 for none
    #[arg(long, value_name = "PIECES", default_value_t = Options::default().table_pieces().into())]
    tables: u64,

    /// The evaluation's weights: built-in, material, or a file that `train` wrote
    #[arg(long, value_name = "WEIGHTS", default_value = "built-in")]
    weights: String,
}

impl EngineArguments {
    pub fn has_threads(&self) -> bool {
        self.threads.is_some()
    }

    pub fn has_hash(&self) -> bool {
        self.hash.is_some()
    }

    pub fn options(&self) -> Result<Options, Usage> {
        let mut options = default_options();
        options.set_table_pieces(self.tables)?;
        options.set_threads(self.threads.unwrap_or(1))?;
        options.set_level(self.level.unwrap_or(Level::BEST));
        self.hash.into_iter().try_for_each(|megabytes| options.set_hash_megabytes(megabytes))?;
        options.set_algorithm(self.search);
        options.set_weights(&self.weights)?;
        Ok(options)
    }
}

#[derive(Args)]
pub struct WorkerArguments {
    /// Threads to work on [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<u64>,
}

impl WorkerArguments {
    pub fn pool(&self) -> anyhow::Result<rayon::ThreadPool> {
        let threads = self.threads.unwrap_or(crate::machine::cores() as u64);
        Ok(engine::thread_pool(
            engine::within("the number of threads", threads, Options::thread_range()).map_err(Usage::from)?,
        )?)
    }
}

#[derive(Args)]
pub struct LimitArguments {
    /// Stop after this depth, in plies
    #[arg(long, value_name = "N", value_parser = parse_depth)]
    depth: Option<Depth>,

    /// Stop after this many positions
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,

    /// Stop after this long, such as 500ms, 2s or 1m
    #[arg(long, value_parser = parse_duration)]
    time: Option<Duration>,
}

impl LimitArguments {
    /// The limits given, or `otherwise` as a time limit if there are none.
    pub fn limits(&self, otherwise: Option<Duration>) -> Limits {
        let limits =
            Limits { depth: self.depth, nodes: self.nodes, move_time: self.time, ..Limits::default() };
        if limits.is_bounded() { limits } else { Limits { move_time: otherwise, ..limits } }
    }
}

pub fn parse_depth(text: &str) -> Result<Depth, String> {
    let plies = crate::text::parse_count(text)?;
    engine::within("the depth", plies, 1..=Depth::MAX.plies().into()).map_err(|cause| cause.to_string())?;
    Ok(Depth::new(plies))
}
