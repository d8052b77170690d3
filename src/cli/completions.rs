//! `damier completions` and `damier man`: the command line described for shells and for `man`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;

use crate::files::{Kind, Output};

pub fn script(shell: clap_complete::Shell, mut command: clap::Command) -> anyhow::Result<()> {
    // The generator panics if a write fails, as it does on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "damier", &mut script);
    Ok(io::stdout().write_all(&script)?)
}

pub fn man_pages(command: clap::Command, folder: Option<PathBuf>) -> anyhow::Result<()> {
    let Some(folder) = folder else { return Ok(clap_mangen::Man::new(command).render(&mut io::stdout())?) };
    std::fs::create_dir_all(&folder).with_context(|| format!("cannot write in {}", folder.display()))?;
    let mut command = command.disable_help_subcommand(true);
    command.build();
    Ok(write_pages(&command, &folder)?)
}

fn write_pages(command: &clap::Command, folder: &Path) -> io::Result<()> {
    let page = clap_mangen::Man::new(command.clone());
    let mut text = Vec::new();
    page.render(&mut text)?;
    Output::claim(&folder.join(page.get_filename()), Kind::ManPage)?.write(&text)?;
    command.get_subcommands().try_for_each(|command| write_pages(command, folder))
}
