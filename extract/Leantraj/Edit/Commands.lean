module

public import Leantraj.Check.Patterns
public import Leantraj.Cursor.Locate
public import Leantraj.Edit.Extent

public section

/-! The commands of a file with their errors, and the names that an edit may refer to. -/

open Lean Elab

namespace Leantraj

def ParsedCommand.describe (command : ParsedCommand) (errors : Array Protocol.Diagnostic) : Protocol.CommandStatus :=
  let offset := (Span.of command.stx).start
  { offset, errors, line := command.getLine offset, names := (command.declared.filterMap (·.name)).map toString
    is_declaration := !command.declared.isEmpty, has_tactics := (command.stx.find? isSequence).isSome }

/-- The proofs are skipped, so their errors are not listed. -/
initialize Worker.register "list_commands" fun request : Protocol.DocumentRequest => do
  let (document, _) ← (← Worker.openDocument request.document).findCommand fun _ => false
  Worker.document.set document
  return document.processed.map fun processed => { processed.command with input := document.input }.describe processed.errors

/-- For each constant of the file, a hash of its type and, unless it is a theorem or admitted, of its value. -/
initialize Worker.register "hash_declarations" fun request : Protocol.DocumentRequest => do
  let (document, _) ← (← Worker.openDocument request.document).findCommand fun _ => false
  let env := ((document.processed.back?.map (·.after)).getD document.start).state.env.setExporting false
  return (← Compat.getLocalConstants env).filterMap fun info =>
    let value := info.value?.filter fun value => !(info matches .thmInfo _) && !value.hasSorry
    let hashes := [hash info.type] ++ (value.map hash).toList
    if Check.isUsable info.name && !info.type.hasSorry then some (toString info.name, hashes.map (·.toNat)) else none

/-- Lists the commands that have errors. The compiled module admits the declarations among them. -/
initialize Worker.register "check_module" fun request : Protocol.CheckModuleRequest => do
  let document ← Worker.openDocument request.document
  let mut (checkpoint, previous) := (document.start, (none : Option ParsedCommand))
  let mut statuses : Array Protocol.CommandStatus := #[]
  repeat
    let command := parseNext document.input checkpoint
    let isLast := Parser.isTerminalCommand command.stx
    unless isLast do checkpoint ← command.elaborate command.stx
    let (skipped, own) := (← command.getErrors (if isLast then { checkpoint with state.messages := {} } else checkpoint)).partition
      fun error => error.is_syntax_error && command.getOffset ⟨error.line, error.column⟩ < (Span.of command.stx).start
    unless skipped.isEmpty do
      let status := (previous.getD command).describe skipped
      statuses := if statuses.back?.any (·.offset == status.offset) then statuses else statuses.push status
    let hasUnknownName := checkpoint.state.messages.toList.any (getErrorKind ·.data == "unknown_name")
    unless own.isEmpty do statuses := statuses.push { command.describe own with has_unknown_name := hasUnknownName }
    if isLast then break
    previous := command
  request.olean.forM fun path => writeModule checkpoint.state.env ⟨path⟩
  return statuses

/-- The constants that the open command can name: the imported ones, or else those of its file. -/
initialize Worker.register "list_names" fun request : Protocol.NamesRequest => do
  let env := (← Worker.getFocus).probed.command.before.state.env.setExporting false
  let constants ← if request.is_imported then pure (Compat.foldImportedConstants env (fun _ => true) #[] (·.push ·))
    else Compat.getLocalConstants env
  let mut result : Protocol.Names := {}
  for { name, .. } in constants.map (·.toConstantVal) do
    if Check.isUsable name && !(request.is_imported && isPrivateName name) then
      let text := toString (privateToUserName name)
      if let some replacement := Linter.getDeprecatedNewName env name then
        result := { result with deprecations := result.deprecations.push (text, toString replacement) }
      else if !Linter.isDeprecated env name then
        result := { result with names := result.names.push text }
  return result

end Leantraj
