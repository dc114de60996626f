open Finset

def hanoi : ℕ → ℕ
  | 0 => 0
  | n + 1 => 2 * hanoi n + 1

def pyramid (n : ℕ) : ℕ := ∑ i ∈ range (n + 1), i ^ 2

noncomputable def heron : ℕ → ℝ
  | 0 => 2
  | n + 1 => (heron n + 2 / heron n) / 2

def Congruent (m a b : ℤ) := m ∣ a - b

def Bounded (s : ℕ → ℝ) := ∃ c, ∀ n, |s n| ≤ c

theorem hanoi_succ_eq (n : ℕ) : hanoi n + 1 = 2 ^ n := sorry
theorem hanoi_odd (n : ℕ) : Odd (hanoi (n + 1)) := sorry
theorem hanoi_strictMono : StrictMono hanoi := sorry
theorem pyramid_eq (n : ℕ) : 6 * pyramid n = n * (n + 1) * (2 * n + 1) := sorry
theorem pyramid_le (n : ℕ) : pyramid n ≤ n ^ 3 := sorry
theorem heron_pos (n : ℕ) : 0 < heron n := sorry
theorem heron_sq (n : ℕ) : 2 ≤ heron n ^ 2 := sorry
theorem heron_succ_le (n : ℕ) : heron (n + 1) ≤ heron n := sorry
theorem congruent_trans {m a b c} (h : Congruent m a b) (k : Congruent m b c) : Congruent m a c := sorry
theorem congruent_mul {m a b c d} (h : Congruent m a b) (k : Congruent m c d) : Congruent m (a * c) (b * d) := sorry
theorem congruent_fifth (a : ℤ) : Congruent 5 (a ^ 5) a := sorry
theorem bounded_sub {s t} (hs : Bounded s) (ht : Bounded t) : Bounded fun n => s n - t n := sorry
theorem bounded_sin : Bounded fun n => 3 * Real.sin n := sorry
