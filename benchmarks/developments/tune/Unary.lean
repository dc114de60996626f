inductive N | z | s (n : N)
namespace N
def add : N → N → N | a, z => a | a, s b => s (add a b)
def mul : N → N → N | _, z => z | a, s b => add (mul a b) a
def toNat : N → Nat | z => 0 | s n => toNat n + 1
theorem z_add (a : N) : add z a = a := sorry
theorem s_add (a b : N) : add (s a) b = s (add a b) := sorry
theorem add_comm (a b : N) : add a b = add b a := sorry
theorem add_assoc (a b c : N) : add (add a b) c = add a (add b c) := sorry
theorem add_cancel (a b c : N) (h : add a c = add b c) : a = b := sorry
theorem z_mul (a : N) : mul z a = z := sorry
theorem s_mul (a b : N) : mul (s a) b = add (mul a b) b := sorry
theorem mul_comm (a b : N) : mul a b = mul b a := sorry
theorem mul_add (a b c : N) : mul a (add b c) = add (mul a b) (mul a c) := sorry
theorem mul_assoc (a b c : N) : mul (mul a b) c = mul a (mul b c) := sorry
theorem toNat_inj (a b : N) (h : toNat a = toNat b) : a = b := sorry
end N
