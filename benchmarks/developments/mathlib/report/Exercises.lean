theorem r1 (a b c : ℝ) : 3 * (a * b + b * c + c * a) ≤ (a + b + c) ^ 2 := sorry
theorem r2 (a b c d : ℝ) : (a * c + b * d) ^ 2 ≤ (a ^ 2 + b ^ 2) * (c ^ 2 + d ^ 2) := sorry
theorem r3 (a b : ℝ) (h : a + b = 4) : a * b ≤ 4 := sorry
theorem r4 (a b c : ℝ) (h : a + b + c = 3) : 3 ≤ a ^ 2 + b ^ 2 + c ^ 2 := sorry
theorem r5 (a b : ℝ) (ha : 0 < a) (hb : 0 < b) : 4 / (a + b) ≤ (a + b) / (a * b) := sorry
theorem r6 (a b c : ℝ) (ha : 0 ≤ a) (hb : 0 ≤ b) (hc : 0 ≤ c) : 8 * (a * b * c) ≤ (a + b) * (b + c) * (c + a) := sorry
theorem r7 (x : ℝ) : 0 < x ^ 2 - 5 * x + 7 := sorry
theorem r8 (x y : ℝ) (h : x ^ 2 + y ^ 2 = 0) : x = 0 ∧ y = 0 := sorry
theorem r9 (x : ℝ) (h : x ^ 2 - 7 * x + 10 = 0) : x = 2 ∨ x = 5 := sorry
theorem r10 (x y : ℝ) (h : |x - y| < 1) (hy : 3 < y) : 2 < x := sorry
theorem r11 (n : ℕ) : 3 * n + 1 ≤ 4 ^ n := sorry
theorem r12 (f : ℝ → ℝ) (h : ∀ x y, f (x + y) = f x + f y) : f 0 = 0 := sorry
theorem r13 (f : ℕ → ℝ) (h0 : f 0 = 1) (h : ∀ n, f (n + 1) = 2 * f n + 1) (n : ℕ) : f n = 2 ^ (n + 1) - 1 := sorry
theorem r14 (f g : ℝ → ℝ) (hf : Monotone f) (hg : Monotone g) : Monotone fun x => f (g x) + 2 * g x := sorry
theorem r15 (s t u : Set ℕ) : s ∩ (t \ u) = (s ∩ t) \ (s ∩ u) := sorry
theorem r16 {G : Type} [Group G] (a b : G) (h : a * b * (a * b) = a * a * (b * b)) : a * b = b * a := sorry
theorem r17 (a b : ℝ) (h : a < b) : ∃ c, a < c ∧ c < b := sorry
theorem r18 (a b : ℝ) : a ^ 3 * b + a * b ^ 3 ≤ a ^ 4 + b ^ 4 := sorry
theorem r19 (x : ℝ) (hx : 1 < x) : x / (x ^ 2 + 1) < 1 / 2 := sorry
theorem r20 (m n : ℤ) (h : 6 ∣ m - n) : 3 ∣ m ^ 2 - n ^ 2 := sorry
