//! A match does as it was told or says why not, and its figures and records can be trusted.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use serde_json::json;

use crate::matches::{faults, mock, ours, play, tags};
use crate::support::{BINARY, Finished, Scratch, run};

/// One game against a DXP engine that has White, and ends the game at once for this `reason`.
fn ended_over_dxp(opening: &str, reason: char, flags: &str) -> (Finished, String) {
    let scratch = Scratch::new();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let engine = format!("address={}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        for message in BufReader::new(stream.try_clone().unwrap()).split(0).map_while(Result::ok) {
            if message.starts_with(b"R") {
                write!(stream, "A{:32}0\0E{reason}0\0", "mock").unwrap();
            }
        }
    });
    let files = format!("--openings {} --out {}", scratch.write("start", opening), scratch.path("out"));
    (play(&engine, &ours(""), &format!("--games 1 {files} {flags}")), scratch.read("out"))
}

#[test]
fn a_claim_over_dxp_stands_if_the_position_bears_it_out() {
    for (opening, reason, result, termination) in [
        ("W:WK46:BK4", '2', "1-1", "adjudication"),
        ("W:WK46:BK4", '0', "1-1", "adjudication"),
        ("W:WK46,K47,K48:B1", '3', "2-0", "adjudication"),
        ("W:W50:BK1,K2,K3", '2', "0-2", "forfeit"),
        ("W:WK46:BK4", '1', "0-2", "resignation"),
        ("W:W31-33:B1-20", '2', "0-2", "forfeit"),
    ] {
        let (end, game) = ended_over_dxp(opening, reason, "--clock 60s");
        assert_eq!((tags(&game, "Result"), end.stderr.as_str()), (vec![result], ""), "{opening} {reason}");
        assert!(tags(&game, "Termination")[0].starts_with(termination), "{game}");
    }
}

#[test]
fn a_clock_that_dxp_cannot_carry_is_named() {
    let (end, game) = ended_over_dxp("start", '1', "--clock 1s+10ms");
    assert!(end.stderr.contains("it gets 6 s for the game, not 1+0.01"), "{}", end.stderr);
    assert_eq!([tags(&game, "TimeControlWhite"), tags(&game, "TimeControlBlack")], [["6"], ["1+0.01"]]);
}

#[test]
fn an_option_that_the_engine_lacks_stops_the_event() {
    for (engine, cause) in [
        (ours("option.serach=mcts"), "has no option 'serach' (it declares variant, "),
        (ours("option.serach=mcts") + " ugi", "has no option 'serach' (it declares Game, "),
        (format!("option.Hash=1 '{BINARY}' hub"), "has no option 'Hash'"),
        (ours("") + " option.search=mcts", "goes before the program"),
    ] {
        let end = play(&ours(""), &engine, "--depth 1");
        assert!(end.code != Some(0) && end.stderr.contains(cause), "{}", end.stderr);
    }
    let end = play(
        &ours("option.THREADS=1"),
        &ours("any-option=true option.eval=pst"),
        "--depth 1 --max-plies 1 --debug",
    );
    assert!(end.json()["warnings"][0].as_str().unwrap().contains("no option 'eval'"));
    assert!(end.stderr.contains("name=eval value=pst") && end.stderr.contains("name=threads value=1"));
    let event = Scratch::new();
    assert!(run(&["match", &event.write("event.toml", "gauntelt = false")]).stderr.contains("'gauntelt'"));
}

#[test]
fn an_engine_that_fails_is_quoted() {
    let scratch = Scratch::new();
    for (script, settings) in [
        ("echo no weights >&2; exit 3", ""),
        ("echo no weights; exit 3", "protocol=hub"),
        ("echo no weights >&2; sleep 600", "protocol=ugi"),
        ("echo no weights; exit 3", "protocol=dxp"),
    ] {
        let engine = format!("{settings} sh {} {{runner-port}}", scratch.write("engine.sh", script));
        let engine =
            if settings.ends_with("dxp") { &engine } else { engine.trim_end_matches("{runner-port}") };
        let end = play(engine, &ours(""), "--clock 6s --timeout 3s");
        assert!(end.code == Some(1) && end.stderr.contains("said: no weights"), "{script}: {}", end.stderr);
    }
    let end = play(&mock(&scratch, "echo out of memory >&2; exit 1"), &ours(""), "--depth 1");
    assert!(end.stdout.contains("said: out of memory"), "{}", end.stdout);
}

#[test]
fn random_openings_do_not_come_twice_and_repeated_games_do_not_count() {
    let first = ours("depth=1");
    let second = ours("depth=2");
    let small = play(&first, &second, "--game konane-5x5 --games 80").json();
    assert_eq!([&small["different_games"], &small["repeated_pairs"]], [80, 0]);

    let same = play(&first, &second, "--game konane-5x5 --games 10 --random-plies 0");
    assert!(same.stderr.contains("the openings suffice for 2 games"), "{}", same.stderr);
    let same = same.json();
    assert_eq!([&same["games"], &same["different_games"], &same["repeated_pairs"]], [10, 2, 4]);
    let pairs = same["engines"][0]["pentanomial"].as_array().unwrap();
    assert_eq!(pairs.iter().filter_map(|count| count.as_u64()).sum::<u64>(), 1);

    let stuck = play(&first, &second, "--game konane-4x4 --random-plies 0 --sprt 0,5").json();
    assert!(stuck["sprt"]["accepted"].is_null() && stuck["games"] == 102, "{stuck}");
}

