module

public import Leantraj.Trace.Runs

public section

/-! The goal tree. -/

open Lean

namespace Leantraj

/-- `case` and `next` rename hypotheses by swapping a goal for a new one, which this follows. -/
partial def followRenaming (mctx : MetavarContext) (goal : MVarId) (visited : List MVarId := []) : MVarId :=
  match mctx.eAssignment.find? goal with
  | some (.mvar next) => if visited.contains next then goal else followRenaming mctx next (goal :: visited)
  | _ => goal

/--
For each run, the latest step that had its main goal and left it open, else the step that created
that goal. A block's goal is created by the step that the block is written in.
-/
def ProbedCommand.computeParents (probed : ProbedCommand) : Array (Option Nat) := Id.run do
  let mut owners : List (MVarId × Nat) := []
  let mut parents : Array (Option Nat) := #[]
  for run in probed.runs, index in [0:probed.runs.size] do
    let main := run.before.goals.head?
    let owner := owners.find? fun (goal, _) => followRenaming run.before.metaState.mctx goal == main
    let enclosing := run.enclosing.bind fun i =>
      if probed.runs[i]?.any probed.isStep then some i else parents[i]!
    -- An owner that precedes the enclosing step gave that step its goal, not this one.
    let parent := match owner, enclosing with
      | some (_, owner), some enclosing => some (max owner enclosing)
      | _, _ => owner.map (·.2) <|> enclosing
    parents := parents.push parent
    if let (some after, true) := (run.after, probed.isStep run) then
      for goal in after.goals do
        if goal == main || !run.before.goals.contains goal then owners := (goal, index) :: owners
  return parents

/-- A step on the path to a run, with the next run on that path. -/
structure Edge where
  step : Run
  child : Run
  childIndex : Nat
  /-- Whether `child` is written inside `step`. -/
  isEnclosing : Bool

/-- The arms of a step lie partly after the cursor, so only the arm that leads there counts. -/
def Edge.after (edge : Edge) : TacticSnapshot :=
  if edge.isEnclosing then edge.child.before else edge.step.after.getD edge.child.before

/-- The steps that lead to run `index`, from the first. -/
def ProbedCommand.getAncestors (probed : ProbedCommand) (parents : Array (Option Nat)) (index : Nat) : List Edge := Id.run do
  let mut (edges, index) := ([], index)
  repeat
    let some parent := parents[index]! | break
    let (some step, some child) := (probed.runs[parent]?, probed.runs[index]?) | break
    let isEnclosing := step.site.span.contains child.site.span.start || child.enclosing == some parent
    (edges, index) := ({ step, child, childIndex := index, isEnclosing : Edge } :: edges, parent)
  return edges

end Leantraj
