module

public import Leantraj.Cursor.Locate
public import Leantraj.Verify.Candidate

public section

/-! The `ProofContext` of a probe run in the worker. -/

open Lean

namespace Leantraj

open Check Verify

/-- Elaborates a skipped proof when something turns out to depend on it. -/
def Focus.lookupElaboration (focus : Focus) : ElaborationLookup := fun name => do
  let declares (index : Nat) := focus.earlier[index]?.all fun processed =>
    (processed.after.state.env.setExporting false).contains name
  let mut (low, high) := (0, focus.earlier.size)
  while low < high do
    let middle := (low + high) / 2
    if declares middle then high := middle else low := middle + 1
  let some processed := focus.earlier[low]? | return .complete
  if processed.command.enablesOption `debug.skipKernelTC then return .unchecked
  let value := ((processed.after.state.env.setExporting false).find? name).bind (·.value? (allowOpaque := true))
  if processed.skipped && value.any (·.hasSorry) then .deferred <$> processed.elaborateWithProofs else return .complete

def TacticSnapshot.getMainLocals (snapshot : TacticSnapshot) : Array FVarId :=
  (snapshot.goals.head?.map (snapshot.metaState.mctx.getDecl · |>.lctx.getFVarIds)).getD #[]

/-- The locals at run `index` that come from a step that contains a `sorry` or uses such a local. -/
def Focus.getAdmittedLocals (focus : Focus) (index : Nat) : Array FVarId :=
  if focus.probed.complete then #[] else (focus.getAncestors index).foldl (init := #[]) fun admitted edge =>
    let goals := edge.step.before.goals.take 1
    let occurrences := collectOccurrences edge.after.metaState.mctx (goals.map .mvar)
    -- The `sorry` of an earlier arm provides nothing to the arm that the cursor is in.
    let hasSorry := !edge.isEnclosing && occurrences.constants.contains ``sorryAx
    if hasSorry || occurrences.locals.any admitted.contains then
      admitted ++ edge.child.before.getMainLocals.filter (!edge.step.before.getMainLocals.contains ·)
    else admitted

def ProbedCommand.getUnusedVariables (probed : ProbedCommand) (snapshot : TacticSnapshot) : Array FVarId := Id.run do
  let some goal := snapshot.goals.head? | return #[]
  let some info := snapshot.termContext.declName?.bind (probed.after.state.env.setExporting false).find? | return #[]
  let lctx := (snapshot.metaState.mctx.getDecl goal).lctx
  let binders := info.type.getForallBinderNames
  return (snapshot.termContext.sectionFVars.toList.filterMap (·.2.fvarId?)).toArray.filter fun id =>
    (lctx.find? id).any (!binders.contains ·.userName)

def Focus.getProofContext (focus : Focus) (index : Nat) (run : Run) : ProofContext :=
  let probed := focus.probed
  let cursor := run.site.span.start
  let start := ((probed.command.findDeclaration cursor).map (Span.of ·.stx |>.start)).getD cursor
  let isInFinishedStep (offset : Nat) := probed.runs.any fun other =>
    other.site.span.contains offset && other.site.span.stop ≤ cursor
  let mentions := probed.mentions.filter fun mention =>
    start ≤ mention.span.start && mention.span.stop ≤ cursor && !isInFinishedStep mention.span.start
      && run.before.coreState.env.contains mention.name
  { lookup := focus.lookupElaboration, constants := mentions.toList.map (·.name)
    admittedLocals := focus.getAdmittedLocals index
    unusedVariables := probed.getUnusedVariables run.before }

end Leantraj
