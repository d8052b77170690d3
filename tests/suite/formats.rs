//! `tests/formats` has a file of each stored format, which every later release must open. The stored
//! match is in `matches.rs`, since it needs engines.

use crate::support::{Running, Scratch, project_path, unpacked};

/// The files that are mostly zeros are kept compressed.
fn stored(name: &str) -> Vec<u8> {
    let path = format!("tests/formats/{name}");
    std::fs::read(project_path(&path)).unwrap_or_else(|_| unpacked(&format!("{path}.gz")))
}

fn holding(names: &[&str]) -> Scratch {
    let scratch = Scratch::new();
    names.iter().for_each(|name| drop(scratch.write(name, stored(name))));
    scratch
}

#[test]
fn the_first_self_play_and_weights_train_on() {
    let scratch = holding(&["selfplay-1.games", "weights-1.weights"]);
    let trained =
        scratch.run("train selfplay-1.games --from weights-1.weights --epochs 1 --out new --json").json();
    assert!(trained["held_out_loss"].as_f64() < Some(0.06), "{trained}");
}

/// In each phase of the game.
fn draughts_scores(scratch: &Scratch, weights: &str) -> [f64; 4] {
    ["W31-50:B1-20", "W27,28,32,33,38:B12,13,18,19", "W27,28,32,33,K38:B12,13,18,19", "W27,K38:B12,13,K1"]
        .map(|pieces| {
            let analysis = format!("analyse --depth 1 --tables 0 --weights {weights} --json W:{pieces}");
            scratch.run(&analysis).json()["score"].as_f64().unwrap()
        })
}

#[test]
fn each_checkpoint_and_weights_of_draughts_give_their_scores() {
    let scratch = holding(&["selfplay-1.games", "weights-1.weights", "weights-4.weights"]);
    assert_eq!(draughts_scores(&scratch, "weights-1.weights"), [0.03, 2.05, 4.34, -0.15]);
    assert_eq!(draughts_scores(&scratch, "weights-4.weights"), [0.7, 0.89, 2.15, -0.2]);
    for (version, scores) in [(1, [0.54, 1.32, 2.77, -0.49]), (3, [0.87, 1.1, 2.65, -0.25])] {
        scratch.write("new.checkpoint", stored(&format!("draughts-{version}.checkpoint")));
        scratch.run("train selfplay-1.games --from material --rate 0 --epochs 500 --out new --json").json();
        assert_eq!(draughts_scores(&scratch, "new"), scores);
    }
}

#[test]
fn each_checkpoint_and_weights_of_konane_give_their_scores() {
    for (version, from, scores) in [(1, "material", [-0.1, -0.1]), (2, "konane-2.weights", [-1.72, -0.83])] {
        let weights = format!("konane-{version}.weights");
        let scratch = holding(&["konane-1.games", &weights]);
        scratch.write("new.checkpoint", stored(&format!("training-{version}.checkpoint")));
        let end = scratch.run(&format!("train konane-1.games --from {from} --epochs 2 --out new"));
        assert_eq!((end.code, end.stdout.as_str()), (Some(0), ""), "{}", end.stderr);
        for (weights, score) in ["new", &weights].into_iter().zip(scores) {
            let analysis =
                format!("analyse --game konane-4x4 --moves a4,b4 --depth 1 --weights {weights} --json");
            assert_eq!(scratch.run(&analysis).json()["score"], score);
        }
    }
}

/// They are those of the second format, with a policy that is all zeros but for its last weight.
#[test]
fn the_first_weights_of_konane_with_a_policy_give_their_score() {
    let analysis = "analyse --game konane-4x4 --moves a4,b4 --depth 1 --weights konane-3.weights --json";
    assert_eq!(holding(&["konane-3.weights"]).run(analysis).json()["score"], -0.83);
}

#[test]
fn the_first_weights_of_konane_train_on_and_their_games_teach_the_present_net() {
    let scratch = holding(&["konane-1.games", "konane-1.weights"]);
    for (from, version) in [("konane-1.weights", 1), ("built-in", 3), ("material", 3)] {
        scratch.run(&format!("train konane-1.games --from {from} --epochs 1 --out new --json")).json();
        assert_eq!(std::fs::read(scratch.path("new")).unwrap()[8], version, "{from}");
    }
}

#[test]
fn the_first_book_and_proof_are_read() {
    let scratch = holding(&["book-1.book", "proof-1.proof"]);
    assert_eq!(
        scratch.run("book show --book book-1.book --json").json()["moves"].as_array().unwrap().len(),
        9
    );
    assert_eq!(
        scratch.run("solve --game konane-6x6 --out proof-1.proof --nodes 100 --json").json()["result"],
        "loss"
    );
}

#[test]
fn the_first_table_agrees_with_its_successors() {
    let scratch = Scratch::new();
    std::fs::create_dir_all(scratch.path("tables/international")).unwrap();
    scratch.write("tables/international/1k0m-0k1m.dtb", stored("table-1.dtb"));
    let end = scratch.run("tables build --pieces 2 --verify --json");
    assert!(end.stderr.is_empty() && end.json()["verified"] == 4, "{}", end.stderr);
}

#[test]
fn the_first_saved_game_resumes() {
    let scratch = holding(&["game-1.pdn"]);
    let mut game = Running::of(&mut scratch.command("play --resume game-1.pdn"));
    game.send("moves");
    let printed = game.finish().stdout;
    assert!(printed.contains("You have White, against level 2.") && printed.contains("28-22"), "{printed}");
}

/// Its weights are all zero, so it takes every proof for nothing, and the result must hold all the same.
#[test]
fn the_first_net_of_the_solver_is_read() {
    let scratch = holding(&["solver-1.costs"]);
    let solved = scratch.run("solve --game konane-5x6 --costs solver-1.costs --hash 4 --json").json();
    assert_eq!(solved["result"], "loss");
}
