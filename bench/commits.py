#!/usr/bin/env python3
"""Builds two commits from nothing, one after the other, and compares the time taken and the programs' speed.

Run it in a checkout, on an idle machine.
"""

import argparse
import os
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

from peers import PERFTS, compare, damier_rate

JOBS = {
    "search, international": "bench --depth 18",
    "search, frisian": "bench --game frisian --depth 16",
    "search, house": "bench --game house --depth 16",
    "search, kings": "analyse --nodes 5000000 --tables 0 W:WK46,33,37,41,42,43:BK5,7,8,9,12,16",
    "search, in the tables": "analyse --nodes 5000000 W:W32,33,K40:B12,13,K4",
    "search, konane": "bench --game konane --depth 13",
    "MCTS, konane": "analyse --game konane --moves e6,e5 --nodes 1000000",
    **{f"perft, {name}": f"perft {depth - 1} {fen}" for name, fen, depth in PERFTS},
    "perft, frisian": "perft 10 --game frisian",
    "perft, konane": "perft 11 --game konane",
}
SEARCH_RULE = Path("src/search/alphabeta/node.rs")


def cargo(folder: Path, *arguments: str) -> float:
    """The seconds that it takes."""
    environment = {**os.environ, "CARGO_TARGET_DIR": str(folder / "target")}
    started = time.perf_counter()
    subprocess.run(["cargo", *arguments, "--quiet", "--locked"], cwd=folder, env=environment, check=True)
    return time.perf_counter() - started


def build(commit: str, folder: Path) -> float:
    folder.mkdir()
    files = subprocess.check_output(["git", "archive", commit])
    subprocess.run(["tar", "-x", "-C", folder], input=files, check=True)
    cargo(folder, "fetch")
    return cargo(folder, "build", "--release")


def rebuild(folder: Path) -> float:
    """After a change to the search of every game."""
    cargo(folder, "build", "--profile", "match")
    source = (folder / SEARCH_RULE).read_text()
    changed = source.replace("MAX_PLY: usize = ", "MAX_PLY: usize = 1 + ")
    assert changed != source
    (folder / SEARCH_RULE).write_text(changed)
    return cargo(folder, "build", "--profile", "match")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("earlier")
    parser.add_argument("later", nargs="?", default="HEAD")
    parser.add_argument("--rounds", type=int, default=7)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["DAMIER_DATA"] = scratch
        later, earlier = Path(scratch, "later"), Path(scratch, "earlier")
        ours, theirs = build(arguments.later, later), build(arguments.earlier, earlier)
        print(f"build from nothing: {ours:.1f} s against {theirs:.1f} s, or {ours / theirs:.3f}", flush=True)
        print(f"build after a change to the search: {rebuild(later):.1f} s", flush=True)
        for name, job in JOBS.items():
            new, old = (
                partial(damier_rate, str(folder / "target/release/damier"), *job.split())
                for folder in (later, earlier)
            )
            compare(name, new, old, arguments.rounds)


if __name__ == "__main__":
    main()
