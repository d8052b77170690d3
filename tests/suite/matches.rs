//! `damier match` and `damier merge`, with our own engine and with broken ones.

use serde_json::{Value, json};

use crate::support::{BINARY, Finished, Running, Scratch, project_path, run, wait_until};

pub fn ours(settings: &str) -> String {
    format!("option.tt-size=16 option.Hash=1 {settings} '{BINARY}'")
}

/// A Hub engine that runs the shell command `on_go` when it is asked to move.
pub fn mock(scratch: &Scratch, on_go: &str) -> String {
    let script = format!(
        "while read word rest; do case $word in hub) echo wait;; init) echo ready;; ping) echo pong;; go) {on_go};; esac; done"
    );
    format!("name=mock folder='{}' sh {}", scratch.path(""), scratch.write("mock.sh", script))
}

pub fn play(first: &str, second: &str, flags: &str) -> Finished {
    run(&[vec!["match", "--engine", first, "--engine", second, "--json"], flags.split_whitespace().collect()]
        .concat())
}

pub fn faults(standings: &Value) -> Vec<&Value> {
    standings["engines"].as_array().unwrap().iter().map(|engine| &engine["faults"]).collect()
}

pub fn tags<'a>(pdn: &'a str, name: &str) -> Vec<&'a str> {
    pdn.lines().filter_map(|line| line.strip_prefix(&format!("[{name} \""))?.strip_suffix("\"]")).collect()
}

fn is_alive(pid: &str) -> bool {
    let listed = std::process::Command::new("ps").args(["-o", "stat=", "-p", pid.trim()]).output().unwrap();
    listed.stdout.trim_ascii().first().is_some_and(|&state| state != b'Z')
}

#[test]
fn the_deeper_search_wins_in_every_game_and_protocol() {
    for (game, argument) in
        [("international", "hub"), ("international", "ugi"), ("house", ""), ("konane-8x8", "")]
    {
        let scratch = Scratch::new();
        let flags = format!("--game {game} --games 8 --concurrency 2 --out {}", scratch.path("games.pdn"));
        let standings = play(&format!("{} {argument}", ours("depth=9")), &ours("depth=1"), &flags).json();
        assert!(standings["engines"][0]["points"].as_f64() > Some(5.0), "{game}: {standings}");
        assert_eq!(faults(&standings), [&json!({}); 2]);
        assert_eq!(run(&["pdn", "check", &scratch.path("games.pdn"), "--json"]).json()["games"], 8);
    }
}

#[test]
fn engines_ponder_and_play_over_dxp_on_a_clock() {
    let pondering = ours("ponder=true");
    for opponent in [
        format!("{pondering} ugi"),
        format!("'{BINARY}' dxp --hash 1 --ponder --connect {{runner-port}}"),
        format!("'{BINARY}' dxp --hash 1 --port {{engine-port}}"),
    ] {
        let end = play(
            &pondering,
            &opponent,
            "--games 2 --clock 20/1s+10ms --margin 20s --max-plies 24 --concurrency 2 --debug",
        );
        assert_eq!(faults(&end.json()), [&json!({}); 2], "{opponent}: {}", end.stderr);
        assert!(end.stderr.contains("go ponder"));
    }
}

#[test]
fn no_engine_starts_until_a_dxp_engine_has_taken_its_port() {
    let scratch = Scratch::new();
    let script = format!("mkdir busy && sleep 0.3 && rmdir busy && exec '{BINARY}' dxp --hash 1 --port $1");
    let slow = format!(
        "folder='{}' protocol=dxp sh {} {{engine-port}}",
        scratch.path(""),
        scratch.write("slow.sh", script)
    );
    let end = play(&ours(""), &slow, "--games 4 --clock 6s --margin 20s --max-plies 1 --concurrency 4");
    assert_eq!(faults(&end.json()), [&json!({}); 2], "{}", end.stderr);
}

