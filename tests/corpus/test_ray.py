"""A real cluster of two nodes on the loopback interface."""

import json
import secrets

import psutil
import pytest

from leantraj.corpus import read_proofs


@pytest.fixture
def cluster(monkeypatch):
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    monkeypatch.setenv("RAY_AUTH_TOKEN", secrets.token_hex())
    from ray._private.node import Node
    from ray.cluster_utils import Cluster

    # Even with the dashboard and statistics off, its process would ask cloud metadata services.
    monkeypatch.setattr(Node, "start_api_server", lambda *_, **__: None)
    monkeypatch.setattr("ray._private.utils.write_ray_address", lambda *_: None)
    # The variable above confines Ray to loopback, and also guards this class.
    monkeypatch.setattr("ray.cluster_utils.cluster_not_supported", False)
    cluster = Cluster()
    try:
        for _ in range(2):
            cluster.add_node(
                node_ip_address="127.0.0.1", include_dashboard=False, resources={"TPU": 0}
            )
        yield cluster
    finally:
        cluster.shutdown()


def test_ray_retries_job_of_killed_worker(cluster, make_project, barrier, start, tmp_path):
    modules = {f"M{i}": f"theorem t{i} : {i} = {i} := by rfl\n" for i in range(3)}
    modules["M1"] += barrier.command + "theorem late : True := by trivial\n"
    root, corpus = make_project(modules), tmp_path / "corpus"
    run = start("extract", root, "-o", corpus, "--ray", cluster.address, "--json")
    lean = psutil.Process(barrier.wait_for_lean(run))
    worker = lean.parent()
    assert worker.pid != run.pid
    assert psutil.Process() in worker.parents()
    worker.kill()
    lean.wait()
    barrier.lock_file.unlink()

    stdout, stderr = run.communicate()
    assert run.returncode == 0, stderr
    assert json.loads(stdout)["traced"] == 3
    assert [(proof.id, proof.steps[0].state_before) for proof in read_proofs(corpus)] == [
        ("t0", "⊢ 0 = 0"),
        ("t1", "⊢ 1 = 1"),
        ("late", "⊢ True"),
        ("t2", "⊢ 2 = 2"),
    ]

    # The cluster is slow to start, so `verify` shares this test.
    row = {"name": "t", "statement": "example : 1 = 1 := by", "proof": "rfl"}
    (tmp_path / "in.jsonl").write_text(json.dumps(row))
    options = ["--ray", cluster.address, "--json"]
    run = start("verify", "in.jsonl", "-o", "out.jsonl", *options, cwd=tmp_path)
    assert json.loads(run.communicate()[0])["statuses"] == {"proved": 1}
