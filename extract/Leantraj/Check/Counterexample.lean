module

public import Lean

public section

/-! A search for small counterexamples, which tells that a step has made its goal unprovable. -/

open Lean Meta

namespace Leantraj.Check

/--
The state is a seeded generator, so the same goal always gets the same answer. A sample fails with
`true` where other values are unlikely to help: a term cannot be built or decided.
-/
abbrev SampleM := ExceptT Bool (StateRefT StdGen MetaM)

def abortSampling : SampleM α := throwThe Bool true

def require (condition : Bool) : SampleM Unit := unless condition do throwThe Bool false

def sampleBelow (bound : Nat) : SampleM Nat := modifyGet (randNat · 0 (bound - 1))

def decideStatement (statement : Expr) : SampleM Bool := do
  let .some decidable ← trySynthInstance (mkApp (mkConst ``Decidable) statement) | abortSampling
  let value ← withAtLeastTransparency .all <| whnf (mkApp2 (mkConst ``Decidable.decide) statement decidable)
  if value.isConstOf ``true then return true
  if value.isConstOf ``false then return false
  abortSampling

/-- A small closed term of `type`. For a statement, a placeholder proof if it is decidably true. -/
partial def sampleTerm (type : Expr) (size : Nat) (isInstance := false) : SampleM Expr := do
  if isInstance then
    let .some results ← trySynthInstance type | abortSampling
    return results
  if ← isProp type then
    require (← decideStatement type)
    return mkApp (mkConst ``lcProof) type
  let type ← whnf type
  if type.isProp then return mkConst (if (← sampleBelow 2) == 0 then ``True else ``False)
  if type.isSort then return mkConst ``Nat
  if type.isConstOf ``Nat then return mkNatLit (← sampleBelow 4)
  if let .forallE name domain range info := type then
    if range.hasLooseBVars then abortSampling
    if domain == range && (← sampleBelow 2) == 0 then return .lam name domain (.bvar 0) info
    return .lam name domain (← sampleTerm range size) info
  let .const name levels := type.getAppFn | abortSampling
  let .inductInfo info ← getConstInfo name | abortSampling
  if info.numIndices > 0 || info.ctors.isEmpty then abortSampling
  require (size > 0 || !info.isRec || info.ctors.length > 1)
  let constructor := info.ctors[← if size == 0 then pure 0 else sampleBelow info.ctors.length]!
  let mut value := mkAppN (mkConst constructor levels) type.getAppArgs
  for _ in [0:(← getConstInfoCtor constructor).numFields] do
    let field := (← whnf (← inferType value)).bindingDomain!
    require (size > 0 || !field.isAppOf name)
    value := mkApp value (← sampleTerm field (size - 1))
  return value

/-- Values for the leading binders of `statement` under which it is false. -/
partial def sampleFalsification (statement : Expr) : SampleM (List (Name × Expr)) := do
  match statement.consumeMData with
  | .forallE name type body info =>
    let value ← sampleTerm type 3 info.isInstImplicit
    let rest ← sampleFalsification (body.instantiate1 value)
    let hidden := info.isInstImplicit || (← isProp type) || name.hasMacroScopes
    return if hidden then rest else (name, value) :: rest
  | .letE _ _ value body _ => sampleFalsification (body.instantiate1 value)
  | _ =>
    require !(← decideStatement statement)
    return []

/-- `goal` as a statement that needs no context, unless it is data or not fully known. -/
def closeGoal (goal : MVarId) : MetaM (Option Expr) := goal.withContext do
  let locals := (← getLCtx).foldl (init := #[]) fun results decl =>
    if decl.isAuxDecl then results else results.push decl.toExpr
  let statement ← instantiateMVars (← mkForallFVars locals (← goal.getType))
  if statement.hasMVar || statement.hasFVar || !(← isProp statement) then return none
  return statement.instantiateLevelParamsCore fun _ => some .zero

/-- Values of its variables under which `statement`'s hypotheses hold and its conclusion does not. -/
def findCounterexample (statement : Expr) : MetaM (Option String) := do
  let mut remainingRetries := 3
  for seed in [1:25] do
    match ← (sampleFalsification statement).run.run' (mkStdGen (seed * 7919)) with
    | .ok values =>
      let texts ← values.mapM fun (name, value) => return s!"{name} := {← ppExpr value}"
      return ", ".intercalate texts
    | .error isUndecidable => if isUndecidable then remainingRetries := remainingRetries - 1
    if remainingRetries == 0 then break
  return none

end Leantraj.Check
