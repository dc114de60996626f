module

public import Leantraj.Trace.Parents
public import Leantraj.Trace.Replay

public section

/-! From the runs of a command to the steps of its proofs. -/

open Lean

namespace Leantraj

/-- Whether the command, or a part of it, is printed in a scope of its own. -/
def hasOwnScope (stx : Syntax) : Bool :=
  let kinds := [`Lean.Parser.Command.in, `Lean.Parser.Tactic.open, `Lean.Parser.Tactic.set_option,
    `Lean.Parser.Term.open, `Lean.Parser.Term.set_option]
  (stx.find? (kinds.contains ·.getKind)).isSome

/-- The goals that the arms of the run at `index` start from, in source order. -/
def printArmGoals (runs : Array Run) (index : Nat) (print : TacticSnapshot → IO (List String)) :
    IO (List String) := do
  let arms := runs.filter fun run => run.enclosing == some index && run.site.opensArm
  let arms := arms.toList.mergeSort (·.site.span.start ≤ ·.site.span.start)
  return (← arms.mapM (print ·.before)).flatten

/-- How many steps inside `span` enclose `run`. -/
partial def getDepth (probed : ProbedCommand) (span : Span) (run : Run) : Nat :=
  match (run.enclosing.bind (probed.runs[·]?)).filter (span.contains ·.site.span.start) with
  | some outer => getDepth probed span outer + (if probed.isStep outer then 1 else 0)
  | none => 0

/--
For each run, a key that sorts blocks as they are written, and a block's runs as they happened. An
arm that serves several goals so comes once for each.
-/
def ProbedCommand.computeSortKeys (probed : ProbedCommand) : Array (List Nat) :=
  let outermostBlocks := (findOutermost probed.command.stx Instrument.isBlock).map Span.of
  probed.runs.foldl (init := #[]) fun keys run =>
    let outer := run.enclosing.bind (probed.runs[·]?)
    let blocks := (outer.map (·.site.blocks)).getD outermostBlocks
    let block := (blocks.find? (·.contains run.site.span.start)).getD run.site.span
    keys.push ((run.enclosing.map (keys[·]!)).getD [] ++ [block.start, keys.size])

/-- The steps inside `span`, in source order, each with the index of its run. -/
def ProbedCommand.collectSteps (probed : ProbedCommand) (span : Span) (print := TacticSnapshot.print) :
    IO (Array (Nat × Protocol.Step)) := do
  let (parents, order) := (probed.computeParents, probed.computeSortKeys)
  let selected := ((List.range probed.runs.size).zip probed.runs.toList).filter fun (_, run) =>
    span.contains run.site.span.start && probed.isStep run
  let mut steps : Array (Nat × Protocol.Step) := #[]
  let mut numbers : Std.HashMap Nat Nat := {}
  for (index, run) in selected.mergeSort (order[·.1]! ≤ order[·.1]!) do
    let some after := run.after | continue
    let position := probed.command.input.fileMap.toPosition ⟨run.site.span.start⟩
    let arms ← if run.site.blocks.isEmpty then pure [] else printArmGoals probed.runs index print
    let (before, after) := (joinGoals (← print run.before), joinGoals (arms ++ (← print after)))
    let step : Protocol.Step := {
      index := steps.size, parent := parents[index]!.bind (numbers[·]?)
      tactic := getSourceText run.site.stx
      state_before := before, state_after := after
      replayable := ← pure arms.isEmpty <&&> probed.isReplayable run [before, after]
      line := position.line, column := position.column, depth := getDepth probed span run
      lemmas := run.site.listLemmas probed.mentions probed.command.input.fileMap.source }
    -- Some tactics elaborate a term twice. Its blocks are still written once.
    let earlier := steps.findIdx? fun (_, other) =>
      (other.line, other.column, other.parent, other.state_before) ==
        (step.line, step.column, step.parent, step.state_before)
    numbers := numbers.insert index (earlier.getD steps.size)
    if earlier.isNone then steps := steps.push (index, step)
  return steps

/-- The proof of `declared`, and for each of its steps the index of its run. -/
def ProbedCommand.buildProof (probed : ProbedCommand) (declared : DeclarationSyntax) (print := TacticSnapshot.print) :
    IO (Protocol.Proof × Array Nat) := do
  let span := Span.of declared.stx
  let line := (probed.command.input.fileMap.toPosition ⟨span.start⟩).line
  let (runs, steps) := (← probed.collectSteps span print).unzip
  let elaborated := do
    guard (!declared.stx.isOfKind `Lean.Parser.Command.example)
    let name ← (← probed.runs[← runs[0]?]?).before.termContext.declName?
    (privateToUserName? name).getD name
  let id := match declared.name <|> elaborated with
    | some name => toString name
    | none => s!"{probed.after.state.env.mainModule}:{line}"
  return ({ id, line, complete := probed.complete, steps }, runs)

/-- The declarations that have a name or steps. -/
def ProbedCommand.collectProofs (probed : ProbedCommand) (print := TacticSnapshot.print) : IO (Array Protocol.Proof) :=
  probed.command.declared.filterMapM fun declared => do
    let (proof, _) ← probed.buildProof declared print
    return if declared.name.isSome || !proof.steps.isEmpty then some proof else none

end Leantraj
