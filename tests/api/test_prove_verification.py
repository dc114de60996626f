"""`prove`: what is called proved, what is written, and what is left with a reason."""

import pytest

from leantraj.core.errors import LeantrajError

REJECTED_BY_KERNEL = "theorem bad : True ∧ 1 = 2 := by\n  constructor\n  trivial\n  apply ?right\n"
MARKED = "def Marked (n : Nat) : Prop := ∃ k, n = k * k * k + 7\n"
FACT = 'macro "fact " n:ident " : " t:term " := " p:term : command => `(theorem $n : $t := $p)\n'

PROVABLE = {
    "section variable": "section\nvariable (n m : Nat) (h : 3 < m)\n"
    "def last : Fin (n + 1) := ⟨n, sorry⟩\nend\ndef use : Fin 5 := last 4\n",
    "section variable of an example": "variable (m : Nat) (h : 3 < m)\nexample : 2 < m := sorry\n",
    "combinator": "theorem t (n : Nat) : 0 + n = n := by\n  induction n <;> sorry\n",
    "different proofs": f"{MARKED}theorem t (f : Nat → Nat) (h : ∀ n, Marked (f n)) (a : Nat) :\n"
    "    Marked (f a) ∧ (List.range a).length = a := by\n  constructor\n  all_goals sorry\n",
    "shared arm": "theorem t (n : Nat) : n ≤ n * n + 1 - 0 ∨ n = n := by\n  cases n with\n"
    "  | zero | succ _ => sorry\n",
    "shared metavariable": "theorem t (a c : Nat) (h : a ≤ 5) (k : 5 ≤ c) : a ≤ c := by\n"
    "  apply Nat.le_trans\n  · sorry\n  · exact k\n",
    "child output": '#eval do discard (← IO.Process.spawn {cmd := "echo", args := #["{\\"a\\": '
    '1}"]}).wait\n'
    "theorem t (n : Nat) : n + 0 = n := by\n  sorry\n",
    "inferred measure": "def halve (steps value : Nat) : Nat :=\n"
    "  if _h : value = 0 then steps else halve (steps + 1) (value / 2)\ndecreasing_by sorry\n",
    "custom command": f"{FACT}fact t : ∀ n : Nat, 1 ≤ n + 1 := by\n  sorry\n",
    "where helper": f"{MARKED}theorem t : Marked 1338 := by\n  sorry\nwhere\n"
    "  helper : Marked 1338 := ⟨11, rfl⟩\n",
    "mutual sibling": f"{MARKED}mutual\ntheorem t : Marked 1338 := by sorry\n"
    "theorem u : Marked 1338 := ⟨11, rfl⟩\nend\n",
    "aligned block": "theorem t (a b : Nat) : a ≤ a + b ∧ (a = b → b = a) :=\n"
    "  ⟨sorry, by intro h\n             exact h.symm⟩\n",
    "module": "module\npublic theorem t (a b : Nat) : a ≤ a + b := by sorry\n"
    "theorem u (a : Nat) : a ≤ a + 1 := sorry\n",
    "warnings as errors": "set_option warningAsError true\n"
    "theorem t (a : Nat) : a ≤ a + 1 := sorry\n",
    "instance field": "class Pos (n : Nat) : Prop where\n  pos : 0 < n\ninstance : Pos 3 where\n"
    "  pos := sorry\n",
}
#: The source, and what each attempt is conditional on. None is unproved, and () is proved.
ASSUMPTIONS = {
    "kernel-rejected lemma": (
        f"{REJECTED_BY_KERNEL}theorem t : 1 = 2 := bad.2 ▸ sorry\n",
        [("bad",)],
    ),
    "kernel-rejected lemma, found": (
        f"{REJECTED_BY_KERNEL}theorem t : True ∧ 1 = 2 := sorry\n",
        [("bad",)],
    ),
    "unchecked lemma": (
        "opaque P : Prop\nset_option debug.skipKernelTC true in\ntheorem p : P → P := id\n"
        "theorem t : 1 = 1 := by\n  have := p\n  sorry\n",
        [("p",)],
    ),
    "admitted prefix": (
        "theorem bad : 1 = 2 := by exact?\ntheorem t : 1 + 0 = 2 := by\n  have h := bad\n  sorry\n",
        [("bad",)],
    ),
    "axiom in the prefix": (
        "axiom wish : False\ntheorem t : 1 = 2 := by\n  have h := wish\n  sorry\n",
        [("wish",)],
    ),
    "admitted hypothesis": (
        "theorem t : 1 = 2 := by\n  obtain ⟨h, -⟩ : 1 = 2 ∧ True := sorry\n  sorry\n",
        [None, ("sorry",)],
    ),
    "unused admitted hypothesis": (
        "theorem t (a : Nat) : a = a := by\n  have h : a < 1 := sorry\n  sorry\n",
        [None, ()],
    ),
    "admitted helper": (
        "opaque P : Prop\ntheorem t : P := by\n  sorry\nwhere\n  helper : P := by stop skip\n",
        [("t.helper",)],
    ),
    "hidden sibling": (
        "theorem t : True ∧ False := by\n  constructor\n  · sorry\n  · stop skip\n",
        [("sorry",)],
    ),
    "failed sibling": (
        "theorem t : True ∧ False := by\n  constructor\n  · sorry\n  · rfl\n",
        [("an error in the declaration",)],
    ),
    "admitted definition": (
        "def size (a : Nat) : Nat := sorry\nexample (a : Nat) : size a = size a := sorry\n",
        [None, ("size",)],
    ),
}
#: The source, and a part of each attempt's note.
LEFT = {
    "definitions": (
        "def f (a : Nat) : Nat := sorry\ndef P (a : Nat) : Prop := by sorry\n",
        ["stands for data"] * 2,
    ),
    "witness": (
        "theorem t : ∃ n : Nat, n + 2 = 5 := ⟨sorry, sorry⟩\n",
        ["data", "another `sorry`"],
    ),
    "data by unification": ("def n : {n : Nat // 0 < n} := ⟨_, by sorry⟩\n", ["stands for data"]),
    "stop": ("theorem t (n : Nat) : n ≤ n + 2 := by\n  stop\n  omega\n", ["`stop` admits"]),
    "macro": (
        'macro "later" : tactic => `(tactic| sorry)\nexample : 1 = 1 := by later\n',
        ["`later` admits"],
    ),
    "later command": (
        "theorem t : 1 = 1 := sorry\n/-- info: 't' depends on axioms: [sorryAx] -/\n"
        "#guard_msgs in #print axioms t\n",
        ["breaks a later command"],
    ),
    "signature": (
        "variable (n : Nat) (h : 0 < n)\ndef first : Fin n := ⟨0, sorry⟩\n",
        [""],
    ),
    "heartbeats": (
        "set_option maxHeartbeats 60 in\n"
        "theorem t (a b c d : Nat) (h : a + b ≤ c) (k : c + d < 7) :\n"
        "    a * 2 + b ≤ 14 ∧ a % 3 + b % 5 + c % 7 < 20 := by\n  sorry\n",
        [""],
    ),
}


