/-! Proofs on which both tracers must agree. -/

namespace Outer.Inner
section Part

theorem bullets (p q : Prop) (hp : p) (hq : q) : p ∧ q := by
  constructor
  · exact hp
  case right => assumption

end Part

theorem arms (xs : List Nat) : (xs ++ []).length = xs.length := by
  induction xs with
  | nil => rfl
  | cons x xs ih =>
    rw [List.cons_append, List.length_cons, ih]
    rfl

theorem _root_.nested (𝓍 b : Nat) (h : 𝓍 < b) : 𝓍 + 1 ≤ b + 1 := by
  have key : 𝓍 ≤ b := by apply Nat.le_of_lt; exact h
  omega

end Outer.Inner

theorem chained (a b : Bool) : (a && b) = (b && a) := by
  cases a <;> cases b <;> rfl

theorem tried (n : Nat) : n + 0 = n ∧ n = n := by
  refine ⟨?_, ?_⟩
  all_goals first | contradiction | rfl

theorem calculated (a b c : Nat) (h₁ : a ≤ b) (h₂ : b < c) : a < c := by
  calc a ≤ b := by exact h₁
    _ < c := by assumption

theorem admitted (p : Prop) (h : p) : p ∧ 1 = 2 := by
  constructor
  · exact h
  · sorry

theorem by_a_term : True := trivial

theorem matched (n : Nat) : n + 0 = n ∧ True := by
  match n with
  | 0 => constructor; rfl; trivial
  | k + 1 =>
    refine ⟨?_, trivial⟩
    rfl

theorem pieces (n : Nat) : (if 0 < n + 1 then n else 0) = n := by
  rw [if_pos (by omega)]

theorem prepared (n : Nat) : n = n ∧ True := by
  cases n with (refine ⟨?_, trivial⟩; try exact Eq.refl 0)
  | succ n => rfl
