#!/usr/bin/env python3
"""Fails if the hot code of an x86-64 release build calls a part of `core` that should have been inlined.

With no link-time optimisation that depends on how the compiler happens to split the crate, and one such call
can halve the speed. It needs binutils.
"""

import re
import subprocess
import sys

HOT = re.compile(r"damier::cpu::x86::with_|damier::eval::draughts::x86::")
MUST_BE_INLINED = re.compile(r"core::(array|iter|ops|option|cmp|slice::<impl|slice::iter)|bytemuck::")
RARE_OR_LONG = re.compile(r"fail|panic|something_went_wrong|drop|sort")


def output(*command: str) -> list[str]:
    return subprocess.check_output(command, text=True).splitlines()


def main(binary: str) -> None:
    symbols = [line.split(" ", 2) for line in output("nm", "--demangle", "--defined-only", binary)]
    names = {int(address, 16): name for address, _, name in symbols}
    # A call to another unit of the crate goes through a table of addresses.
    for words in (line.split() for line in output("objdump", "--dynamic-reloc", binary)):
        if len(words) == 3 and words[1] == "R_X86_64_RELATIVE":
            names[int(words[0], 16)] = names.get(int(words[2].split("+")[1], 16), "")
    is_hot = False
    callees = set()
    for line in output("objdump", "--disassemble", "--demangle", "--no-show-raw-insn", binary):
        if line.endswith(">:"):
            is_hot = bool(HOT.search(line))
        elif is_hot and (target := re.search(r"(?:# |call +|jmp +)([0-9a-f]+) <", line)):
            callees.add(names.get(int(target[1], 16), ""))
    assert any("Cache" in name or "NodeCounter" in name for name in callees), "the hot code was not found"
    wrong = sorted(name for name in callees if MUST_BE_INLINED.search(name) and not RARE_OR_LONG.search(name))
    if wrong:
        sys.exit("The hot code calls:\n" + "\n".join(wrong))


if __name__ == "__main__":
    main(sys.argv[1])
