inductive T | tip | bin (l : T) (k : Nat) (r : T)
namespace T
def Has (x : Nat) : T → Prop | tip => False | bin l k r => Has x l ∨ x = k ∨ Has x r
def put (x : Nat) : T → T
  | tip => bin tip x tip
  | bin l k r => if x < k then bin (put x l) k r else if k < x then bin l k (put x r) else bin l k r
def find (x : Nat) : T → Bool
  | tip => false | bin l k r => if x < k then find x l else if k < x then find x r else true
inductive Ordered : T → Prop
  | tip : Ordered tip
  | bin {l k r} : Ordered l → Ordered r → (∀ x, Has x l → x < k) → (∀ x, Has x r → k < x) →
      Ordered (bin l k r)
def keys : T → List Nat | tip => [] | bin l k r => keys l ++ k :: keys r
def keysOnto : T → List Nat → List Nat
  | tip, acc => acc | bin l k r, acc => keysOnto l (k :: keysOnto r acc)
def count : T → Nat | tip => 0 | bin l _ r => count l + count r + 1
def height : T → Nat | tip => 0 | bin l _ r => max (height l) (height r) + 1
def ofList : List Nat → T | [] => tip | x :: xs => put x (ofList xs)
theorem has_put (x y t) : Has y (put x t) ↔ y = x ∨ Has y t := sorry
theorem ordered_put (x) {t} (h : Ordered t) : Ordered (put x t) := sorry
theorem find_iff (x) {t} (h : Ordered t) : find x t = true ↔ Has x t := sorry
theorem put_put (x t) : put x (put x t) = put x t := sorry
theorem mem_keys (x t) : x ∈ keys t ↔ Has x t := sorry
theorem keysOnto_eq (t acc) : keysOnto t acc = keys t ++ acc := sorry
theorem height_le (t) : height t ≤ count t := sorry
theorem count_lt (t) : count t < 2 ^ height t := sorry
theorem ordered_ofList (xs) : Ordered (ofList xs) := sorry
theorem find_ofList (x xs) : find x (ofList xs) = true ↔ x ∈ xs := sorry
theorem keys_increase {t} (h : Ordered t) : (keys t).Pairwise (· < ·) := sorry
end T