#[test]
fn a_fault_loses_the_game_and_the_event_goes_on() {
    for (on_go, limit, fault) in [
        ("echo done move=1-50", "--move-time 10ms --margin 20s", "illegal move"),
        ("echo done", "--depth 1", "illegal move"),
        ("exit 3", "--depth 1", "crash"),
        ("sleep 600 & echo $! >> pids; wait", "--depth 1 --timeout 2s", "hang"),
        ("yes info depth=1", "--move-time 10ms --margin 1s", "hang"),
        ("sleep 600", "--clock 200ms", "time forfeit"),
    ] {
        let scratch = Scratch::new();
        let end = play(
            &ours("depth=1"),
            &mock(&scratch, on_go),
            &format!("--games 2 {limit} --out {}", scratch.path("games.pdn")),
        );
        assert_eq!(faults(&end.json()), [&json!({}), &json!({ fault: 2 })], "{on_go}");
        assert!(
            tags(&scratch.read("games.pdn"), "Termination").iter().all(|reason| reason.starts_with(fault))
        );
        wait_until("the engine's children to end", || !scratch.read("pids").lines().any(is_alive));
    }
}

#[test]
fn no_child_outlives_a_killed_runner() {
    let scratch = Scratch::new();
    let hanging = mock(&scratch, "sleep 600 & echo $$ $! > pids; wait");
    let mut runner = Running::start(&["match", "--engine", &hanging, "--engine", &hanging, "--depth", "1"]);
    wait_until("the engine to hang", || scratch.read("pids").ends_with('\n'));
    assert!(scratch.read("pids").split(' ').all(is_alive));
    runner.child.kill().unwrap();
    assert_eq!(runner.child.wait().unwrap().code(), None, "it ended before the kill");
    wait_until("the engine to end", || !scratch.read("pids").split(' ').any(is_alive));
}

#[test]
fn a_match_resumes_after_an_interruption_a_kill_or_a_torn_write() {
    let scratch = Scratch::new();
    let engine = ours("nodes=300 option.bb-size=0");
    let command = |out| {
        ["match", "--engine", &engine, "--engine", &engine, "--games", "120", "--json", "--out", out]
            .map(str::to_owned)
    };
    let whole = scratch.path("whole.pdn");
    let broken = scratch.path("broken.pdn");
    let whole_command = command(&whole);
    let broken_command = command(&broken);
    let arguments = broken_command.each_ref().map(String::as_str);
    let expected = run(&whole_command.each_ref().map(String::as_str)).json();

    let interrupted = Running::start(&arguments);
    interrupted.line();
    assert!(run(&arguments).stderr.contains("another run is writing"));
    interrupted.interrupt();
    assert_eq!(interrupted.finish().code, Some(1));
    let mut killed = Running::start(&arguments);
    killed.line();
    killed.child.kill().unwrap();
    assert_eq!(killed.finish().code, None, "it ended before the kill");
    let text = scratch.read("broken.pdn");
    assert!(tags(&text, "Round").len() < 120);
    scratch.write("broken.pdn", &text[..text.len() - 200]);

    assert_eq!(run(&arguments).json()["engines"][0]["pentanomial"], expected["engines"][0]["pentanomial"]);
    let mut rounds: Vec<u32> =
        tags(&scratch.read("broken.pdn"), "Round").iter().map(|round| round.parse().unwrap()).collect();
    rounds.sort();
    assert_eq!(rounds, (1..=120).collect::<Vec<_>>());
}

#[test]
fn a_file_that_holds_something_else_is_left_alone() {
    let scratch = Scratch::new();
    let engine = ours("");
    play(&engine, &engine, &format!("--depth 1 --out {}", scratch.path("other.pdn"))).json();
    for text in [scratch.read("other.pdn"), "1. 32-28 *\n".to_owned(), "my notes\n".to_owned()] {
        let end = play(&engine, &engine, &format!("--depth 2 --out {}", scratch.write("games.pdn", &text)));
        assert_eq!((end.code, scratch.read("games.pdn")), (Some(1), text));
    }
}

