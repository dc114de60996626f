"""LeanDojo Benchmark's theorems, whose tactics come outer block first and without positions."""

import json

from leantraj.corpus import read_proofs
from leantraj.corpus.extract import extract

NO_GOALS = "no goals"


def create_theorem(name, *tactics, path="Mathlib/Logic/Basic.lean"):
    keys = ("tactic", "state_before", "state_after", "annotated_tactic")
    traced = [dict(zip(keys, tactic, strict=False)) for tactic in tactics]
    return {"full_name": name, "file_path": path, "start": [7, 1], "traced_tactics": traced}


def import_proof(tmp_path, *tactics):
    (tmp_path / "val.json").write_text(json.dumps([create_theorem("t", *tactics)]))
    (proof,) = read_proofs(tmp_path / "val.json")
    return proof


def get_structure(proof):
    return [(step.tactic.split()[0], step.parent, step.depth) for step in proof.steps]


def test_nested_blocks_and_bullets_return_to_source_order(tmp_path):
    left, right = "case left\nh : a\n⊢ p", "case right\nh : a\n⊢ q"
    proof = import_proof(
        tmp_path,
        ("have h : a := by\n  intro x\n  simp", "⊢ p ∧ q", "h : a\n⊢ p ∧ q"),
        ("constructor", "h : a\n⊢ p ∧ q", f"{left}\n\n{right}"),
        ("omega", right, NO_GOALS),
        ("intro x", "⊢ a", "x : b\n⊢ c"),
        ("simp", "x : b\n⊢ c", NO_GOALS),
        ("simp", left, NO_GOALS),
    )
    assert get_structure(proof) == [
        ("have", None, 0),
        ("intro", 0, 1),
        ("simp", 1, 1),
        ("constructor", 0, 0),
        ("simp", 3, 0),
        ("omega", 3, 0),
    ]


def test_tactic_with_arms_ends_in_their_goals(tmp_path):
    zero, succ = "case zero\n⊢ f 0", "case succ\nn : ℕ\n⊢ f (n + 1)"
    proof = import_proof(
        tmp_path,
        ("cases n with\n| zero => simp\n| succ n => simp", "n : ℕ\n⊢ f n", NO_GOALS),
        ("simp", zero, NO_GOALS),
        ("simp", succ, NO_GOALS),
    )
    assert get_structure(proof) == [("cases", None, 0), ("simp", 0, 1), ("simp", 0, 1)]
    assert proof.steps[0].state_after == f"{zero}\n\n{succ}"


def test_case_is_structure_and_a_combinator_is_one_step(tmp_path):
    inl, inr = "case inl\nh✝ : p\n⊢ r", "case inr\nh✝ : q\n⊢ s"
    proof = import_proof(
        tmp_path,
        ("cases h", "h : p ∨ q\n⊢ t", f"{inl}\n\n{inr}"),
        ("case inr hq => exact f hq", f"{inl}\n\n{inr}", inl),
        ("all_goals simp", inl, NO_GOALS),
        ("exact f hq", "hq : q\n⊢ s", NO_GOALS, ["exact <a>f</a> hq", [{"full_name": "N.f"}]]),
        ("simp", inl, NO_GOALS),
    )
    assert get_structure(proof) == [("cases", None, 0), ("exact", 0, 0), ("all_goals", 0, 0)]
    assert proof.steps[1].lemmas == ("N.f",)


def test_benchmark_import_reads_one_split_and_reports_skipped_rows(tmp_path):
    theorems = [
        create_theorem("a", ("rfl", "⊢ a", NO_GOALS), path=".lake/packages/std/Std/Data/Nat.lean"),
        create_theorem(
            "admitted", ("intro h", "⊢ a → b", "h : a\n⊢ b"), ("sorry", "h : a\n⊢ b", NO_GOALS)
        ),
        create_theorem("term"),
        {"full_name": None, "traced_tactics": []},
    ]
    for split in ("random", "novel_premises"):
        (tmp_path / "benchmark" / split).mkdir(parents=True)
        (tmp_path / "benchmark" / split / "train.json").write_text(json.dumps(theorems))
    result = extract(tmp_path / "benchmark", tmp_path / "corpus")
    assert [problem.where for problem in result.skipped] == [
        "train.json item 2 (admitted), tactic 2",
        "train.json item 4",
    ]
    proofs = read_proofs(tmp_path / "corpus", stepless=True)
    assert [(p.id, p.module, p.complete, len(p.steps)) for p in proofs] == [
        ("a", "Std.Data.Nat", True, 1),
        ("admitted", "Mathlib.Logic.Basic", False, 1),
        ("term", "Mathlib.Logic.Basic", True, 0),
    ]
