module

public import Leantraj.Check.Occurrences
public import Leantraj.Protocol

public section

/-! The part of a structured goal that is cheap enough to compute for every candidate. -/

open Lean Meta

namespace Leantraj.Check

/-- Whether a tactic can refer to `decl` by its name. -/
def isAccessible (lctx : LocalContext) (decl : LocalDecl) : Bool :=
  !decl.userName.hasMacroScopes && (lctx.findFromUserName? decl.userName).any (·.fvarId == decl.fvarId)

def listVisibleLocals (lctx : LocalContext) : Array LocalDecl :=
  lctx.foldl (init := #[]) fun locals decl => if decl.isImplementationDetail then locals else locals.push decl

def summarizeGoal (goal : MVarId) (text : String) (isNew : Bool) : MetaM Protocol.GoalSummary := goal.withContext do
  let lctx ← getLCtx
  let locals := listVisibleLocals lctx
  -- The value of a `have` is no part of the goal, and may be a goal of its own.
  let localTerms := locals.toList.flatMap fun decl => decl.type :: decl.value?.toList
  let terms ← ((← goal.getType) :: localTerms).mapM instantiateMVars
  let variables := lctx.getFVars
  let shape := hash (terms.map (·.abstract variables))
  let names := locals.map fun decl => if isAccessible lctx decl then decl.userName else .anonymous
  return {
    text, shape := shape.toNat, key := (mixHash shape (hash names)).toNat, is_new := isNew
    tag := match (← goal.getTag).eraseMacroScopes with | .str _ last => last | _ => ""
    is_data := !(← isProp (← goal.getType)), has_metavariables := terms.any (·.hasExprMVar)
    has_inaccessible_names := names.any (·.isAnonymous) }

end Leantraj.Check
