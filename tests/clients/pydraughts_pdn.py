"""pydraughts reads a game file, replays it, and prints each game's final position."""

import sys

from draughts import Board, Move
from draughts.PDN import PDNReader

for game in PDNReader(filename=sys.argv[1]).games:
    board = Board(fen=game.tags.get("FEN", "startpos"))
    # When Black starts, pydraughts 0.6.7 lists the first move twice, however it is written.
    for move in game.moves[1:] if board.fen.startswith("B") else game.moves:
        board.push(Move(board, pdn_move=move))
    print(board.fen)
