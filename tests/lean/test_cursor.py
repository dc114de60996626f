"""Which goal a cursor is at, and which declaration a name stands for."""

import pytest

from leantraj.api.session import Session
from leantraj.core.errors import LeantrajError
from leantraj.corpus import read_proofs
from leantraj.corpus.extract import extract
from leantraj.prover.suggest import expand_goal

FACT = 'macro "fact " n:ident " : " t:term " := " p:term : command => `(theorem $n : $t := $p)\n'
NESTED = "theorem t (a : Nat) : [a] ≠ [] := by\n  have h : a + 1 = 1 + a := by\n    skip\n{}\n"


@pytest.mark.parametrize("blank", ["    ", ""])
def test_empty_arm_has_its_goal(session, blank):
    source = f"theorem t (a : Nat) : 0 + a = a := by\n  induction a with\n  | zero =>\n{blank}\n"
    goal = session.goal(source=f"{source}  | succ n ih => omega\n", line=4)
    assert goal.state == "case zero\n⊢ 0 + 0 = 0"


@pytest.mark.parametrize("blank", ["  ", ""])
@pytest.mark.parametrize(("column", "target"), [(2, "[a] ≠ []"), (4, "a + 1 = 1 + a")])
def test_column_of_a_blank_line_selects_the_block(session, blank, column, target):
    assert session.goal(source=NESTED.format(blank), line=4, column=column).state.endswith(
        f"⊢ {target}"
    )


def test_cursor_inside_a_step_gets_a_note(session):
    source = (
        "example (a b : Nat) : (a + b) * 2 = (b + a) * 2 := by\n  conv =>\n    lhs\n"
        "    rw [Nat.add_comm]\n"
    )
    assert "at line 2, column 2" in session.goal(source=source, line=4).notes[0]
    assert not session.goal(source=source, line=2).notes


@pytest.mark.parametrize("opening", ["open", "open scoped"])
def test_term_level_open_applies_to_candidates(session, opening):
    source = (
        'namespace Arithmetic\nscoped macro "finish" : tactic => `(tactic| omega)\nend Arithmetic\n'
        f"theorem t (n : Nat) : n < n + 1 := {opening} Arithmetic in by\n  sorry\n"
    )
    suggest_result = session.goal(source=source).rank(["finish"])
    assert [each.closes for each in suggest_result.suggestions] == [True], suggest_result.rejected


def test_escaped_name_gets_the_candidates_of_a_plain_one(session):
    def list_candidates(name):
        source = (
            f"theorem t ({name} : List Nat) : {name} = [] ∨ ∃ x xs, {name} = x :: xs := by sorry"
        )
        steps = expand_goal(session.goal(source=source).open_goal).steps
        return {
            each.result.tactic.replace(name, "NAME") for each in steps if name in each.result.tactic
        }

    assert {"cases NAME", "induction NAME"} <= list_candidates("«from»") & list_candidates("items")


def test_theorem_of_a_custom_command_is_traced(session, lean_file, tmp_path):
    notation = (
        'macro "define " p:term : command => `(notation "stored" => $p)\n'
        "define (by exact 1 : Nat)\n"
    )
    file = lean_file(
        f"{FACT}{notation}namespace A\nfact one_le : ∀ n : Nat, stored ≤ n + 1 := by\n"
        f"  intro n\n  omega\n"
    )
    extract(file, tmp_path / "corpus")
    (proof,) = read_proofs(tmp_path / "corpus")
    assert (proof.id, [step.tactic for step in proof.steps]) == ("A.one_le", ["intro n", "omega"])
    assert len(session.trace("one_le", file=file, rank=False).steps) == 2


@pytest.mark.parametrize(
    "body",
    [
        "by\n  exact helper a b\nwhere\n  helper (x y : Nat) : x + y = y + x := by\n    omega\n",
        "by\n  let rec helper (x y : Nat) : x + y = y + x := by omega\n  exact helper a b\n",
    ],
)
def test_helper_is_traced_by_its_name(tmp_path, lean_file, body):
    lean_file(f"theorem outer (a b : Nat) : a + b = b + a := {body}")
    with Session(tmp_path) as session:
        trace = session.trace("outer.helper", rank=False)
    assert (trace.theorem, [(s.tactic, s.depth) for s in trace.steps]) == (
        "outer.helper",
        [("omega", 0)],
    )


def test_name_from_an_attribute_leads_to_its_source(session, lean_file):
    file = lean_file(
        "structure A where\n  n : Nat\nstructure B where\n  n : Nat\n"
        "@[ext]\ntheorem A.same {a b : A} (h : a.n = b.n) : a = b := by cases a; cases b; "
        "simp_all\n"
        "theorem B.same {a b : B} (h : a.n = b.n) : a = b := by cases a; cases b; simp_all\n"
        "attribute [ext] B.same\n"
    )
    trace = session.trace("A.same_iff", file=file, rank=False)
    assert trace.theorem == "A.same" and "generated from A.same" in trace.notes[0]
    with pytest.raises(LeantrajError, match=r"generated from B\.same"):
        session.trace("B.same_iff", file=file, rank=False)


def test_cyclic_proof_is_traced_with_the_kernels_error(session, lean_file):
    file = lean_file("theorem bad : True ∧ 1 = 2 := by\n  constructor\n  trivial\n  apply ?right\n")
    trace = session.trace("bad", file=file)
    assert len(trace.steps) == 3 and not trace.complete and "(kernel)" in trace.notes[0]


def test_minimized_tactic_is_not_its_own_alternative(session):
    goal = session.goal(source=NESTED.format("  "), line=4, column=2)
    best = goal.suggest().suggestions[0]
    assert best.also and best.tactic not in best.also
