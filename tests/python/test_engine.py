"""The installed wheel's engine."""

import _thread
import dataclasses
import multiprocessing
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import damier
import pytest
from program import ALL_GAMES, random_board, run


@pytest.fixture(autouse=True)
def no_tables_of_the_users(monkeypatch, tmp_path):
    monkeypatch.setenv("DAMIER_DATA", str(tmp_path))


@pytest.mark.parametrize("game", ALL_GAMES)
def test_analysis_is_that_of_the_program(game):
    board = random_board(game, 8)
    found = dataclasses.asdict(damier.Engine(threads=1).analyse(board, depth=5, lines=2))
    printed = run("analyse", "--depth", "5", "--lines", "2", board=board)
    for field in ["best", "score", "depth", "nodes", "pv", "proven"]:
        assert found[field] == printed[field], field
    assert [line["pv"] for line in found["lines"]] == [line["pv"] for line in printed["lines"]]
    assert damier.Engine(level=2).play(board) in board.legal_moves


def test_a_game_that_is_over_has_no_best_move():
    engine, board = damier.Engine(), damier.Board("W:W:B1")
    found = engine.analyse(board)
    assert (found.best, found.pv, found.proven, found.lines) == (None, [], "loss", [])
    assert engine.play(board) is None and engine.solve(board).result == "loss"


@pytest.mark.parametrize("board", [damier.Board("W:W32,33:B17"), damier.Board(game="konane-4x4")], ids=repr)
def test_solving_gives_the_programs_result_and_a_move_that_keeps_it(board):
    engine = damier.Engine(threads=2)
    solution = engine.solve(board)
    assert solution.result == run("solve", board=board)["result"]
    board.push(solution.best)
    assert engine.solve(board).result == {"win": "loss", "loss": "win", "draw": "draw"}[solution.result]


@pytest.mark.parametrize("game", ["international", "konane"])
def test_a_proof_that_is_cut_short_claims_nothing(game):
    solution = damier.Engine().solve(damier.Board(game=game), nodes=2000)
    assert (solution.result, solution.best) == ("unknown", None)


@pytest.mark.parametrize("game", damier.GAMES)
def test_probes_are_those_of_the_program(game):
    engine = damier.Engine()
    assert engine.probe(damier.Board(game=game)) is None
    if game != "konane":
        board = damier.Board("W:W25,26:B8", game)
        probe, printed = engine.probe(board), run("tables", "probe", board=board)
        assert (probe.result, probe.best) == (printed["result"], printed["best"])
        assert {move: it.result for move, it in probe.moves.items()} == {
            it["move"]: it["result"] for it in printed["moves"]
        }


@pytest.mark.parametrize(
    ("settings", "limits", "message"),
    [
        ({"threads": 0}, {}, "the number of threads must be from 1"),
        ({"threads": -1}, {}, "'-1' is not a whole number"),
        ({"hash": 10**30}, {}, "is too large"),
        ({"hash": 1 << 20}, {}, "more than this machine's"),
        ({"level": 11}, {}, "the level must be from 1 to 10"),
        ({"search": "best"}, {}, "the search is auto, alphabeta or mcts"),
        ({"weights": "nowhere"}, {}, "cannot use the weights 'nowhere'"),
        ({}, {"depth": 0}, "the depth must be from 1 to 120"),
        ({}, {"time": float("nan")}, "'nan' is not a time"),
        ({}, {"lines": 0}, "the number of lines must be from 1"),
    ],
)
def test_a_bad_setting_is_a_value_error(settings, limits, message):
    with pytest.raises(ValueError, match=message):
        damier.Engine(**settings).analyse(damier.Board(), **limits)


@pytest.fixture
def ctrl_c_is_heard():
    """A shell's background job starts with Ctrl-C ignored, and Python leaves it so."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.usefixtures("ctrl_c_is_heard")
@pytest.mark.parametrize(("task", "game"), [("analyse", "international"), ("solve", "konane")])
def test_another_thread_runs_during_a_search_and_its_ctrl_c_stops_it(task, game):
    engine, board = damier.Engine(), damier.Board(game=game)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.3, _thread.interrupt_main).start()
        getattr(engine, task)(board, time="10h")
    assert engine.analyse(board, depth=2).best in board.legal_moves


def test_threads_may_share_an_engine_and_a_board():
    engine, board = damier.Engine(), damier.Board()
    with ThreadPoolExecutor(4) as pool:
        depths = pool.map(lambda depth: engine.analyse(board, depth=depth).depth, range(1, 9))
    assert list(depths) == list(range(1, 9))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_an_engine_works_after_a_fork():
    engine, board = damier.Engine(), damier.Board()
    expected = engine.analyse(board, depth=4)
    context = multiprocessing.get_context("fork")
    answers = context.Queue()
    context.Process(target=lambda: answers.put(engine.analyse(board, depth=4)), daemon=True).start()
    assert answers.get(timeout=60).pv == expected.pv
