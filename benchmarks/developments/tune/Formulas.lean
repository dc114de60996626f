inductive Formula
  | atom (n : Nat) | neg (p : Formula) | both (p q : Formula) | either (p q : Formula)

def Formula.holds (v : Nat → Bool) : Formula → Bool
  | atom n => v n | neg p => !p.holds v
  | both p q => p.holds v && q.holds v | either p q => p.holds v || q.holds v
def Formula.push : Bool → Formula → Formula
  | false, atom n => atom n | true, atom n => neg (atom n)
  | b, neg p => p.push (!b)
  | false, both p q => both (p.push false) (q.push false)
  | true, both p q => either (p.push true) (q.push true)
  | false, either p q => either (p.push false) (q.push false)
  | true, either p q => both (p.push true) (q.push true)
def Formula.atoms : Formula → List Nat
  | atom n => [n] | neg p => p.atoms | both p q | either p q => p.atoms ++ q.atoms
def Formula.depth : Formula → Nat
  | atom _ => 0 | neg p => p.depth + 1 | both p q | either p q => max p.depth q.depth + 1
def Formula.subst (s : Nat → Formula) : Formula → Formula
  | atom n => s n | neg p => neg (p.subst s)
  | both p q => both (p.subst s) (q.subst s) | either p q => either (p.subst s) (q.subst s)

def odds : Nat → Nat | 0 => 0 | n + 1 => odds n + (2 * n + 1)
def powers : Nat → Nat | 0 => 0 | n + 1 => powers n + 2 ^ n
def raise (b : Nat) : Nat → Nat → Nat | 0, acc => acc | n + 1, acc => raise b n (acc * b)
def steps : Nat → Nat | 0 => 1 | 1 => 1 | n + 2 => steps n + steps (n + 1)

theorem holds_push (v) (b : Bool) (p : Formula) : (p.push b).holds v = (b ^^ p.holds v) := by sorry
theorem atoms_push (b : Bool) (p : Formula) : (p.push b).atoms = p.atoms := by sorry
theorem holds_subst (v s) (p : Formula) : (p.subst s).holds v = p.holds fun n => (s n).holds v := by sorry
theorem holds_congr (v w) (p : Formula) (h : ∀ n ∈ p.atoms, v n = w n) : p.holds v = p.holds w := by sorry
theorem atoms_pos (p : Formula) : 0 < p.atoms.length := by sorry
theorem atoms_le (p : Formula) : p.atoms.length ≤ 2 ^ p.depth := by sorry
theorem odds_eq (n : Nat) : odds n = n * n := by sorry
theorem powers_eq (n : Nat) : powers n + 1 = 2 ^ n := by sorry
theorem raise_eq (b n acc : Nat) : raise b n acc = acc * b ^ n := by sorry
theorem steps_pos (n : Nat) : 0 < steps n := by sorry
theorem steps_mono (n : Nat) : steps n ≤ steps (n + 1) := by sorry
theorem steps_le (n : Nat) : steps n ≤ 2 ^ n := by sorry
