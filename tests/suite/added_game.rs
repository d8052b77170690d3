//! `examples/clobber.rs`, a game that the library does not know.

use std::path::Path;
use std::process::Command;

use crate::support::{BINARY, Finished, Running, Scratch};

/// A plain `cargo test` builds it.
fn example() -> String {
    let path = Path::new(BINARY).with_file_name(format!("examples/clobber{}", std::env::consts::EXE_SUFFIX));
    assert!(path.exists(), "the example is not built: run `cargo build --examples`");
    path.to_str().unwrap().to_owned()
}

#[test]
fn both_searches_find_its_fastest_win_over_ugi() {
    let clobber = example();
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
    let clobber = example();
    let scratch = Scratch::new();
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
