//! Real clients. Each needs a Python that has it installed, which `.ci/run` sets up.

use std::process::Command;

use crate::support::{BINARY, Finished, project_path};

/// Runs a script of `tests/clients` with the Python named by `variable`, and returns what it printed.
pub fn run_client(variable: &str, script: &str, arguments: &[&str]) -> String {
    let python = std::env::var_os(variable).unwrap_or_else(|| panic!("{variable} is not set"));
    let end =
        Finished::of(Command::new(python).arg(project_path("tests/clients").join(script)).args(arguments));
    assert_eq!(end.code, Some(0), "{}{}", end.stdout, end.stderr);
    end.stdout
}

#[test]
#[ignore = "needs PYDRAUGHTS_PYTHON"]
fn pydraughts_plays_whole_games_over_hub() {
    let printed = run_client("PYDRAUGHTS_PYTHON", "pydraughts_hub.py", &[BINARY]);
    assert_eq!(printed.lines().filter(|line| line.starts_with("game over")).count(), 4, "{printed}");
}

#[test]
#[ignore = "needs PY_DRAUGHTS_PYTHON"]
fn py_draughts_plays_whole_games_over_hub() {
    let printed = run_client("PY_DRAUGHTS_PYTHON", "py_draughts_hub.py", &[BINARY]);
    assert_eq!(printed.lines().filter(|line| line.starts_with("game over")).count(), 2, "{printed}");
}

#[test]
#[ignore = "needs PYDRAUGHTS_PYTHON"]
fn pydraughts_agrees_on_the_moves_and_results_of_the_variants() {
    for game in ["breakthrough", "antidraughts", "frisian", "frysk"] {
        let printed = run_client("PYDRAUGHTS_PYTHON", "pydraughts_referee.py", &[BINARY, game, "2"]);
        assert_eq!(printed, "agreed\nagreed\n", "{game}");
    }
}
