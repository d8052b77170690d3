//! Games as books, mails and forums have them, and the text around them.

use crate::game_files::{final_position, pdn};
use crate::support::Scratch;

const FOUR_PLIES: &str = "32-28 19-23 28x19 14x23";

fn after(moves: &str) -> String {
    final_position("international", "start", moves)
}

#[test]
fn moves_are_read_as_books_print_them() {
    for text in [
        "1. 32-28 19-23 += 2. 28x19 14x23 *",
        "1. 32-28+- 19-23-+ 2. 28x19 (=) 14x23 ± +/- ∞ *",
        "1. 32-28 +0.15 19-23 -0.05 2. 28x19 +- 14x23 -",
        "1. 32-28 19-23 ; 2. 33-29 is illegal here\n2. 28x19;forced\n14x23 ; note",
        "1. 32-28, 19-23; 2. 28x19, 14x23.",
        "1. 32-28 19-23 ; 2. 28x19 14x23;",
        "1) 32-28 19-23\n2) 28x19 14x23",
        "1: 32-28 19-23 2: 28x19 14x23",
        "1. 32-28 - 19-23 2. 28х19 – 14:23",
        "1. 32-28 (19-23) 2. 28x19 (14x23)",
        "1. 32-28 (19-23!) (1... 18-23) 2. 28x19 (14x23 {best}) 1:1",
        "32-28 (19-23) 28x19 (14x23)",
        "| 1. | 32-28 | 19-23 |\n| 2. | 28x19 | 14x23 |",
        "1. 32-28 19-23 2. 28x19 14x23 and White wins.",
    ] {
        let end = pdn("positions", text, &[]);
        assert_eq!((end.stdout, end.stderr.as_str()), (after(FOUR_PLIES), ""), "{text}");
    }
    for (ending, kept) in [
        ("+=", "19-23 $14 *"),
        ("; a note", "19-23 {a note} *"),
        ("White resigns", "\"0-2\"]\n[GameType \"20\"]\n\n1. 32-28 19-23 {White resigns} *"),
        ("\nZwart geeft op.", "\"2-0\""),
        ("Draw agreed", "\"1-1\""),
        ("White resigns 1-1", "\"1-1\""),
        ("(0-2)", "\"0-2\""),
        ("(0-2) 2. 28x19", "\"*\""),
        ("0:2", "\"0-2\""),
        ("-\n\n1. 33-28 -", "19-23 *\n\n[Result \"*\"]"),
    ] {
        let written = pdn("convert", format!("1. 32-28 19-23 {ending}"), &[]).stdout;
        assert!(written.contains(kept), "{ending}: {written}");
    }
}

#[test]
fn a_position_is_read_with_or_without_its_tag() {
    for position in [
        "W:W31,32:B19,20",
        "FEN: W:W31,32:B19,20.",
        "FEN \"W:W31,32:B19,20\"",
        "Position: w:w31-32:b19-20",
        "[White \"A\"]\nW:W 31, 32 : B 19, 20\n",
        "W:W31,32:\nB19,20",
        "FEN:\nW:W31,32:B19,\n20",
        "W:W31,3\n2:B19,20",
        "[FEN \"W:W31,\n  32:B19,20\"]",
        "[FEN W:W31,32:B19,20]",
        "Weeeeeeeeeeeeeeeeeebbeeeeeeeeeewweeeeeeeeeeeeeeeeee",
    ] {
        for moves in ["\n1. 32-28 19-23", " 1.32-28 19-23", "\n32-28, 19-23"] {
            let end = pdn("positions", format!("{position}{moves}"), &[]);
            assert_eq!(end.stdout, "W:W28,31:B20,23\n", "{position}{moves}: {}", end.stderr);
        }
    }
    assert_eq!(pdn("positions", "W:W31:B1\nB:W32:B2\n", &[]).stdout, "W:W31:B1\nB:W32:B2\n");
    assert_eq!(pdn("positions", "bw/wb b\n1. a2", &[]).stdout, "1w/wb w\n");
    assert!(pdn("check", "FEN: W:W31,3Z:B1\n1. 31-27", &[]).stderr.contains("line 1 (game 1): error"));
}

