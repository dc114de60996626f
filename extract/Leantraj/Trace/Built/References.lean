module

public import Leantraj.Trace.Mentions

public section

/-! The mentions in a built module, from its `.ilean`: a step that does not run leaves none. -/

open Lean

namespace Leantraj

structure Reference extends Mention where
  /-- Where the constant is declared, if that is in this module. -/
  declaredAt : Option Nat

def parseSpan (text : FileMap) (location : Json) : Except String Span := do
  let number (index : Nat) := location.getArrVal? index >>= Json.getNat?
  let offset (index : Nat) : Except String Nat :=
    return (text.lspPosToUtf8Pos ⟨← number index, ← number (index + 1)⟩).byteIdx
  return ⟨← offset 0, ← offset 2⟩

/-- In source order. -/
def parseReferences (text : FileMap) (ilean : String) : Except String (Array Reference) := do
  let entries ← (← (← Json.parse ilean).getObjVal? "references").getObj?
  let references ← entries.foldlM (init := #[]) fun references key entry => do
    let constant ← (← Json.parse key).getObjVal? "c"
    let name := (← constant.getObjValAs? String "n").toName
    let declaredAt := (parseSpan text (entry.getObjValD "definition")).toOption.map (·.start)
    let usages ← (← entry.getObjValAs? (Array Json) "usages").mapM (parseSpan text)
    return references ++ usages.map fun span => { span, name, declaredAt : Reference }
  return references.qsort (·.span.start < ·.span.start)

/-- Inside its own command a declaration is a local, which `.ilean` files count as the constant. -/
def selectMentions (references : Array Reference) (command : Span) : Array Mention := Id.run do
  let mut (low, high) := (0, references.size)
  while low < high do
    let middle := (low + high) / 2
    if references[middle]?.any (·.span.start < command.start) then low := middle + 1
    else high := middle
  let mut mentions := #[]
  for reference in references[low:] do
    unless command.contains reference.span.start do break
    unless reference.declaredAt.any command.contains do mentions := mentions.push reference.toMention
  return mentions

/-- An `.ilean` cannot tell the local that the pattern `{ size }` binds from the field. -/
def hasAbbreviatedField (command : Syntax) : Bool :=
  (command.find? fun stx => stx.isOfKind `Lean.Parser.Term.structInstField && stx[1].isNone).isSome

end Leantraj
