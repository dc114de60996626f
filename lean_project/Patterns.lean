/-! One proof for each of the five patterns in "Representing Lean Proofs as Trajectories". -/

namespace Patterns

theorem two_step_closure : ∀ a b : Nat, a < b ∧ b < 3 → a < 2 := by
  rintro a b ⟨hab, hb⟩
  omega

theorem aligned_accumulation (a b c : Nat) : a + b + c ≤ a * a + b * b + c * c := by
  have ha := Nat.le_mul_self a
  have hb := Nat.le_mul_self b
  have hc := Nat.le_mul_self c
  omega

theorem scaffolded_enrichment (a b : Nat) : a + b ≤ a ^ 2 + b ^ 2 := by
  simp only [Nat.pow_two]
  have ha := Nat.le_mul_self a
  have hb := Nat.le_mul_self b
  omega

theorem bookkeeping_heavy_restructuring (n : Nat) : 3 ^ n ≥ 2 * n + 1 := by
  simp only [ge_iff_le]
  induction n
  · decide
  · rename_i n ih
    rw [Nat.pow_succ]
    cases n <;> simp only [Nat.mul_add] at *
    all_goals omega

theorem repeated_contradiction_work (f : Nat → Nat) (h : ∀ x y, f (x + y) = f x + y + f 0) :
    f 1 = 1 := by
  false_or_by_contra
  have h₁ := h 0 1
  simp only [Nat.zero_add] at h₁
  have h₂ := h 0 0
  simp only [Nat.add_zero] at h₂
  omega

end Patterns
