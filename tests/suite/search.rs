//! Both searches, through the engine.

use damier::engine::{Algorithm, Depth, Engine, Event, Limits, Purpose, Report, Score};
use damier::game::{AnyGame, Game, History, Notation, Outcome};
use rand::prelude::*;

use crate::support::{history, position, random_fen, random_game, shared_rows};

const BOTH: [Algorithm; 2] = [Algorithm::AlphaBeta, Algorithm::Mcts];

fn engine(game: History<AnyGame>, algorithm: Algorithm, threads: u64) -> Engine {
    let mut engine = Engine::new(game);
    engine.options_mut().set_algorithm(algorithm);
    engine.options_mut().set_threads(threads).unwrap();
    engine.options_mut().set_hash_megabytes(4).unwrap();
    engine
}

fn search(engine: &mut Engine, depth: Option<u64>, nodes: Option<u64>) -> Report {
    let mut limits = Limits::default();
    (limits.depth, limits.nodes) = (depth.map(Depth::new), nodes);
    let report = engine.start(limits).unwrap().wait().unwrap();
    for line in &report.lines {
        line.moves.iter().fold(*engine.game().position(), |at, &mv| {
            assert!(at.legal_moves().contains(&mv), "{}", engine.game().position().position_text());
            at.play(mv)
        });
    }
    report
}

/// Whether the side to move gets `outcome` by force within `plies`, by trying everything.
fn is_forced(at: &AnyGame, outcome: Outcome, plies: usize) -> bool {
    let moves = at.legal_moves();
    if moves.is_empty() {
        return at.outcome_without_moves() == outcome;
    }
    let is_drawn = at.draw_counter().is_some_and(|counter| counter.plies_left() == 0);
    let mut replies = moves.into_iter().map(|mv| is_forced(&at.play(mv), -outcome, plies - 1));
    plies > 0
        && !is_drawn
        && if outcome == Outcome::Win { replies.any(|so| so) } else { replies.all(|so| so) }
}

/// The result and its exact distance, if the game is decided within `most` plies.
fn solve(at: &AnyGame, most: usize) -> Option<(Outcome, usize)> {
    let outcome = |plies: usize| if plies % 2 == 1 { Outcome::Win } else { Outcome::Loss };
    (1..=most).map(|plies| (outcome(plies), plies)).find(|&(outcome, plies)| is_forced(at, outcome, plies))
}

#[test]
fn alpha_beta_finds_the_exact_distance_to_a_win() {
    let mut rng = SmallRng::seed_from_u64(5);
    let mut checked = 0;
    for round in 0..500 {
        let at = match round % 3 {
            0 => *random_game(position("konane-6x6", "start"), 15, &mut rng).last().unwrap(),
            1 => position("international", &random_fen(4, 2, 0.2, &mut rng)),
            _ => position("house", &random_fen(3, 1, 0.1, &mut rng)),
        };
        let most = if round % 3 == 0 { 12 } else { 6 };
        let Some((outcome, plies)) = solve(&at, most).filter(|_| at.has_moves()) else { continue };
        let report =
            search(&mut engine(History::new(at), Algorithm::AlphaBeta, 1 + round % 2), Some(24), None);
        assert_eq!(
            (report.proven, report.score().plies_to_end()),
            (Some(outcome), Some(plies)),
            "{}",
            at.position_text()
        );
        checked += 1;
    }
    assert!(checked > 150, "{checked}");
}

#[test]
fn mcts_proves_small_games_and_keeps_the_win() {
    let mut rng = SmallRng::seed_from_u64(6);
    for round in 0..100 {
        let at = *random_game(position("konane-5x5", "start"), 8, &mut rng).last().unwrap();
        let report = search(&mut engine(History::new(at), Algorithm::Mcts, 1 + round % 3), None, None);
        let is_won = is_forced(&at, Outcome::Win, 25);
        assert_eq!(
            report.proven,
            Some(if is_won { Outcome::Win } else { Outcome::Loss }),
            "{}",
            at.position_text()
        );
        assert!(!is_won || is_forced(&at.play(report.best().unwrap()), Outcome::Loss, 25));
    }
}

#[test]
fn mcts_agrees_with_alpha_beta_when_shared_children_are_copied() {
    let mut rng = SmallRng::seed_from_u64(7);
    let mut largest = 0;
    for round in 0..12 {
        let at = *random_game(position("konane-6x6", "start"), 7, &mut rng).last().unwrap();
        let mut tree = engine(History::new(at), Algorithm::Mcts, 1 + round % 2);
        tree.options_mut().set_hash_megabytes(1).unwrap();
        let report = search(&mut tree, None, Some(1_000_000));
        if report.proven.is_some() {
            let plain = search(&mut engine(History::new(at), Algorithm::AlphaBeta, 1), None, None);
            assert_eq!(report.proven, plain.proven, "{}", at.position_text());
            largest = largest.max(report.nodes);
        }
    }
    // Half a megabyte holds 16,000 nodes.
    assert!(largest > 50_000, "{largest}");
}

#[test]
fn the_default_search_depends_on_the_game_and_the_limit() {
    for (game, depth, expected) in [
        ("international", None, Algorithm::AlphaBeta),
        ("konane", None, Algorithm::Mcts),
        ("konane", Some(6), Algorithm::AlphaBeta),
    ] {
        let [auto, chosen] = [Algorithm::default(), expected].map(|algorithm| {
            search(&mut engine(history(game, "start", ""), algorithm, 1), depth, Some(5000))
        });
        assert_eq!((auto.depth, auto.principal_variation()), (chosen.depth, chosen.principal_variation()));
    }
}

