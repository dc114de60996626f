"""Installing as a user does: into an empty environment, outside the checkout, without extras."""

import json
import subprocess
import sys
import venv

import pytest

PROOFS = """\
theorem swap (p q : Prop) (h : p ∧ q) : q ∧ p := by
  constructor
  · exact h.2
  · sorry
"""


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    """Both ways to install share it, so the dependencies are installed once."""
    directory = tmp_path_factory.mktemp("environment")
    venv.create(directory, symlinks=True)
    return directory


def run_uv(environment, *args):
    command = [sys.executable, "-m", "uv", *args, "--python", environment / "bin" / "python"]
    subprocess.run(command, check=True, cwd=environment)


def build_wheel(environment, git_url, directory):
    run_uv(environment, "build", "-q", "--wheel", "-o", directory, git_url.removeprefix("file://"))
    return next(directory.glob("*.whl"))


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_trace_and_suggest_run_on_a_users_project(
    way, environment, git_url, make_project, isolated_environment, tmp_path, monkeypatch
):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    isolated_environment.env.pop("PYTHONPATH", None)
    run_uv(environment, "pip", "uninstall", "-q", "leantraj")
    package = build_wheel(environment, git_url, tmp_path) if way == "wheel" else f"git+{git_url}"
    run_uv(environment, "pip", "install", "-q", package)
    root = make_project({"Proofs": PROOFS})

    def leantraj(*args):
        command = [environment / "bin" / "leantraj", *args]
        return subprocess.run(
            command, cwd=root, env=isolated_environment.env, capture_output=True, text=True
        )

    traced = leantraj("trace", "swap", "--html", "swap.html")
    assert "exact h.2" in traced.stdout and "ranked" in traced.stdout, traced.stderr
    assert 'id="tree"' in (root / "swap.html").read_text("utf-8")
    suggest_result = leantraj("suggest", "--file", "Demo/Proofs.lean", "--line", "4", "--json")
    assert json.loads(suggest_result.stdout)["suggestions"][0]["closes"]
    assert 'pip install ".[mcp]"' in leantraj("mcp").stderr
    assert list(environment.glob("lib/*/site-packages/leantraj-*/licenses/LICENSE"))
    assert list(environment.glob("lib/*/site-packages/torch")) == []
