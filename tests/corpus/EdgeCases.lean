/-! Proofs whose rows a careless shortcut would change. -/

-- The last tactic of the inner block is a proof that the next goal shows.
theorem shown (xs : List Nat) (h : 0 < xs.length) : True := by
  have same : xs[0]'(by exact h) = xs[0] := rfl
  have seen : Fin.mk 0 (by exact h) = (⟨0, h⟩ : Fin xs.length) := rfl
  trivial

-- The first bullet chooses the witness.
theorem witness : ∃ n : Nat, n = 2 ∧ 0 < n := by
  refine ⟨?n, ?_, ?_⟩
  rotate_left
  · exact rfl
  · decide

-- The goal of the first bullet is data.
theorem data : ∃ n : Nat, 0 < n := by
  refine ⟨?_, ?_⟩
  · exact 3
  · decide

-- Metavariables are numbered, and the skipped tactic would have made some.
theorem numbered (a b : Nat) (h : a < b) : a ≤ b := by
  have : a + 0 < b := by simpa using h
  refine Nat.le_trans (m := id _) (by exact Nat.le_refl _) (by exact Nat.le_of_lt h)

def double (n : Nat) := n + n
theorem double_eq (n : Nat) : double n = n + n := rfl

-- `dsimp` takes only what is proved by `rfl`.
theorem by_dsimp (n : Nat) : double n = n + n ∧ True := by
  dsimp only [double_eq]
  exact ⟨rfl, trivial⟩

-- A macro that counts on a block failing.
macro "either " a:term " or " b:term : tactic => `(tactic| first | refine ⟨$a, ?_⟩ | exact $b)
theorem backtracks (p : Prop) (h : p) : p ∧ p := by
  either (by fail) or ⟨h, h⟩

-- The same hypothesis prints differently once a name is taken.
namespace Near
def size := 1
theorem shadowed_by_local (h : size = 1) : ∀ size : Nat, size = size := by
  intro size
  rfl
theorem before (h : double 1 = 2) : True := by trivial
theorem double : True := trivial
theorem after (h : _root_.double 1 = 2) : True := by trivial
end Near

theorem Near.inside (h : Near.size = 1) : True := by trivial
theorem outside (h : Near.size = 1) : True := by
  let rec helper : True := trivial
  exact helper

theorem plain (h : List.length [1] = 1) : True := by trivial
set_option pp.fieldNotation false in
theorem with_option (h : List.length [1] = 1) : True := by trivial
notation "twice " n => double n
theorem with_notation (h : double 1 = 2) : True := by trivial

-- The only recursive call is in a last tactic.
theorem recursive (n : Nat) : 0 ≤ n := by
  if h : n = 0 then omega
  else exact Nat.le_trans (recursive (n - 1)) (Nat.sub_le n 1)
decreasing_by omega

theorem structural : ∀ n : Nat, 0 + n = n
  | 0 => by rfl
  | n + 1 => by rw [← Nat.add_assoc, structural n]

-- The pattern binds a local that has the name of a field.
structure Box where
  width : Nat
theorem punned (box : Box) : ∃ n : Nat, n ≤ n := by
  let ⟨{ width }, _⟩ : Box × Unit := (box, ())
  exact ⟨width, Nat.le_refl width⟩

-- Code that has to be compiled after all.
theorem computed : double 2 = 4 ∧ True := by
  refine ⟨?_, trivial⟩
  have : double 2 = 4 := of_decide_eq_true (by native_decide)
  try native_decide
  done

example : 1 = 2 ∧ True := by
  refine ⟨?_, trivial⟩
  exact sorry

namespace Tail
def last := 0
theorem stepless : last = 0 := rfl
end Tail
