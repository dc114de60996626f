"""Time and memory limits, and the lifetime of child processes."""

import subprocess
import sys

import psutil
import pytest

from leantraj.api.session import Session
from leantraj.core.errors import LeantrajError

RUNAWAY = "theorem u (n : Nat) : n = n := by\n  repeat skip\n  sorry\n"
ALLOCATING_TACTIC = """import Lean
elab "allocate" : tactic => do
  let words ← IO.mkRef (Array.replicate (80000000 + (← IO.rand 0 1)) 0)
  IO.sleep 30000
  IO.println (← words.get).size
"""
OWNER = """
from leantraj._util.processes import OwnedProcess
import subprocess, time
process = OwnedProcess(["sh", "-c", "sleep 600 & echo $!; wait"], stdout=subprocess.PIPE, text=True)
print(process.stdout.readline(), flush=True)
time.sleep(600)
"""


def test_memory_limit_names_the_line(tmp_path, monkeypatch):
    monkeypatch.setenv("LEANTRAJ_MEMORY_GB", "0.4")
    with Session(tmp_path) as session:
        with pytest.raises(LeantrajError, match=r"memory limit of 0\.4 GB on line 2"):
            session.goal(source=RUNAWAY, line=3)
        goal = session.goal(source=f"{ALLOCATING_TACTIC}example : True := by sorry", timeout=60)
        suggest_result = goal.rank(["allocate", "trivial"])
    assert (
        suggest_result.suggestions[0].closes and "memory limit" in suggest_result.rejected[0].error
    )


def test_candidate_timeout_also_limits_each_earlier_tactic(session):
    with pytest.raises(LeantrajError, match="time limit of 10 s on line 2"):
        session.goal(source=RUNAWAY.replace("repeat skip", "sleep 600000"), line=3, timeout=1)


def test_grandchild_ends_when_its_owner_is_killed():
    with subprocess.Popen([sys.executable, "-c", OWNER], stdout=subprocess.PIPE) as owner:
        grandchild = psutil.Process(int(owner.stdout.readline()))
        owner.kill()
    _, alive = psutil.wait_procs([grandchild], timeout=20)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)


def test_failed_import_leaves_no_worker(tmp_path):
    before = set(psutil.Process().children())
    with Session(tmp_path) as session:
        with pytest.raises(LeantrajError, match="import lines"):
            session.goal(source="import No.Such\nexample : True := sorry")
        assert set(psutil.Process().children()) <= before
