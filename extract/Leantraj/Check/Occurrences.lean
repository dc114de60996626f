module

public import Lean

public section

/-! What a proof term, perhaps with metavariables, refers to. -/

open Lean

namespace Leantraj.Check

structure TermOccurrences where
  constants : NameSet := {}
  locals : Array FVarId := #[]
  /-- Unassigned metavariables. -/
  metavariables : Array MVarId := #[]
  /-- Whether an assignment refers to its own metavariable. Lean loops when it instantiates that. -/
  isCyclic : Bool := false
  seen : Std.HashSet Expr := {}

/--
Follows delayed assignments too, so it sees under the binders that a tactic introduced. `ancestors`
are the metavariables whose assignments contain `e`.
-/
partial def TermOccurrences.add (mctx : MetavarContext) (occurrences : TermOccurrences) (e : Expr) (ancestors : MVarIdSet := {}) : TermOccurrences :=
  if e.isMVar && ancestors.contains e.mvarId! then { occurrences with isCyclic := true } else
  if occurrences.seen.contains e then occurrences else
  let visit (occurrences : TermOccurrences) (child : Expr) := add mctx occurrences child ancestors
  let occurrences := match e with
    | .const name _ => { occurrences with constants := occurrences.constants.insert name }
    | .fvar id => { occurrences with locals := occurrences.locals.push id }
    | .mvar id => match mctx.eAssignment.find? id, mctx.dAssignment.find? id with
      | some value, _ => add mctx occurrences value (ancestors.insert id)
      | _, some delayed => add mctx occurrences (.mvar delayed.mvarIdPending) (ancestors.insert id)
      | _, _ => { occurrences with metavariables := occurrences.metavariables.push id }
    | .app f x => visit (visit occurrences f) x
    | .lam _ type body _ | .forallE _ type body _ => visit (visit occurrences type) body
    | .letE _ type value body _ => visit (visit (visit occurrences type) value) body
    | .mdata _ inner | .proj _ _ inner => visit occurrences inner
    | _ => occurrences
  -- A term is marked after its children, so that a cycle through a shared subterm is followed.
  { occurrences with seen := occurrences.seen.insert e }

def collectOccurrences (mctx : MetavarContext) (terms : List Expr) : TermOccurrences := terms.foldl (TermOccurrences.add mctx · ·) {}

/-- The type of `decl`, and its value if it is a `let` or a `have`. -/
def getTypeAndValue (decl : LocalDecl) : List Expr := decl.type :: (decl.value? true).toList

/-- The target of `goal` with the types and values of its locals, auxiliary declarations excepted. -/
def getGoalTerms (mctx : MetavarContext) (goal : MVarId) : List Expr :=
  let decl := mctx.getDecl goal
  decl.lctx.foldl (init := [decl.type]) fun terms entry =>
    if entry.isAuxDecl then terms else getTypeAndValue entry ++ terms

end Leantraj.Check
