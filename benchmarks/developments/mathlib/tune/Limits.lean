def ConvergesTo (s : ℕ → ℝ) (a : ℝ) := ∀ ε > 0, ∃ N, ∀ n ≥ N, |s n - a| < ε

def UpperBound (f : ℝ → ℝ) (a : ℝ) := ∀ x, f x ≤ a

def IsEven (f : ℝ → ℝ) := ∀ x, f (-x) = f x

def triangle : ℕ → ℕ
  | 0 => 0
  | n + 1 => triangle n + (n + 1)

def SumOfSquares (n : ℤ) := ∃ a b, n = a ^ 2 + b ^ 2

theorem converges_const (a : ℝ) : ConvergesTo (fun _ => a) a := sorry
theorem converges_add {s t a b} (hs : ConvergesTo s a) (ht : ConvergesTo t b) : ConvergesTo (fun n => s n + t n) (a + b) := sorry
theorem converges_squeeze {s t u a} (hs : ConvergesTo s a) (hu : ConvergesTo u a) (h : ∀ n, s n ≤ t n) (k : ∀ n, t n ≤ u n) : ConvergesTo t a := sorry
theorem bound_mul {f g a b} (hf : UpperBound f a) (hg : UpperBound g b) (h : ∀ x, 0 ≤ f x) (k : ∀ x, 0 ≤ g x) : UpperBound (fun x => f x * g x) (a * b) := sorry
theorem not_bounded : ¬∃ a, UpperBound (fun x => 2 * x) a := sorry
theorem even_mul {f g} (hf : IsEven f) (hg : IsEven g) : IsEven fun x => f x * g x := sorry
theorem triangle_eq (n : ℕ) : (triangle n : ℚ) = n * (n + 1) / 2 := sorry
theorem triangle_le (n : ℕ) : triangle n ≤ n ^ 2 := sorry
theorem squares_two {n} (h : SumOfSquares n) : SumOfSquares (4 * n) := sorry
theorem squares_nonneg {n} (h : SumOfSquares n) : 0 ≤ n := sorry

@[irreducible] noncomputable def weight (n : ℕ) : ℝ := 2 + Nat.card (Fin n ≃ Fin n)

theorem weight_ge (n : ℕ) : 2 ≤ weight n := by admit
theorem weight_mul (m n : ℕ) : weight m + weight n ≤ weight m * weight n := sorry
