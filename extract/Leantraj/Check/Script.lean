module

public import Leantraj.Protocol
public import Leantraj.Source

public section

/-! The structure of a tactic script that is not in any file, such as a language model's draft. -/

open Lean

namespace Leantraj.Check

/-- The tactics of `sequence`, each with the sequences that are written inside it. -/
partial def listScriptSteps (source : String) (sequence : Syntax) : Array Protocol.ScriptStep :=
  let getOffset (byteIndex : Nat) := (Span.text ⟨0, byteIndex⟩ source).length
  let body := sequence[0]
  let tactics := if body.isOfKind `Lean.Parser.Tactic.tacticSeqBracketed then #[body] else body[0].getSepArgs
  (tactics.filter (·.getPos?.isSome)).map fun tactic =>
    let span := Span.of tactic
    { start := getOffset span.start, stop := getOffset span.stop
      blocks := (tactic.getArgs.flatMap (findOutermost · isSequence)).map (listScriptSteps source) }

/-- Parses the tactic sequence at the start of `text`. -/
def parseScript (text : String) : CoreM Protocol.Script := do
  let env ← getEnv
  let input := Parser.mkInputContext text "<script>"
  let context := { env, options := ← getOptions, currNamespace := ← getCurrNamespace, openDecls := ← getOpenDecls }
  let run (parser : Parser.ParserFn) (start : Parser.ParserState) := parser.run input context (Parser.getTokenTable env) start
  let state := run (Parser.andthenFn Parser.whitespace Parser.Tactic.tacticSeq.fn) (Parser.mkParserState text)
  let stop := (Span.text ⟨0, state.pos.byteIdx⟩ text).length
  if !state.allErrors.isEmpty then return { stop, error := state.toErrorMsg input }
  let steps := listScriptSteps text state.stxStack.back
  if input.atEnd state.pos then return { steps, stop }
  let command := run (Parser.commandParser).fn ((Parser.mkParserState text).setPos state.pos)
  return { steps, stop, error := (state.mkError "end of input").toErrorMsg input, has_command := command.allErrors.isEmpty }

end Leantraj.Check
