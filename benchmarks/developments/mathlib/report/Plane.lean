@[ext] structure Point where
  x : ℝ
  y : ℝ

def dot (p q : Point) : ℝ := p.x * q.x + p.y * q.y

def cross (p q : Point) : ℝ := p.x * q.y - p.y * q.x

noncomputable def middle (p q : Point) : Point := ⟨(p.x + q.x) / 2, (p.y + q.y) / 2⟩

def InDisc (r : ℝ) (p : Point) := dot p p ≤ r ^ 2

def Lipschitz (k : ℝ) (f : ℝ → ℝ) := ∀ x y, |f x - f y| ≤ k * |x - y|

theorem dot_comm (p q : Point) : dot p q = dot q p := sorry
theorem dot_self_nonneg (p : Point) : 0 ≤ dot p p := sorry
theorem dot_sq_add_cross_sq (p q : Point) : dot p q ^ 2 + cross p q ^ 2 = dot p p * dot q q := sorry
theorem dot_sq_le (p q : Point) : dot p q ^ 2 ≤ dot p p * dot q q := sorry
theorem eq_origin (p : Point) (h : dot p p = 0) : p = ⟨0, 0⟩ := sorry
theorem middle_comm (p q : Point) : middle p q = middle q p := sorry
theorem disc_convex {r p q} (hp : InDisc r p) (hq : InDisc r q) : InDisc r (middle p q) := sorry
theorem disc_mono {r s p} (h : InDisc r p) (hr : 0 ≤ r) (hs : r ≤ s) : InDisc s p := sorry
theorem lipschitz_id : Lipschitz 1 fun x => x := sorry
theorem lipschitz_sum {f g k m} (hf : Lipschitz k f) (hg : Lipschitz m g) : Lipschitz (k + m) fun x => f x + g x := sorry
theorem lipschitz_comp {f g k m} (hk : 0 ≤ k) (hf : Lipschitz k f) (hg : Lipschitz m g) : Lipschitz (k * m) fun x => f (g x) := sorry
theorem fixed_unique {f a b} (hf : Lipschitz (1 / 2) f) (ha : f a = a) (hb : f b = b) : a = b := sorry
