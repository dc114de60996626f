module

public import Leantraj.Cursor.Locate

public section

/-! The `sorry`s of a file, their goals, and the declarations that admit a goal without one. -/

open Lean Meta

namespace Leantraj

/-- Whether a construct of several lines starts after `span` on its line. Moving it can change its parse. -/
partial def precedesAlignedSyntax (command : ParsedCommand) (span : Span) (stx : Syntax) : Bool :=
  let (line, range) := (command.getLine span.stop, Span.of stx)
  command.getLine range.start ≤ line && command.getLine range.stop > line &&
    (range.start ≥ span.stop || stx.getArgs.any (precedesAlignedSyntax command span))

/-- Each `sorry` in a declaration's body, in source order, and the file's syntax errors. -/
initialize Worker.register "list_holes" fun request : Protocol.DocumentRequest => do
  let (document, _) ← (← Worker.openDocument request.document).findCommand fun _ => false
  Worker.document.set document
  let holes := document.processed.flatMap fun { command, .. } =>
    let sites := Thunk.mk fun _ => (instrument command.before.state.env command.stx (cursors := true)).2
    (findHoles command.stx).map fun stx =>
      let span := Span.of stx
      let position := document.input.fileMap.toPosition ⟨span.start⟩
      { line := position.line, column := position.column, length := span.stop - span.start, is_term := !isSorry stx
        is_step := sites.get.any fun site => site.role == .step && site.span == span
        is_body := (findOutermost command.stx isBody).any fun body => Span.of body[1] == span
        is_aligned := precedesAlignedSyntax command span command.stx : Protocol.Hole }
  return { holes, syntax_errors := document.errors.filter (·.is_syntax_error) : Protocol.Holes }

/-- Whether a proof of `goal` chooses a value: the goal is data, or can assign data in a definition. -/
def choosesData (goal : MVarId) (declarationType : Option Expr) : MetaM Bool := goal.withContext do
  let type ← instantiateMVars (← goal.getType)
  let isTheorem ← declarationType.elim (pure false) isProp
  return !(← isProp type) || type.hasExprMVar && !isTheorem

/-- Whether Lean infers the termination measure from what the tactic at `offset` proves. -/
def ParsedCommand.infersMeasure (command : ParsedCommand) (offset : Nat) : Bool :=
  Option.isSome <| command.stx.find? fun stx =>
    stx.isOfKind `Lean.Parser.Termination.suffix && stx[0].isNone && (Span.of stx).contains offset

/-- The goals of the `sorry` at `run`. One inside a combinator or a shared arm has several. -/
initialize Worker.register "list_hole_goals" fun request : Protocol.RunRequest => do
  let focus ← Worker.getFocus
  let probed := focus.probed
  let site := (← focus.getRun request.run).site
  let goals ← probed.runs.zipIdx.filterMapM fun (run, index) => do
    let (true, some goal) := (run.site.isSame site, run.before.goals.head?) | return none
    let constant := probed.constants.find? (some ·.name == run.before.termContext.declName?)
    let type := constant.bind fun constant => (constant.env.find? constant.name).map (·.type)
    let occurrences := Check.collectOccurrences run.before.metaState.mctx [(run.before.metaState.mctx.getDecl goal).type]
    return some { run := index, is_data := ← run.before.run (choosesData goal type)
                  has_sorry := occurrences.constants.contains ``sorryAx : Protocol.HoleGoal }
  return { goals, infers_measure := probed.command.infersMeasure site.span.start : Protocol.HoleGoals }

/-- The declarations that admit a goal although no `sorry` is written in their bodies. -/
initialize Worker.register "list_admissions" fun request : Protocol.DocumentRequest => do
  let (document, _) ← (← Worker.openDocument request.document).findCommand fun _ => false
  Worker.document.set document
  document.processed.filterMapM fun { command, skipped, after, .. } => do
    let hasWarning := after.state.messages.toList.any (·.data.hasTag (· == `hasSorry))
    let mayAdmit := !command.declared.isEmpty || hasWarning && !skipped
    unless mayAdmit && (findHoles command.stx).isEmpty do return none
    let probed ← probeCommand command (cursors := false) [`debug.skipKernelTC]
    if probed.complete || !probed.errors.isEmpty then return none
    let step := (probed.runs.find? probed.hasFailed).map (·.site.stx)
    let offset := (Span.of (step.getD command.stx)).start
    let position := document.input.fileMap.toPosition ⟨offset⟩
    let declared := command.findDeclaration offset <|> command.declared[0]?
    return some { line := position.line, column := position.column, tactic := step.map getSourceText
                  name := (declared.bind (·.name)).map toString : Protocol.Admission }

end Leantraj
