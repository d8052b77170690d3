//! What `bench` counts changes only with the search or the weights, and never with the processor.

use crate::support::run;

/// The game, the depth and the nodes. A commit that changes one needs a match to show that it is no worse.
const SIGNATURES: [(&str, u32, u64); 11] = [
    ("international", 16, 3_031_877),
    ("killer", 10, 187_662),
    ("breakthrough", 10, 203_992),
    ("frisian", 10, 149_584),
    ("antidraughts", 10, 94_670),
    ("house", 10, 177_046),
    ("russian", 10, 117_343),
    ("brazilian", 10, 112_234),
    ("english", 10, 82_848),
    ("konane", 10, 153_930),
    ("konane-12x12", 10, 330_440),
];

#[test]
fn bench_has_its_signature_in_every_game() {
    let counted = SIGNATURES.map(|(game, depth, _)| {
        let end = run(&["bench", "--game", game, "--depth", &depth.to_string(), "--json"]);
        (game, depth, end.json()["nodes"].as_u64().unwrap())
    });
    assert_eq!(counted, SIGNATURES);
    assert_eq!(run(&["bench", "--json"]).json()["nodes"], SIGNATURES[0].2);
}

/// An emulator of the first x86-64 stops the program at any later instruction.
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
#[test]
#[ignore = "needs qemu-x86_64, and DAMIER to name a release build"]
fn a_release_build_gives_the_same_on_this_processor_and_on_the_oldest() {
    use std::process::Command;

    use crate::support::{Finished, Scratch};

    let release = std::env::var("DAMIER").expect("DAMIER is not set");
    let searches = SIGNATURES.map(|(game, ..)| format!("bench --game {game} --depth 8"));
    let others = [
        "perft 7",
        "perft 5 B:W6,9,10,11,20,21,22,23,30,K31,33,37,41,42,43,44,46:BK17,K24",
        "perft 6 --game frisian",
        "perft 7 --game konane",
        "analyse --nodes 20000 W:W32,33,K40:B12,13,K4",
        "solve --game konane-5x5 --threads 1",
    ];
    let scratch = Scratch::new();
    for job in searches.iter().map(String::as_str).chain(others) {
        let job = format!("{job} --json");
        let nodes = |launcher: &[&str]| {
            let mut command = Command::new(launcher[0]);
            command.args(&launcher[1..]).args(job.split(' ')).env("DAMIER_DATA", scratch.path("data"));
            Finished::of(&mut command).json()["nodes"].as_u64().unwrap()
        };
        let expected = scratch.run(&job).json()["nodes"].as_u64().unwrap();
        assert_eq!(nodes(&[&release]), expected, "{job}");
        assert_eq!(nodes(&["qemu-x86_64", "-cpu", "qemu64", &release]), expected, "{job}");
    }
}
