module

public import Leantraj.Cursor.Locate

public section

/-! The tactics of earlier proofs, from their syntax alone. -/

open Lean

namespace Leantraj

/-- The name, statement and tactics of a command that has any. -/
def indexProof (env : Environment) (command : Syntax) : Option Protocol.IndexedProof := do
  let tactics := listWrittenTactics env command
  guard !tactics.isEmpty
  let signature := command.find? isSignature
  let name := (findDeclarations command .anonymous).findSome? (·.name)
  return { statement := (signature.map getSourceText).getD "", tactics, name := (name.map toString).getD "" }

/-- The proofs before the open one. -/
initialize Worker.register "list_earlier_proofs" fun _ : Json => do
  return (← Worker.getFocus).earlier.filterMap fun processed =>
    indexProof processed.command.before.state.env processed.command.stx

/-- The proofs of an imported file. It is only parsed, so those in a local notation are missed. -/
initialize Worker.register "list_proofs" fun request : Protocol.DocumentRequest => do
  let document ← Worker.openDocument request.document
  let mut checkpoint := document.start
  let mut results := #[]
  repeat
    let command := parseNext document.input checkpoint
    if Parser.isTerminalCommand command.stx then break
    unless command.syntaxErrors.hasErrors do results := results ++ (indexProof checkpoint.state.env command.stx).toArray
    checkpoint := { checkpoint with parser := command.next }
  return results

end Leantraj
