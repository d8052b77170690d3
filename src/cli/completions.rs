//! `damier completions` and `damier man`: the command line described for shells and for `man`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Context;

pub fn script(shell: clap_complete::Shell, mut command: clap::Command) -> anyhow::Result<()> {
    // The generator panics if a write fails, as it does on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "damier", &mut script);
    Ok(io::stdout().write_all(&script)?)
}

pub fn man_pages(command: clap::Command, folder: Option<PathBuf>) -> anyhow::Result<()> {
    let Some(folder) = folder else { return Ok(clap_mangen::Man::new(command).render(&mut io::stdout())?) };
    let written = std::fs::create_dir_all(&folder).and_then(|()| clap_mangen::generate_to(command, &folder));
    written.with_context(|| format!("cannot write in {}", folder.display()))
}
