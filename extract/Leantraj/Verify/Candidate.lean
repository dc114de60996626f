module

public import Leantraj.Check.Run
public import Leantraj.Verify.Axioms

public section

/-! The kernel and axiom checks of a candidate. -/

open Lean Meta

namespace Leantraj.Verify

open Check

/-- What is known about the proof before the cursor, in addition to its metavariable context. -/
structure ProofContext where
  lookup : ElaborationLookup := fun _ => pure .complete
  /-- Constants in the enclosing term, which no metavariable has been assigned yet. -/
  constants : List Name := []
  /-- Locals that an earlier `sorry` provides. -/
  admittedLocals : Array FVarId := #[]
  /-- Section variables that Lean would add to the signature if the proof used them. -/
  unusedVariables : Array FVarId := #[]

/-- The name under which a `sorry` of the current proof is reported. -/
def sorryName : Name := `sorry

/-- The admitted declarations and nonstandard axioms of the statement and of the steps before `root`. -/
def collectEarlierAssumptions (context : ProofContext) (root : TacticSnapshot) : IO (Array Name) := do
  let mctx := root.metaState.mctx
  let assignments := mctx.eAssignment.foldl (fun terms _ value => value :: terms) []
  let constants := (collectOccurrences mctx (root.goals.flatMap (getGoalTerms mctx) ++ assignments)).constants
  let results ← root.runUnlimited <|
    collectDependencies context.lookup sorryName (constants.toList ++ context.constants)
  return results.admitted ++ results.axioms

/-- The kernel's error for the proof of `goal`, which has no unassigned metavariable. -/
def getKernelError (goal : MVarId) : MetaM (Option String) := goal.withContext do
  let closure ← Closure.mkValueTypeClosure (← goal.getType) (.mvar goal) (zetaDelta := true)
  let declaration := Declaration.defnDecl {
    name := `_leantraj.candidate, levelParams := closure.levelParams.toList
    type := closure.type, value := closure.value, hints := .opaque, safety := .safe }
  let options ← getOptions
  match (← getEnv).toKernelEnv.addDecl options declaration (← readThe Core.Context).cancelTk? with
  | .ok _ => return none
  | .error error => return s!"the kernel rejects it: {← (error.toMessageData options).toString}"

/-- `uses` with the types and values of the locals of `lctx` that it refers to, transitively. -/
def includeLocals (mctx : MetavarContext) (lctx : LocalContext) (occurrences : TermOccurrences) : TermOccurrences :=
  lctx.foldr (init := occurrences) fun decl occurrences =>
    if decl.isAuxDecl || !occurrences.seen.contains decl.toExpr then occurrences
    else (getTypeAndValue decl).foldl (TermOccurrences.add mctx · ·) occurrences

/--
Checks the step from `before` to `after`, with the steps that lead from `root` to `before`.
`earlier` is the result of `collectEarlierAssumptions`.
-/
def checkCandidate (context : ProofContext) (earlier : Array Name) (root before after : TacticSnapshot)
    (cancel : IO.CancelToken) : IO Protocol.AxiomCheck := do
  let mctx := after.metaState.mctx
  let getFinished (goals : List MVarId) := goals.filter fun goal => (collectOccurrences mctx [.mvar goal]).metavariables.isEmpty
  let assigned := root.goals.filter fun goal => mctx.eAssignment.contains goal
  let unfinished := assigned.filter fun goal => !(collectOccurrences before.metaState.mctx [.mvar goal]).metavariables.isEmpty
  -- A goal of `root` that this step completes contains the step's own proof.
  let finished := getFinished unfinished
  let finished := if finished.length == unfinished.length then finished else (finished ++ getFinished before.goals).eraseDups
  let reason ← (configureCandidate after (some 0) cancel).run (finished.findSomeM? (getKernelError ·))
  if reason.isSome then return { rejection_reason := reason }
  let occurrences := collectOccurrences mctx (assigned.flatMap fun goal => [.mvar goal, (mctx.getDecl goal).type])
  let contexts := assigned.map (mctx.getDecl · |>.lctx)
  let occurrences := contexts.foldl (fun occurrences lctx => includeLocals mctx lctx occurrences) occurrences
  let results ← after.runUnlimited (collectDependencies context.lookup sorryName occurrences.constants.toList)
  if let some name := results.axioms.find? (!earlier.contains ·) then
    return { rejection_reason := s!"it depends on the axiom {getUserName name}" }
  let usesAny (locals : Array FVarId) := occurrences.locals.any locals.contains
  let required := results.admitted ++ results.axioms ++ if usesAny context.admittedLocals then #[sorryName] else #[]
  return {
    required := formatNames required, admitted := formatNames (required ++ earlier)
    standard_axioms := formatNames (standardAxioms.filter results.standard.contains).toArray
    changes_signature := usesAny context.unusedVariables
    is_recursive := occurrences.locals.any fun id => contexts.any fun lctx => (lctx.find? id).any (·.isAuxDecl) }

end Leantraj.Verify
