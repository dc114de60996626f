"""The rules for Mathlib. They run on recorded goals, and with a real Mathlib if there is one.

LEANTRAJ_TEST_MATHLIB names a Lean file with Mathlib's imports, in a built project. With
LEANTRAJ_TEST_RECORD=1, the goals are recorded again.
"""

import os
from pathlib import Path

import msgspec
import pytest

from leantraj import Session
from leantraj.core.goal import GoalInfo
from leantraj.lean.protocol import GoalLocation
from leantraj.prover.context import GoalContext
from leantraj.prover.forward.fact import NAME
from leantraj.prover.forward.screening import generate_new_facts
from leantraj.prover.retrieval.proof_index import ProofIndex, ProofIndexes
from leantraj.prover.rules.registry import list_direct_rules

RECORDING = Path(__file__).with_name("mathlib_goals.json")
HEADER = os.environ.get("LEANTRAJ_TEST_MATHLIB")
#: Each statement, with a tactic that the rules must generate for it.
CASES = {
    "(x y : ℝ) : 4 * x * y ≤ x ^ 2 + 4 * y ^ 2": "linarith [sq_nonneg (x - 2 * y)]",
    "(x : ℝ) (h : 1 ≤ x) : x ≤ x ^ 2 + x ^ 3 - 1": "linarith [",
    "(a b : ℝ) (h : a + b = 3) (k : a * b = 1) : a ^ 2 + b ^ 2 = 7":
        "linear_combination (a + b + 3) * h - 2 * k",
    "(x : ℝ) (h : x ^ 2 = 3 * x - 2) : x < 3": "have h₁ : (x - ",
    "(a c : ℝ) (h : a ≠ 0) : ∃ x, a * x = c + 1": "refine ⟨(c + 1) / a, ?_⟩",
    "(a b : ℝ) (h : a < b) : ∃ x, a < x ∧ x < b": "refine ⟨(a + b) / 2, ?_⟩",
    ": ∃ m n : ℕ, m ^ 2 + n ^ 2 = 85": "refine ⟨2, 9, ?_⟩",
    "(a b : ℤ) : a - b ∣ a ^ 2 - b ^ 2": "exact ⟨a + b, by ring⟩",
    "(n : ℤ) : 2 ∣ n ^ 2 + n": "obtain ⟨k, rfl | rfl⟩ : ∃ k, n = 2 * k ∨ n = 2 * k + 1",
    "(n : ℕ) : 2 ^ n % 3 ≠ 0": "obtain ⟨k, rfl | rfl⟩ : ∃ k, n = 2 * k ∨ n = 2 * k + 1",
    "(n : ℕ) (h : n * n = 49) : n = 7": "have h₁ : n ≤ 7 := by nlinarith",
    "(n : ℕ) (h : n < 9) : n * n ≠ 50": "interval_cases n <;> omega",
    "(n : ℕ) (h : 3 ≤ n) : 2 * n < 2 ^ n": "induction n, h using Nat.le_induction",
    "(n : ℕ) : ∑ i ∈ Finset.range n, (1 / 3 : ℝ) ^ i < 2": "have hsum : ",
    "(f : ℝ → ℝ) (h : ∀ x, f (2 * x + 1) = x) : f 7 = 3": "have h₁ := h 3",
    "(x : ℝ) (h : 0 ≤ x) : √x ≤ x + 1": "have h₁ : √x ^ 2 = x := Real.sq_sqrt (by positivity)",
    "(x : ℝ) (h : 2 < x) : 1 / (x - 2) + x ≥ 4": "have h₁ : 0 < x - 2 := by linarith",
    "(s : Finset ℕ) (h : ∀ n, n ∈ s ↔ n ∣ 6) : s.card = 4": "have hs : s = {1, 2, 3, 6} := ?_",
    "(x : ℝ) (h : |x - 1| < 2) : x < 3": "rw [abs_lt] at h",
    "(f : ℕ → ℝ) (h : ∀ᶠ n in .atTop, 1 < f n) : ∀ᶠ n in .atTop, 0 < f n":
        "filter_upwards [h] with x hx",
}  # fmt: skip


def list_matching_tactics(goal, prefix):
    context = GoalContext(None, GoalLocation(""), ProofIndexes(ProofIndex(), ProofIndex()), goal)
    tactics = [c.tactic for rule in list_direct_rules(1) for c in rule.propose(context)]
    tactics += [t.replace(NAME, "h₁") for fact in generate_new_facts(context) for t in fact]
    return [tactic for tactic in tactics if tactic.startswith(prefix)]


def load_goal(statement):
    keywords, goals = msgspec.json.decode(
        RECORDING.read_bytes(), type=tuple[frozenset[str], dict[str, GoalInfo]]
    )
    return msgspec.structs.replace(goals[statement], keywords=keywords)


@pytest.mark.skipif(not HEADER, reason="LEANTRAJ_TEST_MATHLIB is not set")
def test_lean_accepts_the_generated_tactics_and_the_search_finishes():
    header, goals, keywords = Path(HEADER).read_text("utf-8"), {}, ()
    with Session(Path(HEADER).parent) as session:
        for statement, prefix in CASES.items():
            goal = session.open_statement(f"example {statement}", header)
            info = goal.open_goal.checker.inspect_goal(with_terms=True)
            results = goal.run_all(list_matching_tactics(info, prefix))
            assert any(result.goal for result in results), (statement, results)
            assert goal.search(60).proof, statement
            keywords = sorted(info.keywords)
            goals[statement] = msgspec.structs.replace(info, keywords=frozenset())
    if os.environ.get("LEANTRAJ_TEST_RECORD"):
        RECORDING.write_bytes(msgspec.json.encode([keywords, goals]))


@pytest.mark.parametrize("statement", CASES)
def test_rules_generate_the_expected_tactic(statement):
    assert list_matching_tactics(load_goal(statement), CASES[statement])


def test_tactic_that_is_not_imported_is_not_offered():
    goal = load_goal(statement := next(iter(CASES)))
    without_linarith = msgspec.structs.replace(goal, keywords=goal.keywords - {"linarith"})
    assert not list_matching_tactics(without_linarith, CASES[statement])
    assert list_matching_tactics(without_linarith, "norm_num")
