module

public import Leantraj.Frontend

public section

/-! The text that belongs to a command, and its errors as ranges of that text. -/

open Lean

namespace Leantraj

/-- A command from the start of its first line, with any text that the parser skips after it. -/
structure Extent where
  span : Span
  text : String
  /-- For each byte offset from `span.start`, the offset in code points. -/
  offsets : Array Nat
  syntaxErrors : List Message

def ParsedCommand.getOffset (command : ParsedCommand) (position : Position) : Nat :=
  (command.input.fileMap.ofPosition position).byteIdx

/-- Lean reports skipped text with the next command, although it usually continues this one's proof. -/
def ParsedCommand.getExtent (command : ParsedCommand) : Extent :=
  let first := (Span.of command.stx).start
  let following := parseNext command.input { command.before with parser := command.next }
  let span : Span := ⟨command.getOffset ⟨(command.input.fileMap.toPosition ⟨first⟩).line, 0⟩,
    max command.next.pos.byteIdx (Span.of following.stx).start⟩
  let text := span.text command.input.fileMap.source
  let (offsets, length) := text.foldl (init := (#[], 0)) fun (offsets, index) character =>
    (offsets ++ Array.replicate character.utf8Size index, index + 1)
  { span, text, offsets := offsets.push length
    syntaxErrors := command.syntaxErrors.toList.filter (first ≤ command.getOffset ·.pos)
      ++ following.syntaxErrors.toList.filter (command.getOffset ·.pos < span.stop) }

def Extent.toRange (extent : Extent) (span : Span) : Nat × Nat :=
  let convert (offset : Nat) := extent.offsets[min offset extent.span.stop - extent.span.start]!
  (convert span.start, convert span.stop)

def getErrorKind (message : MessageData) : String :=
  let unknownNames := [`lean.unknownIdentifier, `lean.invalidField, `lean.invalidDottedIdent, `Lean.Linter.deprecatedAttr]
  if message.hasTag (· == `Tactic.unsolvedGoals) then "unsolved_goals"
  else if message.hasTag fun tag => unknownNames.any (·.isPrefixOf tag) then "unknown_name"
  else "other"

/-- The syntax errors, or else the errors in `after`. They are printed only with `explain`. -/
def ParsedCommand.listErrorRanges (command : ParsedCommand) (extent : Extent) (after : Checkpoint) (explain : Bool) :
    IO (Array Protocol.ErrorRange) := do
  let isSyntaxError := !extent.syntaxErrors.isEmpty
  let messages := if isSyntaxError then extent.syntaxErrors else after.state.messages.toList
  (messages.toArray.filter (·.severity matches .error)).mapM fun message => do
    let (start, stop) := extent.toRange ⟨command.getOffset message.pos, command.getOffset (message.endPos.getD message.pos)⟩
    return { start, stop, kind := if isSyntaxError then "syntax" else getErrorKind message.data
             message := ← if explain then message.data.toString else pure "" }

end Leantraj
