"""A built module is traced with shortcuts, and must give the rows of a full replay."""

from pathlib import Path

import pytest

from leantraj.lean.tracer import trace_module
from leantraj.lean.workspace import Workspace

TEST_DIRECTORY = Path(__file__).parent


@pytest.fixture
def trace_both_modes(make_project):
    def trace(source):
        root = make_project({"M": source})
        workspace, file = Workspace.find(root), root / "Demo/M.lean"
        assert workspace.run_lake("build", "+Demo.M").returncode == 0
        optimized, full = trace_module(workspace, file, built=True), trace_module(workspace, file)
        assert (optimized.proofs, optimized.stepless, optimized.errors) == (
            full.proofs,
            full.stepless,
            [],
        )
        return optimized

    return trace


def test_shortcuts_preserve_rows_in_edge_cases(trace_both_modes):
    trace = trace_both_modes((TEST_DIRECTORY / "EdgeCases.lean").read_text(encoding="utf-8"))
    assert trace.shortcuts
    assert len(trace.proofs) == 19


def test_module_with_an_admitted_proof_is_replayed_in_full(trace_both_modes):
    trace = trace_both_modes(
        'macro "later" : tactic => `(tactic| sorry)\n'
        "theorem hidden : 1 = 2 := by\n  skip\n  later\n"
    )
    assert not trace.shortcuts
    assert [(len(proof.steps), proof.complete) for proof in trace.proofs] == [(1, False)]


def test_module_inspecting_proofs_is_replayed_in_full(trace_both_modes):
    trace = trace_both_modes(
        "theorem a : True := by trivial\n"
        "/-- info: 'a' does not depend on any axioms -/\n#guard_msgs in #print axioms a\n"
        "theorem b : True := by trivial\n"
    )
    assert not trace.shortcuts
    assert len(trace.proofs) == 2


def test_shortcut_skips_last_tactic(trace_both_modes, tmp_path):
    log = tmp_path / "log"
    trace = trace_both_modes(
        "import Lean.Elab.Tactic.Basic\n"
        'elab "logged" : tactic => do\n'
        f'  (← IO.FS.Handle.mk "{log}" .append).putStrLn "ran"\n'
        "  (← Lean.Elab.Tactic.getMainGoal).assign (.const ``trivial [])\n"
        "theorem t : True := by logged\n"
    )
    assert trace.proofs[0].steps[0].state_after == "no goals"
    assert log.read_text().split() == ["ran", "ran"], "once in the build, once in the full replay"


def test_shortcuts_preserve_rows_of_library_module(tmp_path):
    workspace = Workspace.find(tmp_path)
    file = workspace.toolchain.library_source / "Init/Data/List/Sublist.lean"
    optimized = trace_module(workspace, file, built=True)
    assert optimized.shortcuts
    assert len(optimized.proofs) > 100
    assert optimized.proofs == trace_module(workspace, file).proofs
