"""pydraughts initiates a game over DXP with an engine that is listening, and plays at random."""

import random
import signal
import sys

import draughts
from draughts.engine import DXPEngine

signal.alarm(240)
rng = random.Random(1)
engine = DXPEngine(options={"ip": "127.0.0.1", "port": sys.argv[1], "engine-opened": True})
board = draughts.Board()
while not board.is_over():
    if board.turn == draughts.WHITE:
        board.push(rng.choice(board.legal_moves()))
    else:
        board.push(engine.play(board).move)
engine.quit()
print("the engine won" if board.winner() == draughts.BLACK else "the engine did not win")
