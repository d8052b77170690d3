#!/usr/bin/env python3
"""Runs the shards of a Damier job on a Dask cluster, and joins them.

    spread.py --scheduler tcp://HOST:8786 --shards 16 --out all.games -- selfplay --games 100000

The job is selfplay, match, solve or tables build, without --shard and --out. The workers need Damier
and no shared folder. Finished shards are kept beside --out, so the same command resumes.
"""

import argparse
import hashlib
import json
import logging
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError
from dataclasses import dataclass, replace
from pathlib import Path

from distributed import Client, KilledWorker, as_completed

# Contents, by their paths within a shard's working folder.
Files = dict[str, bytes]

SHARE = "share"
# Kills its process group once its input closes. Without it, a killed worker's shard would run on beside
# its replacement.
WATCHDOG = ["sh", "-c", "read -r line; kill -s KILL 0"]
MOST_TABLE_BYTES = 256 << 20
PLAYING_JOBS = ["selfplay", "match"]


@dataclass(frozen=True)
class Job:
    damier: str
    arguments: list[str]
    files: Files
    # Those of the files that may be run.
    programs: frozenset[str]
    # The data directory, if the workers have one. Otherwise the tables are among the files.
    data: str | None
    shards: int
    retries: int


@dataclass(frozen=True)
class Outcome:
    new_files: Files
    slices_waiting: int
    messages: str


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
        for name in job.programs:
            (folder / name).chmod(0o700)
        command = [job.damier, *job.arguments, "--shard", f"{shard}/{job.shards}", "--json"]
        environment = {**os.environ, "DAMIER_DATA": job.data or scratch}
        with subprocess.Popen(WATCHDOG, stdin=subprocess.PIPE, process_group=0) as watchdog:
            end = subprocess.run(
                command,
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                process_group=watchdog.pid,
            )
        if end.returncode != 0:
            raise RuntimeError(f"shard {shard} ended with {end.returncode}: {end.stderr.strip()}")
        made = (path for path in folder.rglob("*") if path.relative_to(folder).as_posix() not in job.files)
        result = json.loads(end.stdout.splitlines()[-1])
        return Outcome(read_all(folder, made), result.get("waiting", 0), end.stderr)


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
        except (OSError, RuntimeError, KilledWorker) as cause:
            failure = cause
        else:
            print(f"{outcome.messages}shard {shard} of {job.shards} is done", file=sys.stderr)
            yield shard, outcome
    if failure:
        raise failure


def spread_and_merge(client: Client, job: Job, out: Path) -> int:
    """Returns the exit code of the last command."""
    identity = hashlib.sha256(repr((job.arguments, sorted(job.files.items()), job.shards)).encode())
    identity.update((job.data or "").encode())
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


def table_folder(damier: str, game: str) -> Path:
    """Within a data directory. Games may share one, so the smallest build is made to show it."""
    with tempfile.TemporaryDirectory(prefix="damier-") as scratch:
        command = [damier, "tables", "build", "--game", game, "--pieces", "2"]
        environment = {**os.environ, "DAMIER_DATA": scratch}
        end = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")
        if end.returncode != 0:
            raise RuntimeError(end.stderr.strip().removeprefix("error: "))
        return next(Path(scratch).rglob("*.dtb")).parent.relative_to(scratch)


def built_tables() -> Files:
    """Those that the job would play with on this machine."""
    usual = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "damier"
    data = Path(os.environ.get("DAMIER_DATA") or usual)
    paths = list(data.glob("tables/*/*.dtb"))
    if sum(path.stat().st_size for path in paths) > MOST_TABLE_BYTES:
        raise RuntimeError(f"the tables in {data} are too large to send (the limit is 256 MB): use --data")
    return read_all(data, paths)


def plan(options: argparse.Namespace) -> Job:
    files = {path.as_posix(): path.read_bytes() for path in options.send}
    programs = frozenset(path.as_posix() for path in options.send if os.access(path, os.X_OK))
    if options.job[0] in PLAYING_JOBS and not options.data:
        files |= built_tables()
    # A shard runs in a folder of its own, where a relative path finds only what was sent.
    damier = options.damier
    if Path(damier).as_posix() in programs:
        damier = os.path.join(os.curdir, damier)
    elif os.path.dirname(damier):
        damier = os.path.abspath(damier)
    data = options.data and os.path.abspath(options.data)
    return Job(damier, options.job, files, programs, data, options.shards, options.retries)


def build_tables(client: Client, job: Job, data: Path) -> None:
    """A size at a time, in waves: a slice waits for those that its crownings lead to."""
    parser = argparse.ArgumentParser(prog="tables build")
    parser.add_argument("--pieces", type=int, required=True)
    parser.add_argument("--game", default="international")
    wanted, rest = parser.parse_known_args(job.arguments)
    folder = table_folder(job.damier, wanted.game)
    for pieces in range(2, wanted.pieces + 1):
        arguments = [*rest, "--game", wanted.game, "--pieces", str(pieces)]
        unfinished = list(range(1, job.shards + 1))
        while unfinished:
            known = read_all(data, (data / folder).glob("*.dtb"))
            wave = run_shards(client, replace(job, arguments=arguments, files=job.files | known), unfinished)
            unfinished, has_advanced = [], False
            for shard, outcome in wave:
                for name, content in outcome.new_files.items():
                    save(data / name, content)
                    has_advanced = True
                if outcome.slices_waiting:
                    unfinished.append(shard)
            if unfinished and not has_advanced:
                raise RuntimeError(f"a table in {data} is damaged: `damier tables stats` names it")


def spread(client: Client, job: Job, out: Path) -> int:
    try:
        if job.arguments[0] != "tables":
            return spread_and_merge(client, job, out)
        build_tables(client, job, out)
        return 0
    # What Dask raises for a lost scheduler depends on the moment, and may be a plain Exception.
    except Exception as cause:
        if client.status == "running" and not isinstance(cause, CancelledError):
            raise
        raise RuntimeError("the scheduler is lost: the same command goes on from here") from cause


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
    parser.add_argument("--data", help="a data directory on the workers, whose tables are used unsent")
    parser.add_argument("--retries", type=int, default=2, help="further tries for a shard that fails")
    parser.add_argument("job", nargs="+", help="after --, Damier's arguments")
    options = parser.parse_args()
    if options.job[0] not in ["selfplay", "match", "solve", "tables"]:
        parser.error("the job begins with selfplay, match, solve or tables")
    if options.data and options.job[0] not in PLAYING_JOBS:
        parser.error("--data is for selfplay and match")
    if options.shards < 1 or options.retries < 0:
        parser.error("--shards is 1 or more, and --retries 0 or more")
    if any(path.is_absolute() or ".." in path.parts for path in options.send):
        parser.error("a file to send must be within the current folder")
    return options


def main() -> int | str:
    options = parse_options()
    # Dask logs a traceback for every lost connection, which is told below in a line.
    logging.disable()
    try:
        job = plan(options)
        with Client(options.scheduler) as client:
            return spread(client, job, options.out)
    except (OSError, RuntimeError, KilledWorker) as cause:
        return f"error: {cause}"
    except KeyboardInterrupt:
        return "stopped: the same command goes on from here"


if __name__ == "__main__":
    sys.exit(main())
