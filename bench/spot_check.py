#!/usr/bin/env python3
"""Proves random positions of a saved proof afresh, and has `verify` check the certificate of each."""

import argparse
import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

HEADER_BYTES = 44


def check(damier: str, position: str, result: str, nodes: int, certificate: Path) -> str:
    limits = ["--threads", "1", "--nodes", str(nodes), "--rival-nodes", "0"]
    solve = [damier, "solve", "--game", "konane", position, *limits, "--certificate", str(certificate)]
    solved = subprocess.run(solve, capture_output=True, text=True, check=False)
    if "the proof was stopped" in solved.stderr:
        return "too large"
    solved.check_returncode()
    verdict = subprocess.check_output([damier, "verify", str(certificate)], text=True)
    return "verified" if verdict.startswith(position) and f"to move: {result}," in verdict else "wrong"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("proof", type=Path)
    parser.add_argument("--damier", default="damier", help="the binary to use")
    parser.add_argument("--positions", type=int, default=500)
    parser.add_argument("--nodes", type=int, default=30_000_000, help="the most for one proof")
    options = parser.parse_args()
    lines = options.proof.read_bytes()[HEADER_BYTES:].decode().splitlines()
    proved = [line for line in lines if "?" not in line]
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for line in random.Random(1).sample(proved, min(options.positions, len(proved))):
            position, result = line.rsplit(" ", 1)
            finding = check(options.damier, position, result, options.nodes, Path(folder, "certificate"))
            counts[finding] += 1
            print(f"{line}: {finding}", flush=True)
    print(dict(counts))
    sys.exit(counts["wrong"] > 0)


if __name__ == "__main__":
    main()
