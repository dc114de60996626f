import json
from pathlib import Path

import pytest

from leantraj.core.errors import LeantrajError
from leantraj.lean.protocol import LimitedTactic, Prefetch
from leantraj.lean.verifier import verify_candidates
from leantraj.prover.input_candidates import Given

CASES = Path(__file__).with_name("cases")
ALLOWED = {
    "never_closes": {"rejected", "progress"},
    "rejected": {"rejected"},
    "uses_sorry": {"uses_sorry"},
    "closes": {"closes"},
}


def get_statuses(suggest_result):
    results = {each.input: "rejected" for each in suggest_result.rejected}
    for each in suggest_result.suggestions:
        assert each.input not in results
        results[each.input] = (
            ("uses_sorry" if each.uses_sorry else "closes") if each.closes else "progress"
        )
    return [results[index] for index in range(len(results))]


@pytest.mark.parametrize(
    "case", json.loads((CASES / "checks.json").read_text()), ids=lambda c: c["why"]
)
def test_checker_cases_have_expected_statuses(session, case):
    inputs = [(tactic, kind) for kind in ALLOWED for tactic in case.get(kind, [])]
    tactics = [tactic for tactic, _ in inputs]
    suggest_result = session.suggest(
        CASES / "Checks.lean", case["line"], candidates=tactics, timeout=2
    )
    for (tactic, kind), status in zip(inputs, get_statuses(suggest_result), strict=True):
        assert status in ALLOWED[kind], tactic


def test_programs_are_refused_before_they_run(session, tmp_path):
    write = f'IO.FS.writeFile "{tmp_path / "ran"}" ""'
    goal = session.goal(
        source=f'import Lean\nmacro "sly" : tactic => `(tactic| run_tac {write})\n'
        "example : True := by sorry"
    )
    suggest_result = goal.rank(
        [
            f"run_tac {write}",
            "sly",
            "first | fail | (try sly)",
            f"exact by_elab do {write}; pure (.const ``trivial [])",
            "set_option debug.skipKernelTC true in trivial",
        ]
    )
    assert [each.status for each in suggest_result.rejected] == ["refused"] * 5
    assert not (tmp_path / "ran").exists()


def test_kernel_rejection_overrides_the_elaborator(session):
    goal = session.goal(
        source='import Lean\nelab "cheat" : tactic => do\n'
        "  (← Lean.Elab.Tactic.getMainGoal).assign (.const ``trivial [])\n"
        "example : False := by sorry"
    )
    (rejected,) = goal.rank(["cheat"]).rejected
    assert rejected.status == "refused" and "kernel" in rejected.error


def test_other_axioms_are_refused_at_any_depth(session):
    goal = session.goal(
        source="axiom wish : False\ntheorem granted : False := by exact wish\n"
        "example : 1 = 2 := by sorry"
    )
    (rejected,) = goal.rank(["exact granted.elim"]).rejected
    assert "wish" in rejected.error


def test_admission_under_a_binder_is_no_step(session):
    goal = session.goal(source="example : ∀ n : Nat, n < n ∧ n = n := by sorry")
    assert get_statuses(goal.rank(["intro n; refine ⟨sorry, ?_⟩", "intro n"])) == [
        "rejected",
        "progress",
    ]


def test_candidate_crash_does_not_affect_other_candidates(session):
    goal = session.goal(
        source='import Lean\nelab "die" : tactic => IO.Process.exit 9\nexample : True := by sorry'
    )
    assert get_statuses(goal.rank(["trivial", "die", "decide"])) == ["closes", "rejected", "closes"]


def test_given_candidates_are_returned_once_in_prior_order(session):
    goal = session.goal(source="example (a : Nat) : a = a := by sorry")
    suggest_result = goal.rank(
        [Given("rfl", 0.1), Given("omega", 0.9), Given("rfl", 0.5), "", "nope"]
    )
    assert [each.input for each in suggest_result.suggestions] == [1, 2, 0]
    assert [(each.input, each.status) for each in suggest_result.rejected] == [
        (3, "error"),
        (4, "error"),
    ]


def test_exact_search_is_replaced_by_its_result(session):
    goal = session.goal(source="example (a b : Nat) : Nat.gcd a b = Nat.gcd b a := by sorry")
    assert [each.tactic for each in goal.rank(["exact?"]).suggestions] == ["exact Nat.gcd_comm a b"]


def test_no_answer_depends_on_the_number_of_threads(session, monkeypatch):
    source = "example (xs ys : List Nat) : (xs ++ ys).sum = ys.sum + xs.sum ∨ xs = [] := by sorry"
    tactics = ["left", "right", "simp", "nope", "repeat skip", "induction xs", "grind", "omega"]
    results = []
    for threads in ("1", "5"):
        monkeypatch.setenv("LEANTRAJ_THREADS", threads)
        goal = session.goal(source=source)
        results.append((goal.suggest(), session.goal(source=source, timeout=1).rank(tactics)))
    assert results[0] == results[1] and len(results[0][1].suggestions) >= 4


