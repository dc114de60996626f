import json
import os
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest

from leantraj.api.session import Session
from leantraj.model import patterns
from leantraj.model.model import DEFAULT

GOOD = "theorem good (p : Prop) (h : p) : p := by\n  simp [h]\n"


def test_my_theorem(cli, repository):
    trace = json.loads(
        cli("trace", "MyTheorem", "--json", "--vectors", cwd=repository / "docs").stdout
    )
    assert trace["complete"] and len(trace["steps"]) >= 5
    assert len(trace["metrics"]) == 6 and None not in trace["metrics"].values()
    for step in trace["steps"]:
        assert step["delta"] and step["ranking"] and step["author"]["place"] >= 1
        assert sum(x * x for x in step["vector"]) == pytest.approx(1, abs=1e-4)
    assert trace["steps"][-1]["ranking"][0]["closes"]


def test_text_fits_80_columns(cli, repository):
    done = cli("trace", "MyTheorem", cwd=repository, env=os.environ | {"COLUMNS": "80"})
    assert max(map(len, done.stdout.splitlines())) <= 80 and "\x1b" not in done.stdout
    assert all(text in done.stdout for text in ("rw [ih]", "author's step", "torsion", "typical"))


def test_examples_have_the_five_patterns(repository):
    with Session(repository) as session:
        for name in patterns.PATTERNS:
            theorem = name.replace(" ", "_").replace("-", "_")
            assert session.trace(theorem, rank=False).pattern.name == name


def test_output_survives_a_cp1252_pipe(cli, lean_file):
    file, env = lean_file(GOOD), os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert (
        "\\u0394_GOAL_SOLVED" in cli("trace", "good", "--no-rank", "--file", file, env=env).stdout
    )
    output = cli("trace", "good", "--no-rank", "--file", file, "--json", env=env).stdout
    assert output.isascii() and "⊢ p" in json.loads(output)["steps"][0]["state_before"]


def test_telemetry_is_disabled_before_a_library_is_imported():
    env = {key: value for key, value in os.environ.items() if "TELEMETRY" not in key}
    script = (
        "import os, sys, leantraj\n"
        "def audit(event, arguments):\n"
        "    if event == 'import' and arguments[0].startswith('onnxruntime'):\n"
        "        print(os.environ.get('ORT_DISABLE_TELEMETRY'))\n"
        "sys.addaudithook(audit)\n"
        "leantraj.suggest(source='example : True ∧ True := sorry')"
    )
    output = subprocess.check_output([sys.executable, "-c", script], env=env, text=True)
    assert set(output.split()) == {"1"}


def test_tactics_stay_text(cli, lean_file):
    file = lean_file(GOOD.replace("[h]", "[h /- [bold] :smile: \x1b[2J -/]"))
    assert "simp [h /- [bold] :smile: \\x1b[2J -/]" in cli("trace", "good", "--file", file).stdout


def test_unfinished_proof_ends_with_candidates(cli, lean_file):
    file = lean_file("theorem t (a : Nat) : a = a ∧ a < a + 1 := by\n  constructor\n  · rfl\n")
    done = cli("trace", "t", "--file", file, "--json")
    trace = json.loads(done.stdout)
    assert (done.returncode, trace["complete"]) == (0, False) and "unfinished" in done.stderr
    assert trace["open_goal"].endswith("⊢ a < a + 1") and trace["next"][0]["closes"]


def test_term_proof_is_reported_without_error(cli, lean_file):
    done = cli("trace", "t", "--file", lean_file("theorem t : True := trivial\n"))
    assert done.returncode == 0 and "proved by a term" in done.stderr


def test_errors_elsewhere_do_not_stop_a_trace(cli, lean_file):
    done = cli("trace", "good", "--no-rank", "--file", lean_file(f"def x := (1 +\n\n{GOOD}\n)))"))
    assert done.returncode == 0 and "simp [h]" in done.stdout
    assert "syntax error on line" in done.stderr


@pytest.mark.parametrize(
    ("source", "arguments", "message"),
    [
        (GOOD, ["trace", "god"], "Did you mean good"),
        (f"def x := 1\n/- never closed\n{GOOD}", ["trace", "good"], "syntax error"),
        (f"import No.Such\n{GOOD}", ["trace", "good"], "Check the import lines"),
        (GOOD.encode("utf-16"), ["trace", "good"], "Save it as UTF-8"),
        (b" " * 20_000_001, ["trace", "good"], "over 20 MB"),
        (
            f"#eval IO.Process.exit (α := Unit) 7\n{GOOD}",
            ["trace", "good"],
            "crashed with status 7",
        ),
        (f"#eval IO.sleep 600000\n{GOOD}", ["trace", "good", "--timeout", 4], "--timeout"),
        (f"def x := 1\n{GOOD}", ["suggest", "--line", 1], "outside any tactic proof"),
        (GOOD, ["suggest", "--line", 99], "has 2 lines"),
        (GOOD, ["prove", "--line", 2], "no `sorry` on line 2"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_invalid_input_reports_its_cause(cli, lean_file, source, arguments, message):
    done = cli(*arguments, "--file", lean_file(source))
    assert done.returncode == 1 and message in done.stderr and not done.stdout


def test_damaged_model(cli, lean_file, tmp_path):
    model = shutil.copytree(DEFAULT, tmp_path / "model")
    (model / "weights.safetensors").write_bytes(b"cut short")
    done = cli("trace", "good", "--file", lean_file(GOOD), "--model", model)
    assert done.returncode == 1 and "is damaged" in done.stderr


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_signal_terminates_lean_processes(start, lean_file, tmp_path, number):
    mark = tmp_path / "pid"
    waits = (
        "#eval show IO Unit from do\n"
        f'  IO.FS.writeFile "{mark}" (toString (← IO.Process.getPID))\n'
        "  IO.sleep 600000\n"
    )
    process = start("trace", "good", "--file", lean_file(waits + GOOD))
    while not (mark.exists() and mark.read_text()):
        assert process.poll() is None
        time.sleep(0.05)
    lean = psutil.Process(int(mark.read_text()))
    process.send_signal(number)
    assert "Traceback" not in process.communicate()[1] and process.returncode != 0
    for _ in range(600):
        if not psutil.pid_exists(lean.pid) or lean.status() == psutil.STATUS_ZOMBIE:
            return
        time.sleep(0.05)
    pytest.fail("Lean is still running")


def test_doctor(cli, repository):
    report = json.loads(cli("doctor", "--self-test", "--json", cwd=repository).stdout)
    assert report["pin"].endswith(report["lean"]) and report["problems"] == []
    assert (report["project"], report["self_test"]) == (str(repository), "passed")


def test_main_commands_need_no_torch(lean_file):
    script = (
        "import sys; from leantraj.api.session import Session; s = Session(); f = sys.argv[1]\n"
        "s.trace('t', file=f); s.suggest(f, 1); s.prove(f); assert 'torch' not in sys.modules"
    )
    subprocess.run(
        [sys.executable, "-c", script, lean_file("theorem t : 1 = 1 := sorry")], check=True
    )
