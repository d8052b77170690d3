#!/usr/bin/env python3
"""Gives the share of won positions of Kōnane in which a move keeps the win, as the solver judges."""

import argparse
import json
import random
import subprocess
from collections import Counter
from typing import Any

from peers import Dialogue

PLIES = range(4, 13)


def ask(damier: str, command: str, game: str, moves: list[str], *flags: str) -> Any:
    arguments = [damier, command, "--game", game, "--moves", " ".join(moves), "--json", *flags]
    return json.loads(subprocess.check_output(arguments, stderr=subprocess.DEVNULL).splitlines()[-1])


def result(damier: str, game: str, moves: list[str]) -> str:
    flags = ["--threads", "1", "--hash", "64", "--rival-nodes", "0", "--nodes", "20000000"]
    return str(ask(damier, "solve", game, moves, *flags)["result"])


def random_line(damier: str, game: str, rng: random.Random) -> list[str]:
    line: list[str] = []
    for _ in range(rng.choice(PLIES)):
        if moves := ask(damier, "moves", game, line)["moves"]:
            line.append(rng.choice(moves))
    return line


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game")
    parser.add_argument("--damier", default="damier", help="the binary to measure")
    parser.add_argument("--positions", type=int, default=100)
    parser.add_argument("--milliseconds", type=int, default=100)
    options = parser.parse_args()
    damier, game = options.damier, options.game
    engine = Dialogue([damier, "ugi"])
    rng = random.Random(1)
    seen = set()
    counts: Counter[str] = Counter()
    while counts["kept"] + counts["lost"] < options.positions:
        line = random_line(damier, game, rng)
        position = ask(damier, "moves", game, line)["position"]
        if position in seen:
            continue
        seen.add(position)
        if (before := result(damier, game, line)) != "win":
            counts["not solved"] += before == "unknown"
            continue
        commands = f"uginewgame\nposition fen {position}\ngo movetime {options.milliseconds}"
        move = engine.ask(commands, "bestmove")[-1].split()[1]
        after = result(damier, game, [*line, move])
        counts[{"loss": "kept", "win": "lost", "unknown": "not solved"}[after]] += 1
    engine.close()
    print(game, dict(counts))


if __name__ == "__main__":
    main()
