module

public import Leantraj.Trace.Built.Skip
public import Leantraj.Trace.Built.References
public import Leantraj.Trace.Module

public section

/-!
Tracing a module that is known to build and to have no `sorry`. The rows are those of a full
replay. Where a shortcut may have changed one, the command is replayed in full, and where that
does not help the request fails.
-/

open Lean Elab

namespace Leantraj

/-- The kernel has checked this module already, and code is compiled only if it is run. -/
def builtModuleFlags : List Name := [`debug.skipKernelTC, `compiler.postponeCompile]

def hasSteps (command : ParsedCommand) : Bool :=
  !(instrument command.before.state.env command.stx (cursors := false)).2.isEmpty

def changesScope (stx : Syntax) : Bool :=
  [`Lean.Parser.Command.namespace, `Lean.Parser.Command.section, `Lean.Parser.Command.end].contains stx.getKind

/--
Parses on without elaborating. Gives the offset up to which elaboration is needed: that of the next
command with steps or with unknown syntax. If there is none, gives the remaining declarations.
-/
partial def findNextSteps (command : ParsedCommand) (results : Array Protocol.Proof := #[]) :
    IO (Nat ⊕ Array Protocol.Proof) := do
  if command.syntaxErrors.hasErrors || hasSteps command then return .inl command.next.pos.byteIdx
  if Parser.isTerminalCommand command.stx then return .inr results
  let unelaborated : ProbedCommand :=
    { command, after := command.before, runs := #[], mentions := #[], errors := #[], complete := true }
  let after ←
    if changesScope command.stx then command.elaborate command.stx
    else pure { command.before with parser := command.next }
  findNextSteps (parseNext command.input after) (results ++ (← unelaborated.collectProofs))

def traceBuilt (printer : IO.Ref Printer) (references : Array Reference) (command : ParsedCommand) :
    IO (Checkpoint × Array Protocol.Proof) := do
  let declared := command.declared
  let keepsScope := !declared.isEmpty && declared.all (·.isTheorem) && !hasOwnScope command.stx
  let attempt (isShortened : Bool) : IO (Option (Checkpoint × Array Protocol.Proof)) := do
    let edit := if isShortened then skipUnneededProofs else fun stx _ => stx
    let probed ← probeCommand command (cursors := false) builtModuleFlags edit
    unless probed.errors.isEmpty do return none
    let mentions := if isShortened then selectMentions references (.of command.stx) else probed.mentions
    let probed := { probed with mentions }
    printer.modify ({ · with isIncomplete := false })
    let proofs ← probed.collectProofs fun snapshot => do
      unless keepsScope do printer.modify ({ · with terms := {} })
      snapshot.printWith printer
    if isShortened && (← printer.get).isIncomplete then return none
    return (probed.after, proofs)
  let isShortened ←
    if command.isOpaque && !hasAbbreviatedField command.stx then attempt true else pure none
  let some result ← isShortened.elim (attempt false) (pure ∘ some)
    | throw (.userError "a shortcut led to an error")
  if keepsScope then printer.modify fun p => (declared.filterMap (·.name)).foldl (·.declare ·) p
  else printer.set {}
  return result

initialize Worker.register "trace_built_module" fun request : Protocol.BuiltModuleRequest => do
  let document ← Worker.openDocument request.document
  let ilean ← IO.FS.readFile request.ilean
  let references ← IO.ofExcept (parseReferences document.input.fileMap ilean)
  let printer ← IO.mkRef {}
  let mut (checkpoint, needed) := (document.start, 0)
  repeat
    let command := parseNext document.input checkpoint
    if needed < command.next.pos.byteIdx || Parser.isTerminalCommand command.stx then
      match ← findNextSteps command with
      | .inl offset => needed := offset
      | .inr rest => sendProofs rest; break
    let (after, proofs) ← traceBuilt printer references command
    sendProofs proofs
    checkpoint := after
  return (#[] : Array Protocol.Diagnostic)

end Leantraj
