module

public import Lean

public section

/-! Reporting the line that is being elaborated, so that the error for an exceeded limit can name it. -/

namespace Leantraj

/-- Called with a line, and whether a tactic starts there rather than a command. -/
initialize positionListener : IO.Ref (Option (Nat → Bool → IO Unit)) ← IO.mkRef none

def reportPosition (fileMap : Lean.FileMap) (offset : Nat) (isTactic : Bool) : IO Unit := do
  (← positionListener.get).forM (· (fileMap.toPosition ⟨offset⟩).line isTactic)

end Leantraj
