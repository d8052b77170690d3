//! `damier match`: matches and tournaments between any engines.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, ensure};
use serde_json::json;

use super::arguments::Usage;
use super::console::{Console, interruptions, note, progress_bar};
use super::standings;
use crate::arena::{self, Event, News, Settings};
use crate::game::Notation;

#[derive(clap::Args)]
pub struct Arguments {
    /// An event in TOML, whose keys are these flags. A flag overrides its key
    #[arg(value_name = "EVENT")]
    event: Option<PathBuf>,

    #[command(flatten)]
    settings: Settings,
}

/// The game is `game` if that is given, or else the event file's, or else `usual`.
pub fn run<G: Notation>(
    arguments: Arguments,
    mut game: Option<G>,
    usual: G,
    console: Console,
) -> anyhow::Result<()> {
    let mut settings = arguments.settings;
    if let Some(path) = &arguments.event {
        let (written, named_game) = Settings::from_file(path)?;
        let named_game = named_game.map(|name| G::start(&name)).transpose();
        settings = settings.or(written);
        game = game.or(named_game.with_context(|| path.display().to_string())?);
    }
    let rules = game.unwrap_or(usual);
    settings.check(&rules).map_err(|cause| Usage(cause.to_string()))?;
    let event = Event::new(settings, rules)?;

    let started = Instant::now();
    let bar = progress_bar(event.schedule.fixtures().take(10_000_000).count() as u64);
    let mut warnings = Vec::new();
    let finish = arena::run(&event, &interruptions()?, &mut |news| {
        match news {
            News::Warning(warning) => {
                bar.suspend(|| note(format!("warning: {warning}")));
                warnings.push(warning.to_owned());
            }
            News::Ready(standings) => {
                if standings.games > 0 {
                    bar.suspend(|| note(format!("resuming after {} games", standings.games)));
                }
                bar.set_position(standings.games);
                bar.reset_eta();
            }
            News::Game(game, standings) => {
                bar.set_position(standings.games);
                let headline = standings::headline(standings, event.sprt);
                let [white, black] = game.names();
                bar.suspend(|| {
                    console.text(format!("game {}: {white} - {black} {} ({})   {headline}", game.number, game.result, game.reason))?;
                    console.json(json!({ "game": game.number, "white": white, "black": black, "result": game.result, "reason": game.reason }))
                })?;
            }
        }
        Ok(())
    })?;
    drop(bar);

    let mut result = standings::json(&finish.standings, event.sprt);
    result["seconds"] = started.elapsed().as_secs_f64().into();
    result["warnings"] = warnings.into();
    console.text(standings::text(&finish.standings, event.sprt))?;
    console.json(result)?;
    ensure!(
        !finish.was_interrupted,
        "interrupted{}",
        if event.out.is_some() { ": the same command resumes" } else { "" }
    );
    Ok(())
}
