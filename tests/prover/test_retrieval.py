import random

import pytest

from leantraj.lean.protocol import IndexedProof
from leantraj.prover.retrieval.analogy import apply_renaming, infer_renaming
from leantraj.prover.retrieval.proof_index import ProofIndex
from leantraj.prover.retrieval.words import extract_words
from leantraj.prover.script.tree import ProofTree


@pytest.mark.parametrize(
    ("old", "new", "tactic", "expected"),
    [
        ("dvd_left", "Nat.dvd_right", "simp [gcd_left, h.right]", "simp [gcd_right, h.left]"),
        ("foldl_nil", "foldr_nil", "rw [List.foldlM_eq, foldl]", "rw [List.foldrM_eq, foldr]"),
        ("le_max", "lt_max", "exact le_trans length_le", "exact lt_trans length_lt"),
        ("left_eq", "right_eq", "left", "left"),
        ("a_b_c", "x_y_z", "rw [a_b]", "rw [a_b]"),
    ],
)
def test_tactic_is_adapted_by_name_differences(old, new, tactic, expected):
    assert apply_renaming(tactic, infer_renaming(old, new)) == expected


def test_adaptation_is_idempotent():
    generator, parts = random.Random(0), ["add", "mul", "le", "left", "get?", "α", "x'"]
    for _ in range(200):
        old, new, stem = generator.sample(parts, 3)
        changes = infer_renaming(f"{stem}_{old}", f"{stem}_{new}")
        names = ("_".join(generator.choices(parts, k=3)) for _ in range(3))
        tactic = f"simp [{old}, {', '.join(names)}]"
        assert apply_renaming(apply_renaming(tactic, changes), changes) == tactic
        assert apply_renaming(tactic, changes).startswith(f"simp [{new},")


def test_earlier_proof_is_aligned_with_the_history():
    tactics = ("unfold size", "split", "rw [size_node]", "omega")
    index = ProofIndex([IndexedProof("t.size > 0", tactics, "size_pos")])
    for written_count in range(4):
        retrieved = index.retrieve_tactics(
            extract_words("t.size ≥ 1"), 3, "other", tactics[:written_count]
        )
        assert max(retrieved, key=lambda each: each.continuation).tactic == tactics[written_count]


def test_proof_on_one_line_keeps_its_steps_apart(session):
    first, second = ProofTree("try exact h", ()), ProofTree("exact hq", (), "rename_i hq")
    line = ProofTree("refine ⟨?_, fun _ => ?_⟩", (first, second)).format_on_one_line()
    goal = session.goal(source="example (p q : Prop) (h : p) : p ∧ (q → q) := by sorry")
    assert "\n" not in line and goal.rank([line]).suggestions[0].closes
