module

public import Leantraj.Trace.Proofs
public import Leantraj.Trace.Unused
public import Leantraj.Worker

public section

/-! Tracing one declaration, without running the proofs before it. -/

open Lean

namespace Leantraj

/-- Creates a function that prints goals, perhaps with a cache of the terms of an environment. -/
initialize Worker.printerFactory : IO.Ref (Environment → IO (TacticSnapshot → IO (List String))) ←
  IO.mkRef fun _ => pure TacticSnapshot.print

/-- The command last probed for a cursor or a name, and the commands that precede it. -/
structure Focus where
  probed : ProbedCommand
  earlier : Array ProcessedCommand
  parents : Thunk (Array (Option Nat))
  /-- The printed steps that lead to runs, by the index of the run. -/
  history : IO.Ref (Std.HashMap Nat Protocol.HistoryStep)
  /-- For all its runs, unless a part of the command is printed in a scope of its own. -/
  sharedPrinter : Option (TacticSnapshot → IO (List String))

def Focus.print (focus : Focus) : TacticSnapshot → IO (List String) := focus.sharedPrinter.getD TacticSnapshot.print

def Focus.getAncestors (focus : Focus) (index : Nat) : List Edge := focus.probed.getAncestors focus.parents.get index

initialize Worker.focus : IO.Ref (Option Focus) ← IO.mkRef none

/-- Probes the first command that satisfies `isTarget` and keeps it for later requests. -/
def Worker.focusCommand (document : Document) (isTarget : ParsedCommand → Bool) : IO (Document × Option Focus) := do
  let (document, results) ← document.findCommand isTarget
  Worker.document.set document
  let focus ← results.mapM fun (index, command) => do
    let probed ← probeCommand command (cursors := true)
    let printer ← (← Worker.printerFactory.get) command.before.state.env
    return { probed, earlier := document.processed.extract 0 index, parents := .mk fun _ => probed.computeParents
             history := ← IO.mkRef {}, sharedPrinter := if hasOwnScope command.stx then none else some printer }
  Worker.focus.set focus
  return (document, focus)

def Focus.getRun (focus : Focus) (index : Nat) : IO Run :=
  focus.probed.runs[index]?.getDM (throw (.userError s!"the open proof has no run {index}"))

def Focus.earlierErrors (focus : Focus) : Array Protocol.Diagnostic :=
  focus.earlier.foldl (· ++ ·.errors) #[]

def ParsedCommand.getLine (command : ParsedCommand) (offset : Nat) : Nat :=
  (command.input.fileMap.toPosition ⟨offset⟩).line

/-- Whether the proof needs something at `run` that it does not have. -/
def ProbedCommand.isOpen (probed : ProbedCommand) (run : Run) : Bool :=
  !run.before.goals.isEmpty && match run.site.role with
    | .step => probed.hasFailed run
    | .finish mustClose => mustClose
    | .hole _ => true
    | .grouping => false

def ParsedCommand.declarationsWithHelpers (command : ParsedCommand) : Array DeclarationSyntax :=
  command.declared.flatMap fun declared => #[declared] ++ declared.getHelpers

/--
The names that the passed commands declare. A name that only the environment has, from a custom
command or an attribute, comes with the line that generated it.
-/
def Document.getNames (document : Document) : IO (Array (String × Option Nat)) := do
  let written := document.processed.flatMap (·.command.declarationsWithHelpers.filterMap (·.name))
  let env := ((document.processed.back?.map (·.after)).getD document.start).state.env.setExporting false
  let isWritten := Std.HashSet.ofArray written
  let generated := (← Compat.getLocalConstants env).filterMap fun info => do
    let name := privateToUserName info.name
    guard (!name.isInternalDetail && !isWritten.contains name)
    return (toString name, some (← declRangeExt.find? env info.name).selectionRange.pos.line)
  return written.map (toString ·, none) ++ generated

/-- The first name that the `attribute` command on `line` applies to. -/
def Document.findAttributeTarget (document : Document) (line : Nat) : Option String := do
  let processed ← document.processed.find? fun processed => line ≤ processed.command.getLine (Span.of processed.command.stx).stop
  let command ← processed.command.stx.find? (·.isOfKind `Lean.Parser.Command.attribute)
  let targets := (← command.getArgs.back?).getArgs
  let target ← targets.find? fun target => processed.command.getLine (Span.of target).start ≥ line
  let scope := processed.command.before.state.scopes.head!
  let resolved := ResolveName.resolveGlobalName processed.command.before.state.env scope.opts scope.currNamespace scope.openDecls target.getId
  return toString (privateToUserName (← resolved.head?).1)

/--
Traces the declaration with the full name `name`, or else the one on `line`. Where there is none,
the result lists the names that the file declares.
-/
def Worker.traceTheorem (request : Protocol.TheoremRequest) : IO Protocol.TracedTheorem := do
  let (name, line) := (request.name, request.line)
  let findTarget (command : ParsedCommand) :=
    let reaches (stx : Syntax) := line.any (· ≤ command.getLine (Span.of stx).stop)
    -- An attribute, which may have generated the name, precedes its declaration.
    let onLine := command.declared.find? fun declared =>
      line.any (command.getLine (Span.of command.stx).start ≤ ·) && reaches declared.stx
    command.declarationsWithHelpers.find? (·.name.any (toString · == name)) <|> onLine
  let (document, focus) ← Worker.focusCommand (← Worker.openDocument request.document) (findTarget · |>.isSome)
  let some (focus, declared) := focus.bind fun focus => (findTarget focus.probed.command).map (focus, ·)
    | return { names := ← document.getNames, earlier_errors := document.errors
               origin := line.bind document.findAttributeTarget }
  let probed := focus.probed
  let (proof, runs) ← probed.buildProof declared focus.print
  let unfinished := probed.runs.findIdx? fun run =>
    let span := Span.of declared.stx
    span.start ≤ run.site.span.start && run.site.span.start ≤ span.stop && probed.isOpen run
  let goal ← (unfinished.bind (probed.runs[·]?)).mapM fun run => return joinGoals (← run.before.print)
  return {
    proof, source := getSourceText declared.stx, runs, open_run := unfinished, open_goal := goal
    body := (findOutermost declared.stx isBody)[0]?.map fun body =>
      let getOffset (byteIndex : Nat) := (Span.text ⟨0, byteIndex⟩ probed.command.input.fileMap.source).length
      (getOffset (Span.of body).start, getOffset (Span.of body).stop)
    heartbeats := runs.map fun index => probed.runs[index]?.elim 0 (·.getHeartbeats)
    unused := probed.findUnusedRuns runs, offset := (Span.of probed.command.stx).start
    errors := probed.errors, earlier_errors := focus.earlierErrors }

initialize Worker.register "trace_theorem" Worker.traceTheorem

end Leantraj
