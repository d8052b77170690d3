//! `damier openings`.

use std::collections::HashSet;

use damier::game::{Game, Tension};

use crate::support::{Scratch, position};

#[test]
fn openings_are_quiet_level_different_and_the_same_on_any_threads() {
    let scratch = Scratch::new();
    let job = "openings --count 12 --nodes 300";
    let list = scratch.run(&format!("{job} --threads 1")).stdout;
    assert_eq!(list.lines().collect::<HashSet<_>>().len(), 12);
    for fen in list.lines() {
        let men: Vec<usize> = fen.split(':').skip(1).map(|side| side.split(',').count()).collect();
        assert!(men[0] == men[1] && position("international", fen).tension() == Tension::Calm, "{fen}");
        let analysis = scratch.run(&format!("analyse {fen} --nodes 300 --hash 4 --tables 0 --json")).json();
        assert!((0.25..=0.5).contains(&analysis["score"].as_f64().unwrap().abs()), "{fen}: {analysis}");
    }
    assert_eq!(scratch.run(&format!("{job} --threads 3 --out list --json")).json()["openings"], 12);
    assert_eq!(scratch.read("list"), list);
    assert_ne!(scratch.run(&format!("{job} --seed 2")).stdout, list);

    scratch.write("games", "1. 32-28 *");
    assert!(scratch.run(&format!("{job} --out games")).stderr.contains("it holds games"));
    assert!(scratch.run("pdn convert games --out list").stderr.contains("it holds positions"));
}

#[test]
fn a_list_that_cannot_be_filled_is_a_failure() {
    let scratch = Scratch::new();
    let end = scratch.run("openings --plies 1 --edge 0-50 --nodes 10");
    assert!(end.code == Some(1) && end.stderr.contains("only 9 of 100"), "{}", end.stderr);
    assert_eq!(end.stdout.lines().count(), 9);
    for flag in ["--plies 9-8", "--plies 1.5", "--edge x"] {
        assert_eq!(scratch.run(&format!("openings {flag}")).code, Some(2));
    }
}
