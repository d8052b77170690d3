"""cluster/spread.py, on a local cluster of two worker processes. DAMIER names the binary."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from distributed import LocalCluster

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
