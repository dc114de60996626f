module

public import Std.Data.HashMap

public section

/-! A bounded memo that threads can share. -/

namespace Leantraj.Check

structure BoundedCache (κ ν : Type) [BEq κ] [Hashable κ] where
  entries : IO.Ref (Std.HashMap κ ν)

variable [BEq κ] [Hashable κ]

def BoundedCache.new : IO (BoundedCache κ ν) := return ⟨← IO.mkRef {}⟩

def BoundedCache.put (cache : BoundedCache κ ν) (key : κ) (value : ν) : IO Unit :=
  cache.entries.modify fun all => (if all.size < 2000 then all else {}).insert key value

/-- What `make` gives once `cancel` is set is not kept. -/
def BoundedCache.getOrCompute (cache : BoundedCache κ ν) (key : κ) (make : IO ν) (cancel : Option IO.CancelToken := none) :
    IO ν := do
  if let some value := (← cache.entries.get)[key]? then return value
  let value ← make
  unless (← cancel.mapM (·.isSet)) == some true do cache.put key value
  return value

end Leantraj.Check
