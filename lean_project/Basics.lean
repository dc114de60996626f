/-! Small proofs about logic and numbers. `leantraj trace MyTheorem` shows the last one. -/

namespace Basics

theorem and_swap (p q : Prop) (h : p ∧ q) : q ∧ p := by
  obtain ⟨hp, hq⟩ := h
  exact ⟨hq, hp⟩

theorem or_swap (p q : Prop) (h : p ∨ q) : q ∨ p := by
  cases h with
  | inl hp => exact .inr hp
  | inr hq => exact .inl hq

theorem curried (p q r : Prop) : (p ∧ q → r) ↔ (p → q → r) := by
  constructor
  · intro h hp hq
    exact h ⟨hp, hq⟩
  · rintro h ⟨hp, hq⟩
    exact h hp hq

theorem backwards (p q : Prop) (h : p → q) : ¬q → ¬p := by
  intro hq hp
  apply hq
  exact h hp

theorem none_of (p : Nat → Prop) (h : ¬∃ n, p n) : ∀ n, ¬p n := by
  intro n hn
  exact h ⟨n, hn⟩

theorem always_larger (n : Nat) : ∃ m, n < m ∧ m % 2 = 0 := by
  refine ⟨2 * n + 2, ?_, ?_⟩
  · omega
  · omega

theorem chain (a b c : Nat) (h₁ : a < b) (h₂ : b < c) : a + 2 ≤ c := by
  calc a + 2 ≤ b + 1 := by omega
    _ ≤ c := by exact h₂

theorem larger_of_two (a b : Nat) : a ≤ if a < b then b else a := by
  split
  · omega
  · exact Nat.le_refl a

def Even (n : Nat) : Prop := ∃ k, n = 2 * k

theorem even_add {a b : Nat} (ha : Even a) (hb : Even b) : Even (a + b) := by
  obtain ⟨i, rfl⟩ := ha
  obtain ⟨j, rfl⟩ := hb
  refine ⟨i + j, ?_⟩
  omega

theorem even_mul {a : Nat} (b : Nat) (ha : Even a) : Even (a * b) := by
  obtain ⟨i, rfl⟩ := ha
  exact ⟨i * b, by rw [Nat.mul_assoc]⟩

theorem one_not_even : ¬Even 1 := by
  rintro ⟨k, hk⟩
  omega

theorem lt_two_pow (n : Nat) : n < 2 ^ n := by
  induction n with
  | zero => decide
  | succ n ih =>
    rw [Nat.pow_succ]
    omega

end Basics

/-- The sum of the first `n` odd numbers. -/
def oddSum : Nat → Nat
  | 0 => 0
  | n + 1 => oddSum n + (2 * n + 1)

theorem MyTheorem (n : Nat) : oddSum n = n * n := by
  induction n with
  | zero => rfl
  | succ n ih =>
    rw [oddSum]
    rw [ih]
    simp only [Nat.mul_add, Nat.add_mul]
    omega
