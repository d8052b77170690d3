//! `solve --certificate` and `verify`.

use damier::game::{Game, Notation};
use rand::prelude::*;

use crate::support::{Finished, Scratch, position, project_path, random_game, reframed};

const HEADER_BYTES: usize = 44;

/// The result that `solve` gave.
fn certify(scratch: &Scratch, game: &str, text: &str) -> serde_json::Value {
    let mut command =
        scratch.command(&format!("solve --game {game} --rival-nodes 0 --hash 1 --certificate it --json"));
    Finished::of(command.arg(text)).json()["result"].clone()
}

/// Verifies a payload in a frame whose length and checksum are right.
fn verify_payload(scratch: &Scratch, header: &[u8], payload: &[u8]) -> Finished {
    scratch.write("changed", reframed(header, payload));
    scratch.run("verify changed")
}

#[test]
fn what_the_solver_proves_is_verified() {
    let scratch = Scratch::new();
    let mut rng = SmallRng::seed_from_u64(1);
    let starts = ["konane-2x2", "konane-3x4", "konane-5x5", "konane-4x6"].map(|game| position(game, "start"));
    let late = ["konane-7x7", "konane-9x8", "konane-12x11"].into_iter().flat_map(|game| {
        let played = random_game(position(game, "start"), 200, &mut rng);
        played[played.len() - 4..].to_vec()
    });
    let others = [("konane-1x9", "start"), ("konane-3x5", "inverse"), ("konane-4x4", "start w")];
    let late = late.chain(others.map(|(game, text)| position(game, text)));
    for at in starts.into_iter().chain([starts[2].play(starts[2].legal_moves()[0])]).chain(late) {
        let result = certify(&scratch, "konane", &at.position_text());
        let verified = scratch.run("verify it --json").json();
        assert!(result != "unknown" && verified["result"] == result, "{verified}");
        assert_eq!(verified["position"], at.position_text());
    }
}

#[test]
fn a_changed_move_a_missing_reply_and_a_false_claim_are_refused() {
    let scratch = Scratch::new();
    assert_eq!(certify(&scratch, "konane-4x4", "start"), "loss");
    let bytes = std::fs::read(scratch.path("it")).unwrap();
    let (header, payload) = bytes.split_at(HEADER_BYTES);
    assert_eq!(verify_payload(&scratch, header, payload).code, Some(0));
    // The count of Black's openings follows the size, the turn, the result and the 16 cells.
    let count = 4 + 16;
    let changed = |at: usize, value: u8| [&payload[..at], &[value], &payload[at + 1..]].concat();
    for (payload, cause) in [
        (changed(count, payload[count] - 1), "it answers 3 replies, and there are 4"),
        (changed(count + 6, payload[count + 6] ^ 1), "is not legal"),
        (changed(3, 1), "is not legal"),
        ([&payload[..count], &[0xff, 0xff]].concat(), "no earlier line led here"),
        (payload[..payload.len() - 2].to_vec(), "proves nothing"),
        ([payload, &[0]].concat(), "something follows"),
    ] {
        let end = verify_payload(&scratch, header, &payload);
        assert!(end.code == Some(1) && end.stderr.contains(cause), "{cause}: {}", end.stderr);
    }
    scratch.write("damaged", [header, &changed(count + 2, 99)].concat());
    assert!(scratch.run("verify damaged").stderr.contains("checksum"));
}

#[test]
fn there_is_none_without_a_proof_or_for_draughts() {
    let scratch = Scratch::new();
    let end = scratch.run("solve --game konane-8x8 --nodes 1000 --hash 1 --certificate it");
    assert!(end.code == Some(1) && end.stderr.contains("no certificate"), "{}", end.stderr);
    assert_eq!(scratch.run("solve W:W32:B28 --certificate it").code, Some(2));
    assert!(!std::fs::exists(scratch.path("it")).unwrap());
}

#[test]
fn the_first_format_is_verified() {
    let path = project_path("tests/formats/strategy-1.certificate");
    assert_eq!(crate::support::run(&["verify", path.to_str().unwrap(), "--json"]).json()["result"], "loss");
}
