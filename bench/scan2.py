#!/usr/bin/env python3
"""Lets `damier match` play Scan 2.0, which speaks the first Hub protocol, at a fixed time or depth a move.

SCAN names its program. It plays on one thread, with no book and no tables.
"""

import os
import shlex
import sys
from pathlib import Path

from peers import SCAN_TT_SIZE, Dialogue


def limit(fields: dict[str, str]) -> str:
    if "move-time" in fields:
        return f"time {round(1000 * float(fields['move-time']))}"
    if "depth" in fields:
        return f"depth {fields['depth']}"
    sys.exit("give Scan 2.0 a time for each move, or a depth")


def position(fields: dict[str, str]) -> list[str]:
    letters = fields.get("pos")
    first = f"pos {letters[0].lower()}{letters[1:]}" if letters else "start"
    return [first] + [f"move {move}" for move in fields.get("moves", "").split()]


def answer(lines: list[str]) -> str:
    """Scan's last report and its move, in the words of Hub 2."""
    reports = [line.split() for line in lines if line.startswith("info")]
    said = [f"info depth={words[1]} score={int(words[3]) / 100} nodes={words[4]}" for words in reports[-1:]]
    return "\n".join([*said, f"done move={lines[-1].split()[1]}"])


def main() -> None:
    program = Path(os.environ.get("SCAN") or sys.exit("SCAN is not set")).resolve()
    scan = Dialogue([str(program), "hub"], program.parent)
    waiting: list[str] = []
    level = ""
    for line in sys.stdin:
        command, *words = shlex.split(line) or [""]
        fields = {name: value for name, _, value in (word.partition("=") for word in words)}
        match command:
            case "hub":
                scan.ask("hub", "wait")
                print("id name=Scan version=2.0\nwait")
            case "init":
                settings = ["book false", "threads 1", "bb-size 0", f"tt-size {SCAN_TT_SIZE}"]
                scan.ask("".join(f"set {setting}\n" for setting in settings) + "init", "ready")
                print("ready")
            case "new-game":
                scan.ask("new\nping", "pong")
            case "pos":
                waiting = position(fields)
            case "level":
                level = limit(fields)
            case "go":
                print(answer(scan.ask("\n".join([*waiting, level, "go"]), "move")))
            case "ping":
                print("pong")
            case "quit":
                break
        sys.stdout.flush()
    scan.close()


if __name__ == "__main__":
    main()
