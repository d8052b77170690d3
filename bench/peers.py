#!/usr/bin/env python3
"""Measures Damier beside its peers, in turns, and prints the median ratios.

MOBY_PERFT names Moby Dam's perft program, SCAN names Scan 2.0, and PYDRAUGHTS_PYTHON names a
Python that has pydraughts. DCTL_PERFT and DARKHORSE_PERFT name programs that take an 8×8 game and a
depth, and print the leaves and the seconds of that peer's count. EARLIER_DAMIER names another build, for
the solver. A comparison whose peer is not set is left out. Run it on an idle machine.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

START = "W:W31-50:B1-20"
PERFTS = [
    ("start", START, 11),
    ("kings", "B:W6,9,10,11,20,21,22,23,30,K31,33,37,41,42,43,44,46:BK17,K24", 9),
    ("Woldouby", "W:W25,27,28,30,32,33,34,35,37,38:B12,13,14,16,18,19,21,23,24,26", 15),
]
MIDDLE_GAME = "W:W27,28,32,33,35-40,42-45,47,48:B2-4,6-9,11-14,16,18,19,23,24"
SMALL_DEPTH = 12
SEARCH_SECONDS = 3
HASH_MB = 64
# Scan counts its table in entries of 16 bytes.
SCAN_TT_SIZE = 22


class Dialogue:
    """An engine on a pipe."""

    def __init__(self, command: list[str], folder: Path | None = None) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, cwd=folder, stdin=pipe, stdout=pipe, text=True)

    def ask(self, commands: str, answer: str) -> list[str]:
        """Sends commands, and returns the lines up to the one that begins with `answer`."""
        assert self.process.stdin and self.process.stdout
        print(commands, file=self.process.stdin, flush=True)
        lines = []
        for line in self.process.stdout:
            lines.append(line)
            if line.startswith(answer):
                return lines
        raise EOFError(f"the engine ended before it said {answer}")

    def milliseconds(self, commands: str, answer: str) -> float:
        started = time.perf_counter()
        self.ask(commands, answer)
        return (time.perf_counter() - started) * 1000

    def close(self) -> None:
        self.process.communicate("quit\n")


def damier_rate(damier: str, *arguments: str) -> float:
    output = subprocess.check_output([damier, *arguments, "--json"], text=True)
    result = json.loads(output.splitlines()[-1])
    return float(result["nodes"] / result["seconds"])


def moby_rate(moby: str, fen: str, depth: int) -> float:
    output = subprocess.check_output([moby, "-b", "-c", str(depth), fen], text=True)
    return float(re.findall(r"(\d+) kN/s", output)[-1]) * 1000


def scan_rate(scan: Path) -> float:
    engine = Dialogue([str(scan), "hub"], scan.parent)
    engine.ask("hub", "wait")
    engine.ask(f"set book false\nset threads 1\nset tt-size {SCAN_TT_SIZE}\nset bb-size 0\ninit", "ready")
    lines = engine.ask(f"start\ntime {SEARCH_SECONDS * 1000}\nanalyse", "move")
    engine.close()
    nodes, seconds = [line for line in lines if line.startswith("info")][-1].split()[4:6]
    return float(nodes) / float(seconds)


def compare(name: str, ours: Callable[[], float], theirs: Callable[[], float], rounds: int) -> None:
    pairs = [(ours(), theirs()) for _ in range(rounds)]
    ratios = [our / their for our, their in pairs]
    our, their = (statistics.median(side) / 1e6 for side in zip(*pairs, strict=True))
    spread = f"({min(ratios):.2f} to {max(ratios):.2f})"
    print(f"{name:<42}{our:8.1f} M/s{their:8.1f} M/s{statistics.median(ratios):7.2f}x  {spread}", flush=True)


def responsiveness(damier: str, search: str) -> None:
    samples: dict[str, list[float]] = {"first move from start": [], "ping": [], "stop": [], "quit": []}
    for _ in range(20):
        started = time.perf_counter()
        engine = Dialogue([damier])
        engine.ask(f"hub\nset-param name=search value={search}\ninit\nlevel depth=4\ngo think", "done")
        samples["first move from start"].append((time.perf_counter() - started) * 1000)
        engine.ask("set-param name=threads value=2\ngo analyze", "info depth=15")
        samples["ping"].append(engine.milliseconds("ping", "pong"))
        samples["stop"].append(engine.milliseconds("stop", "done"))
        engine.ask("go analyze", "info depth=12")
        started = time.perf_counter()
        engine.close()
        samples["quit"].append((time.perf_counter() - started) * 1000)
    for name, times in samples.items():
        print(f"{search}, {name}: median {statistics.median(times):.1f} ms, worst {max(times):.1f} ms")


def memory(damier: str, search: str) -> None:
    arguments = ["analyse", "--time", "10", "--threads", "2", "--hash", str(HASH_MB), "--search", search]
    with subprocess.Popen([damier, *arguments], stdout=subprocess.DEVNULL) as process:
        peak_kb = os.wait4(process.pid, 0)[2].ru_maxrss
    print(f"{search}, peak memory beyond the hash: {peak_kb / 1024 - HASH_MB:.1f} MB")


def seconds_of(command: list[str]) -> float:
    started = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started


def measure_perft(damier: str, rounds: int) -> None:
    if not (moby := os.environ.get("MOBY_PERFT")):
        return print("MOBY_PERFT is not set: perft is not compared")
    ours = partial(damier_rate, damier, "perft")
    for name, fen, depth in PERFTS:
        compare(
            f"perft, {name} / Moby Dam",
            partial(ours, str(depth), fen),
            partial(moby_rate, moby, fen, depth),
            rounds,
        )
    konane = partial(ours, "11", "--game", "konane")
    return compare("perft, Kōnane / Moby Dam's start", konane, partial(moby_rate, moby, START, 11), rounds)


def small_rate(program: str, game: str) -> float:
    leaves, seconds = subprocess.check_output([program, game, str(SMALL_DEPTH)], text=True).split()
    return float(leaves) / float(seconds)


def measure_small_perft(damier: str, rounds: int) -> None:
    peers = [("dctl", ["russian", "brazilian", "english"]), ("DarkHorse", ["english"])]
    for peer, games in peers:
        variable = f"{peer.upper()}_PERFT"
        if not (program := os.environ.get(variable)):
            print(f"{variable} is not set: perft is not compared with {peer}")
            continue
        for game in games:
            ours = partial(damier_rate, damier, "perft", str(SMALL_DEPTH), "--game", game)
            compare(f"perft, {game} / {peer}", ours, partial(small_rate, program, game), rounds)


def searcher(damier: str, *arguments: str) -> partial[float]:
    return partial(
        damier_rate, damier, "analyse", "--time", str(SEARCH_SECONDS), "--hash", str(HASH_MB), *arguments
    )


def measure_search(damier: str, rounds: int) -> None:
    if not (scan := os.environ.get("SCAN")):
        return print("SCAN is not set: the search is not compared")
    return compare("search / Scan 2.0", searcher(damier), partial(scan_rate, Path(scan).resolve()), rounds)


def measure_threads(damier: str, rounds: int) -> None:
    for algorithm in ["alphabeta", "mcts"]:
        one = searcher(damier, "--search", algorithm)
        compare(f"{algorithm}, two threads / one", partial(one, "--threads", "2"), one, rounds)


def measure_tables(damier: str, rounds: int) -> None:
    for name, fen in [("16 men each", MIDDLE_GAME), ("10 men each", PERFTS[2][1])]:
        compare(
            f"{name}, tables / none", searcher(damier, fen), searcher(damier, fen, "--tables", "0"), rounds
        )


def measure_footprint(damier: str, _rounds: int) -> None:
    for algorithm in ["alphabeta", "mcts"]:
        responsiveness(damier, algorithm)
        memory(damier, algorithm)


def measure_tools(damier: str, _rounds: int) -> None:
    """A match of instant moves times the runner, and its games are the file for the PDN readers."""
    with tempfile.TemporaryDirectory() as folder:
        games, few = f"{folder}/games.pdn", f"{folder}/few.pdn"
        engine = f"option.tt-size=16 option.bb-size=0 '{damier}'"
        match = [damier, "match", "--engine", engine, "--engine", engine, "--nodes", "1", "--json"]
        result = json.loads(
            subprocess.check_output([*match, "--games", "400", "--out", games]).splitlines()[-1]
        )
        moves = sum(player["moves"] for player in result["engines"])
        whole = 1000 * result["seconds"] / moves
        on_clocks = 1000 * sum(player["seconds"] for player in result["engines"]) / moves
        print(f"a match: {whole:.3f} ms a move, {whole - on_clocks:.3f} of it off the engines' clocks")
        if not (python := os.environ.get("PYDRAUGHTS_PYTHON")):
            return print("PYDRAUGHTS_PYTHON is not set: PDN reading is not compared")
        seconds_of([*match, "--games", "20", "--out", few])
        script = str(Path(__file__).parents[1] / "tests/clients/pydraughts_pdn.py")
        ours, theirs = seconds_of([damier, "pdn", "positions", few]), seconds_of([python, script, few])
        return print(f"replaying 20 games: {ours:.4f} s, pydraughts {theirs:.1f} s, {theirs / ours:.0f}x")


def measure_solver(damier: str, rounds: int) -> None:
    if not (earlier := os.environ.get("EARLIER_DAMIER")):
        return print("EARLIER_DAMIER is not set: the solver is not compared")

    def solve(program: str, job: str) -> tuple[float, int]:
        command = [program, "solve", "--game", *job.split(), "--hash", "4096", "--json"]
        result = json.loads(subprocess.check_output(command, stderr=subprocess.DEVNULL).splitlines()[-1])
        return result["seconds"], result["nodes"]

    for job in ["konane-7x7 --all", "konane-6x8"]:
        runs = [(solve(damier, job), solve(earlier, job)) for _ in range(rounds)]
        (ours, our_nodes), (theirs, their_nodes) = (
            statistics.median_low(side) for side in zip(*runs, strict=True)
        )
        nodes = f"{our_nodes / 1e6:.0f} and {their_nodes / 1e6:.0f} M nodes"
        print(f"solve {job}: {ours:.1f} s and {theirs:.1f} s, {theirs / ours:.1f}x; {nodes}", flush=True)
    return None


MEASURES = {
    "perft": measure_perft,
    "small-perft": measure_small_perft,
    "search": measure_search,
    "threads": measure_threads,
    "tables": measure_tables,
    "solver": measure_solver,
    "footprint": measure_footprint,
    "tools": measure_tools,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--damier", default="damier", help="the binary to measure")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", nargs="+", choices=MEASURES, default=list(MEASURES))
    options = parser.parse_args()
    for name in options.only:
        MEASURES[name](options.damier, options.rounds)


if __name__ == "__main__":
    main()
