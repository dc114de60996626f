module

public import Leantraj.Trace.Runs

public section

/-! The steps that the finished proof does not depend on. -/

open Lean

namespace Leantraj

/-- The locals that occur in what any run assigned to its goals. -/
def ProbedCommand.collectUsedLocals (probed : ProbedCommand) : Std.HashSet FVarId :=
  probed.runs.foldl (init := {}) fun used run => run.after.elim used fun after =>
    used.insertMany (Check.collectOccurrences after.metaState.mctx (run.before.goals.map .mvar)).locals

/-- Whether `run` changes no goal, or keeps each target and only adds locals that are not in `used`. -/
def Run.isUnused (run : Run) (used : Std.HashSet FVarId) : Bool := Id.run do
  let some after := run.after | return false
  if after.goals == run.before.goals then return !after.goals.isEmpty
  let (old :: oldRest, new :: newRest) := (run.before.goals, after.goals) | return false
  let mctx := after.metaState.mctx
  let (old, new) := (mctx.getDecl old, mctx.getDecl new)
  let added := new.lctx.getFVarIds.filter (!old.lctx.contains ·)
  let getTarget (goal : MetavarDecl) := (instantiateMVarsCore mctx goal.type).1.consumeMData
  return oldRest == newRest && getTarget old == getTarget new && !added.isEmpty && !added.any used.contains

/-- For each of the runs `indexes`, whether its site is unused on every goal that it ran on. -/
def ProbedCommand.findUnusedRuns (probed : ProbedCommand) (indexes : Array Nat) : Array Bool :=
  let used := probed.collectUsedLocals
  let needed := Std.HashSet.ofArray <| probed.runs.filterMap fun run =>
    if run.site.role == .step && !run.isUnused used then some run.site.span.start else none
  indexes.map fun index => probed.complete && probed.runs[index]?.any fun run =>
    run.site.role == .step && !needed.contains run.site.span.start

end Leantraj