@pytest.mark.parametrize("case", PROVABLE)
def test_proof_is_written_and_plain_lean_accepts_it(session, lean_file, run_lean, case):
    file = lean_file(PROVABLE[case])
    proved = session.prove(file, write=True)
    assert {attempt.status for attempt in proved.attempts} == {"proved"}, proved.attempts
    result = run_lean(file)
    assert result.returncode == 0 and "sorry" not in result.stdout, proved.source


@pytest.mark.parametrize("case", ASSUMPTIONS)
def test_assumptions_are_reported(session, case):
    source, expected = ASSUMPTIONS[case]
    attempts = session.prove(source=source, timeout=2).attempts
    assert [each.admitted if each.proof else None for each in attempts] == expected, attempts
    assert all((each.status == "conditional") == bool(each.admitted) for each in attempts)


@pytest.mark.parametrize("case", LEFT)
def test_hole_is_left_with_the_reason(session, case):
    source, reasons = LEFT[case]
    proved = session.prove(source=source, timeout=1, conditional=True)
    assert proved.source == source
    for attempt, reason in zip(proved.attempts, reasons, strict=True):
        assert attempt.status == "unproved" and reason in attempt.note


def test_no_combinator_is_redundant(session):
    source = (
        "example (b : Bool) : b.toNat < 2 ∧ 1 < 2 := by\n  constructor\n  all_goals grind\n"
        "example (a b : Nat) (h : a < b) : a < b + 1 := by\n  all_goals all_goals omega\n"
        "example (a b : Nat) (h : a < b) : a < b + 2 := by\n  sorry\n"
    )
    assert "all_goals" not in session.prove(source=source).attempts[0].proof


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("theorem t (x : Nat) : x + = x := by\n  sorry\n", "syntax error on line 1"),
        ("theorem t : True := by\n\tsorry\n", "tabs are not allowed"),
        ('theorem t (a : Nat) (h : a + "x" = 3) : a + 0 = a := by\n  sorry\n', "HAdd Nat String"),
    ],
)
def test_error_in_the_file_is_reported(cli, session, lean_file, source, message):
    file = lean_file(source)
    result = cli("prove", "--file", file, "--write")
    assert result.returncode == 1 and message in result.stderr
    assert "has no `sorry`" not in result.stderr and file.read_text() == source
    with pytest.raises(LeantrajError, match=message):
        session.suggest(file, 2)


def test_statement_with_a_broken_variable_is_not_proved(session):
    source = 'variable (a : Nat) (h : a + "x" = 3)\ninclude h\ntheorem t : a + 0 = a := by sorry\n'
    assert session.prove(source=source, timeout=1).attempts[0].status != "proved"


def test_crash_during_verification_fails_the_proof(session):
    # `#eval` runs a term only once it is free of `sorry`.
    source = "theorem t : 1 = 1 := sorry\n#eval (fun _ => IO.Process.exit 3 : 1 = 1 → IO Unit) t\n"
    (attempt,) = session.prove(source=source, timeout=0.5).attempts
    assert attempt.status == "unproved" and "could not be checked" in attempt.note


def test_interrupt_keeps_the_verified_proofs(session, lean_file):
    def interrupt(_attempt):
        raise KeyboardInterrupt

    file = lean_file("theorem t : 1 = 1 := by sorry\ntheorem u : 2 = 2 := by sorry\n")
    with pytest.raises(KeyboardInterrupt):
        session.prove(file, write=True, on_attempt=interrupt)
    assert ["sorry" in line for line in file.read_text().splitlines()] == [False, True]


def test_read_only_file_is_not_replaced(session, lean_file):
    file = lean_file("theorem t : 1 = 1 := by sorry\n")
    file.chmod(0o444)
    with pytest.raises(LeantrajError, match="read-only"):
        session.prove(file, write=True)
    assert "sorry" in file.read_text()
