"""`golf`, and the findings of `trace`."""

import json

import pytest

from leantraj import LeantrajError

DETOUR = """\
theorem detour (a b : Nat) (h : a ≤ b) : ((a * 2 : Nat) : Int) < 2 * b + 1 := by
  have spare : a + 0 = a := by simp
  -- Move the cast.
  rw [Int.natCast_mul]
  skip
  omega
"""
OPAQUE = """\
opaque f : Nat → Nat
axiom f_zero : f 0 = 0
axiom f_one : f 1 = 1
"""


def test_golf_removes_steps_and_keeps_comments(session, lean_file):
    before, after = "-- head\r\n", "theorem short : 1 = 1 := by rfl\r\n"
    file = lean_file(before + DETOUR.replace("\n", "\r\n") + after)
    result = session.golf(file=file, write=True)
    statement = DETOUR.partition("\n")[0]
    assert (
        file.read_bytes().decode()
        == f"{before}{statement}\r\n  -- Move the cast.\r\n  omega\r\n{after}"
    )
    first, second = result.proofs
    assert (first.status, second.status) == ("improved", "unchanged")
    assert first.after.tokens == 3 and first.after.heartbeats < first.before.heartbeats


def test_golf_removes_unused_lemma_arguments(session):
    theorem = "theorem t : f 0 + 0 = 0 := by\n  simp [{}]\n"
    source = OPAQUE + theorem.format("f_one, f_zero, Nat.mul_comm")
    proof = session.golf("t", source=source).source.removeprefix(OPAQUE)
    assert "f_zero" in proof and "f_one" not in proof and "mul_comm" not in proof


def test_golf_adds_no_warning_and_no_admitted_lemma(session, lean_file, run_lean):
    source = """\
@[simp] theorem admitted (p q : Prop) : p ∧ q ↔ True := by sorry
theorem t (p q : Prop) (h : p) (k : q) : p ∧ q := by
  exact And.intro h k
theorem u (a : Nat) (h : a = 1) : a + 0 = a := by
  rewrite [h]
  exact Nat.add_zero 1
"""
    result = session.golf(source=source, timeout=5)
    assert result.proofs[0].status == "skipped" and "sorry" in result.proofs[0].note
    output = run_lean(lean_file(f"{result.source}#print axioms t\n")).stdout
    assert output.count(": warning:") == 1 and "sorryAx" not in output


def test_heartbeats_objective_makes_proof_faster(session):
    source = "theorem t (a b c : Nat) (h : a < b) (k : b < c) : a < c := by\n  grind\n"
    (proof,) = session.golf(source=source, objective="heartbeats").proofs
    assert proof.status == "improved" and proof.after.heartbeats < 0.95 * proof.before.heartbeats


def test_golf_changes_no_definition_and_no_broken_proof(session):
    source = "def two : Nat := by\n  skip\n  exact 1 + 1\ntheorem t : 1 = 2 := by\n  skip\n  rfl\n"
    result = session.golf(source=source)
    assert (result.source, result.diff) == (source, "")
    assert "leantraj repair" in result.proofs[1].note
    with pytest.raises(LeantrajError, match="Give a theorem's name or a file"):
        session.golf()


def test_command_prints_diff_and_leaves_file(cli, lean_file):
    file = lean_file(DETOUR)
    result = cli("golf", "detour", cwd=file.parent)
    assert result.returncode == 0 and file.read_text("utf-8") == DETOUR
    assert result.stdout.startswith("--- a/Case.lean\n") and "\n-  skip\n" in result.stdout


def test_trace_marks_unused_and_costly_steps(session, lean_file):
    received = []
    file = lean_file(DETOUR)
    trace = session.trace("detour", file=file, on_step=lambda _, step: received.append(step))
    assert received == trace.steps
    assert [step.tactic[:4] for step in trace.steps if step.unused] == ["have", "skip"]
    assert [step.tactic for step in trace.steps if step.costly] == ["omega"]


def test_hypothesis_that_automation_uses_is_not_unused(session, lean_file):
    source = f"{OPAQUE}theorem t : f 0 < 1 := by\n  have := f_zero\n  have := f_one\n  omega\n"
    trace = session.trace("t", file=lean_file(source), rank=False)
    assert [step.unused for step in trace.steps] == [False, True, False]


def test_trace_shows_goal_diff_and_shortcuts(cli, lean_file):
    file = lean_file(DETOUR)
    text = cli("trace", "detour", "--file", file, "--no-rank", "--golf").stdout
    assert "- ⊢ ↑(a * 2) < 2 * ↑b + 1\n    + ⊢ ↑a * ↑2 < 2 * ↑b + 1\n" in text
    assert "detour   steps 1–4, line 2: to save 16 tokens, delete" in text
    trace = json.loads(cli("trace", "detour", "--file", file, "--no-rank", "--json").stdout)
    assert trace["steps"][0]["diff"][0]["added"] == ["spare : a + 0 = a"]
