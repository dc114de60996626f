/-! Binary trees. Ask for suggestions at the `sorry` on line 42. -/

inductive Tree (α : Type) where
  | leaf
  | node (left : Tree α) (value : α) (right : Tree α)

namespace Tree

def size : Tree α → Nat
  | leaf => 0
  | node left _ right => left.size + 1 + right.size

def mirror : Tree α → Tree α
  | leaf => leaf
  | node left value right => node right.mirror value left.mirror

def toList : Tree α → List α
  | leaf => []
  | node left value right => left.toList ++ value :: right.toList

theorem size_mirror (t : Tree α) : t.mirror.size = t.size := by
  induction t with
  | leaf => rfl
  | node left value right ihl ihr =>
    simp only [mirror, size]
    omega

theorem mirror_mirror (t : Tree α) : t.mirror.mirror = t := by
  induction t <;> simp_all [mirror]

theorem length_toList (t : Tree α) : t.toList.length = t.size := by
  induction t with
  | leaf => rfl
  | node left value right ihl ihr =>
    simp only [toList, size, List.length_append, List.length_cons]
    omega

theorem toList_mirror (t : Tree α) : t.mirror.toList = t.toList.reverse := by
  induction t with
  | leaf => rfl
  | node left value right ihl ihr =>
    sorry

end Tree
