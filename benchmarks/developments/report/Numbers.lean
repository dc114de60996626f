def tri : Nat → Nat | 0 => 0 | n + 1 => tri n + (n + 1)
def fact : Nat → Nat | 0 => 1 | n + 1 => (n + 1) * fact n
def factFrom : Nat → Nat → Nat | 0, acc => acc | n + 1, acc => factFrom n ((n + 1) * acc)
def fib : Nat → Nat | 0 => 0 | 1 => 1 | n + 2 => fib n + fib (n + 1)
def value : List Bool → Nat | [] => 0 | b :: bs => b.toNat + 2 * value bs
def incr : List Bool → List Bool
  | [] => [true] | false :: bs => true :: bs | true :: bs => false :: incr bs
def bits : Nat → List Bool | 0 => [] | n + 1 => incr (bits n)
inductive Ev : Nat → Prop | zero : Ev 0 | more {n} : Ev n → Ev (n + 2)
theorem two_tri (n) : 2 * tri n = n * (n + 1) := sorry
theorem tri_mono {m n} (h : m ≤ n) : tri m ≤ tri n := sorry
theorem fact_pos (n) : 0 < fact n := sorry
theorem factFrom_eq (n acc) : factFrom n acc = fact n * acc := sorry
theorem le_fact (n) : n ≤ fact n := sorry
theorem fib_le_succ (n) : fib n ≤ fib (n + 1) := sorry
theorem fib_lt_pow (n) : fib n < 2 ^ n := sorry
theorem value_incr (bs) : value (incr bs) = value bs + 1 := sorry
theorem value_bits (n) : value (bits n) = n := sorry
theorem value_lt (bs) : value bs < 2 ^ bs.length := sorry
theorem ev_double (n) : Ev (2 * n) := sorry
theorem ev_add {m n} (hm : Ev m) (hn : Ev n) : Ev (m + n) := sorry
theorem ev_iff (n) : Ev n ↔ n % 2 = 0 := sorry
