"""The kernel, axiom and termination checks of given candidates."""

import io
from math import inf

import pytest

from leantraj import Given
from leantraj.prover.input_candidates import read_candidates

RECURSIVE = {
    "structural": "theorem t (n : Nat) : 0 + n = n := by\n  match n with\n  | 0 => rfl\n"
    "  | k + 1 => sorry\n",
    "well-founded": "theorem t (n : Nat) : 0 + n = n := by\n  if h : n = 0 then rw [h] else\n"
    "  obtain ⟨k, e⟩ : ∃ k, n = k + 1 := ⟨n - 1, by omega⟩\n  rw [e]\n  sorry\ntermination_by n\n",
}


def get_results(suggest_result):
    results = {each.input: each.status for each in suggest_result.rejected}
    for each in suggest_result.suggestions:
        results[each.input] = "closes" * each.closes + "+sorry" * each.uses_sorry
    return [results[index] for index in range(len(results))]


@pytest.mark.parametrize("case", RECURSIVE)
def test_recursive_call_is_accepted_if_it_terminates(session, case):
    goal = session.goal(source=RECURSIVE[case])
    candidates = ["exact congrArg (· + 1) (t k)", "exact t (k + 1)", "have ih := t k"]
    suggest_result = goal.rank(candidates)
    assert get_results(suggest_result) == ["closes", "refused", ""], suggest_result.rejected


def test_cycle_through_a_mutual_sibling_is_refused(session):
    source = "mutual\ntheorem t : 1 = 2 := by sorry\ntheorem u : 1 = 2 := by exact t\nend\n"
    assert get_results(session.goal(source=source).rank(["exact u"])) == ["refused"]


def test_admitted_termination_proof_is_flagged(session):
    source = "theorem t (n : Nat) : n < n := by\n  sorry\ntermination_by n\ndecreasing_by sorry\n"
    assert get_results(
        session.goal(source=source).rank(["exact absurd (t (n + 1)) (by omega)"])
    ) == ["closes+sorry"]


def test_cyclic_assignment_is_refused(session):
    goal = session.goal(
        source="theorem t : True ∧ False := by\n  constructor\n  trivial\n  sorry\n"
    )
    assert get_results(goal.rank(["apply ?right"])) == ["refused"]
    goal = session.goal(source="theorem t : False ∧ False := by\n  constructor\n  sorry\n")
    assert get_results(goal.rank(["apply ?right; apply ?left"])) == ["refused"]


@pytest.mark.parametrize(
    "proof",
    [
        "by\n  have h := bad\n  sorry",
        "have h := bad; by\n  sorry",
        "by\n  have h : 1 = 2 := by stop rfl\n  sorry",
        "by\n  obtain ⟨h, -⟩ := And.intro bad trivial\n  sorry",
        "match bad with\n  | h => by sorry",
    ],
)
def test_uses_sorry_covers_the_proof_so_far(session, proof):
    source = f"theorem bad : 1 = 2 := by stop rfl\ntheorem t : 1 + 0 = 2 := {proof}\n"
    assert get_results(session.goal(source=source).rank(["exact h"])) == ["closes+sorry"]


def test_uses_sorry_covers_the_steps_of_goal_after(session):
    goal = session.goal(source="theorem bad : 1 = 2 := by stop rfl\nexample : 1 + 0 = 2 := sorry")
    goal = goal.after(goal.rank(["have h := bad"]).suggestions[0])
    assert get_results(goal.rank(["exact h"])) == ["closes+sorry"]


def test_files_heartbeat_limit_holds(session):
    source = (
        "set_option maxHeartbeats 200 in\n"
        "theorem t (a b c d : Nat) (h : a + b ≤ c) (k : c + d < 7) :"
        " a * 2 + b ≤ 14 ∧ a % 3 + b % 5 + c % 7 < 20 := by\n  sorry\n"
    )
    goal = session.goal(source=source)
    assert get_results(goal.rank(["omega"])) == ["timeout"]
    assert "omega" not in [each.tactic for each in goal.suggest().suggestions]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (['"prior": 0', '"prior": 0.1', '"prior": 0.7'], [2, 1, 0]),
        (['"prior": -Infinity', '"prior": -90', '"prior": -80'], [2, 1, 0]),
        (['"prior": -1', '"prior": 0', '"prior": -2'], [1, 0, 2]),
        (['"log_prior": -1', '"log_prior": 0', '"log_prior": -Infinity'], [1, 0, 2]),
        (['"prior": 1', '"prior": 5', '"prior": 2'], [1, 2, 0]),
    ],
)
def test_priors_order_the_candidates(session, lines, expected):
    text = "".join(f'{{"tactic": "rfl", {line}}}\n' for line in lines)
    suggest_result = session.goal(source="example : 1 = 1 := sorry").rank(
        read_candidates(io.BytesIO(text.encode()))
    )
    assert [each.input for each in suggest_result.suggestions] == expected


def test_probability_of_zero_ranks_after_every_other_candidate(session):
    goal = session.goal(source="example : 1 = 1 ∧ 2 = 2 := sorry")
    suggest_result = goal.rank([Given("decide", 0), Given("simp", -inf), Given("constructor", 0.1)])
    assert suggest_result.suggestions[0].input == 2
