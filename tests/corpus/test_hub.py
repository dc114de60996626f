"""A data set by its Hugging Face name, from a mock Hub on loopback."""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from leantraj.corpus import proof_ids
from leantraj.reproduce.published import WORKBOOK_REVISION

NAME, COMMIT = "internlm/Lean-Workbook", "c0ffee" + "0" * 34


def create_responses():
    table = pa.BufferOutputStream()
    row = {"id": "one", "tactic": "rfl", "state_before": "⊢ 1 = 1", "state_after": "no goals"}
    pq.write_table(pa.Table.from_pylist([row]), table)
    files = [{"rfilename": name} for name in ("lean_workbook.json", "wkbk_1009.parquet")]
    info = {"id": NAME, "sha": COMMIT, "siblings": files}
    return {
        f"/api/datasets/{NAME}": json.dumps(info).encode(),
        f"/api/datasets/{NAME}/revision/{WORKBOOK_REVISION}": json.dumps(info).encode(),
        f"/datasets/{NAME}/resolve/{COMMIT}/wkbk_1009.parquet": table.getvalue().to_pybytes(),
    }


class MockHubHandler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        body = create_responses().get(self.path.partition("?")[0], b"")
        self.send_response(200 if body else 404)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", '"abc"')
        self.send_header("X-Repo-Commit", COMMIT)
        self.end_headers()
        return body

    def do_GET(self):
        self.wfile.write(self.do_HEAD())


@pytest.fixture
def hub_environment(tmp_path):
    """The environment in which the client talks only to the mock server."""
    with ThreadingHTTPServer(("127.0.0.1", 0), MockHubHandler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield {key: value for key, value in os.environ.items() if not key.startswith("HF_")} | {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HOME": str(tmp_path / "hub"),
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "no_proxy": "127.0.0.1",
        }
        server.shutdown()


def test_extract_selects_hub_table_with_steps(hub_environment, cli, tmp_path):
    process = cli("extract", NAME, "-o", "corpus", "--json", env=hub_environment, cwd=tmp_path)
    assert process.returncode == 0, process.stderr
    assert json.loads(process.stdout).items() >= {"source": NAME, "commit": COMMIT}.items()
    assert proof_ids(tmp_path / "corpus") == ["one"]


def test_extract_reports_unknown_dataset(hub_environment, cli, tmp_path):
    process = cli("extract", "nobody/nothing", "-o", "corpus", env=hub_environment, cwd=tmp_path)
    assert process.returncode == 1
    assert "not a local path, and its download from Hugging Face failed" in process.stderr


def test_reproduce_defaults_to_workbook(hub_environment, cli, tmp_path):
    process = cli("reproduce", env=hub_environment, cwd=tmp_path)
    assert process.returncode == 1 and "its 1 proofs with steps" in process.stderr
