"""The best-first search, over a checker that reads its goals from a table."""

import random
from collections import Counter
from dataclasses import dataclass

import pytest

from leantraj.prover.search.best_first import Application, BestFirstSearch, Expansion, SearchLimits


@dataclass(frozen=True)
class Goal:
    key: str
    tag: str = ""


class TableChecker:
    """`table[goal]` lists `(tactic, subgoals, level)`. A string of subgoals has one letter each."""

    def __init__(self, table, invalid=(), unprovable=""):
        self.table, self.invalid, self.unprovable = table, invalid, unprovable
        self.returned, self.expansions = set(), []

    def expand_goal(self, goal, level, may_branch):
        self.expansions.append((goal.key, level))
        if goal.key in self.unprovable:
            return Expansion(is_unprovable=True)
        rows = [
            r for r in self.table.get(goal.key, ()) if r[2] <= level and r[0] not in self.returned
        ]
        rows = [row for row in rows if not row[1]][:1] or rows
        self.returned.update(row[0] for row in rows)
        return Expansion([Application(t, list(map(Goal, goals)), 1.0) for t, goals, _ in rows])

    def verify_application(self, goal, application):
        return application.tactic not in self.invalid


def generate_proofs(checker, is_timed_out=lambda: False, **limits):
    limits = SearchLimits(**{"level_costs": (1.5, 3.5)} | limits)
    return BestFirstSearch(checker, Goal("r"), limits, is_timed_out).generate_proofs()


def list_proofs(checker, **options):
    return [proof.format_on_one_line() for proof in generate_proofs(checker, **options)]


def test_shared_subgoal_is_expanded_once_at_each_level():
    checker = TableChecker(
        {"r": [("left", "ab", 0), ("right", "aac", 0)], "a": [("a", "", 2)], "c": [("c", "", 0)]}
    )
    assert list_proofs(checker) == ["right; a; a; c"]
    assert max(Counter(checker.expansions).values()) == 1


def test_cycle_proves_nothing():
    table = {"r": [("r", "a", 0)], "a": [("to_b", "b", 0), ("to_r", "r", 0)], "b": [("b", "a", 0)]}
    assert list_proofs(TableChecker(table)) == []
    table["b"].append(("exit", "", 2))
    assert list_proofs(TableChecker(table)) == ["r; to_b; exit"]


@pytest.mark.parametrize(
    ("options", "expansion_count"),
    [({"max_expansions": 2}, 2), ({"is_timed_out": lambda: True}, 0), ({"max_depth": 1}, 6)],
)
def test_exhausted_budget_ends_the_search(options, expansion_count):
    table = {"r": [("r", "a", 0)], "a": [("a", "b", 0)], "b": [("b", "", 0)]}
    assert list_proofs(TableChecker(table)) == ["r; a; b"]
    checker = TableChecker(table)
    assert list_proofs(checker, **options) == []
    assert len(checker.expansions) == expansion_count


def test_proof_that_fails_in_place_is_followed_by_the_others():
    table = {
        "r": [("one", "", 0), ("two", "", 0), ("three", "a", 0), ("four", "a", 0)],
        "a": [("a", "", 1)],
    }
    assert list_proofs(TableChecker(table)) == ["one", "two", "three; a", "four; a"]


def test_unprovable_goal_is_not_expanded_again():
    checker = TableChecker({"r": [("r", "ab", 0)], "b": [("b", "", 0)]}, unprovable="a")
    assert list_proofs(checker) == []
    assert [key for key, _ in checker.expansions if key != "r"] == ["a"]


def test_search_finds_a_valid_proof_exactly_when_one_exists():
    generator, goals, outcomes = random.Random(0), "rabcdefg", Counter()
    for _ in range(500):
        table = {
            goal: [
                (
                    f"{goal}{index}",
                    generator.choices(goals, k=generator.choice([0, 1, 1, 2, 2, 3])),
                    generator.randrange(3),
                )
                for index in range(generator.randrange(4))
            ]
            for goal in goals
        }
        invalid = {row[0] for rows in table.values() for row in rows if generator.random() < 0.2}
        valid = {
            row[0]: (goal, row[1]) for goal in goals for row in table[goal] if row[0] not in invalid
        }
        provable = set()
        for _ in goals:
            provable |= {goal for goal, subgoals in valid.values() if provable.issuperset(subgoals)}
        proofs = list(generate_proofs(TableChecker(table, invalid)))
        assert bool(proofs) == ("r" in provable), table
        assert len({proof.tactic for proof in proofs}) == len(proofs)
        pending = [("r", proof) for proof in proofs]
        for goal, proof in pending:
            assert valid[proof.tactic][0] == goal
            pending += zip(valid[proof.tactic][1], proof.children, strict=True)
        outcomes[bool(proofs)] += 1
    assert min(outcomes[True], outcomes[False]) > 100
