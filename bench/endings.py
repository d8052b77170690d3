#!/usr/bin/env python3
"""Prints each game's first calm position of 8 to 10 pieces, as openings for a match.

bench/endings.py FILE.games
"""

import sys
from itertools import groupby

from chances import objects, pieces

PIECES = range(8, 11)
# Neither side takes anything in this many plies.
CALM_PLIES = 2


def main(path: str) -> None:
    for _, game in groupby(objects("pdn", "positions", "--all", path), lambda ply: ply["game"]):
        fens = [ply["fen"] for ply in game]
        for fen, later in zip(fens, fens[CALM_PLIES:], strict=False):
            if pieces(fen) in PIECES and pieces(fen) == pieces(later):
                print(fen)
                break


if __name__ == "__main__":
    main(*sys.argv[1:])
