module

public import Leantraj.Snapshot
public import Leantraj.Check.Denylist
public import Leantraj.Check.GoalSummary

public section

/-! Running one candidate where its author's tactic would run. -/

open Lean Meta Elab Tactic

namespace Leantraj.Check

/-- What the modules in `Optional` add to the checker. -/
structure Hooks where
  /-- Builds the indexes that a candidate needs. It runs outside the candidate's limits. -/
  prepare : Syntax → TacticM Unit := fun _ => pure ()
  /-- The text that a tactic such as `exact?` suggests as its replacement. -/
  suggested : InfoTree → Option String := fun _ => none
  /-- Equivalent to `TacticSnapshot.print`, perhaps with a cache. -/
  print : TacticSnapshot → IO (List String) := TacticSnapshot.print
  deriving Nonempty

/-- The snapshot as a candidate gets it: errors are thrown, and all work happens on this thread. -/
def configureCandidate (snapshot : TacticSnapshot) (heartbeats : Option Nat) (cancel : Option IO.CancelToken) : TacticSnapshot :=
  let core := snapshot.coreContext
  { snapshot with
    updateOptions := (·.setBool `Elab.async false |>.setBool `debug.skipKernelTC false)
    coreContext := { core with
      cancelTk? := cancel, suppressElabErrors := false
      maxHeartbeats := (heartbeats.map (· * 1000)).getD core.maxHeartbeats }
    coreState := { snapshot.coreState with messages := {}, infoState := { enabled := false } }
    termContext := { snapshot.termContext with errToSorry := false }
    tacticContext := { snapshot.tacticContext with recover := false } }

def _root_.Leantraj.TacticSnapshot.runUnlimited (snapshot : TacticSnapshot) (action : TacticM α) : IO α :=
  (configureCandidate snapshot (some 0) none).run action

/-- The reason to reject the step from `before` to the current state, if there is one. -/
def validateStep (before : TacticSnapshot) : TacticM (Option String) := do
  let mctx ← getMCtx
  let occurrences := collectOccurrences mctx (before.goals.map .mvar)
  if occurrences.isCyclic then return "it assigns a goal to itself"
  if occurrences.constants.contains ``sorryAx then return "it admits the goal"
  let goals ← getUnsolvedGoals
  let statements := (before.goals ++ goals).flatMap (getGoalTerms mctx)
  let visible := (collectOccurrences mctx (goals.map .mvar ++ statements)).metavariables
  if occurrences.metavariables.any (!visible.contains ·) then return "it leaves a metavariable that is not a goal"
  return none

/-- The goals of `after`. A goal that waited behind the main one is new only if its type changed. -/
def summarizeGoals (hooks : Hooks) (before after : TacticSnapshot) : MetaM (Array Protocol.GoalSummary) := do
  (after.goals.zip (← hooks.print after)).toArray.mapM fun (goal, text) => do
    let type ← goal.getType
    let isUnchanged := before.goals.tail.contains goal &&
      (instantiateMVarsCore before.metaState.mctx type).1 == (← instantiateMVars type)
    summarizeGoal goal text !isUnchanged

/--
`message` without what an editor shows folded, and with its goals printed by `print`. Either can
take longer to print than the candidate took to fail.
-/
partial def abbreviateMessage (print : MetavarContext → MVarId → IO String) (message : MessageData)
    (mctx : Option MetavarContext := none) : IO MessageData :=
  match message with
  | .trace .. => return .nil
  | .ofGoal goal => mctx.elim (pure message) fun mctx => toMessageData <$> print mctx goal
  | .compose first second => return .compose (← abbreviateMessage print first mctx) (← abbreviateMessage print second mctx)
  | .withContext context inner => .withContext context <$> abbreviateMessage print inner context.mctx
  | .withNamingContext context inner => .withNamingContext context <$> abbreviateMessage print inner mctx
  | .tagged tag inner => .tagged tag <$> abbreviateMessage print inner mctx
  | other => return other

