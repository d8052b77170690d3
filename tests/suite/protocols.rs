//! Hub and UGI, spoken to the real program.

use rand::prelude::*;

use crate::support::{Running, damier, project_path};

/// Whether `line` is `pattern`, in which `*` stands for any text.
fn fits(pattern: &str, line: &str) -> bool {
    match pattern.split_once('*') {
        None => pattern == line,
        Some((head, tail)) => line.strip_prefix(head).is_some_and(|rest| {
            (0..=rest.len()).any(|skipped| rest.get(skipped..).is_some_and(|rest| fits(tail, rest)))
        }),
    }
}

#[test]
fn the_transcripts_replay() {
    let files: Vec<_> = std::fs::read_dir(project_path("protocol/transcripts"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    assert!(files.len() >= 4);
    for path in files {
        let protocol = &path.file_name().unwrap().to_str().unwrap()[..3];
        for arguments in [&[protocol][..], &[]] {
            let mut engine = Running::start(arguments);
            for (line, number) in std::fs::read_to_string(&path).unwrap().lines().zip(1..) {
                if let Some(command) = line.strip_prefix("> ") {
                    engine.send(command);
                } else if let Some(pattern) = line.strip_prefix("< ") {
                    let reply =
                        if pattern.starts_with("info depth") { engine.line() } else { engine.reply() };
                    assert!(fits(pattern, &reply), "{}:{number}: got {reply}", path.display());
                }
            }
            let end = engine.finish();
            assert_eq!(
                (end.code, end.stdout.as_str(), end.stderr.as_str()),
                (Some(0), "", ""),
                "{}",
                path.display()
            );
        }
    }
}

#[test]
fn an_unreadable_position_line_is_named_and_gets_no_move() {
    let overlong = format!("pos pos=W:W32:B28 moves=\"{}\"", "32x23 ".repeat(200_000));
    for (line, cause) in
        [(b"pos pos=W:W32:B\xff28".as_slice(), "not UTF-8"), (overlong.as_bytes(), "too long")]
    {
        let mut engine = Running::start(&["hub"]);
        engine.send(line);
        assert!(engine.reply().contains(cause));
        engine.send("go think");
        assert!(engine.reply().contains(cause));
        assert_eq!(engine.reply(), "done");
        engine.send("pos pos=W:W32:B28\r\ngo think\r");
        assert_eq!(engine.reply(), "done move=32x23x28");
    }
}

#[test]
fn quit_and_the_end_of_input_end_an_endless_search() {
    for (start, last) in
        [("go analyze", "quit"), ("go analyze", ""), ("go infinite", "quit"), ("go movetime 9999999", "")]
    {
        let mut engine = Running::start(&[]);
        engine.send(start);
        engine.line();
        engine.send(last);
        assert_eq!(engine.finish().code, Some(0));
    }
}

#[test]
fn a_closed_pipe_is_no_panic() {
    for arguments in [&["hub"][..], &["analyse", "--depth", "30"], &["moves"], &["perft", "3", "--divide"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        let (input, mut feed) = std::io::pipe().unwrap();
        drop(reader);
        std::io::Write::write_all(&mut feed, b"hub\n").unwrap();
        let output = damier(arguments).stdin(input).stdout(writer).output().unwrap();
        assert_eq!(
            (output.status.code(), output.stderr.as_slice()),
            (Some(0), b"".as_slice()),
            "{arguments:?}"
        );
    }
}

#[test]
fn every_go_gets_exactly_one_answer_whatever_surrounds_it() {
    let hub = "go think|go ponder|go analyze|stop|ponder-hit|ping|new-game|init|pos start|pos pos=W:W:B1|pos pos=x|level depth=3|\
               level time=-1 inc=0,01|set-param name=search value=mcts|set-param name=search value=alphabeta|\
               set-param name=threads value=3|set-param name=tt-size value=16|set-param name=variant value=house";
    let ugi = "go infinite|go nodes 500|go ponder p1time 5 p2time 5|go depth x|stop|ponderhit|isready|uginewgame|query result|\
               position startpos moves a10|position fen 2/2 b|setoption name Game value house|setoption name Hash value 1|\
               setoption name Search value mcts|setoption name Threads value 2|setoption name MultiPV value 3";
    let mut rng = SmallRng::seed_from_u64(7);
    for (protocol, commands, answer) in [("hub", hub, "done"), ("ugi", ugi, "bestmove")].repeat(4) {
        let commands: Vec<&str> = commands.split('|').collect();
        let script: Vec<&str> = (0..300).map(|_| *commands.choose(&mut rng).unwrap()).collect();
        let mut engine = Running::start(&[protocol]);
        for command in &script {
            engine.send(command);
            std::thread::sleep(std::time::Duration::from_micros(rng.random_range(0..600)));
        }
        let end = engine.finish();
        let answers = end.stdout.lines().filter(|line| line.starts_with(answer)).count();
        assert_eq!(answers, script.iter().filter(|command| command.starts_with("go ")).count());
        assert_eq!((end.code, end.stderr.as_str()), (Some(0), ""));
    }
}

/// The last `info` of a short search over Hub.
fn last_info(arguments: &[&str], commands: &str) -> String {
    let mut engine = Running::start(arguments);
    engine.send(format!("{commands}\ngo analyze"));
    std::iter::repeat_with(|| engine.line()).take_while(|line| !line.starts_with("done")).last().unwrap()
}

#[test]
fn hub_quotes_a_line_and_scores_a_table_win_as_scan_does() {
    let one_move = last_info(&["hub"], "pos pos=W:W32:B28\nlevel depth=1");
    assert!(one_move.contains("score=99.99") && one_move.ends_with("pv=32x23x28"), "{one_move}");
    assert!(fits("* pv=\"* *\"", &last_info(&["hub"], "pos start\nlevel depth=4")));
    for (side, sign) in [("W", ""), ("B", "-")] {
        let info = last_info(&["hub"], &format!("pos pos={side}:WK46,K47,K48:B1\nlevel depth=1"));
        assert!(info.contains(&format!("score={sign}89.9")), "{info}");
    }
}

#[test]
fn frysk_is_frisian_from_its_own_start() {
    let is_from_back_row = |text: &str| (46..=50).any(|square| text.contains(&format!("{square}-4")));
    let mut greeted = Running::start(&["hub", "--game", "frysk"]);
    greeted.send("hub");
    assert!(greeted.finish().stdout.contains("name=variant value=frisian"));
    assert!(is_from_back_row(&last_info(&["hub", "--game", "frysk"], "pos start\nlevel depth=1")));
    let by_name = "set-param name=variant value=frysk\npos start\nlevel depth=1";
    assert!(is_from_back_row(&last_info(&["hub"], by_name)));

    let mut engine = Running::start(&["ugi"]);
    engine.send("setoption name Game value frysk\nposition startpos\nquery moves");
    assert_eq!(engine.reply().split(' ').filter(|word| is_from_back_row(word)).count(), 9);
}
