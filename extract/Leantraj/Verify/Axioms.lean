module

public import Lean

public section

/-! The axioms and admitted declarations that a set of constants depends on. -/

open Lean

namespace Leantraj.Verify

def standardAxioms : List Name := [``propext, ``Classical.choice, ``Quot.sound]

/-- How a declaration of the current file was elaborated. -/
inductive Elaboration where
  /-- The environment at hand has its proof. -/
  | complete
  /-- Its proof was skipped there, and `env` has it. -/
  | deferred (env : Environment)
  /-- The file disabled the kernel for it. -/
  | unchecked

abbrev ElaborationLookup := Name → IO Elaboration

structure Dependencies where
  visited : NameSet := {}
  /-- Declarations that contain `sorry` or that the kernel has not accepted. -/
  admitted : Array Name := #[]
  /-- Axioms other than the standard ones. -/
  axioms : Array Name := #[]
  standard : NameSet := {}

def getUserName (name : Name) : Name := (privateToUserName? name).getD name

/-- An auxiliary constant is reported under `owner`, the user's declaration that refers to it. -/
partial def visitConstant (lookup : ElaborationLookup) (env : Environment) (owner name : Name) :
    StateRefT Dependencies CoreM Unit := do
  let owner := if (getUserName name).isInternalDetail || name == ``sorryAx then owner else name
  let addAxiom (axiomName : Name) : StateRefT Dependencies CoreM Unit := modify fun results =>
    if axiomName == ``sorryAx then { results with admitted := results.admitted.push owner }
    else if standardAxioms.contains axiomName then { results with standard := results.standard.insert axiomName }
    else { results with axioms := results.axioms.push axiomName }
  if name == ``sorryAx then return ← addAxiom name
  if (← get).visited.contains name then return
  modify fun results => { results with visited := results.visited.insert name }
  if (env.getModuleIdxFor? name).isSome then return ← (← collectAxioms name).forM addAxiom
  let env ← match ← lookup name with
    | .complete => pure env
    | .deferred env => pure env
    | .unchecked => return ← addAxiom ``sorryAx
  -- The elaborator keeps a declaration that the kernel rejected. The kernel has an axiom or nothing.
  match env.toKernelEnv.find? name with
  | none => addAxiom ``sorryAx
  | some (.axiomInfo _) =>
    addAxiom (if (env.setExporting false).find? name matches some (.axiomInfo _) then name else ``sorryAx)
  | some info =>
    let constructors := if let .inductInfo value := info then value.ctors else []
    let terms := info.type :: (info.value? (allowOpaque := true)).toList
    for used in terms.flatMap (·.getUsedConstants.toList) ++ constructors do
      visitConstant lookup env owner used

/-- A `sorry` in `constants`, or in an auxiliary constant of theirs, is reported under `owner`. -/
def collectDependencies (lookup : ElaborationLookup) (owner : Name) (constants : List Name) :
    CoreM Dependencies := do
  return (← (constants.forM (visitConstant lookup (← getEnv) owner)).run {}).2

def formatNames (names : Array Name) : Array String :=
  (names.toList.eraseDups.map (toString ∘ getUserName)).toArray

end Leantraj.Verify
