"""Constructs met in Lean's library."""

from leantraj.lean.tracer import trace_module
from leantraj.lean.workspace import Workspace

SOURCE = """
theorem shared_arm (p : Prop) (h : p ∨ p) : p ∧ p := by
  cases h with
  | inl h | inr h =>
    have same : p := by exact h
    constructor <;> assumption

theorem arms_out_of_order (n : Nat) : n = n := by
  cases n with
  | succ n => exact rfl
  | zero => rfl

theorem shared_equation : ∀ b : Bool, b = b ∧ True
  | true | false => by
    refine ⟨rfl, ?_⟩
    trivial

theorem names (a b : Nat) (h : a = b ∧ True) : b + 0 = a := by
  rw [Nat.add_zero, h.1.symm, show a = a from by exact Eq.refl a]
"""


def test_order_parents_and_lemmas(lean_file):
    file = lean_file(SOURCE)
    trace = trace_module(Workspace.find(file), file)
    assert trace.errors == []
    assert {p.id: [(s.tactic.split()[0], s.parent) for s in p.steps] for p in trace.proofs} == {
        "shared_arm": [
            ("cases", None),
            *[("have", 0), ("exact", 1), ("constructor", 1)],
            *[("have", 0), ("exact", 4), ("constructor", 4)],
        ],
        "arms_out_of_order": [("cases", None), ("exact", 0), ("rfl", 0)],
        "shared_equation": [("refine", None), ("trivial", 0), ("refine", None), ("trivial", 2)],
        "names": [("rw", None), ("exact", 0)],
    }
    assert [step.lemmas for step in trace.proofs[-1].steps] == [
        ("Nat.add_zero", "Eq.symm"),
        ("Eq.refl",),
    ]


SILENCED = """
set_option warn.sorry false in
theorem quiet : 1 = 2 := by skip; sorry

#guard_msgs (drop all) in
private theorem guarded : 1 = 2 := by skip; sorry

set_option warn.sorry false in
theorem proved : True := by first | trivial | sorry
"""


def test_sorry_counts_when_its_warning_is_silenced(lean_file):
    file = lean_file(SILENCED)
    proofs = trace_module(Workspace.find(file), file).proofs
    assert [(proof.id, len(proof.steps), proof.complete) for proof in proofs] == [
        ("quiet", 1, False),
        ("guarded", 1, False),
        ("proved", 1, True),
    ]


EXPORTED = """module
@[expose] public section
set_option backward.privateInPublic true in
private theorem hidden : 0 < 1 := by decide
set_option backward.privateInPublic true in
def one : Fin 1 := ⟨0, hidden⟩
theorem later : one = one := by rfl
"""


def test_private_theorem_that_a_public_definition_uses(lean_file):
    file = lean_file(EXPORTED)
    trace = trace_module(Workspace.find(file), file)
    assert trace.errors == []
    assert [proof.id for proof in trace.proofs] == ["hidden", "later"]
