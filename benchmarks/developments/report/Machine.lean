inductive Term | num (n : Nat) | var (i : Nat) | plus (a b : Term) | times (a b : Term)
inductive Op | push (n : Nat) | load (i : Nat) | add | mul
def eval (env : Nat → Nat) : Term → Nat
  | .num n => n | .var i => env i
  | .plus a b => eval env a + eval env b | .times a b => eval env a * eval env b
def step (env : Nat → Nat) : Op → List Nat → List Nat
  | .push n, st => n :: st | .load i, st => env i :: st
  | .add, b :: a :: st => (a + b) :: st | .mul, b :: a :: st => (a * b) :: st
  | _, st => st
def run (env : Nat → Nat) : List Op → List Nat → List Nat
  | [], st => st | op :: ops, st => run env ops (step env op st)
def compile : Term → List Op
  | .num n => [.push n] | .var i => [.load i]
  | .plus a b => compile a ++ compile b ++ [.add] | .times a b => compile a ++ compile b ++ [.mul]
def size : Term → Nat | .plus a b | .times a b => size a + size b + 1 | _ => 1
def mkPlus : Term → Term → Term | .num 0, b => b | .num m, .num n => .num (m + n) | a, b => .plus a b
def fold : Term → Term
  | .plus a b => mkPlus (fold a) (fold b) | .times a b => .times (fold a) (fold b) | t => t
def subst (f : Nat → Term) : Term → Term
  | .num n => .num n | .var i => f i
  | .plus a b => .plus (subst f a) (subst f b) | .times a b => .times (subst f a) (subst f b)
theorem run_append (env p q st) : run env (p ++ q) st = run env q (run env p st) := sorry
theorem run_compile (env t st) : run env (compile t) st = eval env t :: st := sorry
theorem length_compile (t) : (compile t).length = size t := sorry
theorem size_pos (t) : 0 < size t := sorry
theorem compile_ne_nil (t) : compile t ≠ [] := sorry
theorem eval_mkPlus (env a b) : eval env (mkPlus a b) = eval env a + eval env b := sorry
theorem eval_fold (env t) : eval env (fold t) = eval env t := sorry
theorem size_mkPlus (a b) : size (mkPlus a b) ≤ size a + size b + 1 := sorry
theorem size_fold (t) : size (fold t) ≤ size t := sorry
theorem eval_subst (env f t) : eval env (subst f t) = eval (fun i => eval env (f i)) t := sorry
theorem subst_var (t) : subst .var t = t := sorry
theorem eval_mono (e₁ e₂ t) (h : ∀ i, e₁ i ≤ e₂ i) : eval e₁ t ≤ eval e₂ t := sorry
