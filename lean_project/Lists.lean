/-! Lemmas by induction that build on each other. -/

namespace Lists

def total : List Nat → Nat
  | [] => 0
  | x :: xs => x + total xs

def flip : List α → List α
  | [] => []
  | x :: xs => flip xs ++ [x]

theorem total_append (xs ys : List Nat) : total (xs ++ ys) = total xs + total ys := by
  induction xs with
  | nil => simp [total]
  | cons x xs ih =>
    simp only [List.cons_append, total]
    omega

theorem total_flip (xs : List Nat) : total (flip xs) = total xs := by
  induction xs with
  | nil => rfl
  | cons x xs ih =>
    rw [flip, total_append, ih]
    simp only [total]
    omega

theorem length_flip (xs : List α) : (flip xs).length = xs.length := by
  induction xs <;> simp_all [flip]

theorem flip_append (xs ys : List α) : flip (xs ++ ys) = flip ys ++ flip xs := by
  induction xs with
  | nil => simp [flip]
  | cons x xs ih => simp [flip, ih]

theorem flip_flip (xs : List α) : flip (flip xs) = xs := by
  induction xs with
  | nil => rfl
  | cons x xs ih =>
    rw [flip, flip_append, ih]
    rfl

theorem le_total_of_mem {x : Nat} {xs : List Nat} (h : x ∈ xs) : x ≤ total xs := by
  induction h with
  | head rest => exact Nat.le_add_right ..
  | tail y _ ih =>
    unfold total
    omega

def insert (x : Nat) : List Nat → List Nat
  | [] => [x]
  | y :: ys => if x ≤ y then x :: y :: ys else y :: insert x ys

def sort : List Nat → List Nat
  | [] => []
  | x :: xs => insert x (sort xs)

theorem total_insert (x : Nat) (xs : List Nat) : total (insert x xs) = x + total xs := by
  fun_induction insert with
  | case1 => rfl
  | case2 => rfl
  | case3 y ys _ ih =>
    simp only [total, ih]
    omega

theorem total_sort (xs : List Nat) : total (sort xs) = total xs := by
  induction xs with
  | nil => rfl
  | cons x xs ih => rw [sort, total_insert, ih, total]

theorem mem_insert (a x : Nat) (xs : List Nat) : a ∈ insert x xs ↔ a = x ∨ a ∈ xs := by
  fun_induction insert <;> grind

theorem mem_sort (a : Nat) (xs : List Nat) : a ∈ sort xs ↔ a ∈ xs := by
  induction xs with
  | nil => rfl
  | cons x xs ih => simp [sort, mem_insert, ih]

end Lists
