//! `damier games`.

use std::collections::BTreeMap;

use damier::game::{AnyGame, Game, History, Notation};
use rand::prelude::*;
use serde_json::{Value, json};

use crate::support::{Finished, Running, Scratch, project_path, run, shared, unpacked, wait_until};

/// The first two games transpose.
const CLUB: &str = r#"[White "Lefèvre, Benoît"] [Black "van der Zee, H."] [Event "Coupe d'Été"] [Date "13-01-1996"]
[Weather "fine"]
1. 32-28 {Solid.} 19-23! (1... 18-23 2. 33-29) 2. 28x19 14x23 3. 37-32 10-14 4. 34-30 2-0

[White "Zee,H. van der"] [Black "LEFEVRE Benoit"] [Event "Open"] [Date "2003.05.23"]
1. 32-28 19-23 2. 28x19 14x23 3. 34-30 10-14 4. 37-32 5-10 1-1

[White "=cmd|'/c calc'!A1"] [Black "Robert'); DROP TABLE games;--"] [Event "100%"]
1. 33-28 18-22 0-2

[White "End"] [Black "Game"] [FEN "W:WK46,27,28:BK1,16"]
1. 27-22 16-21 *

[White "Kai"] [Black "Lani"] [Variant "konane-4x4"]
1. a4 b4 2. a2a4 0-2
"#;

fn club() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("club.pdn", CLUB);
    let counts = scratch.run("games import club.pdn --json").json();
    assert_eq!(counts, json!({ "added": 5, "duplicates": 0, "unreadable": 0 }));
    scratch
}

fn games(scratch: &Scratch, command: &str, arguments: &[&str]) -> Finished {
    Finished::of(scratch.command(&format!("games {command}")).args(arguments))
}

fn ids(scratch: &Scratch, arguments: &[&str]) -> Vec<u64> {
    games(scratch, "find --json", arguments)
        .objects()
        .iter()
        .map(|game| game["id"].as_u64().unwrap())
        .collect()
}

#[test]
fn games_are_found_in_every_way() {
    let scratch = club();
    let cases: &[(&[&str], &[u64])] = &[
        (&[], &[1, 2, 3, 4, 5]),
        (&["--player", "benoit lefevre"], &[1, 2]),
        (&["--player", "LEFÈVRE", "--player", "zee"], &[1, 2]),
        (&["--white", "lefevre"], &[1]),
        (&["--black", "Lefèvre"], &[2]),
        (&["--player", "'); DROP TABLE games;--"], &[3]),
        (&["--player", "x' OR '1'='1"], &[]),
        (&["--event", "coupe"], &[1]),
        (&["--years", "1990-1999"], &[1]),
        (&["--years", "2000-"], &[2]),
        (&["--result", "1/2-1/2"], &[2]),
        (&["--result", "0-2"], &[3, 5]),
        (&["--game", "konane"], &[5]),
        (&["--moves", "32-28 19-23 28x19 14x23 37-32 10-14 34-30"], &[1, 2]),
        (&["--moves", "32-28", "--result", "2-0"], &[1]),
        (&["--moves", "32-28", "--black", "zee"], &[1]),
        (&["--position", "B:WK46,22,28:BK1,16"], &[4]),
        (&["--position", "W:WK46,22,28:BK1,16"], &[]),
        (&["--position", "start", "--game", "frisian"], &[]),
        (&["--game", "konane-4x4", "--moves", "a4 b4"], &[5]),
        (&["--material", "2+1K v 1+1K"], &[4]),
        (&["--material", "19v19"], &[1, 2]),
        (&["--pattern", "W30,37:B23:E32"], &[2]),
        (&["--pattern", "WK46"], &[4]),
        (&["--game", "konane-4x4", "--pattern", "Ba4:Ea2,a3"], &[5]),
        (&["--limit", "2"], &[1, 2]),
    ];
    for (arguments, expected) in cases {
        assert_eq!(ids(&scratch, arguments), *expected, "{arguments:?}");
    }
    for (flag, text) in [("--years", "96"), ("--result", "3-1"), ("--pattern", "W51"), ("--player", "%")] {
        let end = games(&scratch, "find", &[flag, text]);
        assert!(end.code == Some(2) && end.stderr.contains(text.trim_start_matches('W')), "{}", end.stderr);
    }
    let csv = scratch.run("games find --id 1,3 --csv").stdout;
    assert!(csv.contains("\n1,\"Lefèvre, Benoît\",") && csv.contains("\n3,'=cmd|"), "{csv}");
}

