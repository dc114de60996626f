"""Interruptions, full disks, resource limits and concurrent writers."""

import json
import resource
import signal
import time

import psutil
import pytest

from leantraj.core.errors import LeantrajError
from leantraj.corpus import proof_ids, read_proofs
from leantraj.corpus.extract import extract
from leantraj.corpus.manifest import read_manifest

#: Long, and so traced first.
FIRST = f"-- {'.' * 900}\ntheorem first (n : Nat) : n + 0 = n := by\n  skip\n  rfl\n"
SECOND = "theorem second : True := by trivial\n"


@pytest.mark.parametrize("signal_number", [signal.SIGKILL, signal.SIGINT])
def test_extract_resumes_interrupted_run(make_project, barrier, start, tmp_path, signal_number):
    root, corpus = make_project({"A": FIRST, "B": barrier.command + SECOND}), tmp_path / "corpus"
    run = start("extract", root, "-o", corpus, "--jobs", 1)
    lean = psutil.Process(barrier.wait_for_lean(run))
    while not any(corpus.glob("*.parquet")):
        time.sleep(0.05)
    with pytest.raises(LeantrajError, match="Another leantraj is writing"):
        extract(root, corpus)
    run.send_signal(signal_number)
    assert run.wait() != 0
    lean.wait()
    assert proof_ids(corpus) == ["first"]
    assert not read_manifest(corpus).finished

    barrier.lock_file.unlink()
    result = extract(root, corpus)
    assert (result.traced, result.unchanged, result.finished) == (1, 1, True)
    assert [(p.id, len(p.steps)) for p in read_proofs(corpus)] == [("first", 2), ("second", 1)]


def test_full_disk_preserves_corpus(tmp_path, cli):
    table, corpus = tmp_path / "t.jsonl", tmp_path / "corpus"

    def write_table(count):
        row = {"tactic": "rfl", "state_before": "⊢ a = a", "state_after": "no goals"}
        table.write_text("".join(json.dumps(row | {"id": f"t{i}"}) + "\n" for i in range(count)))

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))

    write_table(2)
    extract(table, corpus)
    write_table(1000)
    process = cli("extract", table, "-o", corpus, preexec_fn=limit_file_size)
    assert process.returncode == 1
    assert "disk space" in process.stderr
    assert proof_ids(corpus) == ["t0", "t1"]
    assert extract(table, corpus).proofs == 1000
    assert not list(corpus.glob(".*.partial"))


LARGE_ALLOCATION = """
#eval show IO Unit from do
  let words ← IO.mkRef (Array.replicate (80000000 + (← IO.rand 0 1)) 0)
  IO.sleep 30000
  IO.println (← words.get).size
"""


def test_build_exceeding_memory_limit_is_reported(make_project, tmp_path, cli):
    root = make_project({"A": FIRST, "Greedy": LARGE_ALLOCATION})
    process = cli("extract", root, "-o", tmp_path / "corpus", "--memory", 0.5)
    assert process.returncode == 1
    assert "Demo.Greedy: Lean exceeded the memory limit of 0.5 GB" in process.stderr
    assert proof_ids(tmp_path / "corpus") == ["first"]


def test_module_timeout_is_reported_and_retried(tmp_path, barrier):
    file = tmp_path / "Slow.lean"
    file.write_text(barrier.command + SECOND, encoding="utf-8")
    (failure,) = extract(file, tmp_path / "corpus", timeout=1).failed
    assert (failure.where, "--timeout" in failure.reason) == ("Slow", True)
    barrier.lock_file.unlink()
    assert extract(file, tmp_path / "corpus").failed == []
    assert proof_ids(tmp_path / "corpus") == ["second"]


def test_corrupt_shard_is_reported_and_regenerated(tmp_path):
    file, corpus = tmp_path / "A.lean", tmp_path / "corpus"
    file.write_text(SECOND)
    extract(file, corpus)
    (shard,) = corpus.glob("*.parquet")
    shard.write_bytes(shard.read_bytes()[:100])
    with pytest.raises(LeantrajError, match=f"{shard.name} is damaged"):
        list(read_proofs(corpus))
    assert extract(file, corpus).traced == 1
    assert proof_ids(corpus) == ["second"]


@pytest.mark.parametrize("name", ["thesis.tex", "_manifest.json", "part-000000.parquet"])
def test_extract_rejects_non_corpus_directory(tmp_path, name):
    (tmp_path / "A.lean").write_text(SECOND)
    (directory := tmp_path / "mine").mkdir()
    (directory / name).write_text("{}")
    with pytest.raises(LeantrajError, match="not a "):
        extract(tmp_path / "A.lean", directory)
    assert [(file.name, file.read_text()) for file in directory.iterdir()] == [(name, "{}")]