#[test]
fn a_half_played_pair_goes_on_from_its_stored_opening() {
    let scratch = Scratch::new();
    let flags = |games, seed, name| {
        format!("--depth 1 --max-plies 8 --games {games} --seed {seed} --out {}", scratch.path(name))
    };
    play(&ours(""), &ours(""), &flags(1, 1, "ours")).json();
    play(&ours(""), &ours(""), &flags(1, 2, "other")).json();
    let ours_so_far = scratch.read("ours");
    let other = scratch.read("other");
    scratch.write("ours", other.replace(tags(&other, "EventId")[0], tags(&ours_so_far, "EventId")[0]));
    play(&ours(""), &ours(""), &flags(2, 1, "ours")).json();
    let opening = other.split_once("\n\n").unwrap().1.split_once('{').unwrap().0;
    assert_eq!(scratch.read("ours").matches(opening).count(), 2);
}

#[test]
fn the_summary_and_the_games_say_how_they_were_played() {
    let scratch = Scratch::new();
    // White takes the last man at once, whoever has White.
    let files = format!("--openings {} --out {}", scratch.write("start", "W:W32:B28"), scratch.path("out"));
    let standings =
        play(&ours("option.book=false"), &(ours("") + " ugi"), &format!("--clock 40/60s+1s {files}")).json();
    assert_eq!(standings["white"], json!({ "wins": 2, "draws": 0, "losses": 0, "points": 2.0 }));
    assert_eq!(
        [&standings["engines"][1]["as_white"]["wins"], &standings["engines"][1]["as_black"]["losses"]],
        [1, 1]
    );
    let summary = run(&["merge", &scratch.path("out")]).stdout;
    assert!(
        summary.contains("+1 =0 -0  +0 =0 -1") && summary.contains("White won 2, Black won 0"),
        "{summary}"
    );
    assert!(summary.contains("+0.0 (-") && !summary.contains('±'), "{summary}");

    let games = scratch.read("out");
    assert_eq!(tags(&games, "TimeControl"), ["40/60+1"; 2]);
    assert_eq!(tags(&games, "WhiteOptions"), ["Hash=1 book=false tt-size=16", "Hash=1 tt-size=16"]);
    assert!(
        tags(&games, "BlackCommand")[0].contains(BINARY) && tags(&games, "BlackCommand")[0].ends_with(" ugi")
    );
    assert_eq!(tags(&games, "Date")[0].split('.').map(str::len).collect::<Vec<_>>(), [4, 2, 2]);
    assert!(!tags(&games, "Site")[0].is_empty());
    let clock = games.split_once("[%clk ").unwrap().1.split_once(']').unwrap().0;
    assert!(clock.len() == 7 && clock.starts_with("0:0") && games.contains("[%ms "), "{games}");
}

#[test]
fn a_frisian_engine_hears_of_the_moves_that_its_king_has_made() {
    let scratch = Scratch::new();
    let opening = "[FEN \"W:WK50,45:B1,2,3,4\"] 1. 50-44 1-6 2. 44-49 2-8 3. 49-43 4-10 *";
    let flags = |opening| {
        format!("--game frisian --depth 4 --max-plies 8 --openings {}", scratch.write("start", opening))
    };
    assert_eq!(faults(&play(&ours(""), &ours(""), &flags(opening)).json()), [&json!({}); 2]);
    assert!(ended_over_dxp(opening, '1', "--game frisian --clock 6s").0.stderr.contains("DXP cannot carry"));

    let counted = flags("W:WK43,45:B3,6,8,10:+0+343");
    let end = play(&ours(""), &ours(""), &counted);
    assert!(end.code == Some(1) && end.stderr.contains("Hub cannot carry"), "{}", end.stderr);
    let over_ugi = ours("") + " ugi";
    assert_eq!(faults(&play(&over_ugi, &over_ugi, &counted).json()), [&json!({}); 2]);
}

#[test]
fn frysk_is_played_over_every_protocol() {
    // A follower that knows only the Frisian rules must be told where the men stand.
    let follower =
        format!("clock=6s '{BINARY}' dxp --game frisian --level 1 --hash 1 --connect {{runner-port}}");
    for opponent in [ours("depth=2") + " ugi", follower] {
        let scratch = Scratch::new();
        let flags = format!(
            "--game frysk --random-plies 0 --max-plies 60 --margin 20s --out {}",
            scratch.path("out")
        );
        assert_eq!(faults(&play(&ours("depth=3"), &opponent, &flags).json()), [&json!({}); 2]);
        assert_eq!(tags(&scratch.read("out"), "GameType"), ["97"; 2]);
        assert_eq!(run(&["merge", &scratch.path("out"), "--json"]).json()["games"], 2);
    }
}
