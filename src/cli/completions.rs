//! `damier completions` and `damier man`: the command line described for shells and for `man`.

use std::io::{self, Write};

pub fn script(shell: clap_complete::Shell, mut command: clap::Command) -> anyhow::Result<()> {
    // The generator panics if a write fails, as it does on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "damier", &mut script);
    Ok(io::stdout().write_all(&script)?)
}

pub fn man_page(command: clap::Command) -> anyhow::Result<()> {
    Ok(clap_mangen::Man::new(command).render(&mut io::stdout())?)
}