#[test]
fn merged_shares_are_the_games_of_the_whole() {
    let scratch = Scratch::new();
    let engine = ours("depth=3");
    for (name, shard) in [("whole", "1/1"), ("1", "1/3"), ("2", "2/3"), ("3", "3/3")] {
        play(&engine, &engine, &format!("--games 14 --shard {shard} --out {}", scratch.path(name))).json();
    }
    let [one, two, three, merged, whole] = ["1", "2", "3", "merged", "whole"].map(|name| scratch.path(name));
    assert_eq!(run(&["merge", &three, &one, &two, &one, "--out", &merged, "--json"]).json()["games"], 14);
    assert_eq!(
        run(&["pdn", "positions", "--all", &merged]).stdout,
        run(&["pdn", "positions", "--all", &whole]).stdout
    );
    assert!(run(&["merge", &one, &whole]).stderr.contains("the shares overlap"));
}

#[test]
fn an_event_file_runs_a_round_robin_or_a_gauntlet_from_its_openings() {
    let scratch = Scratch::new();
    scratch.write("openings.fen", "\u{feff}# two\r\nW:W31-35:B16-20\r\nb:w32-34:b17-19.\r\n");
    let engines = ["A", "B", "C"].map(|name| {
        format!("[[engine]]\nname = '{name}'\ncommand = ['{BINARY}']\noptions = {{ tt-size = 16 }}\n")
    });
    let event = scratch.write(
        "event.toml",
        format!("games = 4\ndepth = 2\nopenings = 'openings.fen'\nout = 'games.pdn'\n{}", engines.concat()),
    );
    assert!(run(&["match", &event]).stdout.contains("points against"));
    let games = scratch.read("games.pdn");
    assert_eq!(tags(&games, "White").concat(), "ABACBCABACBC");
    assert_eq!(tags(&games, "FEN").iter().map(|fen| &fen[..1]).collect::<String>(), "WWWWWWBBBBBB");
    assert_eq!(
        run(&["match", &event, "--gauntlet", "--out", &scratch.path("other.pdn"), "--json"]).json()["games"],
        8
    );
    assert!(
        run(&["match", &scratch.write("typo.toml", "gmaes = 4")]).stderr.contains("unexpected key 'gmaes'")
    );
}

#[test]
fn openings_come_from_games_and_adjudication_ends_a_lost_one() {
    let scratch = Scratch::new();
    let openings = scratch.write("book.pdn", "1. 32-28 18-23 2. 33-29 23x32 *");
    let flags = format!(
        "--openings {openings} --opening-plies 3 --adjudicate-win 2 --out {}",
        scratch.path("games.pdn")
    );
    play(&ours("depth=10"), &ours("depth=1"), &flags).json();
    let games = scratch.read("games.pdn");
    assert_eq!(games.matches("1. 32-28 18-23 2. 33-29 {end of the opening}").count(), 2);
    assert_eq!(tags(&games, "Termination"), ["adjudication: both engines see a win"; 2]);
}

#[test]
fn an_sprt_stops_when_it_has_its_answer() {
    for (first, second, accepted) in [("depth=6", "depth=1", "H1"), ("depth=1", "depth=6", "H0")] {
        assert_eq!(play(&ours(first), &ours(second), "--sprt 0,150").json()["sprt"]["accepted"], accepted);
    }
}

#[test]
fn an_engine_that_cannot_run_stops_the_event_before_it_begins() {
    for (engine, cause) in
        [("no-such-program", "cannot start no-such-program"), (&ours("option.threads=0"), "threads must be")]
    {
        let end = play(&ours(""), engine, "");
        assert!(end.code == Some(1) && end.stderr.contains(cause), "{}", end.stderr);
    }
}

#[test]
fn a_match_stored_by_the_first_release_resumes() {
    let scratch = Scratch::new();
    let out = scratch.write("games.pdn", std::fs::read(project_path("tests/formats/match-1.pdn")).unwrap());
    let engine = format!("folder='{}' damier", std::path::Path::new(BINARY).parent().unwrap().display());
    let end = play(&engine, &engine, &format!("--game konane-6x6 --depth 2 --games 4 --out {out}"));
    assert!(end.stderr.contains("resuming after 3 games"), "{}", end.stderr);
    assert_eq!(end.json()["games"], 4);
    let openings: Vec<_> = scratch
        .read("games.pdn")
        .lines()
        .filter_map(|line| Some(line.split_once("{end")?.0.to_owned()))
        .collect();
    assert_eq!(openings[2], openings[3]);
}
