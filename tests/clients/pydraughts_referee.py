"""pydraughts referees whole games of a variant: the legal moves at every ply, and the result."""

import random
import signal
import subprocess
import sys

import draughts

LONGEST_GAME = 300


class Engine:
    def __init__(self, binary, game):
        self.process = subprocess.Popen(
            [binary, "ugi", "--game", game], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def ask(self, command, answer):
        print(command, file=self.process.stdin, flush=True)
        for line in self.process.stdout:
            assert "error" not in line, (command, line)
            if line.startswith(answer):
                return line.split()[1:]
        raise AssertionError(f"no answer to {command}")


def ends(text):
    squares = text.replace("-", "x").split("x")
    return int(squares[0]), int(squares[-1])


def path_text(move):
    return ("x" if move.captures else "-").join(map(str, move.steps_move))


def play(engine, game, rng):
    """Returns how the game ended: the same for both, or with only pydraughts calling it a draw."""
    board, played = draughts.Board(game), []
    while len(played) < LONGEST_GAME:
        engine.ask(f"position startpos moves {' '.join(played)}\nisready", "readyok")
        result = engine.ask("query result", "response")[0]
        if result != "none" or board.is_over():
            theirs = {draughts.WHITE: "p1win", draughts.BLACK: "p2win", 0: "draw", None: "none"}[
                board.winner()
            ]
            return "agreed" if result == theirs else f"{result} for us, {theirs} for pydraughts: {board.fen}"
        legal = board.legal_moves()
        distinct = {(move.steps_move[0], move.steps_move[-1], frozenset(move.captures)) for move in legal}
        ours = engine.ask("query moves", "response")
        assert sorted(map(ends, ours)) == sorted(move[:2] for move in distinct), (board.fen, ours)
        if len(played) < 6 or rng.random() < 0.08:
            move = rng.choice(legal)
        else:
            best = ends(engine.ask("go depth 5", "bestmove")[0])
            move = next(move for move in legal if ends(path_text(move)) == best)
        played.append(path_text(move))
        board.push(move)
    return "agreed"


def main():
    signal.alarm(900)
    binary, game, games = sys.argv[1:]
    engine = Engine(binary, game)
    for seed in range(int(games)):
        print(play(engine, game, random.Random(seed)))
    engine.process.communicate("quit\n")


main()
