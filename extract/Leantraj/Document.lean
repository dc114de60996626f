module

public import Leantraj.Frontend

public section

/-!
The commands before a position in a file, elaborated without their proofs and kept across edits.
-/

open Lean Elab

namespace Leantraj

/-- A command that has been elaborated in order to reach a later one. -/
structure ProcessedCommand where
  command : ParsedCommand
  after : Checkpoint
  /-- Whether its theorems' proofs were left out, so that they look admitted. -/
  skipped : Bool
  errors : Array Protocol.Diagnostic
  /-- The environment after the command with its proofs, once that has been asked for. -/
  proved : IO.Ref (Option Environment)

/--
Whether later commands can do without this one's proofs. They cannot where a proof is `rfl`,
which `dsimp` looks for, or declares something by `where` or `let rec`.
-/
def canSkip (declared : Array DeclarationSyntax) : Bool :=
  !declared.isEmpty && declared.all fun d => !d.isCustom && (d.stx.getArgs.filter isBody).all fun body =>
    body[1].getId.components.getLast? != some `rfl && !body[1].isOfKind `Lean.Parser.Term.paren &&
      (body.find? isHelper).isNone

def processCommand (command : ParsedCommand) : IO ProcessedCommand := do
  let declared := command.declared
  let checksOnly := declared.any (·.stx.isOfKind `Lean.Parser.Command.example)
    || command.stx.isOfKind `Lean.guardMsgsCmd && declared.isEmpty
  let skipped := canSkip declared && (command.stx.find? (·.getId == `defeq)).isNone
  let after ←
    if checksOnly && declared.size == 1 then
      pure { parser := command.next, state := { command.before.state with messages := {} } }
    else command.elaborate command.stx (if skipped then [`debug.proofAsSorry] else [])
  return { command, after, skipped, errors := ← command.getErrors after, proved := ← IO.mkRef none }

def ProcessedCommand.elaborateWithProofs (processed : ProcessedCommand) : IO Environment := do
  if let some env ← processed.proved.get then return env
  let env := (← processed.command.elaborate processed.command.stx).state.env
  processed.proved.set env
  return env

structure Document where
  input : Parser.InputContext
  start : Checkpoint
  /-- The file's first commands, in order. -/
  processed : Array ProcessedCommand := #[]

namespace Document

def getCommonPrefixLength (a b : String) : Nat := Id.run do
  let (a, b) := (a.toUTF8, b.toUTF8)
  let size := min a.size b.size
  for i in [0:size] do
    if a[i]! != b[i]! then return i
  return size

/-- The document for a new text that has the same imports. Commands before the edit are kept. -/
def edit (old : Document) (input : Parser.InputContext) (start : Checkpoint) : Document := Id.run do
  if old.start.parser.pos != start.parser.pos then return { input, start }
  let same := getCommonPrefixLength old.input.fileMap.source input.fileMap.source
  let mut processed := old.processed.takeWhile (·.command.next.pos.byteIdx ≤ same)
  -- The parser looks ahead, so an edit can extend the last command that stands before it.
  if let some last := processed.back? then
    let again := parseNext input last.command.before
    if again.next.pos != last.command.next.pos || again.stx != last.command.stx then
      processed := processed.pop
  return { input, start, processed }

/--
The first command from index `index` on that satisfies `isTarget`, with its index. Every command
before it is passed.
-/
partial def findCommand (document : Document) (isTarget : ParsedCommand → Bool) (index := 0) :
    IO (Document × Option (Nat × ParsedCommand)) := do
  if let some processed := document.processed[index]? then
    let command := { processed.command with input := document.input }
    return ← if isTarget command then pure (document, some (index, command)) else document.findCommand isTarget (index + 1)
  let before := (document.processed.back?.map (·.after)).getD document.start
  let command := parseNext document.input before
  if Parser.isTerminalCommand command.stx then
    -- The end of the file is passed only for the syntax errors that come before it.
    let reported := document.processed.back?.any (Parser.isTerminalCommand ·.command.stx)
    if command.syntaxErrors.hasErrors && !reported then
      return ({ document with processed := document.processed.push (← processCommand command) }, none)
    return (document, none)
  if index == document.processed.size && isTarget command then return (document, some (index, command))
  { document with processed := document.processed.push (← processCommand command) }.findCommand isTarget (max index (document.processed.size + 1))

/-- The errors in the first `count` commands. Those in skipped proofs are not among them. -/
def errors (document : Document) (count := document.processed.size) : Array Protocol.Diagnostic :=
  (document.processed.extract 0 count).foldl (· ++ ·.errors) #[]

end Document

end Leantraj
