"""py-draughts plays whole games against the binary. It hangs if an answer shares a read with another line."""

import signal
import sys

from draughts import HubEngine, StandardBoard


def main():
    signal.alarm(240)
    for limit in [{"depth_limit": 3}, {"time_limit": 0.01}]:
        with HubEngine(sys.argv[1], **limit) as engine:
            board = StandardBoard()
            while not board.game_over:
                board.push(engine.get_best_move(board))
            print("game over:", board.result)


main()
