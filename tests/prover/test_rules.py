"""The rule interface, and the structured goal that rules read."""

from leantraj.prover.rules import structure
from leantraj.prover.rules.rule import Rule


def test_new_rule_needs_no_other_change(session, monkeypatch):
    source = "example : ∃ n : Nat, n * n = 5041 := by sorry"
    assert not any(s.closes for s in session.goal(source=source).suggest().suggestions)
    rule = Rule(
        "root", lambda _: ["exact ⟨71, rfl⟩"], lambda context: context.goal.head == "Exists"
    )
    monkeypatch.setattr(structure, "RULES", [*structure.RULES, rule])
    assert session.goal(source=source).suggest().suggestions[0].tactic == "exact ⟨71, rfl⟩"


def test_goals_that_print_alike_have_different_keys(session):
    source = "example : (1 : Nat) = 1 ∧ (1 : Int) = 1 ∧ (1 : Nat) = 1 := by sorry"
    goals = session.goal(source=source).open_goal.checker.run_tactic("refine ⟨?_, ?_, ?_⟩").goals
    assert len({goal.text.partition("\n")[2] for goal in goals}) == 1
    assert goals[0].key == goals[2].key != goals[1].key


def test_renaming_changes_the_key_and_not_the_shape(session):
    checker = session.goal(source="example : ∀ n : Nat, n = n := by sorry").open_goal.checker
    (first,), (second,) = (checker.run_tactic(f"intro {name}").goals for name in "ab")
    assert first.shape == second.shape and first.key != second.key
