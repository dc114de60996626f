def rev : List α → List α | [] => [] | x :: xs => rev xs ++ [x]
def revOnto : List α → List α → List α | [], acc => acc | x :: xs, acc => revOnto xs (x :: acc)
def total : List Nat → Nat | [] => 0 | x :: xs => x + total xs
def copies (x : α) : Nat → List α | 0 => [] | n + 1 => x :: copies x n
def expand : List (Nat × α) → List α | [] => [] | (n, x) :: rest => copies x n ++ expand rest
def pack [DecidableEq α] : List α → List (Nat × α)
  | [] => []
  | x :: xs => match pack xs with
    | [] => [(1, x)]
    | (n, y) :: rest => if x = y then (n + 1, y) :: rest else (1, x) :: (n, y) :: rest

structure Queue (α : Type) where
  front : List α
  back : List α

def Queue.items (q : Queue α) : List α := q.front ++ rev q.back
def Queue.push (q : Queue α) (x : α) : Queue α := { q with back := x :: q.back }
def Queue.pop (q : Queue α) : Option (α × Queue α) := match q.front, rev q.back with
  | x :: xs, _ => some (x, ⟨xs, q.back⟩)
  | [], x :: xs => some (x, ⟨xs, []⟩)
  | [], [] => none

theorem rev_append (xs ys : List α) : rev (xs ++ ys) = rev ys ++ rev xs := by sorry
theorem rev_rev (xs : List α) : rev (rev xs) = xs := by sorry
theorem revOnto_eq (xs acc : List α) : revOnto xs acc = rev xs ++ acc := by sorry
theorem rev_inj (xs ys : List α) (h : rev xs = rev ys) : xs = ys := by sorry
theorem total_append (xs ys : List Nat) : total (xs ++ ys) = total xs + total ys := by sorry
theorem total_rev (xs : List Nat) : total (rev xs) = total xs := by sorry
theorem total_copies (x n : Nat) : total (copies x n) = n * x := by sorry
theorem copies_snoc (x : α) (n : Nat) : copies x n ++ [x] = x :: copies x n := by sorry
theorem rev_copies (x : α) (n : Nat) : rev (copies x n) = copies x n := by sorry
theorem expand_pack [DecidableEq α] (xs : List α) : expand (pack xs) = xs := by sorry
theorem pack_pos [DecidableEq α] (xs : List α) : ∀ p ∈ pack xs, 0 < p.1 := by sorry
theorem items_push (q : Queue α) (x : α) : (q.push x).items = q.items ++ [x] := by sorry
theorem items_pop (q r : Queue α) (x : α) (h : q.pop = some (x, r)) : q.items = x :: r.items := by sorry