#[test]
fn what_is_exported_is_what_was_imported() {
    let scratch = club();
    assert_eq!(scratch.run("games export").stdout, scratch.run("pdn convert club.pdn").stdout);
    assert_eq!(scratch.run("games export --white lefevre --out one.pdn --json").json()["games"], 1);
    assert!(scratch.read("one.pdn").contains("{Solid.} 19-23! (1... 18-23 2. 33-29)"));
    assert_eq!(scratch.run("games export --white nobody --out one.pdn").code, Some(1));
    assert!(scratch.run("games export --out games.db").stderr.contains("cannot write games.db"));
}

#[test]
fn duplicates_are_skipped_but_no_note_is_lost() {
    let scratch = club();
    let import = |text: &str| {
        scratch.write("more.pdn", text);
        let counts = scratch.run("games import more.pdn --json").json();
        [&counts["added"], &counts["duplicates"]].map(|count| count.as_u64().unwrap())
    };
    assert_eq!(
        import(&CLUB.replace("Lefèvre, Benoît", "BENOIT LEFEVRE").replace("13-01-1996", "1996.1.13")),
        [0, 5]
    );
    assert_eq!(import(&CLUB.replace("5-10", "5-10 {Agreed.}")), [0, 5]);
    assert!(scratch.run("games export --id 2").stdout.contains("{Agreed.}"));
    assert_eq!(import(&CLUB.replace("Solid.", "Dull.")), [1, 4]);
    assert_eq!(import(&CLUB.replace("2003.05.23", "2004.05.23")), [1, 4]);
}

#[test]
fn a_bad_game_is_named_and_costs_only_itself() {
    let scratch = Scratch::new();
    scratch.write("club.pdn", CLUB.replace("33-28 18-22", "33-28 18-24"));
    let end = scratch.run("games import club.pdn --db a/b.db --json");
    assert!(
        end.code == Some(1) && end.stderr.contains("(game 3): error: 18-24 is not legal"),
        "{}",
        end.stderr
    );
    assert!(end.stdout.ends_with("{\"added\":4,\"duplicates\":0,\"unreadable\":1}\n"));
}

#[test]
fn removing_takes_games_out_of_the_explorer_too() {
    let scratch = club();
    assert_eq!(scratch.run("games remove").code, Some(2));
    assert!(scratch.run("games remove --player zee").stderr.contains("would remove 2 games"));
    assert_eq!(scratch.run("games remove 1 99").code, Some(1));
    assert_eq!(scratch.run("games remove 3 --json").json()["removed"], 1);
    assert_eq!(scratch.run("games remove --white zee --yes --json").json()["removed"], 1);
    assert_eq!(ids(&scratch, &[]), [1, 4, 5]);
    let left = json!([{ "move": "32-28", "games": 1, "white": 1, "draws": 0, "black": 0 }]);
    assert_eq!(scratch.run("games explore --json").json()["moves"], left);
    assert_eq!(scratch.run("games explore --black lefevre --json").json()["games"], 0);
}

/// Kings come back to their squares, and these games fill more than one block of the index.
#[test]
fn the_explorer_agrees_with_a_plain_count() {
    let mut rng = SmallRng::seed_from_u64(18);
    let start = AnyGame::start("international").unwrap().parse_position("W:WK47:BK4").unwrap();
    let mut file = String::new();
    let mut counts: BTreeMap<String, BTreeMap<String, [u64; 3]>> = BTreeMap::new();
    for round in 0..16_500 {
        let mut game = History::new(start);
        for _ in 0..if round % 20 == 0 { 8 } else { 1 } {
            let moves = game.position().legal_moves();
            moves[..moves.len().min(3)].choose(&mut rng).into_iter().for_each(|&mv| game.play(mv));
        }
        let result = rng.random_range(0..3);
        let line = start.line_text(game.moves());
        let played: BTreeMap<_, _> =
            game.positions().map(|at| at.position_text()).zip(&line).map(|it| (it, ())).collect();
        for (fen, mv) in played.into_keys() {
            counts.entry(fen).or_default().entry(mv.clone()).or_default()[result] += 1;
        }
        let ending = ["2-0", "1-1", "0-2"][result];
        file += &format!("[Round \"{round}\"][FEN \"W:WK47:BK4\"]\n1. {} {ending}\n", line.join(" "));
    }
    let scratch = Scratch::new();
    scratch.write("kings.pdn", file);
    assert_eq!(scratch.run("games import kings.pdn --json").json()["added"], 16_500);
    for fen in counts.keys().sample(&mut rng, 20).into_iter().chain([&start.position_text()]) {
        let found = scratch.run(&format!("games explore {fen} --json")).json();
        let row = |it: &Value| {
            (
                it["move"].as_str().unwrap().to_owned(),
                ["white", "draws", "black"].map(|name| it[name].as_u64().unwrap()),
            )
        };
        assert_eq!(
            found["moves"].as_array().unwrap().iter().map(row).collect::<BTreeMap<_, _>>(),
            counts[fen],
            "{fen}"
        );
    }
    assert_eq!(scratch.run("games remove 7 16400 --json").json()["removed"], 2);
    assert_eq!(scratch.run("games explore W:WK47:BK4 --json").json()["games"], 16_498);
}