def test_first_closing_candidate_is_selected_regardless_of_duration(session, monkeypatch):
    monkeypatch.setenv("LEANTRAJ_THREADS", "4")
    checker = session.goal(source="example : True := by sorry").open_goal.checker
    tactics = ["fail", "sleep 300; trivial", "repeat skip", "trivial", "decide"]
    results = checker.run_tactics(list(map(LimitedTactic, tactics)), stop_when_closed=True)
    assert [(each.tactic, each.closes) for each in results] == [("fail", False), (tactics[1], True)]


def test_crash_is_not_attributed_to_a_slower_candidate(session, monkeypatch):
    monkeypatch.setenv("LEANTRAJ_THREADS", "2")
    goal = session.goal(
        source='import Lean\nelab "die" : tactic => IO.Process.exit 9\nexample : True := by sorry'
    )
    assert get_statuses(goal.rank(["sleep 300; trivial", "die"])) == ["closes", "rejected"]


def test_bad_number_of_threads_is_named(session, monkeypatch):
    monkeypatch.setenv("LEANTRAJ_THREADS", "many")
    with pytest.raises(LeantrajError, match="LEANTRAJ_THREADS is 'many'"):
        session.goal(source="example : True := by sorry").rank(["trivial"])


def test_error_keeps_its_goal_and_drops_the_folded_diagnostics(session):
    goal = session.goal(source="example (f : Nat → Nat) (a : Nat) : f a = a := by sorry")
    (rejected,) = goal.rank(["grind"]).rejected
    assert "⊢ False" in rejected.error and "[grind]" not in rejected.error


def test_error_shows_names_and_its_goal_as_the_file_does(session):
    goal = session.goal(
        source="namespace Shop\ndef price (n : Nat) := n + 1\n"
        "example (n : Nat) (h : price n = 3) : price (n + n) = 5 := by sorry"
    )
    missing, mismatch = goal.rank(["assumption", "exact h"]).rejected
    assert missing.error.endswith(goal.state) and "⊢ price (n + n) = 5" in goal.state
    assert "price n = 3" in mismatch.error and "Shop.price" not in mismatch.error


def test_state_does_not_depend_on_the_candidates_before_it(session, monkeypatch):
    monkeypatch.setenv("LEANTRAJ_THREADS", "1")
    source = "example (n : Nat) (h : ∀ k, k ≤ n → Nat.succ k ≠ 0) : ∀ m, m ≤ n := by sorry"
    matching = "have e : (match n with | {} => 1 | _ => 2) ≠ 0 := by split <;> decide"
    tactics = ["intro m", "intro k", "intro n", "intro Nat", "intro", "revert h"]
    tactics += [matching.format(0), matching.format(7), "set_option pp.all true in skip"]

    def get_states(selected):
        return {
            s.tactic: s.state_after for s in session.goal(source=source).rank(selected).suggestions
        }

    alone = {tactic: get_states([tactic])[tactic] for tactic in tactics}
    assert get_states(tactics) == get_states(tactics[::-1]) == alone
    assert "| 7 =>" in alone[matching.format(7)]


@pytest.mark.parametrize("counterexample_count", [None, 0, 1, 5])
def test_prefetch_does_not_change_results(session, counterexample_count):
    checker = session.goal(
        source="theorem hoped (a : Nat) : a ≤ a * a := by sorry\n"
        "example (a : Nat) : a = 0 ∨ a ≤ a * a := by sorry",
        line=2,
    ).open_goal.checker
    tactics = ["left", "right", "exact .inr (hoped a)"]
    prefetch = (
        None if counterexample_count is None else Prefetch(tuple(tactics), counterexample_count)
    )
    checker.run_tactics(list(map(LimitedTactic, tactics)), prefetch=prefetch)
    assert [each.admitted for each in verify_candidates(checker, tactics)] == [(), (), ("hoped",)]
    left, right = checker.find_counterexamples(tactics[:2])
    assert left in ("a := 1", "a := 2", "a := 3") and right is None


def test_audit_may_take_longer_than_a_candidate(session):
    goal = session.goal(
        source="theorem slow : True ∧ True := by sleep 2500; trivial\nexample : True := by sorry",
        timeout=0.5,
    )
    worker = goal.open_goal.checker.transport.focus.document.imports.get_worker()
    assert get_statuses(goal.rank(["exact slow.1"])) == ["closes"] and worker.is_alive


def test_lossless_steps_do_not_use_up_the_tests_for_counterexamples(session):
    goal = session.goal(source="example : ∀ a : Nat, a = 0 ∨ 0 < a := by sorry")
    lossless = [Given(f"intro a{number}", 1e6) for number in range(6)]
    reasons = {s.input: s.reason for s in goal.rank(["intro a; left", *lossless]).suggestions}
    assert [index for index, reason in reasons.items() if "is false" in reason] == [0]
