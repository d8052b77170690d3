//! `examples/clobber.rs`, a game that the library does not know.

use std::path::Path;
use std::process::Command;

use crate::support::{BINARY, Finished, Running, Scratch, skip};

/// A plain `cargo test` builds it.
fn example() -> Option<String> {
    let path = Path::new(BINARY).with_file_name(format!("examples/clobber{}", std::env::consts::EXE_SUFFIX));
    if !path.exists() {
        skip("the example is not built");
    }
    path.to_str().filter(|_| path.exists()).map(str::to_owned)
}

#[test]
fn both_searches_find_its_fastest_win_over_ugi() {
    let Some(clobber) = example() else { return };
    for search in ["alphabeta", "mcts"] {
        let mut engine = Running::of(&mut Command::new(&clobber));
        engine.send(format!(
            "setoption name Search value {search}\nposition fen {:.<49} w\ngo depth 9",
            "bwbw"
        ));
        assert!(engine.reply() == "bestmove b1c1", "{search}");
        engine.send("position startpos moves a1b1 a1b1");
        assert!(engine.reply().contains("a1b1 is not legal"));
    }
}

#[test]
fn its_matches_are_refereed_and_resume() {
    let (Some(clobber), scratch) = (example(), Scratch::new()) else { return };
    let [deep, shallow] = [6, 1].map(|depth| format!("depth={depth} option.Hash=1 '{clobber}'"));
    let play = |games| {
        let flags = ["match", "--engine", &deep, "--engine", &shallow, "--games", games, "--json", "--out"];
        Finished::of(Command::new(&clobber).args(flags).arg(scratch.path("games.pdn")))
    };
    play("4").json();
    let end = play("20");
    assert!(
        end.stderr.contains("resuming after 4 games") && end.json()["engines"][0]["wins"].as_u64() > Some(13)
    );
    assert_eq!(scratch.read("games.pdn").matches("[Termination \"no moves\"]").count(), 20);
}
