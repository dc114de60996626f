inductive Ev : Nat → Prop
  | zero : Ev 0
  | step : Ev n → Ev (n + 2)

inductive Star (r : α → α → Prop) : α → α → Prop
  | refl (a) : Star r a a
  | step : r a b → Star r b c → Star r a c

inductive Within : List α → List α → Prop
  | nil : Within [] []
  | skip (x) : Within xs ys → Within xs (x :: ys)
  | keep (x) : Within xs ys → Within (x :: xs) (x :: ys)

def twice : Nat → Nat | 0 => 0 | n + 1 => twice n + 2
def iterate (f : α → α) : Nat → α → α | 0, a => a | n + 1, a => iterate f n (f a)

theorem ev_twice (n : Nat) : Ev (twice n) := by sorry
theorem ev_add (hm : Ev m) (hn : Ev n) : Ev (m + n) := by sorry
theorem ev_mod (h : Ev n) : n % 2 = 0 := by sorry
theorem ev_half (h : Ev n) : ∃ k, n = twice k := by sorry
theorem star_one (h : r a b) : Star r a b := by sorry
theorem star_trans (h₁ : Star r a b) (h₂ : Star r b c) : Star r a c := by sorry
theorem star_mono (f : ∀ a b, r a b → s a b) (h : Star r a b) : Star s a b := by sorry
theorem iterate_add (f : α → α) (m n : Nat) (a : α) : iterate f (m + n) a = iterate f n (iterate f m a) := by sorry
theorem star_iterate (f : α → α) (n : Nat) (a : α) : Star (fun x y => y = f x) a (iterate f n a) := by sorry
theorem within_refl (xs : List α) : Within xs xs := by sorry
theorem within_length {xs ys : List α} (h : Within xs ys) : xs.length ≤ ys.length := by sorry
theorem within_filter (p : α → Bool) (xs : List α) : Within (xs.filter p) xs := by sorry
theorem within_trans {xs ys zs : List α} (h₁ : Within xs ys) (h₂ : Within ys zs) : Within xs zs := by sorry
