module

public import Leantraj.Cursor.Holes
public import Leantraj.Edit.Extent

public section

/-! What an edit needs to know about a command: its syntax, its proofs, and how its tactics ran. -/

open Lean

namespace Leantraj

/-- Nodes that only group their arguments are replaced by those, and nodes without text are omitted. -/
partial def Extent.listNodes (extent : Extent) (stx : Syntax) : Array Protocol.SyntaxNode :=
  let (start, stop) := extent.toRange (.of stx)
  let isGroup := stx.isOfKind nullKind || stx.isOfKind groupKind || isSequence stx
  if stx.isOfKind choiceKind then extent.listNodes stx[0]
  else if isGroup then stx.getArgs.flatMap extent.listNodes
  else if start ≥ stop then #[]
  else
    let kind := if stx.isAtom then "atom" else match stx.getKind with | .str _ last => last | _ => ""
    #[{ kind, start, stop, children := stx.getArgs.flatMap extent.listNodes }]

/-- The outermost tactic sequences in `stx` that prove a proposition and choose no value. -/
partial def ProbedCommand.findProofSequences (probed : ProbedCommand) (stx : Syntax) : IO (Array Span) :=
  (stx.getArgs.flatMap (findOutermost · isSequence)).flatMapM fun sequence => do
    let span := Span.of sequence
    let some run := probed.runs.find? (·.site.span.start == span.start) | return #[]
    if ← run.before.run (run.before.goals.anyM (choosesData · none)) then probed.findProofSequences sequence
    else return #[span]

def ProbedCommand.isProposition (probed : ProbedCommand) (declared : DeclarationSyntax) : IO Bool := do
  let command := probed.command
  if declared.isTheorem || command.declared.size > 1 then return declared.isTheorem
  -- A command without probes was elaborated without info trees.
  let constants ← if probed.runs.isEmpty then (getDeclaredConstants ·.state.infoState) <$> command.elaborate command.stx [] true
    else pure probed.constants
  let some constant := constants[0]? | return false
  let some info := (constant.env.setExporting false).find? constant.name | return false
  (·.1) <$> (Meta.isProp info.type).run'.toIO { fileName := "", fileMap := default } { env := constant.env }

/-- The parts of the command that can change while every statement and definition stays as it is. -/
def ProbedCommand.listProofRanges (probed : ProbedCommand) (extent : Extent) : IO (Array Protocol.ProofRange) :=
  probed.command.declared.flatMapM fun declared => do
    let create (isBody : Bool) (span : Span) : Protocol.ProofRange :=
      let (start, stop) := extent.toRange span
      { start, stop, is_body := isBody }
    let listSequences (stx : Syntax) := (·.map (create false)) <$> probed.findProofSequences stx
    let some body := declared.stx.getArgs.find? isBody | return #[]
    unless ← probed.isProposition declared do return ← listSequences body
    let span := Span.of body
    if let some helpers := body.find? (·.isOfKind `Lean.Parser.Term.whereDecls) then
      return #[create true { span with stop := (Span.of helpers).start }] ++ (← listSequences helpers)
    let hasSkippedText := !extent.syntaxErrors.isEmpty && probed.command.declared.size == 1
    return #[create true (if hasSkippedText then { span with stop := extent.span.stop } else span)]

/-- Opens the first command that starts at or after the byte `offset`. -/
initialize Worker.register "open_outline" fun request : Protocol.OutlineRequest => do
  let (document, some focus) ← Worker.focusCommand (← Worker.openDocument request.document)
      fun command => (Span.of command.stx).start ≥ request.offset
    | throw (.userError s!"no command starts after byte {request.offset}")
  let (probed, command) := (focus.probed, focus.probed.command)
  let (extent, scope) := (command.getExtent, command.before.state.scopes.head!)
  let runs := (probed.runs.zip (probed.findUnusedRuns (Array.range probed.runs.size))).map fun (run, isUnused) =>
    let (start, stop) := extent.toRange (if run.site.role matches .finish _ then .of run.site.stx else run.site.span)
    { start, stop, goal_count := run.before.goals.length, heartbeats := run.getHeartbeats, is_unused := isUnused
      role := match run.site.role with
        | .finish _ => "end"
        | .hole _ => "hole"
        | _ => "tactic" : Protocol.RunRange }
  let opened := scope.openDecls.filterMap fun | .simple name _ => some name | _ => none
  return {
    start := (Span.text ⟨0, extent.span.start⟩ document.input.fileMap.source).length, text := extent.text, runs
    nodes := extent.listNodes command.stx, proofs := ← probed.listProofRanges extent
    errors := ← command.listErrorRanges extent probed.after (explain := true)
    namespaces := (scope.currNamespace :: opened).toArray.map toString : Protocol.Outline }

end Leantraj
