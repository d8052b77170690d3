//! `damier merge`: join the shares of a job.

use std::io;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::arguments::{NamedGame, Usage};
use super::console::{Console, note};
use super::{book, standings};
use crate::arena::{self, Sprt, Standings};
use crate::book::is_book;
use crate::files::{Kind, Output};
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

    #[arg(from_global)]
    game: Option<NamedGame>,
}

pub fn run(arguments: &Arguments, console: Console) -> anyhow::Result<()> {
    let mut shares = arguments.shares.clone();
    let kind = shares.iter().find_map(|share| binary_kind(share)).unwrap_or(Kind::Games);
    if arguments.game.is_some() {
        note("warning: --game has no effect here, since the files say which game they hold");
    }
    let output = arguments.out.as_ref().map(|path| Output::claim(path, kind)).transpose()?;
    // What is already in the target is kept, like any other share.
    shares.extend(output.iter().filter(|output| output.has_content()).map(|output| output.path().to_owned()));
    let mut draft = output.as_ref().map(Output::draft).transpose()?;
    let (text, summary) = match &mut draft {
        Some(draft) => join(kind, &shares, arguments.sprt, draft)?,
        None => join(kind, &shares, arguments.sprt, &mut io::sink())?,
    };
    draft.map(|draft| draft.finish()).transpose()?;
    console.text(text.trim_start())?;
    Ok(console.json(summary)?)
}

fn binary_kind(share: &Path) -> Option<Kind> {
    let kinds = [
        (train::is_archive(share), Kind::SelfPlay),
        (solver::is_checkpoint(share), Kind::Proofs),
        (is_book(share), Kind::Book),
    ];
    kinds.into_iter().find_map(|(is_so, kind)| is_so.then_some(kind))
}

/// Returns a summary for people, and one for programs.
fn join(
    kind: Kind,
    shares: &[PathBuf],
    sprt: Option<Sprt>,
    out: &mut dyn io::Write,
) -> anyhow::Result<(String, Value)> {
    if sprt.is_some() && kind != Kind::Games {
        return Err(Usage("--sprt is for the shares of a match".to_owned()).into());
    }
    Ok(match kind {
        Kind::SelfPlay => {
            let games = train::merge(shares, out)?;
            (format!("{} games of self-play", grouped(games)), json!({ "games": games }))
        }
        Kind::Proofs => {
            let positions = solver::merge(shares, out)?;
            (
                format!("{} positions, proved or begun", grouped(positions as u64)),
                json!({ "positions": positions }),
            )
        }
        Kind::Book => {
            let joined = book::joined(shares)?;
            out.write_all(&joined.to_bytes())?;
            book::summary(&joined)
        }
        _ => {
            let mut table = Standings::default();
            arena::merge(shares, out)?.iter().for_each(|game| table.add(game));
            (standings::text(&table, sprt), standings::json(&table, sprt))
        }
    })
}
