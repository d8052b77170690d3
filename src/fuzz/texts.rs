//! Positions, moves, game files and event files. What is read must be written so that it reads the same.

use super::{Saved, game_and_rest};
use crate::arena::Settings;
use crate::game::picture::Pictured;
use crate::game::{AnyGame, Game, History, Notation};
use crate::record::{Fate, Reader, Record};

const MOVES_TRIED: usize = 6;

/// A position, after an optional line that names its game.
pub fn position(input: &[u8]) {
    let (rules, text) = game_and_rest(input);
    let Ok(position) = rules.parse_position(&String::from_utf8_lossy(text)) else { return };
    let reads_back =
        |at: AnyGame| assert_eq!(rules.parse_position(&at.position_text()), Ok(at.with_fresh_counter()));
    reads_back(position);
    assert!(!position.diagram().is_empty());
    let moves = position.legal_moves();
    assert_eq!(position.has_moves(), !moves.is_empty());
    for &mv in moves.iter().rev().step_by(moves.len() / MOVES_TRIED + 1) {
        assert_eq!(position.parse_move(&position.move_text(mv)), Ok(mv));
        assert!(!position.gesture(mv).routes.is_empty());
        reads_back(position.play(mv));
    }
}

/// A line with a position, and then moves.
pub fn moves(input: &[u8]) {
    let (rules, text) = game_and_rest(input);
    let text = String::from_utf8_lossy(text);
    let (position, moves) = text.split_once('\n').unwrap_or(("start", &text));
    let Ok(start) = rules.parse_position(position) else { return };
    assert!(start.parse_move(moves).ok().is_none_or(|mv| start.legal_moves().contains(&mv)));
    if let Ok(game) = History::from_text(&rules, position, moves) {
        assert_eq!(History::from_text(&rules, position, &start.line_text(game.moves()).join(" ")), Ok(game));
    }
}

/// A game file.
pub fn pdn(input: &[u8]) {
    let (rules, bytes) = game_and_rest(input);
    let games = |bytes: &[u8]| -> Vec<Record> {
        let verdicts = Reader::new(bytes, rules).map(|entry| entry.unwrap().fate);
        verdicts
            .filter_map(|fate| if let Fate::Read(record, _) = fate { Some(record) } else { None })
            .collect()
    };
    let line = |record: &Record| record.positions().map(|at| at.position_text()).collect::<Vec<_>>();
    for record in games(bytes) {
        let written = record.to_string();
        let again = games(written.as_bytes());
        assert!(again.len() == 1 && line(&again[0]) == line(&record), "{written}");
        assert_eq!(record.commands().len(), record.positions().count());
    }
}

/// An event in TOML, which also reaches the readers of clocks, times, shares and engines.
pub fn event(input: &[u8]) {
    if let Ok((settings, _)) = Settings::from_file(&Saved::new("event.toml", input).0) {
        let _it_may_be_refused = settings.check(&game_and_rest(&[]).0);
    }
}