#[test]
fn moves_after_a_label_are_a_game_and_the_label_is_named() {
    for label in [
        "Opening: ",
        "Opening:",
        "[Empty] ",
        "Played 12-14 May: ",
        "• ",
        "> ",
        "Game 2 ",
        "Partie № 3. Начало ",
    ] {
        for earlier in ["", "[White \"Ada\"] 1.31-27 2-0\n\n", "1. 31-27\n\n"] {
            let end = pdn("positions", format!("{earlier}{label}1. 32-28 19-23\n2. 28x19 14x23"), &[]);
            let first = if earlier.is_empty() { String::new() } else { after("31-27") };
            assert_eq!(end.stdout, first + &after(FOUR_PLIES), "{earlier}{label}: {}", end.stderr);
            let line = earlier.lines().count() + 1;
            assert!(end.stderr.contains(&format!("line {line} ")) && end.stderr.contains(label.trim()));
        }
    }
    assert_eq!(pdn("positions", "Moves: 32-28 19-23\n28x19 14x23", &[]).stdout, after(FOUR_PLIES));
}

#[test]
fn a_bad_game_does_not_swallow_the_next() {
    for bad in [
        "[[Event \"Cup\"] [White \"Ada\"] 1.32-28 0-2",
        "[Event \"Cup] 1.32-28 0-2",
        "1. 32/28 19/23",
        "1. 32-2B 19-23 2. 28x19",
        "32-28 banana 19-23",
        "1. 32-28 (1. 31-27 *",
        "1. 32-28 {open",
    ] {
        for good in ["[Event \"Cup\"] [White \"Bo\"] 1.33-28 1-1", " [Black \"Bo\"]\n1.33-28", "1. 33-28"] {
            let end = pdn("positions", format!("{bad}\n\n{good}"), &[]);
            assert_eq!(end.stdout, after("33-28"), "{bad} {good}");
            assert!(end.code == Some(1) && end.stderr.contains("line 1 (game 1): error"), "{}", end.stderr);
        }
    }
}

#[test]
fn what_is_not_read_is_named_with_its_line() {
    for (text, message) in [
        ("1. 32-28 *\nBetter was 2. 33-29 17-22\n", "line 2 (game 2): skipped: moves in free text"),
        ("1. 32-28 *\n\n{a last word}", "line 3 (game 1): warning: 'a last word' is free text"),
        ("1. 32-28 19-23\nDiagram\n2. 28x19", "line 2 (game 1): warning: 'Diagram' is free text"),
        ("1. 32-28 19 2. 31-27", "warning: '19' is no move"),
        ("2. 33-29 17-22", "it begins at move 2 with no FEN"),
        ("1. 32-28 {open 19-23 {shut} *", "if a } is missing"),
        ("\nDear all,\nno games today.", "line 2 (game 1): error: there is no game, only text"),
    ] {
        let end = pdn("check", text.replace("19 2. 31-27", "19-23 19 2. 28x19"), &[]);
        assert!(end.stderr.contains(message), "{text}: {}", end.stderr);
    }
}

#[test]
fn free_text_is_named_and_a_file_converted_in_place_keeps_it() {
    let scratch = Scratch::new();
    let game = "[Result \"*\"]\n[GameType \"20\"]\n\n1. 32-28 *\n\n";
    let titles =
        ["Club night (2003-2004)", "1. Round one", "1-3 May, 32 players", "W: Ada B: Bo", "12. 5. 2003"];
    scratch.write("games", format!("{}\n% a remark\n\n{game}The end.\n", titles.join("\n")));
    let end = scratch.run("pdn convert games");
    assert_eq!((end.code, end.stdout.as_str()), (Some(0), game));
    for (text, line) in titles.into_iter().chain(["a remark"]).zip(1..).chain([("The end.", 13)]) {
        assert!(end.stderr.contains(&format!("line {line} (game 1): warning: '{text}'")), "{}", end.stderr);
    }
    for _ in 0..2 {
        scratch.run("pdn convert games --out games");
        assert_eq!(
            scratch.read("games"),
            format!("% {}\n% a remark\n{game}% The end.\n", titles.join("\n% "))
        );
    }
    assert_eq!(scratch.run("pdn check games").stderr, "");
}

#[test]
fn one_long_line_of_anything_costs_only_itself() {
    for word in ["a", "a ", "[a ", "[a\" ", "1", "; ", "- ", "W:W", "x 1. 32-28 * "] {
        for start in ["", "1. 32-28 "] {
            let text = format!("{start}{}\n\n[Event \"next\"] 1. 33-28 *", word.repeat(10_000 / word.len()));
            assert!(pdn("positions", text, &[]).stdout.ends_with(&after("33-28")), "{start}{word}");
        }
    }
}