def formatError (hooks : Hooks) (error : MessageData) : TacticM String := do
  let current ← TacticSnapshot.capture
  let print mctx goal := joinGoals <$> hooks.print { current with metaState.mctx := mctx, goals := [goal] }
  let naming := { currNamespace := ← getCurrNamespace, openDecls := ← getOpenDecls }
  (MessageData.withNamingContext naming (← abbreviateMessage print (← addMessageContext error))).toString

/-- Printing an error can cost more than running the tactic, so it is printed only with `explain`. -/
def evaluateCandidate (hooks : Hooks) (before : TacticSnapshot) (text : String) (stx : Syntax) (explain : Bool) :
    TacticM (Protocol.TacticResult × Option TacticSnapshot) := do
  let start ← IO.getNumHeartbeats
  let getUsedHeartbeats : TacticM Nat := return ((← IO.getNumHeartbeats) - start) / 1000
  let reject (status : String) (error : MessageData) : TacticM (Protocol.TacticResult × Option TacticSnapshot) := do
    let heartbeats ← getUsedHeartbeats
    let error ← if explain then formatError hooks error else pure ""
    return ({ status, tactic := text, heartbeats, error }, none)
  let run : TacticM (Protocol.TacticResult × Option TacticSnapshot) := do
    if let some reason ← (findDenialReason stx).run' {} then return ← reject "refused" reason
    enableInfoTree (text.contains '?')
    withTheReader Core.Context ({ · with fileMap := text.toFileMap, ref := stx }) (evalTactic stx)
    if let some error := (← Core.getMessageLog).toList.find? (·.severity matches .error) then
      return ← reject "error" error.data
    if let some reason ← validateStep before then return ← reject "refused" reason
    let after ← TacticSnapshot.capture
    let closes := before.goals.head?.all (!after.goals.contains ·) &&
      after.goals.all before.goals.contains
    let suggested := (← getInfoTrees).toList.findSome? hooks.suggested
    let heartbeats ← getUsedHeartbeats
    let goals ← summarizeGoals hooks before after
    return ({ status := "ok", tactic := suggested.getD text, goals, closes, heartbeats }, after)
  tryCatchRuntimeEx run fun error => do
    let logged := (← Core.getMessageLog).toList.find? (·.severity matches .error)
    reject (if error.isMaxHeartbeat then "timeout" else "error")
      ((logged.map (·.data)).getD error.toMessageData)

/-- The smaller of `requested` and what the declaration has left of `maxHeartbeats`. 0 is no limit. -/
def getHeartbeatLimit (snapshot : TacticSnapshot) (requested : Option Nat) : Nat :=
  let total := snapshot.coreContext.maxHeartbeats
  let remaining := max ((total - snapshot.usedHeartbeats) / 1000) 1
  if total == 0 then requested.getD 0 else min remaining (requested.getD remaining)

/-- Runs `candidate` at `snapshot` until it ends or `cancel` is set. -/
def runCandidate (hooks : Hooks) (snapshot : TacticSnapshot) (candidate : Protocol.Candidate) (stx : Syntax)
    (explain : Bool) (cancel : Option IO.CancelToken) : IO (Protocol.TacticResult × Option TacticSnapshot) := do
  let tactic := candidate.tactic
  try
    let limit := getHeartbeatLimit snapshot candidate.heartbeats
    let action := (configureCandidate snapshot limit cancel).run (evaluateCandidate hooks snapshot tactic stx explain)
    let (_, result, after) ← IO.FS.withIsolatedStreams action
    let usedHeartbeats := snapshot.usedHeartbeats + result.heartbeats * 1000
    return (result, after.map ({ · with coreContext := snapshot.coreContext, usedHeartbeats }))
  catch error =>
    if ← (cancel.mapM (·.isSet)) <&> (· == some true) then
      return ({ status := "timeout", tactic, error := "it exceeded the timeout" }, none)
    return ({ status := "error", tactic, error := toString error }, none)

end Leantraj.Check
