#!/usr/bin/env python3
"""Runs Damier on jobs of the usual size and of ten times that, and prints how time and memory grow."""

import argparse
import json
import os
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

SAMPLE_GAMES = 200


def cost(command: list[str]) -> tuple[float, float, str]:
    """Processor seconds, peak megabytes, and the last line of output."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        last = ""
        for line in process.stdout:
            last = line
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise RuntimeError(f"{command} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, last


def compare(name: str, size: int, command: Callable[[int], list[str]]) -> None:
    (seconds, memory, _), (more_seconds, more_memory, _) = cost(command(size)), cost(command(10 * size))
    print(f"{name}, {size} and {10 * size}: {seconds:.2f} and {more_seconds:.2f} s, ", end="")
    print(f"{memory:.0f} and {more_memory:.0f} MB", flush=True)


def measure_files(damier: str, folder: Path) -> None:
    engine, sample, games = f"option.tt-size=16 '{damier}'", folder / "sample.pdn", folder / "games.pdn"
    match = ["match", "--engine", engine, "--engine", engine, "--nodes", "50", "--games", str(SAMPLE_GAMES)]
    cost([damier, *match, "--out", str(sample)])

    def convert(count: int) -> list[str]:
        with games.open("wb") as file:
            file.writelines([sample.read_bytes()] * (count // SAMPLE_GAMES))
        return [damier, "pdn", "convert", str(games), "--out", os.devnull]

    def annotate(plies: int) -> list[str]:
        games.write_text('[FEN "W:WK47,36,40,45,50:BK4,1,6,11,15"]\n' + "47-42 4-9 42-47 9-4 " * (plies // 4))
        return [damier, "annotate", str(games), "--nodes", "3000", "--hash", "1", "--threads", "1"]

    compare("convert, games", 10_000, convert)
    compare("annotate, plies", 200, annotate)


def measure_analysis(damier: str, game: str) -> None:
    for time in ["6m", "1h"]:
        seconds, memory, last = cost([damier, "analyse", "--game", game, "--time", time, "--json"])
        rate = json.loads(last)["nodes"] / seconds / 1e6
        print(
            f"analyse {game}, {time}: {seconds:.0f} s of processor, {rate:.2f} M/s, {memory:.0f} MB",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--damier", default="damier", help="the binary to measure")
    parser.add_argument("--analyse", metavar="GAME", help="measure an hour's analysis instead of files")
    options = parser.parse_args()
    if options.analyse:
        measure_analysis(options.damier, options.analyse)
    else:
        with tempfile.TemporaryDirectory() as folder:
            measure_files(options.damier, Path(folder))


if __name__ == "__main__":
    main()
