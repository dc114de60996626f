import io
import json
import random

import pytest

from leantraj.api.session import Session
from leantraj.core.errors import LeantrajError
from leantraj.corpus.extract import extract
from leantraj.prover.input_candidates import Given, read_candidates

CURSORS = """\
theorem t (p q : Prop) (hp : p) (hq : q) (n : Nat) : p ∧ q ∧ 0 + n = n := by
  refine ⟨?_, ?_, ?_⟩

  · exact hp
  · skip; sorry
  induction n with
  | zero => rfl
  | succ n ih =>
    have k : q := sorry
    -- what now?

theorem u : True := by

theorem v : 1 = 1 := sorry
"""
#: Nothing but this tactic of the user's own proves `Hidden`.
SECRET = """\
-- A trick that only its author knows.
inductive Known : Nat → Prop | mk (n : Nat) : n % 7 = 3 → Known n
def Hidden (n : Nat) := ∃ k, Known (k * n)
macro "by_trick" : tactic => `(tactic| exact ⟨94, .mk _ rfl⟩)
"""
USE, ASK = "theorem used : Hidden 1 := by by_trick\n", "theorem asked : Hidden 8 := by sorry\n"


@pytest.mark.parametrize(
    ("line", "column", "target", "goals"),
    [
        (2, None, "p ∧ q ∧ 0 + n = n", 1),
        (3, None, "p", 3),
        (4, None, "p", 1),
        (5, 8, "q", 1),
        (7, None, "0 + 0 = 0", 1),
        (9, 14, "q", 1),
        (10, None, "0 + (n + 1) = n + 1", 1),
        (13, None, "True", 1),
        (14, None, "1 = 1", 1),
    ],
)
def test_goal_at_a_cursor(session, line, column, target, goals):
    state = session.goal(source=CURSORS, line=line, column=column).state
    assert (state.split("\n\n")[0].rpartition("⊢ ")[2], state.count("⊢")) == (target, goals)


def test_suggest_closes_the_example_goal(cli, repository):
    done = cli("suggest", "--file", "lean_project/Foo.lean", "--line", 42, "--json", cwd=repository)
    suggestions = json.loads(done.stdout)["suggestions"]
    assert len(suggestions) == 5 and suggestions[0]["closes"]
    assert len({each["state_after"] for each in suggestions}) == 5
    assert all(each["reason"] and each["delta"] for each in suggestions)


def test_every_suggestion_works_when_pasted(session, repository, lean_file):
    source = (repository / "lean_project" / "Foo.lean").read_text()
    suggestions = session.goal(source=source).suggest(8).suggestions
    assert len(suggestions) == 8
    for each in suggestions:
        file = lean_file(source.replace("    sorry", f"    {each.tactic}"))
        last = session.trace("toList_mirror", file=file, rank=False).steps[-1]
        assert (last.tactic, last.state_after) == (each.tactic, each.state_after)


def test_text_after_the_cursor_does_not_affect_suggestions(session, tmp_path):
    start = f"{SECRET}theorem t (a b : Nat) (h : a < b) : Hidden 8 ∧ a < b + 2 := by\n"
    start += "  refine ⟨?_, ?_⟩\n"
    endings = ["  sorry\n", f"  by_trick\n  omega\n{USE}", "  exact (((\n"]
    results = [session.goal(source=start + each, line=7).suggest() for each in endings]
    with Session(tmp_path) as cold:
        results.append(cold.goal(source=start + endings[1], line=7).suggest())
    assert results[0].suggestions and all(result == results[0] for result in results)


def test_later_arms_are_no_part_of_the_history(session):
    start = "example (a : Nat) : a ≤ a + 2 := by\n  calc a ≤ a + 1 := by sorry\n"
    endings = ["    _ ≤ a + 2 := by omega", "    _ = 1 + a := by omega\n    _ ≤ a + 2 := by omega"]
    first, second = (session.goal(source=start + each).open_goal.location for each in endings)
    assert first == second and [edit.head for edit in first.history] == ["calc"]


def list_closing_tactics(suggest_result):
    return [
        tactic
        for each in suggest_result.suggestions
        if each.closes
        for tactic in (each.tactic, *each.also)
    ]


def test_earlier_proofs_in_the_file_are_retrieved(session):
    assert not list_closing_tactics(session.goal(source=SECRET + ASK).suggest())
    assert "by_trick" in list_closing_tactics(session.goal(source=SECRET + USE + ASK).suggest())


def test_imported_proofs_are_retrieved(make_project):
    root = make_project({"A": SECRET + USE, "B": f"import Demo.A\n{ASK}"})
    with Session(root) as session:
        assert "by_trick" in list_closing_tactics(session.suggest("Demo/B.lean", 2))


def test_corpus_retrieval_excludes_the_current_file(session, lean_file, tmp_path):
    other, own = lean_file(SECRET + USE, "Other.lean"), lean_file(SECRET + ASK + USE, "Own.lean")
    for file, helps in ((other, True), (own, False)):
        extract(str(file), tmp_path / file.stem)
        assert (
            bool(list_closing_tactics(session.suggest(own, 5, corpora=[tmp_path / file.stem])))
            == helps
        )


def test_step_that_makes_the_goal_false_comes_last(session):
    goal = session.goal(source="example (a b : Nat) : a < b ∨ b ≤ a := by sorry")
    suggest_result = goal.rank([Given("left", 0.99), Given("cases a", 0.01)])
    assert [each.tactic for each in suggest_result.suggestions] == ["cases a", "left"]
    assert "false for a :=" in suggest_result.suggestions[1].reason


def test_goal_after_continues_from_any_candidate(session):
    goal = session.goal(source="example (p : Prop) : p → p := by sorry")
    later = goal.after(goal.rank(["intro h"]).suggestions[0])
    session.goal(source="example : True := by sorry")  # Another proof takes the worker meanwhile.
    assert later.after(later.rank(["exact h"]).suggestions[0]).solved


def test_theorem_that_the_model_saw_is_flagged(session):
    trace = session.trace("List.reverse_append")
    assert any("was trained on List.reverse_append" in note for note in trace.notes)


def test_candidate_file_formats_are_parsed():
    generator = random.Random(0)
    tactics = ["simp [h]", "{ omega }", 'exact "a"', "exact ⟨α, rfl⟩"]
    for _ in range(50):
        forms = [(t, json.dumps(t), json.dumps({"tactic": t, "prior": 1})) for t in tactics]
        text = generator.choice(["\n", "\r\n", "\n\n", " \r\n"]).join(map(generator.choice, forms))
        data = text.encode(generator.choice(["utf-8", "utf-8-sig"]))
        assert [each.tactic for each in read_candidates(io.BytesIO(data))] == tactics


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b'rfl\n{"tactik": 1}', "Line 2"),
        ("rfl".encode("utf-16"), "UTF-8"),
        (b"a\n" * 10_001, "batches"),
    ],
    ids=["JSON", "encoding", "size"],
)
def test_bad_candidate_files(data, message):
    with pytest.raises(LeantrajError, match=message):
        read_candidates(io.BytesIO(data))


def test_sibling_proof_is_adapted(session):
    source = (
        'macro "use_it" n:ident : tactic => `(tactic| exact ⟨$n, by decide⟩)\n'
        "def key_left := 71\ndef key_right := 83\n"
        "theorem root_left : ∃ n : Nat, n * n = 5041 := by use_it key_left\n"
        "theorem root_right : ∃ n : Nat, n * n = 6889 := by sorry\n"
    )
    assert "use_it key_right" in list_closing_tactics(session.goal(source=source).suggest())
