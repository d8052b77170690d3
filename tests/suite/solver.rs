//! The exact solver for Kōnane.

use std::collections::HashMap;

use damier::engine::{Engine, Limits, Purpose};
use damier::game::{AnyGame, Game, History, Notation, Outcome};
use rand::prelude::*;
use serde_json::Value;

#[cfg(unix)]
use crate::support::Running;
use crate::support::{Scratch, position, random_game, reframed, run, shared_rows, unpacked};

pub fn brute_force_wins(at: &AnyGame, known: &mut HashMap<u64, bool>) -> bool {
    if let Some(&wins) = known.get(&at.hash()) {
        return wins;
    }
    let wins = at.legal_moves().into_iter().any(|mv| !brute_force_wins(&at.play(mv), known));
    known.insert(at.hash(), wins);
    wins
}

#[test]
fn the_solver_agrees_with_brute_force_on_random_positions() {
    let mut rng = SmallRng::seed_from_u64(4);
    let known = &mut HashMap::new();
    let mut limits = Limits::default();
    (limits.nodes, limits.purpose) = (Some(1 << 40), Purpose::Play);
    let mut wins = 0;
    for (game, threads, first_ply) in
        [("4x4", 1, 0), ("5x5", 2, 4), ("3x7", 1, 0), ("6x6", 2, 12), ("7x8", 1, 30), ("12x4", 2, 24)]
    {
        let start = position(&format!("konane-{game}"), "start");
        let mut engine = Engine::new(History::new(start));
        engine.options_mut().set_threads(threads).unwrap();
        let late_position = || {
            let line = random_game(start, 200, &mut rng);
            line.get(first_ply..line.len() - 1)?.choose(&mut rng).copied()
        };
        for at in std::iter::repeat_with(late_position).flatten().take(350) {
            engine.set_game(History::new(at));
            let report = engine.start(limits).unwrap().wait().unwrap();
            // The solver has no depth, so this tells its answer from that of the ordinary search.
            let is_proved_won = report.depth == 0 && report.proven == Some(Outcome::Win);
            assert_eq!(is_proved_won, brute_force_wins(&at, known), "{}", at.position_text());
            assert!(
                !is_proved_won || !brute_force_wins(&at.play(report.best().unwrap()), known),
                "{}",
                at.position_text()
            );
            wins += usize::from(is_proved_won);
        }
    }
    assert!((700..1750).contains(&wins), "{wins}");
}

#[test]
#[cfg_attr(not(has_shared), ignore = "needs ../shared")]
fn the_solver_agrees_with_the_published_results() {
    for row in shared_rows("konane-solved.tsv") {
        let solved = run(&["solve", "--game", &row[0], &row[1], "--hash", "16", "--json"]).json();
        assert_eq!(solved["result"], *row[2], "{row:?}");
    }
}

#[test]
fn all_gives_the_result_of_every_move() {
    let text = "bw2b/wbwbw/bwbw1/wbwb1/bwbwb b";
    let known = &mut HashMap::new();
    let at = position("konane", text);
    let end = run(&["solve", "--game", "konane", text, "--all", "--json"]);
    let lines: Vec<Value> = end.stdout.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(lines.len(), at.legal_moves().len() + 1);
    for (mv, line) in at.legal_moves().into_iter().zip(&lines) {
        assert!(
            line["move"] == at.move_text(mv)
                && (line["result"] == "loss") == brute_force_wins(&at.play(mv), known),
            "{line}"
        );
    }
    assert_eq!(end.json()["result"], "win");
    assert_eq!(
        run(&["solve", "W:W7:B36", "--game", "breakthrough", "--all", "--json"]).json()["result"],
        "win"
    );
}

#[test]
fn shares_of_a_proof_repeat_little_and_leave_little_to_do() {
    let scratch = Scratch::new();
    let job = "solve --game konane-6x7 --threads 1 --hash 32 --json";
    let nodes = |result: &Value| result["nodes"].as_u64().unwrap();
    let shares = ["1/2 --out a", "2/2 --out b"]
        .map(|share| nodes(&scratch.run(&format!("{job} --shard {share}")).json()));
    assert!(scratch.run("merge a b --out both --json").json()["positions"].as_u64() >= Some(32));
    assert!(2 * (shares[0] + shares[1]) < 3 * nodes(&scratch.run(job).json()), "{shares:?}");
    let joined = scratch.run(&format!("{job} --out both")).json();
    assert!(
        joined["result"] == "loss" && nodes(&joined) < shares[0].min(shares[1]) / 4,
        "{joined} {shares:?}"
    );

    scratch.write("notes", "not a proof");
    assert!(scratch.run(&format!("{job} --out notes")).stderr.contains("not a file of Damier's proofs"));
    assert_eq!(scratch.read("notes"), "not a proof");
}

#[cfg(unix)]
#[test]
fn a_proof_that_is_stopped_is_unknown_and_saved() {
    let scratch = Scratch::new();
    let running = Running::of(&mut scratch.command("solve --game konane-9x9 --hash 8 --out proof --json"));
    crate::support::wait_until("the checkpoint", || std::path::Path::new(&scratch.path("proof")).exists());
    running.interrupt();
    assert_eq!(running.finish().json()["result"], "unknown");
    assert_eq!(scratch.run("solve --game konane-4x4 --out proof --json").json()["result"], "loss");
}

#[test]
fn a_long_proof_says_in_its_log_how_it_stands() {
    let end = run(&["solve", "--game", "konane-7x8", "--threads", "1", "--hash", "8", "--time", "5s"]);
    assert!(end.stdout.starts_with("Black to move: unknown"), "{}", end.stdout);
    assert!(end.stderr.contains(" s: it looks like a loss, with about "), "{}", end.stderr);
}