#[test]
fn a_killed_import_leaves_the_database_whole_and_can_be_repeated() {
    let scratch = club();
    let game = |round| format!("[Round \"{round}\"]\n1. 31-26 *\n{}", "\n".repeat(4000));
    let file: String = (0..1000).map(game).collect();
    let mut import = Running::of(&mut scratch.command("games import -"));
    import.send(&file);
    wait_until("the import to write", || std::path::Path::new(&scratch.path("games.db-journal")).exists());
    import.kill();
    assert_eq!(ids(&scratch, &[]), [1, 2, 3, 4, 5]);
    scratch.write("again.pdn", file);
    assert_eq!(scratch.run("games import again.pdn --json").json()["added"], 1000);
    assert_eq!(scratch.run("games explore --json").json()["games"], 1003);
}

#[test]
fn other_files_and_newer_databases_are_refused_and_left_alone() {
    let scratch = club();
    let database = std::fs::read(scratch.path("games.db")).unwrap();
    let with_byte = |at: usize, byte| [&database[..at], &[byte], &database[at + 1..]].concat();
    for (content, cause) in [
        (CLUB.as_bytes().to_vec(), "not a database of Damier's games"),
        (with_byte(71, 0), "not a database of Damier's games"),
        (with_byte(63, 2), "version 2"),
    ] {
        let path = scratch.write("other", &content);
        let end = scratch.run("games import club.pdn --db other");
        assert!(end.code == Some(1) && end.stderr.contains(cause), "{}", end.stderr);
        assert_eq!(std::fs::read(path).unwrap(), content);
    }
    assert!(scratch.run("games find --db none.db").stderr.contains("there is no database at none.db"));
}

/// It pins the keys of positions, the ranks of moves and the fingerprints, for each game that it has.
#[test]
fn a_database_of_version_1_opens_whole() {
    let scratch = Scratch::new();
    scratch.write("games.db", unpacked("tests/formats/games-1.db.gz"));
    let source = project_path("tests/formats/games-1.pdn");
    let source = source.to_str().unwrap();
    assert_eq!(scratch.run("games export").stdout, run(&["pdn", "convert", source]).stdout);
    let last_positions = run(&["pdn", "positions", source]).stdout;
    for (game, fen) in games(&scratch, "find --json", &[]).objects().iter().zip(last_positions.lines()) {
        assert_eq!(
            ids(&scratch, &["--game", game["game"].as_str().unwrap(), "--position", fen]),
            [game["id"].as_u64().unwrap()]
        );
    }
    assert_eq!(ids(&scratch, &["--white", "Lefèvre"]).len(), 1);
    assert_eq!(games(&scratch, "import --json", &[source]).json()["added"], 0);
}

#[test]
#[cfg_attr(not(has_shared), ignore)]
fn real_files_are_imported_and_searched() {
    let scratch = Scratch::new();
    let files = ["games/wk2003.pdn", "games/dutch1996.pdn"].map(shared);
    assert_eq!(
        games(&scratch, "import --json", &files.each_ref().map(|it| it.to_str().unwrap())).json()["added"],
        36
    );
    assert_eq!(ids(&scratch, &["--years", "1996"]).len(), 13);
    assert_eq!(ids(&scratch, &["--white", "ndjofang"]).len(), 2);
}
