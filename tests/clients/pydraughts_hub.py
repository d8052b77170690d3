"""pydraughts plays whole games against the binary over Hub, and referees every move."""

import logging
import random
import signal
import sys

import draughts
from draughts.engine import HubEngine, Limit


class FailOnWarning(logging.Handler):
    def emit(self, record):
        raise AssertionError(record.getMessage())


def play(engine, limit, engine_colours, rng):
    board = draughts.Board()
    while not board.is_over():
        if board.turn in engine_colours:
            result = engine.play(board, limit, ponder=False)
            line = result.info["pv"]
            assert "score" in result.info and line.startswith('"') == (" " in line), result.info
            assert result.move.hub_move in [move.hub_move for move in board.legal_moves()]
            board.push(result.move)
        else:
            board.push(rng.choice(board.legal_moves()))
    print("game over after", len(board.move_stack), "plies, winner", board.winner())
    return board.winner()


def main():
    signal.alarm(240)
    logging.getLogger("pydraughts").addHandler(FailOnWarning(logging.WARNING))
    rng = random.Random(1)
    engine = HubEngine(sys.argv[1])
    assert {"normal", "house"} <= engine.variants
    engine.configure({"variant": "normal", "threads": 2, "initial-time": 60, "book-ply": 4})
    engine.init()
    assert play(engine, Limit(time=1, inc=2e-3), [draughts.WHITE], rng) == draughts.WHITE
    assert play(engine, Limit(depth=6), [draughts.BLACK], rng) == draughts.BLACK
    play(engine, Limit(movetime=0.01), [draughts.WHITE, draughts.BLACK], rng)
    engine.configure({"search": "mcts"})
    assert play(engine, Limit(nodes=20000), [draughts.WHITE], rng) == draughts.WHITE
    engine.ping()
    engine.quit()
    assert engine.p.wait() == 0


main()
