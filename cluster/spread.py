#!/usr/bin/env python3
"""Runs the shards of a Damier job on a Dask cluster, and joins them.

    spread.py --scheduler tcp://HOST:8786 --shards 16 --out all.games -- selfplay --games 100000

The job is selfplay, match, solve or tables build, without --shard and --out. The workers need Damier
and no shared folder. Finished shards are kept beside --out, so the same command resumes.
"""

import argparse
import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from distributed import Client, KilledWorker, as_completed

# Contents, by their paths within a shard's working folder.
Files = dict[str, bytes]

SHARE = "share"
# Without this, a killed worker's shard would run on beside its replacement.
DIE_WITH_PARENT = ["setpriv", "--pdeathsig", "KILL"]


@dataclass(frozen=True)
class Job:
    damier: str
    arguments: list[str]
    files: Files
    shards: int
    retries: int


@dataclass(frozen=True)
class Outcome:
    new_files: Files
    slices_waiting: int


def save(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(path.name + ".partial")
    with partial.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    partial.replace(path)


def read_all(folder: Path, paths: Iterable[Path]) -> Files:
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths if path.is_file()}


def run_shard(job: Job, shard: int) -> Outcome:
    """Runs on a worker, in an empty folder that is also the data directory."""
    with tempfile.TemporaryDirectory(prefix="damier-") as scratch:
        folder = Path(scratch)
        for name, content in job.files.items():
            save(folder / name, content)
        guard = DIE_WITH_PARENT if shutil.which(DIE_WITH_PARENT[0]) else []
        command = [*guard, job.damier, *job.arguments, "--shard", f"{shard}/{job.shards}", "--json"]
        environment = {**os.environ, "DAMIER_DATA": scratch}
        end = subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8")
        if end.returncode != 0:
            raise RuntimeError(f"shard {shard} ended with {end.returncode}: {end.stderr.strip()}")
        made = (path for path in folder.rglob("*") if path.relative_to(folder).as_posix() not in job.files)
        return Outcome(read_all(folder, made), json.loads(end.stdout.splitlines()[-1]).get("waiting", 0))


def run_shards(client: Client, job: Job, shards: Iterable[int]) -> Iterator[tuple[int, Outcome]]:
    """Yields each shard as it ends. One that fails on every try is raised after all the others."""
    futures = {
        client.submit(run_shard, job, shard, retries=job.retries, pure=False): shard for shard in shards
    }
    failure = None
    for future in as_completed(futures):
        shard = futures.pop(future)
        try:
            outcome = future.result()
        except (RuntimeError, KilledWorker) as cause:
            failure = cause
        else:
            print(f"shard {shard} of {job.shards} is done", file=sys.stderr)
            yield shard, outcome
    if failure:
        raise failure


def spread_and_merge(client: Client, job: Job, out: Path) -> int:
    """Returns the exit code of the last command."""
    identity = hashlib.sha256(repr((job.arguments, sorted(job.files.items()), job.shards)).encode())
    folder = out.with_name(out.name + ".shards") / identity.hexdigest()[:12]
    folder.mkdir(parents=True, exist_ok=True)
    shares = {shard: folder / str(shard) for shard in range(1, job.shards + 1)}
    missing = [shard for shard, path in shares.items() if not path.exists()]
    for shard, outcome in run_shards(
        client, replace(job, arguments=[*job.arguments, "--out", SHARE]), missing
    ):
        save(shares[shard], outcome.new_files[SHARE])
    code = subprocess.call([job.damier, "merge", *shares.values(), "--out", out])
    if code == 0 and job.arguments[0] == "solve":
        return subprocess.call([job.damier, *job.arguments, "--out", out])
    return code


def build_tables(client: Client, job: Job, data: Path) -> None:
    """A size at a time, in waves: a slice waits for those that its crownings lead to."""
    parser = argparse.ArgumentParser(prog="tables build")
    parser.add_argument("--pieces", type=int, required=True)
    parser.add_argument("--game", default="international")
    wanted, rest = parser.parse_known_args(job.arguments)
    for pieces in range(2, wanted.pieces + 1):
        arguments = [*rest, "--game", wanted.game, "--pieces", str(pieces)]
        unfinished = list(range(1, job.shards + 1))
        while unfinished:
            known = read_all(data, data.glob(f"tables/{wanted.game.lower()}/*.dtb"))
            wave = run_shards(client, replace(job, arguments=arguments, files=known), unfinished)
            unfinished, has_advanced = [], False
            for shard, outcome in wave:
                for name, content in outcome.new_files.items():
                    save(data / name, content)
                    has_advanced = True
                if outcome.slices_waiting:
                    unfinished.append(shard)
            if unfinished and not has_advanced:
                raise RuntimeError(f"a table in {data} is damaged: `damier tables stats` names it")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--scheduler", required=True, help="the address of the Dask scheduler")
    parser.add_argument("--shards", type=int, required=True, help="how many shares to cut the job into")
    parser.add_argument(
        "--out", type=Path, required=True, help="the joined file, or the tables' data directory"
    )
    parser.add_argument("--send", type=Path, action="append", default=[], help="a file that the job reads")
    parser.add_argument("--damier", default="damier", help="the program, here and on the workers")
    parser.add_argument("--retries", type=int, default=2, help="further tries for a shard that fails")
    parser.add_argument("job", nargs="+", help="after --, Damier's arguments")
    options = parser.parse_args()
    if options.job[0] not in ["selfplay", "match", "solve", "tables"]:
        parser.error("the job begins with selfplay, match, solve or tables")
    if options.shards < 1 or options.retries < 0:
        parser.error("--shards is 1 or more, and --retries 0 or more")
    if any(path.is_absolute() or ".." in path.parts for path in options.send):
        parser.error("a file to send must be within the current folder")
    return options


def main() -> int | str:
    options = parse_options()
    try:
        files = {path.as_posix(): path.read_bytes() for path in options.send}
        job = Job(options.damier, options.job, files, options.shards, options.retries)
        with Client(options.scheduler) as client:
            if job.arguments[0] != "tables":
                return spread_and_merge(client, job, options.out)
            build_tables(client, job, options.out)
            return 0
    except (OSError, RuntimeError, KilledWorker) as cause:
        return f"error: {cause}"
    except KeyboardInterrupt:
        return "stopped: the same command goes on from here"


if __name__ == "__main__":
    sys.exit(main())
