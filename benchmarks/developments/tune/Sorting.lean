def ins (x : Nat) : List Nat → List Nat
  | [] => [x]
  | y :: ys => if x ≤ y then x :: y :: ys else y :: ins x ys
def isort : List Nat → List Nat | [] => [] | x :: xs => ins x (isort xs)
inductive Sorted : List Nat → Prop
  | nil : Sorted []
  | one (x) : Sorted [x]
  | step {x y ys} : x ≤ y → Sorted (y :: ys) → Sorted (x :: y :: ys)
def rev : List α → List α | [] => [] | x :: xs => rev xs ++ [x]
def revOnto : List α → List α → List α | [], acc => acc | x :: xs, acc => revOnto xs (x :: acc)
theorem length_ins (x xs) : (ins x xs).length = xs.length + 1 := sorry
theorem length_isort (xs) : (isort xs).length = xs.length := sorry
theorem sorted_tail {x xs} (h : Sorted (x :: xs)) : Sorted xs := sorry
theorem sorted_ins (x) {xs} (h : Sorted xs) : Sorted (ins x xs) := sorry
theorem sorted_isort (xs) : Sorted (isort xs) := sorry
theorem perm_ins (x xs) : (ins x xs).Perm (x :: xs) := sorry
theorem perm_isort (xs) : (isort xs).Perm xs := sorry
theorem isort_sorted {xs} (h : Sorted xs) : isort xs = xs := sorry
theorem revOnto_eq (xs acc : List α) : revOnto xs acc = rev xs ++ acc := sorry
theorem rev_append (xs ys : List α) : rev (xs ++ ys) = rev ys ++ rev xs := sorry
theorem rev_rev (xs : List α) : rev (rev xs) = xs := sorry
theorem rev_inj (xs ys : List α) (h : rev xs = rev ys) : xs = ys := sorry
