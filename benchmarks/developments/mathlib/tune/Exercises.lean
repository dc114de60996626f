open Finset

theorem t1 (x : ℝ) (hx : 0 < x) : 2 ≤ x + 1 / x := sorry
theorem t2 (n : ℕ) (x : ℝ) (hx : 0 ≤ x) : 1 + n * x ≤ (1 + x) ^ n := sorry
theorem t3 (a b c : ℝ) (ha : 0 < a) (hb : 0 < b) (hc : 0 < c) : 3 / 2 ≤ a / (b + c) + b / (c + a) + c / (a + b) := sorry
theorem t4 (a b c : ℝ) (ha : 0 < a) (hb : 0 < b) (hc : 0 < c) (h : a * b * c = 1) : a + b + c ≤ a ^ 2 + b ^ 2 + c ^ 2 := sorry
theorem t5 (a b : ℝ) (ha : 0 ≤ a) (hb : 0 ≤ b) : √(a * b) ≤ (a + b) / 2 := sorry
theorem t6 (a b c : ℝ) (ha : 0 < a) (hb : 0 < b) (hc : 0 < c) (h : a + b + c = 1) : 64 ≤ (1 + 1 / a) * (1 + 1 / b) * (1 + 1 / c) := sorry
theorem t7 (x y : ℝ) : |(|x| - |y|)| ≤ |x + y| := sorry
theorem t8 (n : ℕ) : 2 * ∑ i ∈ Icc 1 n, i = n * (n + 1) := sorry
theorem t9 (n : ℕ) (h : 5 ≤ n) : n ^ 2 < 2 ^ n := sorry
theorem t10 (n : ℕ) : 8 ∣ 9 ^ n + 7 := sorry
theorem t11 (n : ℤ) (h : Odd n) : 8 ∣ n ^ 2 - 1 := sorry
theorem t12 (p : ℕ) (hp : p.Prime) (h : p ∣ 12) : p = 2 ∨ p = 3 := sorry
theorem t13 (a b c : ℤ) (h : a ∣ b) (k : a ∣ c) : a ∣ 3 * b ^ 2 - b * c + 2 * c := sorry
theorem t14 {α β : Type} (f : α → β) (s t : Set α) (h : Function.Injective f) : f '' s ∩ f '' t ⊆ f '' (s ∩ t) := sorry
theorem t15 (x : ℝ) (hx : 0 < x) : 1 - 1 / x ≤ Real.log x := sorry
theorem t16 (x y : ℝ) : 2 * Real.exp (x + y) ≤ Real.exp (2 * x) + Real.exp (2 * y) := sorry
theorem t17 : ∀ ε > 0, ∃ δ > 0, ∀ x : ℝ, |x - 2| < δ → |(3 * x + 1) - 7| < ε := sorry
theorem t18 : Function.Surjective fun x : ℝ => 5 * x - 3 := sorry
theorem t19 : Continuous fun x : ℝ => Real.exp (x ^ 2) * Real.sin x := sorry
theorem t20 (f : ℝ → ℝ) (h : ∀ x, f x + 2 * f (1 - x) = 3 * x) : f 2 = -4 := sorry
theorem t21 (n : ℕ) : ∑ i ∈ range n, (1 / 2 : ℝ) ^ i < 2 := sorry
theorem t22 (x : ℝ) : Real.sin x + Real.cos x ≤ 3 / 2 := sorry
theorem t23 {G : Type} [Group G] (h : ∀ g : G, g * g = 1) (a b : G) : a * b = b * a := sorry
theorem t24 (x y : ℤ) : x ^ 2 + y ^ 2 ≠ 4 * 503 + 3 := sorry
theorem t25 (n : ℕ) : Nat.Coprime (3 * n + 1) (5 * n + 2) := sorry
theorem t26 : StrictMono fun x : ℝ => x ^ 3 + x := sorry