#[test]
fn a_proof_that_is_resumed_keeps_what_it_had_done() {
    let scratch = Scratch::new();
    let job = "solve --game konane-7x7 --threads 1 --hash 32 --json --moves";
    let solve = |more: &str| {
        let mut command = scratch.command(job);
        crate::support::Finished::of(command.arg("d4 d5").args(more.split_whitespace())).json()
    };
    assert_eq!(solve("--out proof --rival-nodes 0")["result"], "win");
    assert_eq!(solve("--nodes 1000")["result"], "unknown");
    assert_eq!(solve("--nodes 1000 --out proof --rival-nodes 0")["result"], "win");
}

#[test]
fn the_result_of_8x8_follows_from_the_saved_claims_below_its_first_plies() {
    let saved = unpacked("proofs/konane-8x8.proof.gz");
    let holes = |line: &str| line.chars().filter_map(|cell| cell.to_digit(10)).sum::<u32>();
    let claims = std::str::from_utf8(&saved[44..]).unwrap().split_inclusive('\n');
    let deeper: String = claims.filter(|line| holes(line) > 5).collect();
    let scratch = Scratch::new();
    scratch.write("whole", &saved);
    scratch.write("deeper", reframed(&saved, deeper.as_bytes()));
    for (file, is_searched) in [("whole", false), ("deeper", true)] {
        let job = format!(
            "solve --game konane-8x8 --all --threads 1 --hash 32 --nodes 1000000 --json --out {file}"
        );
        let solved = scratch.run(&job).json();
        assert_eq!((&solved["result"], solved["nodes"] != 0), (&"loss".into(), is_searched), "{solved}");
    }
}

/// The net takes it for a loss. Refuting that answer by answer took over twenty million nodes.
#[test]
fn a_claim_that_looks_cheap_and_is_false_is_soon_given_up_and_not_saved_as_begun() {
    let scratch = Scratch::new();
    let proof = scratch.path("proof");
    let moves = "d4 c4 d6d4 a4c4 b2b4 a2a4 a5a3";
    let job = "solve --game konane-6x7 --threads 1 --hash 16 --nodes 4000000 --rival-nodes 0 --json --moves";
    let arguments = [job.split(' ').collect(), vec![moves, "--out", &proof]].concat();
    assert_eq!(run(&arguments).json()["result"], "win");
    let saved = String::from_utf8_lossy(&std::fs::read(&proof).unwrap()).into_owned();
    assert!(saved.contains(" loss\n") && !saved.contains("loss?"), "{saved}");
}

#[test]
fn an_analysis_proves_what_the_solver_does() {
    for (game, result) in [("konane-5x7", "win"), ("konane-6x6", "loss")] {
        let analysis = run(&["analyse", "--game", game, "--time", "60s", "--json"]).json();
        assert!(analysis["proven"] == result && analysis["depth"] == 0, "{analysis}");
        let line: Vec<_> = analysis["pv"].as_array().unwrap().iter().map(|mv| mv.as_str().unwrap()).collect();
        assert!(line.len() > 6, "{analysis}");
        let end = run(&["solve", "--game", game, "--moves", &line.join(" "), "--hash", "1", "--json"]).json();
        assert_eq!(end["result"] == result, line.len() % 2 == 0, "{analysis}");
    }
}

#[test]
fn training_the_solver_shortens_its_proofs_and_changes_no_result() {
    let scratch = Scratch::new();
    let [little, more] = [1, 150_000].map(|positions| {
        let train = format!("train-solver --boards 6x6 --threads 1 --out net --positions {positions} --json");
        assert_eq!(scratch.run(&train).json()["positions"], positions);
        let job = "solve --game konane-5x7 --costs net --threads 1 --hash 4 --rival-nodes 0 --json";
        let solved = scratch.run(job).json();
        assert_eq!(solved["result"], "win");
        solved["nodes"].as_u64().unwrap()
    });
    assert!(2 * more < little, "{more} and {little}");

    assert!(scratch.run("train-solver --boards 12x12 --out net").stderr.contains("sides from 2 to 10"));
    scratch.write("notes", "no net");
    assert!(
        scratch.run("solve --game konane-4x4 --costs notes").stderr.contains("not a net of Damier's solver")
    );
}

#[test]
fn the_exact_solver_refuses_what_it_cannot_follow() {
    for flag in ["--depth 3", "--level 2", "--search mcts", "--search alphabeta"] {
        let end = Scratch::new().run(&format!("solve --game konane-4x4 {flag}"));
        assert!(
            end.code == Some(2) && end.stderr.contains(flag.split(' ').next().unwrap()),
            "{}",
            end.stderr
        );
    }
}

/// Their first touch is what made a short proof overrun its time.
#[cfg(target_os = "linux")]
#[test]
fn only_a_proof_with_time_to_fill_them_asks_for_huge_pages() {
    let has_huge_pages = std::fs::exists("/sys/kernel/mm/transparent_hugepage").unwrap();
    for (limit, is_wanted) in [("--time 14s", false), ("--time 1h", has_huge_pages)] {
        let scratch = Scratch::new();
        let job = format!("solve --game konane-9x9 --threads 1 --hash 512 --out proof {limit}");
        let running = Running::of(&mut scratch.command(&job));
        crate::support::wait_until("the checkpoint", || std::fs::exists(scratch.path("proof")).unwrap());
        let maps = std::fs::read_to_string(format!("/proc/{}/smaps", running.child.id())).unwrap();
        assert_eq!(maps.lines().any(|line| line.starts_with("VmFlags") && line.contains(" hg")), is_wanted);
    }
}
