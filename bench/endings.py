#!/usr/bin/env python3
"""Prints each game's first calm position of 8 to 10 pieces, as openings for a match.

It reads the output of `damier pdn positions --all --json`.
"""

import itertools
import json
import sys

PIECES = range(8, 11)
# Neither side takes anything in this many plies.
CALM_PLIES = 2


def pieces(fen: str) -> int:
    return sum(len(side[1:].split(",")) for side in fen.split(":")[1:3] if side[1:])


def main() -> None:
    rows = (json.loads(line) for line in sys.stdin)
    for _, game in itertools.groupby((row for row in rows if "fen" in row), lambda row: row["game"]):
        fens = [row["fen"] for row in game]
        for fen, later in zip(fens, fens[CALM_PLIES:], strict=False):
            if pieces(fen) in PIECES and pieces(fen) == pieces(later):
                print(fen)
                break


if __name__ == "__main__":
    main()
