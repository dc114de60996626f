module

public import Leantraj.Verify.Declaration

public section

/-!
The check of a candidate that calls its own declaration, a `mutual` sibling or a `where` helper.
The command is elaborated again with the candidate in place, so Lean's termination check decides.
-/

open Lean Meta Elab Tactic

namespace Leantraj.Verify

/-- An axiom that proves the goals after the cursor. It is distinguishable from a user's `sorry`. -/
def pendingAxiom : Name := `_leantraj.pending

def pendingAxiomDeclaration : Declaration := .axiomDecl {
  name := pendingAxiom, levelParams := [], isUnsafe := false
  type := .forallE `p (.sort .zero) (.bvar 0) .default }

def deferGoals (goals : List MVarId) : TacticM Unit := do
  for goal in goals do
    unless ← goal.isAssigned do goal.withContext do
      let type ← goal.getType
      if ← isProp type then goal.assign (.app (.const pendingAxiom []) type) else goal.admit (synthetic := false)
  setGoals []

def deferKind : SyntaxNodeKind := `Leantraj.defer
def replayKind : SyntaxNodeKind := `Leantraj.replay

/-- What the tactic `replayKind` runs. The worker serves one request at a time. -/
initialize replayAction : IO.Ref (TacticM Unit) ← IO.mkRef (pure ())

def evalDefer : Tactic := fun _ => do deferGoals (← getGoals)
def evalReplay : Tactic := fun _ => do (← replayAction.get)

initialize
  tacticElabAttribute.addBuiltin deferKind ``evalDefer evalDefer
  tacticElabAttribute.addBuiltin replayKind ``evalReplay evalReplay

def replayMoves (moves : List Protocol.Move) : TacticM Unit := do
  let mut unselected := []
  for move in moves do
    let stx ← IO.ofExcept (← parseTactics move.tactic)
    withoutRecover (evalTactic stx)
    if let some index := move.goal then
      let goals ← getUnsolvedGoals
      unselected := unselected ++ goals.eraseIdx index
      setGoals goals[index]?.toList
  deferGoals ((← getGoals) ++ unselected)

/--
Replaces the probe at `cursor` by the replay, and defers the later ones of the same proof. Other
declarations and `decreasing_by` stay as they are written.
-/
partial def insertReplay (cursor : Site) (stx : Syntax) (sites : Array Site) (isInProof := false) : Syntax :=
  let visit (isInProof : Bool) := stx.modifyArgs (·.map (insertReplay cursor · sites isInProof))
  let containsCursor := (stx.find? fun node => (getProbeSite sites node).any (·.isSame cursor)).isSome
  if let some site := getProbeSite sites stx then
    if site.isSame cursor then mkNode replayKind #[]
    else if isInProof && site.span.start ≥ cursor.span.start && site.role != .finish false then mkNode deferKind #[]
    else visit isInProof
  else if isBody stx || isHelper stx || isDecreasingBy stx then visit containsCursor
  else visit isInProof

/-- `moves` lead from `run` to the state after the candidate. -/
def checkRecursion (focus : Focus) (run : Run) (moves : List Protocol.Move) : IO Protocol.AxiomCheck := do
  let original := focus.probed
  let (state, isReplayed) := (← run.before.print, ← IO.mkRef false)
  let isOnlyRun := original.runs.countP (·.site.isSame run.site) == 1
  replayAction.set do
    if isOnlyRun || (← (← TacticSnapshot.capture).print) == state then
      replayMoves moves
      isReplayed.set true
    else deferGoals (← getGoals)
  let before ← original.command.runAction (Command.liftCoreM (addDecl pendingAxiomDeclaration))
  let command := { original.command with before.state.env := before.state.env }
  let probed ← probeCommand command (cursors := true) (edit := (insertReplay run.site · ·))
  if let some error := probed.errors.find? fun new => original.errors.all (·.message != new.message) then
    return { rejection_reason := s!"Lean rejects the declaration with this call in it: {error.message}" }
  let (true, some results) := (← isReplayed.get, ← checkDeclaration focus run.before.termContext.declName? probed.constants)
    | return { rejection_reason := "the declaration does not elaborate, so termination cannot be checked" }
  let assumptions := formatNames (results.admitted ++ results.axioms.filter (· != pendingAxiom))
  return { admitted := assumptions, required := assumptions }

initialize Worker.register "check_recursion" fun request : Protocol.GoalRequest => do
  let some cursor := request.cursor | throw (.userError "the request check_recursion has no cursor")
  let focus ← Worker.getFocus
  checkRecursion focus (← focus.getRun cursor.run) request.path

end Leantraj.Verify
