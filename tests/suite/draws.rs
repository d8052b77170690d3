//! How games end.

use damier::game::{AnyGame, Game, History, Notation, Player, Tension};

use crate::support::{history, position};

fn ending(game: &History<AnyGame>) -> Option<(Option<Player>, &'static str)> {
    game.ending().map(|ending| (ending.winner, ending.reason))
}

/// Plays king moves that offer no capture and repeat nothing, and counts them until the game ends.
fn plies_until_drawn(game: History<AnyGame>) -> usize {
    fn walk(game: &History<AnyGame>, seen: &[u64]) -> Option<usize> {
        if game.ending().is_some() {
            assert_eq!(ending(game), Some((None, "move limit")));
            return Some(seen.len());
        }
        let at = *game.position();
        let seen = [seen, &[at.hash()]].concat();
        let is_harmless = |next: AnyGame| {
            next.draw_counter().unwrap().plies > 0
                && next.tension() == Tension::Calm
                && !next.is_threatened()
                && !seen.contains(&next.hash())
        };
        at.legal_moves().into_iter().rev().filter(|&mv| is_harmless(at.play(mv))).find_map(|mv| {
            let mut game = game.clone();
            game.play(mv);
            walk(&game, &seen)
        })
    }
    walk(&game, &[]).unwrap()
}

#[test]
fn the_third_occurrence_is_a_draw() {
    let cycle = "46-41 1-6 41-46 6-1 ";
    let start = "W:WK46,35,45:BK1,15,25";
    assert_eq!(ending(&history("international", start, &(cycle.to_owned() + "46-41 1-6 41-46"))), None);
    assert_eq!(ending(&history("international", start, &cycle.repeat(2))), Some((None, "repetition")));
}

#[test]
fn each_ending_has_its_number_of_moves() {
    for (fen, plies) in
        [("W:WK47,K48:BK2,K3", 50), ("W:WK47,K48,K49:BK1", 32), ("W:WK47,K48:BK1", 10), ("W:WK47:BK1", 10)]
    {
        for game in ["international", "house"] {
            assert_eq!(plies_until_drawn(history(game, fen, "")), plies, "{fen}");
        }
    }
}

#[test]
fn counts_start_and_restart_as_the_rules_say() {
    for (why, fen, moves, plies_left) in [
        ("a man's move restarts the 25", "W:WK47,36:BK1,15", "47-42 1-6 36-31", 50),
        ("a man's move does not restart the 16", "W:WK47,36,35:BK1", "47-42 1-6 36-31", 29),
        ("nor does a second crowning", "W:WK47,9,35:BK1", "47-42 1-6 9-4", 29),
        ("the first crowning starts the 16", "W:W9,35,36:BK1", "36-31 1-6 9-4", 32),
        ("a capture that leaves two starts the 5", "W:WK47,K48,28:BK1", "47-42 1-6 42-47 6x50", 10),
        ("a capture within the 5 does not restart it", "W:WK47,28:BK1", "47-42 1-6 42-47 6x50", 6),
        ("losing the king ends the 5", "W:W36,K28:BK1", "36-31 1-6 31-26 6x50", 50),
    ] {
        let counter = history("international", fen, moves).position().draw_counter().unwrap();
        assert_eq!(counter.plies_left(), plies_left, "{why}");
    }
}

#[test]
fn a_win_on_the_last_allowed_move_stands() {
    assert_eq!(
        ending(&history("international", "W:WK46:BK28:H9", "46x5")),
        Some((Some(Player::First), "no moves"))
    );
    assert_eq!(ending(&history("international", "W:WK46:BK1:H9", "46-5")), Some((None, "move limit")));
}

#[test]
fn a_blocked_player_loses_except_under_the_house_rules() {
    assert_eq!(
        ending(&history("international", "W:W46:B37,41", "")),
        Some((Some(Player::Second), "no moves"))
    );
    assert_eq!(ending(&history("house", "W:W46:B37,41", "")), Some((None, "no moves")));
    assert_eq!(ending(&history("house", "W:W:B37,41", "")), Some((Some(Player::Second), "no moves")));
    assert_eq!(ending(&history("konane-2x2", "start", "a2 b2")), Some((Some(Player::Second), "no moves")));
}

#[test]
fn each_variant_ends_by_its_own_rules() {
    let white = Some(Player::First);
    let cycle = "46-41 1-6 41-46 6-1 ".repeat(2);
    for (game, fen, moves, expected) in [
        ("breakthrough", "W:W7:B20", "7-1", Some((white, "crowning"))),
        ("breakthrough", "W:W13:B8,9,40", "13x4", Some((white, "crowning"))),
        ("breakthrough", "W:W13:B8,7", "13x11", Some((white, "no moves"))),
        ("antidraughts", "W:W46:B37,41", "", Some((white, "no moves"))),
        ("antidraughts", "B:W32:B28", "28x37", Some((white, "no moves"))),
        ("antidraughts", "W:WK46:BK1:H60", "", None),
        ("antidraughts", "W:WK46:BK1", &cycle, Some((None, "repetition"))),
        ("killer", "W:WK46:BK1", &cycle, Some((None, "repetition"))),
        ("frisian", "W:WK47,K49:BK3,K5", &"47-42 3-9 42-47 9-3 ".repeat(20), None),
    ] {
        assert_eq!(ending(&history(game, fen, moves)), expected, "{game} {fen}");
    }
    assert_eq!(plies_until_drawn(history("frisian", "W:WK47,K48:BK1", "")), 14);
    assert_eq!(plies_until_drawn(history("frisian", "W:WK47:BK1", "")), 4);
}

#[test]
fn a_frisian_king_rests_after_three_moves_and_the_position_shows_it() {
    let game = history("frisian", "W:WK47,50:B1,2,3,5", "47-42 1-6 42-47 2-7 47-42 7-11");
    let at = *game.position();
    assert_eq!(at.position_text(), "W:WK42,50:B3,5,6,11:+0+342");
    assert_eq!(at.legal_moves().len(), 2);
    assert_eq!(position("frisian", &at.position_text()).legal_moves(), at.legal_moves());
    assert_ne!(position("frisian", "W:WK42,50:B3,5,6,11").hash(), at.hash());
}
