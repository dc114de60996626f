module

public import Leantraj.Trace.Theorem

public section

/-! From a line and a column to the probe run whose goals are there. -/

open Lean

namespace Leantraj

def ProbedCommand.findRunAt (probed : ProbedCommand) (line : Nat) (column : Option Nat) : Option Nat := do
  let fileMap := probed.command.input.fileMap
  let cursor := (fileMap.ofPosition ⟨line, column.getD 0⟩).byteIdx
  let runs := ((List.range probed.runs.size).zip probed.runs.toList).mergeSort
    (·.2.site.span.start ≤ ·.2.site.span.start)
  let getLine := probed.command.getLine
  let isTactic (run : Run) := run.site.role matches .step | .hole _
  let onLine := runs.find? fun (_, run) =>
    isTactic run && run.site.span.start ≥ cursor && getLine run.site.span.start == line
  -- Between tactics, the state is at the end of a sequence that goes on here, or before the next one.
  let next := runs.find? fun (_, run) => run.site.span.start ≥ cursor && !run.site.role matches .finish _
  let processed := if column.isSome then cursor else (fileMap.ofPosition ⟨line + 1, 0⟩).byteIdx
  let previous := runs.foldl (init := 0) fun stop (_, run) =>
    if run.site.span.stop ≤ processed then max stop run.site.span.stop else stop
  let ending := runs.find? fun (_, run) =>
    run.site.role == .finish true && run.site.span.stop == previous && !run.before.goals.isEmpty &&
      next.all (·.2.site.span.start ≥ previous)
  let inside := runs.reverse.find? fun (_, run) =>
    isTactic run && run.site.span.contains cursor && run.site.blocks.isEmpty
  (onLine <|> inside <|> ending <|> next).map (·.1)

/-- The tactics written in `command` that end by `limit`, without those that hold others. -/
def listWrittenTactics (env : Environment) (command : Syntax) (limit : Option Nat := none) : Array String :=
  (instrument env command (cursors := false)).2.filterMap fun site =>
    let text := getSourceText site.stx
    if site.blocks.isEmpty && text.length ≤ 240 && limit.all (site.span.stop ≤ ·) then some text else none

/-- The name of a custom command's declaration is known only while it is elaborated. -/
def DeclarationSyntax.getName (declared : DeclarationSyntax) (run : Run) : Option Name :=
  if declared.isCustom then run.before.termContext.declName?.map privateToUserName else declared.name

/-- The errors in the statement of the declaration that `run` is in. -/
def ProbedCommand.getStatementErrors (probed : ProbedCommand) (run : Run) : Array Protocol.Diagnostic := Id.run do
  let some declared := probed.command.findDeclaration run.site.span.start | return #[]
  let signatures := (findOutermost declared.stx isSignature).map Span.of
  let proofStart := (((findOutermost declared.stx isBody)[0]? <|> (findOutermost declared.stx Instrument.isBlock)[0]?).map
    (Span.of · |>.start)).getD run.site.span.start
  return probed.errors.filter fun error =>
    let offset := (probed.command.input.fileMap.ofPosition ⟨error.line, error.column⟩).byteIdx
    -- An error at the declaration's name may be about its proof.
    if error.is_syntax_error then offset ≤ proofStart else signatures.any (·.contains offset)

/-- Only the latest steps and tactics are described, so the cost is the same at any depth. -/
def maxHistoryLength := 16
def maxWrittenCount := 64

/-- Where a run stands in its proof. Nothing in it depends on what follows the run. -/
def Focus.describe (focus : Focus) (index : Nat) : IO Protocol.GoalLocation := do
  let probed := focus.probed
  let run ← focus.getRun index
  let start := run.site.span.start
  let declared := probed.command.findDeclaration start
  let ancestors := focus.getAncestors index
  let history ← (ancestors.drop (ancestors.length - maxHistoryLength)).mapM fun edge => do
    if let some step := (← focus.history.get)[edge.childIndex]? then return step
    let text := (getSourceText edge.step.site.stx).toList.takeWhile fun c => !c.isWhitespace
    let step : Protocol.HistoryStep := {
      head := String.join (text.map toString), before := joinGoals (← focus.print edge.step.before)
      after := joinGoals (← focus.print edge.after) }
    focus.history.modify (·.insert edge.childIndex step)
    return step
  let written := listWrittenTactics probed.command.before.state.env probed.command.stx start
  return {
    state := joinGoals (← focus.print run.before), history, name := (declared.bind (·.getName run)).map toString
    written := written.extract (written.size - maxWrittenCount) written.size }

def Worker.getFocus : IO Focus := do
  let some focus ← Worker.focus.get | throw (.userError "no proof is open")
  return focus

/-- Opens the proof at `line`. The result has no `run` where there is no goal to work on. -/
def Worker.locate (request : Protocol.LocateRequest) : IO Protocol.Located := do
  let (line, column) := (request.line, request.column)
  let document ← Worker.openDocument request.document
  let fileMap := document.input.fileMap
  let cursor := (fileMap.ofPosition ⟨line, column.getD 0⟩).byteIdx
  let (document, focus) ← Worker.focusCommand document fun command =>
    let next := command.next.pos.byteIdx
    -- The blank lines after a command are its own; the indentation of the next command is not.
    next == fileMap.source.utf8ByteSize || cursor < next && (column.isSome || command.getLine next > line)
      || (Span.of command.stx).contains cursor || command.getLine (Span.of command.stx).start == line && !command.declared.isEmpty
  let some focus := focus | return { earlier_errors := document.errors }
  let probed := focus.probed
  let index := probed.findRunAt line column
  let run := index.bind (probed.runs[·]?)
  let position := run.map fun run => fileMap.toPosition ⟨run.site.span.start⟩
  -- The cursor may be inside a step, such as `conv`, whose parts have no probes.
  let isInsideStep := run.any fun run => run.site.span.start < cursor && cursor < run.site.span.stop
  return {
    run := index, earlier_errors := focus.earlierErrors, errors := probed.errors
    statement_errors := (run.map probed.getStatementErrors).getD #[]
    position := position.map fun position => (position.line, position.column)
    is_in_proof := !probed.runs.isEmpty, has_goal := run.any (!·.before.goals.isEmpty), is_inside_step := isInsideStep }

initialize
  Worker.register "locate" Worker.locate
  Worker.register "describe" fun request : Protocol.RunRequest => do (← Worker.getFocus).describe request.run

end Leantraj
