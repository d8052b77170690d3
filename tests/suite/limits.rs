//! Input past each stated limit, and large input within them, under a cap on memory.

use std::io::Write;
use std::process::Stdio;

use crate::support::{Finished, Scratch};

/// In KB. Input that is streamed is longer than this, so holding it would fail.
const CAP: usize = 128 << 10;

/// Runs the program on `start`, then `filler` until it is past the cap, then `end`.
fn feed(arguments: &str, start: &str, filler: &str, end: &str) -> Finished {
    let scratch = Scratch::new();
    let (reader, mut writer) = std::io::pipe().unwrap();
    let chunk = filler.repeat((1 << 20) / filler.len() + 1);
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let mut parts =
                [start].into_iter().chain(std::iter::repeat_n(&*chunk, (CAP >> 10) + 8)).chain([end]);
            parts.try_for_each(|part| writer.write_all(part.as_bytes()))
        });
        Finished::of(scratch.command_after(&format!("ulimit -d {CAP}"), arguments).stdin(reader))
    })
}

fn capped(scratch: &Scratch, arguments: &str) -> Finished {
    Finished::of(scratch.command_after(&format!("ulimit -d {CAP}"), arguments).stdin(Stdio::null()))
}

#[test]
fn an_endless_protocol_line_is_refused_and_the_next_is_answered() {
    for (protocol, next, answer) in
        [("hub", "\nping\n", "pong"), ("ugi", "\nquery p1turn\n", "response true")]
    {
        let end = feed(protocol, "position ", "x", next);
        assert!(end.stdout.contains("the limit is 1 MB") && end.stdout.contains(answer), "{}", end.stderr);
    }
}

#[test]
fn an_endless_game_is_refused_and_the_next_is_read() {
    let remark = format!("{{{}}} ", "x".repeat(9000));
    let tags: String = (0..1001).map(|number| format!("[T{number} \"\"]\n")).collect();
    for (start, cause) in [
        (format!("1. 32-28 {{{}", "x".repeat(4 << 20)), "the limit is 1 MB"),
        ("1. 32-28 ".to_owned(), "the limit is 4 MB"),
        (format!("1. 32-28 {}", "(".repeat(201)), "over 200 deep"),
        (tags + "1. 32-28 ", "over 1,000 tags"),
    ] {
        let end = feed("pdn check -", &start, &remark, "\n[Event \"next\"]\n1. 32-28 *\n");
        assert!(end.stderr.contains(cause), "{cause}: {}", end.stderr);
        assert_eq!(end.stdout, "1 games read, 0 skipped, 1 with errors\n");
    }
}

#[test]
fn what_is_too_large_is_refused_before_it_is_held() {
    let scratch = Scratch::new();
    std::fs::File::create(scratch.path("huge")).unwrap().set_len(5 << 30).unwrap();
    std::fs::hard_link(scratch.path("huge"), scratch.path("huge.proof")).unwrap();
    for (arguments, cause) in [
        ("match --engine a --engine b --openings huge", "the limit is 256 MB"),
        ("match huge", "the limit is 256 MB"),
        ("book show --book huge", "the limit is 256 MB"),
        ("analyse --weights huge", "the limit is 16 MB"),
        ("solve --game konane-4x4 --out huge.proof", "the limit is 4096 MB"),
        ("verify huge", "it is not a certificate"),
        ("train huge --out weights", "not a file of Damier's self-play"),
        ("analyse --hash 512", "cannot allocate a hash of 512 MB"),
        ("analyse --hash 512 --search mcts", "cannot allocate a hash of 512 MB"),
        ("perft 3 --hash 512", "cannot allocate a hash of 512 MB"),
        ("solve --game konane-4x4 --hash 512", "cannot allocate a hash of 512 MB"),
        ("analyse --threads 100000", "threads must be from 1"),
        ("analyse --depth 121", "from 1 to 120"),
        ("moves --game konane 21/21 b", "a side is 1 to 20"),
        ("tables build --pieces 9", "2..=8"),
    ] {
        let end = capped(&scratch, arguments);
        assert!(matches!(end.code, Some(1 | 2)) && end.stderr.contains(cause), "{arguments}: {}", end.stderr);
    }
}

#[test]
fn a_hundred_thousand_games_and_a_very_long_one_fit_under_the_cap() {
    let scratch = Scratch::new();
    scratch.write("many", "[Event \"a\"]\n1. 32-28 19-23 2. 28x19 14x23 {a remark} *\n".repeat(100_000));
    assert_eq!(capped(&scratch, "pdn convert many --out copy --json").json()["games"], 100_000);
    scratch.write("long", format!("[FEN \"W:WK47,50:BK4,1\"] {}*", "47-42 4-9 42-47 9-4 ".repeat(500)));
    let annotated = capped(&scratch, "annotate long --depth 2 --hash 1 --threads 1");
    assert_eq!(annotated.stdout.matches("[%eval").count(), 2000, "{}", annotated.stderr);
}

#[test]
fn a_command_left_open_in_the_longest_comment_is_written_whole() {
    let scratch = Scratch::new();
    let comment = format!("{{[%open{}}}", " a".repeat(500_000));
    scratch.write("game", format!("1. 32-28 {comment} *"));
    assert!(capped(&scratch, "pdn convert game").stdout.contains(&comment));
}
