/-! Constructs met in `Init` and `Std`. `constructs.json` gives each one's steps and parents. -/

theorem next_and_braces (p q : Prop) (h : p ∧ q) : q ∧ p := by
  cases h
  next a b =>
    constructor
    { exact b }
    (exact a)

theorem scoped_blocks (p : Prop) : p ∨ ¬p := by
  classical
  set_option maxRecDepth 100 in
  open Classical in
  by_cases h : p
  focus exact .inl h
  exact .inr h

theorem shared_arm (n : Nat) : 0 ≤ n := by
  match n with
  | 0 | 1 => decide
  | _ + 2 => omega

theorem arm_left_open (n : Nat) : 0 + n = n := by
  induction n with
  | zero => ?_
  | succ n ih => omega
  rfl

theorem tactic_if (n : Nat) : n = 0 ∨ 0 < n := by
  if h : n = 0 then exact .inl h else omega

theorem by_suffices (a b : Nat) (h : a < b) : a ≤ b := by
  suffices a < b + 1 by omega
  omega

theorem two_holes (a : Nat) : a = a ∧ a ≤ a := by
  exact ⟨by rfl, by omega⟩

theorem conv_is_one_step (a b : Nat) : a + b = b + a := by
  conv => lhs; rw [Nat.add_comm]

theorem combinator_hides_blocks (p : Prop) (h : p) : p ∧ p := by
  constructor <;> exact (by assumption)

theorem rotated (p q : Prop) (hp : p) (hq : q) : p ∧ q := by
  constructor
  rotate_left
  exact hq
  exact hp

theorem by_equations : ∀ n : Nat, 0 + n = n
  | 0 => by rfl
  | n + 1 => by omega

def halve (n : Nat) : Nat := if _h : n < 2 then 0 else halve (n - 2) + 1
decreasing_by omega

theorem functional (n : Nat) : halve n ≤ n := by
  fun_induction halve with
  | case1 => omega
  | case2 => omega

theorem statement_blocks (xs : List Nat) (h : 1 < xs.length) : xs[0]'(by omega) ≥ 0 := by
  omega

mutual
theorem first_of_two : 1 = 1 := by decide
theorem second_of_two : 2 = 2 := by rfl
end

theorem broken_child (a : Nat) : a ≤ a + 1 := by
  have h : a < a := by omega
  exact Nat.le_succ a

theorem admitted_by_a_term (a : Nat) : a = a ∧ a < a := by
  refine ⟨rfl, ?_⟩
  exact sorry
