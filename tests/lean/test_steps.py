import json
import re
from pathlib import Path

import pytest

from leantraj.core.steps import Proof

CASES = Path(__file__).with_name("cases")
EXPECTED = [
    pytest.param(f"{stem.title()}.lean", name, want, id=name)
    for stem in ("steps", "constructs")
    for name, want in json.loads((CASES / f"{stem}.json").read_text()).items()
]


@pytest.mark.parametrize(("file", "name", "want"), EXPECTED)
def test_steps_and_parents(session, file, name, want):
    trace = session.trace(name, file=CASES / file, rank=False)
    assert [[re.match(r"\w*", s.tactic)[0], s.parent] for s in trace.steps] == want["steps"]
    assert trace.complete == want["complete"]
    if "goals_after_first" in want:
        assert trace.steps[0].state_after.count("⊢") == want["goals_after_first"]
    if "last_tactic" in want:
        assert trace.steps[-1].tactic == want["last_tactic"]


@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf"], ids=["plain", "BOM"])
def test_file_saved_on_windows_gives_the_same_steps(session, tmp_path, start):
    clean, saved = CASES / "Steps.lean", tmp_path / "mes théorèmes" / "Steps.lean"
    saved.parent.mkdir()
    saved.write_bytes(start + clean.read_bytes().replace(b"\n", b"\r\n"))
    for name in json.loads((CASES / "steps.json").read_text()):
        traces = [session.trace(name, file=file, rank=False) for file in (clean, saved)]
        assert traces[0].steps == traces[1].steps


def test_columns_count_code_points(session):
    file = CASES / "Steps.lean"
    lines = file.read_text(encoding="utf-8").split("\n")
    steps = session.trace("wide_letters", file=file, rank=False).steps
    assert [lines[s.line - 1][s.column :][:5] for s in steps] == ["intro", "exact"]


def test_states_are_as_lean_prints_them(session):
    first, second = session.trace("bullets", file=CASES / "Steps.lean", rank=False).steps[:2]
    context = "p q : Prop\nhp : p\nhq : q\n"
    assert first.state_after == f"case left\n{context}⊢ p\n\ncase right\n{context}⊢ q ∧ p"
    assert (second.state_before, second.state_after) == (f"case left\n{context}⊢ p", "no goals")


def test_top_level_leaves_out_children_and_renumbers(session):
    trace = session.trace("nested_have", file=CASES / "Steps.lean", rank=False, top_level=True)
    assert [(s.index, s.parent, s.tactic[:4]) for s in trace.steps] == [
        (0, None, "have"),
        (1, 0, "omeg"),
    ]


def test_proof_is_a_graph(session):
    steps = session.trace("bullets", file=CASES / "Steps.lean", rank=False).steps
    assert set(Proof(id="", steps=tuple(steps)).graph().edges) == {(0, 1), (0, 2), (2, 3), (2, 4)}


def test_other_proofs_do_not_run_but_what_they_declare_is_there(session, lean_file):
    file = lean_file(
        "def f (n : Nat) := n\n"
        "@[simp] theorem f_eq (n : Nat) : f n = n := rfl\n"
        "theorem hangs : True := by sleep 6000000\n"
        "theorem outer : True := inner where inner : True := trivial\n"
        "theorem last (n : Nat) : f n = n ∧ True := by\n"
        "  dsimp only [f_eq]\n"
        "  exact ⟨rfl, outer.inner⟩\n"
    )
    assert session.trace("last", file=file, rank=False).complete
