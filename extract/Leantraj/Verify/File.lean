module

public import Leantraj.Edit.Extent
public import Leantraj.Verify.Declaration

public section

/-!
The check of an edited file. The edited command runs through Lean's own frontend, with the file's
options and linters and without probes. The commands after it must gain no error.
-/

open Lean Elab

namespace Leantraj.Verify

structure Elaborated where
  command : ParsedCommand
  after : Checkpoint
  errors : Array Protocol.Diagnostic
  warnings : Array Protocol.Diagnostic
  constants : Array DeclaredConstant

/-- Elaborates `command` as the `lean` program does. -/
def elaborateWithFrontend (command : ParsedCommand) : IO Elaborated := do
  let text := Span.text ⟨0, command.next.pos.byteIdx⟩ command.input.fileMap.source
  let input := Parser.mkInputContext text command.input.fileName
  let setAsync (update : Options → Options) (state : Command.State) :=
    { state with scopes := state.scopes.map fun scope => { scope with opts := update scope.opts } }
  let initial := setAsync (Elab.async.setIfNotSet · true)
    { command.before.state with messages := {}, infoState := { enabled := true } }
  let final := (← IO.processCommands input command.before.parser initial).commandState
  -- Linters also run at the end of the truncated text, which is not the end of the file.
  let isInCommand (error : Protocol.Diagnostic) :=
    (input.fileMap.ofPosition ⟨error.line, error.column⟩).byteIdx < text.utf8ByteSize
      || command.next.pos.byteIdx == command.input.fileMap.source.utf8ByteSize
  let state := setAsync (Elab.async.set · false) { final with messages := {}, infoState := {} }
  return {
    command, after := { parser := command.next, state }
    errors := (← collectErrors final.messages false).filter isInCommand
    warnings := (← collectErrors final.messages false .warning).filter isInCommand
    constants := getDeclaredConstants final.infoState }

/--
The errors of each command after `elaborated`. With `skipProofs`, theorems are elaborated without
their proofs, and examples are omitted.
-/
def getLaterErrors (elaborated : Elaborated) (skipProofs : Bool) : IO (Array (Array Protocol.Diagnostic)) := do
  let mut (checkpoint, errors) := (elaborated.after, #[])
  repeat
    let command := parseNext elaborated.command.input checkpoint
    if Parser.isTerminalCommand command.stx then break
    if skipProofs && !command.declared.isEmpty then
      let processed ← processCommand command
      (checkpoint, errors) := (processed.after, errors.push processed.errors)
    else
      checkpoint ← command.elaborate command.stx
      errors := errors.push (← command.getErrors checkpoint)
  return errors

/-- The first of `new` whose message is more frequent there than in `old`. -/
def findNewError (old new : Array Protocol.Diagnostic) : Option Protocol.Diagnostic :=
  new.find? fun error =>
    new.countP (·.message == error.message) > old.countP (·.message == error.message)

def DeclaredConstant.getInfo (constant : DeclaredConstant) : Option ConstantInfo :=
  (constant.env.setExporting false).find? constant.name

/-- Checks `input`, which differs from the focused file only in the focused command. -/
def verifyEdit (focus : Focus) (run : Option Run) (input : Parser.InputContext) : ExceptT String IO Protocol.Verification := do
  let original := focus.probed.command
  let edited := parseNext input original.before
  let getRemainingBytes (command : ParsedCommand) := command.input.fileMap.source.utf8ByteSize - command.getExtent.span.stop
  if let some error := edited.getExtent.syntaxErrors.head? then throw (← error.data.toString)
  if getRemainingBytes edited != getRemainingBytes original then throw "the command ends at another position"
  if edited.enablesOption `debug.skipKernelTC then throw "the file disables the kernel with `debug.skipKernelTC`"
  let (old, new) := (← elaborateWithFrontend original, ← elaborateWithFrontend edited)
  if let some error := findNewError old.errors new.errors then throw error.message
  let getNewInfo (name : Name) := (new.constants.find? (·.name == name)).bind (DeclaredConstant.getInfo ·)
  for info in old.constants.filterMap (DeclaredConstant.getInfo ·) do
    if info.type.hasSyntheticSorry then throw "its statement has an error"
    let isSame := (getNewInfo info.name).any fun other => other.type == info.type && other.levelParams == info.levelParams
    unless isSame || (getUserName info.name).isInternalDetail do
      throw s!"the signature of {getUserName info.name} changes"
  let name := run.bind (·.before.termContext.declName?)
  let some results ← checkDeclaration focus name new.constants | throw "the kernel does not accept the declaration"
  let oldAxioms := ((← checkDeclaration focus name old.constants).map (·.axioms)).getD #[]
  -- A later proof can depend on the statement of a theorem, but not on its proof.
  let isOpaque := new.constants.all fun constant =>
    (getUserName constant.name).isInternalDetail || DeclaredConstant.getInfo constant matches some (.thmInfo _)
  let later ← getLaterErrors new isOpaque
  if later.any (!·.isEmpty) then
    for (before, after) in (← getLaterErrors old isOpaque).zip later do
      if let some error := after[before.size]? then throw s!"it breaks a later command: {error.message}"
  return {
    admitted := formatNames (results.admitted.filter (· != sorryName) ++ results.axioms)
    has_sorry := results.admitted.contains sorryName
    hole_count := (findHoles ((run.bind (edited.findDeclaration ·.site.span.start)).elim edited.stx (·.stx))).size
    error_count := new.errors.size, new_axioms := formatNames (results.axioms.filter (!oldAxioms.contains ·))
    new_warning := (findNewError old.warnings new.warnings).map (·.message) }

initialize Worker.register "verify" fun request : Protocol.VerifyRequest => do
  let focus ← Worker.getFocus
  match ← verifyEdit focus (← request.run.mapM focus.getRun) (Worker.createInput request.document) with
  | .ok verification => return verification
  | .error reason => return { rejection_reason := reason : Protocol.Verification }

end Leantraj.Verify
