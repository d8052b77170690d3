"""cluster/spread.py, on a local cluster of two worker processes. DAMIER names the binary."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

PROJECT = Path(__file__).parents[2]
DAMIER = Path(os.environ.get("DAMIER", PROJECT / "target/debug/damier")).resolve()

# Stands in for Damier. The first run of shard 2 starts its work and kills the worker, which is its
# parent. The first run of shard 3 fails by itself.
UNLUCKY = """#!/bin/sh
case "$*" in
  *"--shard 2/"*) if mkdir '{folder}/killed'; then '{damier}' "$@" & kill -9 $! $PPID; exit 9; fi;;
  *"--shard 3/"*) if mkdir '{folder}/failed'; then exit 1; fi;;
esac
exec '{damier}' "$@"
"""


@pytest.fixture(scope="module")
def scheduler():
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        yield cluster.scheduler_address


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DAMIER_DATA", str(tmp_path / "one"))
    return tmp_path


@pytest.fixture
def spread(scheduler, here):
    program = here / "unlucky"
    program.write_text(UNLUCKY.format(folder=here, damier=DAMIER))
    program.chmod(0o755)

    def run(job, *flags):
        options = ["--scheduler", scheduler, "--shards", "3", "--out", "many", "--damier", program, *flags]
        command = [sys.executable, PROJECT / "cluster/spread.py", *options, "--", *job]
        end = subprocess.run(command, capture_output=True, text=True, timeout=300)
        assert (here / "killed").exists() and (here / "failed").exists(), end.stderr
        return end

    return run


def damier(*arguments):
    return subprocess.check_output([DAMIER, *arguments], text=True)


def test_self_play_equals_that_of_one_machine_and_resumes(spread, here):
    (here / "w").write_bytes((PROJECT / "tests/formats/weights-1.weights").read_bytes())
    job = ["selfplay", "--games", "320", "--nodes", "10", "--weights", "w"]
    damier(*job, "--out", "whole")
    assert spread(job, "--send", "w").returncode == 0
    assert (here / "many").read_bytes() == (here / "whole").read_bytes()

    next(here.glob("many.shards/*/1")).unlink()
    assert spread(job, "--send", "w").stderr.count("is done") == 1
    assert (here / "many").read_bytes() == (here / "whole").read_bytes()


def test_a_match_has_the_games_of_one_machine(spread):
    engine = f"option.tt-size=16 '{DAMIER}' hub"
    job = ["match", "--engine", engine, "--engine", engine, "--games", "14", "--depth", "2"]
    damier(*job, "--out", "whole")
    assert spread(job).returncode == 0
    assert damier("pdn", "positions", "--all", "many") == damier("pdn", "positions", "--all", "whole")


def test_a_proof_has_the_result_of_one_machine(spread):
    job = ["solve", "--game", "konane-5x6", "--threads", "1"]
    assert damier(*job).splitlines()[0] == "Black to move: loss"
    assert "Black to move: loss" in spread(job).stdout


def test_tables_are_those_of_one_machine(spread, here):
    job = ["tables", "build", "--game", "killer", "--pieces", "3"]
    damier(*job)
    assert spread(job).returncode == 0
    one, many = (
        {path.name: path.read_bytes() for path in (here / data).rglob("*.dtb")} for data in ["one", "many"]
    )
    assert len(one) == 16 and many == one


def test_a_shard_that_always_fails_gives_its_cause(spread, here):
    end = spread(["selfplay", "--weights", "absent"])
    assert end.returncode == 1 and "cannot use the weights 'absent'" in end.stderr
    assert not (here / "many").exists()


def spread_command(scheduler: str, *flags: str | Path) -> list[str | Path]:
    options = ["--scheduler", scheduler, "--shards", "2", "--out", "many"]
    return [sys.executable, PROJECT / "cluster/spread.py", *options, *flags]


def wait_until(is_so: Callable[[], object]) -> None:
    deadline = time.monotonic() + 60
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_shards_play_with_the_tables_that_are_built_here(scheduler: str, here: Path) -> None:
    job = ["selfplay", "--game", "breakthrough", "--games", "60", "--nodes", "10"]
    damier(*job, "--out", "without")
    damier("tables", "build", "--game", "breakthrough", "--pieces", "5")
    damier(*job, "--out", "whole")
    assert (here / "whole").read_bytes() != (here / "without").read_bytes()
    for flags in [[], ["--data", "one"]]:
        subprocess.run(spread_command(scheduler, "--damier", DAMIER, *flags, "--", *job), check=True)
        assert (here / "many").read_bytes() == (here / "whole").read_bytes()
        (here / "many").unlink()


def test_a_relative_program_and_a_sent_engine_run(scheduler: str, here: Path) -> None:
    shutil.copy(DAMIER, here / "own")
    (here / "engine").write_text(f"#!/bin/sh\nexec '{DAMIER}' hub\n")
    (here / "engine").chmod(0o755)
    job = ["match", "--engine", "./engine", "--engine", "./engine", "--games", "4", "--depth", "1"]
    subprocess.run(spread_command(scheduler, "--damier", "./own", "--send", "engine", "--", *job), check=True)
    assert damier("pdn", "check", "many").startswith("4 games read")


def test_tables_go_to_the_folder_that_the_game_shares(scheduler: str, here: Path) -> None:
    job = ["tables", "build", "--game", "frysk", "--pieces", "3"]
    subprocess.run(spread_command(scheduler, "--damier", DAMIER, "--", *job), check=True)
    assert len(list(here.glob("many/tables/frisian/*.dtb"))) == 16


def test_a_shard_dies_with_its_worker(scheduler: str, here: Path) -> None:
    program = here / "orphan"
    program.write_text(
        f"#!/bin/sh\nif mkdir '{here}/once'; then echo $$ > '{here}/pid'; kill -9 $PPID; exec sleep 600; fi\n"
        f"exec '{DAMIER}' \"$@\"\n"
    )
    program.chmod(0o755)
    job = ["selfplay", "--games", "2", "--nodes", "1"]
    subprocess.run(spread_command(scheduler, "--damier", program, "--", *job), check=True)
    state = ["ps", "-o", "stat=", "-p", (here / "pid").read_text().strip()]
    wait_until(lambda: subprocess.run(state, capture_output=True).stdout.strip()[:1] in [b"", b"Z"])


def test_a_lost_scheduler_is_told_in_a_line(here: Path) -> None:
    start = [sys.executable, "-m", "distributed.cli.dask_scheduler", "--host", "127.0.0.1", "--port", "0"]
    flags = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", "address"]
    with subprocess.Popen([*start, *flags], stderr=subprocess.DEVNULL) as server:
        try:
            with Client(scheduler_file="address") as client:
                command = spread_command(client.scheduler.address, "--", "selfplay")
                driver = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
                wait_until(lambda: client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks)))
        finally:
            server.kill()
    _, errors = driver.communicate(timeout=120)
    assert (driver.returncode, errors) == (
        1,
        "error: the scheduler is lost: the same command goes on from here\n",
    )
