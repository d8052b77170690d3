//! `damier merge`: join the shares of a job.

use std::io;
use std::path::PathBuf;

use serde_json::json;

use super::console::Console;
use super::{book, standings};
use crate::arena::{self, Sprt, Standings};
use crate::book::is_book;
use crate::files::write_atomically;
use crate::search::solver;
use crate::text::grouped;
use crate::train;

#[derive(clap::Args)]
pub struct Arguments {
    /// The files that the shares wrote
    #[arg(value_name = "FILE", required = true)]
    shares: Vec<PathBuf>,

    /// The joined file. Without it, only a summary is shown
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    /// Apply this test to the joined games: ELO0,ELO1[,ALPHA,BETA]
    #[arg(long, value_name = "BOUNDS", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
}

impl Arguments {
    fn write<T>(&self, fill: impl FnOnce(&mut dyn io::Write) -> anyhow::Result<T>) -> anyhow::Result<T> {
        match &self.out {
            Some(out) => write_atomically(out, fill),
            None => fill(&mut io::sink()),
        }
    }
}

pub fn run(arguments: &Arguments, console: Console) -> anyhow::Result<()> {
    // Games that are already in the target are kept, like those of any other share.
    let mut shares = arguments.shares.clone();
    shares.extend(arguments.out.clone().filter(|out| out.exists()));
    if shares.iter().any(|share| train::is_archive(share)) {
        let games = arguments.write(|file| train::merge(&shares, file))?;
        console.text(format!("{} games of self-play", grouped(games)))?;
        return Ok(console.json(json!({ "games": games }))?);
    }
    if shares.iter().any(|share| solver::is_checkpoint(share)) {
        let positions = arguments.write(|file| solver::merge(&shares, file))?;
        console.text(format!("{} proven positions", grouped(positions as u64)))?;
        return Ok(console.json(json!({ "positions": positions }))?);
    }
    if shares.iter().any(|share| is_book(share)) {
        let joined = book::joined(&shares)?;
        arguments.write(|file| Ok(file.write_all(&joined.to_bytes())?))?;
        return Ok(book::summarise(&joined, console)?);
    }
    let games = arguments.write(|file| arena::merge(&shares, file))?;
    let mut table = Standings::default();
    games.iter().for_each(|game| table.add(game));
    console.text(standings::text(&table, arguments.sprt).trim_start())?;
    Ok(console.json(standings::json(&table, arguments.sprt))?)
}