#[test]
fn a_limited_search_on_one_thread_is_repeatable() {
    for (game, algorithm) in ["international", "house", "konane", "konane-13x12"]
        .into_iter()
        .flat_map(|game| BOTH.map(|a| (game, a)))
    {
        let mut engine = engine(history(game, "start", ""), algorithm, 1);
        for (depth, nodes) in [(Some(9), None), (None, Some(400_000)), (None, Some(1))] {
            let [first, second] = [(); 2].map(|()| {
                engine.forget();
                search(&mut engine, depth, nodes)
            });
            assert_eq!((first.nodes, &first.lines), (second.nodes, &second.lines), "{game} {algorithm:?}");
            assert!(first.best().is_some() && nodes.is_none_or(|nodes| first.nodes == nodes));
        }
    }
}

#[test]
fn several_lines_begin_with_different_moves() {
    for algorithm in BOTH {
        let mut engine = engine(history("international", "start", ""), algorithm, 2);
        engine.options_mut().set_lines(20).unwrap();
        let mut firsts: Vec<_> =
            search(&mut engine, Some(8), None).lines.iter().map(|line| line.moves[0]).collect();
        let mut legal = engine.game().position().legal_moves();
        firsts.sort();
        legal.sort();
        assert_eq!(firsts, legal);
    }
}

#[test]
fn the_draw_rules_bear_on_the_search() {
    for algorithm in BOTH {
        let result = |fen, moves| {
            let report = search(
                &mut engine(history("international", fen, moves), algorithm, 1),
                None,
                Some(1_000_000),
            );
            (report.proven, report.score() == Score::DRAW)
        };
        assert_eq!(result("W:WK47,K48:BK1:H8", ""), (Some(Outcome::Draw), true), "{algorithm:?}");
        assert_eq!(
            result("W:WK47,K48,K49,K36,K26:BK1:H49", ""),
            (Some(Outcome::Draw), true),
            "{algorithm:?}"
        );
    }
    // Far behind, Black takes the third repetition.
    let game =
        history("international", "W:WK47,35,36,45,46,48,49:BK1", "47-42 1-6 42-47 6-1 47-42 1-6 42-47");
    for algorithm in BOTH {
        let report = search(&mut engine(game.clone(), algorithm, 1), Some(10), None);
        assert_eq!(
            (game.position().move_text(report.best().unwrap()), report.score()),
            ("6-1".to_owned(), Score::DRAW)
        );
    }
}

#[test]
fn mcts_keeps_its_subtree_and_goes_on_when_its_memory_is_full() {
    let mut engine = engine(history("international", "start", ""), Algorithm::Mcts, 2);
    engine.options_mut().set_hash_megabytes(1).unwrap();
    let first = search(&mut engine, None, Some(3_000_000));
    assert!(first.nodes >= 3_000_000);
    let mut game = engine.game().clone();
    first.principal_variation()[..2].iter().for_each(|&mv| game.play(mv));
    engine.set_game(game);
    assert!(search(&mut engine, None, Some(1)).principal_variation().len() > 2);
    engine.forget();
    assert_eq!(search(&mut engine, None, Some(1)).principal_variation().len(), 1);
}

#[test]
fn pondering_holds_its_answer_until_the_hit() {
    let mut engine = engine(history("international", "start", ""), Algorithm::AlphaBeta, 1);
    let mut limits = Limits::default();
    (limits.move_time, limits.purpose) = (Some(std::time::Duration::ZERO), Purpose::Ponder);
    let search = engine.start(limits).unwrap();
    for depth in 1..=12 {
        assert!(matches!(search.next_event(), Some(Event::Progress(report)) if report.depth == depth));
    }
    search.ponder_hit();
    assert!(search.wait().unwrap().best().is_some());
}

#[test]
#[cfg_attr(not(has_shared), ignore = "needs ../shared")]
fn reductions_do_not_hide_the_shots_of_compositions() {
    for row in shared_rows("problems.tsv") {
        let mut engine = engine(history("international", &row[0], ""), Algorithm::AlphaBeta, 1);
        engine.options_mut().set_table_pieces(0).unwrap();
        let report = search(&mut engine, None, Some(30_000_000));
        assert!(report.score().men() > 1.0, "{row:?}: {}", report.score());
    }
}

#[test]
fn a_lead_fades_as_kings_move_towards_a_draw() {
    let [fresh, halfway] = [0, 24].map(|plies| {
        let fen = format!("W:WK46,K47,K48,K49,K50:BK1,K2:H{plies}");
        let mut engine = engine(history("international", &fen, ""), Algorithm::AlphaBeta, 1);
        engine.options_mut().set_table_pieces(0).unwrap();
        search(&mut engine, Some(1), None).score().men()
    });
    assert!(fresh > 0.3 && (halfway - fresh / 2.0).abs() < 0.05, "{fresh} and {halfway}");
}

#[test]
fn sixty_four_threads_prove_what_one_does() {
    for algorithm in BOTH {
        let proven = [1, 64].map(|threads| {
            search(&mut engine(history("konane-5x5", "start", ""), algorithm, threads), None, Some(1 << 30))
                .proven
        });
        assert_eq!(proven, [Some(Outcome::Win); 2]);
    }
}
