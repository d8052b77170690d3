//! `damier diagram`: a position as SVG or PNG.

use std::io::{self, Write};
use std::path::PathBuf;

use serde_json::json;

use super::arguments::{PositionArguments, Usage};
use super::console::Console;
use crate::files::{Kind, Output};
use crate::game::AnyGame;
use crate::study::diagram::Diagram;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    position: PositionArguments,

    /// A file ending in .svg or .png. Without it, SVG goes to stdout
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    /// Show the board from the other side
    #[arg(long)]
    flip: bool,

    /// The width of a PNG, in pixels
    #[arg(long, value_name = "PIXELS", default_value_t = 896, value_parser = clap::value_parser!(u32).range(32..=4096))]
    width: u32,
}

pub fn run(arguments: &Arguments, rules: &AnyGame, console: Console) -> anyhow::Result<()> {
    let game = arguments.position.history(rules)?;
    let diagram = Diagram::new(game.position(), arguments.flip, &[]);
    let drawing = diagram.svg();
    let Some(path) = &arguments.out else {
        console.text(drawing.trim_end())?;
        console.json(json!({ "svg": drawing }))?;
        return Ok(io::stdout().flush()?);
    };
    let (kind, bytes) = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("svg") => (Kind::Svg, drawing.into_bytes()),
        Some("png") => (Kind::Png, diagram.png(arguments.width)?),
        _ => return Err(Usage(format!("{} must end in .svg or .png", path.display())).into()),
    };
    Output::claim(path, kind)?.write(&bytes)?;
    Ok(console.json(json!({ "file": path.to_string_lossy() }))?)
}
