"""Proofs with the patterns of the trajectories paper's Table 6."""

import numpy as np
import pytest
from msgspec import structs

from leantraj.core.splits import list_state_pairs
from leantraj.core.steps import NO_GOALS
from leantraj.model import load_model, patterns
from tests.training.toy import build_proof

GOAL = "a * b + b * c ≤ a ^ 2 + b ^ 2 + c ^ 2"
SQUARES = ["h1 : 0 ≤ (a - b) ^ 2", "h2 : 0 ≤ (b - c) ^ 2", "h3 : 0 ≤ (c - a) ^ 2"]


def format_state(target, *facts, variables="a b c : ℝ"):
    return "\n".join([variables, *facts, f"⊢ {target}"])


def format_functional_state(*facts, first="h1 : f 0 = 1", target="False"):
    return format_state(
        target, first, "h2 : ∀ x y, f (x + y) = f x + y", *facts, variables="f : ℕ → ℕ"
    )


def build_script(start, *steps):
    return build_proof("example", [start, *(after for _, after in steps)], [t for t, _ in steps])


def build_square_steps(count):
    return [("have := sq_nonneg _", format_state(GOAL, *SQUARES[: n + 1])) for n in range(count)]


STEP = format_state("(k + 1) ^ 2 ≤ 2 ^ (k + 1)", "ih : k ^ 2 ≤ 2 ^ k", variables="k : ℕ")
PROOFS = {
    patterns.TWO_STEP: build_script(
        f"⊢ ∀ a b c, {GOAL}", ("rintro a b c", format_state(GOAL)), ("nlinarith", NO_GOALS)
    ),
    patterns.ALIGNED: build_script(
        format_state(GOAL), *build_square_steps(3), ("nlinarith", NO_GOALS)
    ),
    patterns.SCAFFOLDED: build_script(
        format_state("a ^ 2 + b ^ 2 + c ^ 2 ≥ a * b + b * c"),
        ("norm_num", format_state(GOAL)),
        *build_square_steps(2),
        ("nlinarith", NO_GOALS),
    ),
    patterns.BOOKKEEPING: build_script(
        format_state("2 ^ n ≥ n ^ 2", "hn : 4 ≤ n", variables="n : ℕ"),
        ("simp [hn]", format_state("n ^ 2 ≤ 2 ^ n", "hn : 4 ≤ n", variables="n : ℕ")),
        ("induction' hn with k hk ih", f"case refl\n⊢ 4 ^ 2 ≤ 2 ^ 4\n\ncase step\n{STEP}"),
        ("norm_num", f"case step\n{STEP}"),
        (
            "cases k <;> simp_all [pow_succ]",
            format_state("j * j + 4 ≤ 2 ^ j * 4", variables="j : ℕ"),
        ),
        ("nlinarith", NO_GOALS),
    ),
    patterns.CONTRADICTION: build_script(
        format_functional_state(first="h1 : f 7 = 3", target="f 0 ≠ 1"),
        ("contrapose! h1", format_functional_state(target="f 7 ≠ 3")),
        (
            "have h3 := h2 0 7",
            format_functional_state("h3 : f (0 + 7) = f 0 + 7", target="f 7 ≠ 3"),
        ),
        ("simp [h1] at h3", format_functional_state("h3 : f 7 = 8", target="f 7 ≠ 3")),
        (
            "have h4 := h2 0 1",
            format_functional_state("h3 : f 7 = 8", "h4 : f (0 + 1) = f 0 + 1", target="f 7 ≠ 3"),
        ),
        (
            "simp [h1] at h4",
            format_functional_state("h3 : f 7 = 8", "h4 : f 1 = 2", target="f 7 ≠ 3"),
        ),
        ("omega", NO_GOALS),
    ),
}


def classify_proof(proof):
    return patterns.classify_pattern(proof, load_model().embed(list_state_pairs(proof.steps)))


@pytest.mark.parametrize("name", patterns.PATTERNS)
def test_classify_pattern_returns_name_and_reason(name):
    pattern = classify_proof(PROOFS[name])
    assert pattern.name == name and pattern.reason and "\n" not in pattern.reason
    assert classify_proof(structs.replace(PROOFS[name], complete=False)) is None


@pytest.mark.parametrize(
    "proof",
    [
        build_script("⊢ P"),
        build_script("⊢ P", ("simp", NO_GOALS)),
        build_script(
            "⊢ P", ("rw [a]", "⊢ Q"), ("rw [b]", "⊢ R"), ("rw [c]", "⊢ S"), ("simp", NO_GOALS)
        ),
        build_script("⊢ P ∧ Q", ("constructor", "⊢ P\n\n⊢ Q"), ("simp", "⊢ Q"), ("simp", NO_GOALS)),
    ],
)
def test_unmatched_proof_has_no_pattern(proof):
    assert classify_proof(proof) is None


def test_distant_fact_steps_are_not_aligned():
    assert (
        patterns.classify_pattern(PROOFS[patterns.ALIGNED], np.array([[0], [2], [4], [5]])) is None
    )


def test_steps_nested_in_have_are_ignored():
    first, *rest = PROOFS[patterns.ALIGNED].steps
    inner = structs.replace(first, tactic="positivity", state_after=NO_GOALS, depth=1)
    steps = [structs.replace(step, index=index) for index, step in enumerate([first, inner, *rest])]
    assert (
        classify_proof(structs.replace(PROOFS[patterns.ALIGNED], steps=steps)).name
        == patterns.ALIGNED
    )
