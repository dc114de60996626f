module

public import Leantraj.Check.ThreadPool
public import Leantraj.Cursor.Locate
public import Leantraj.Edit.Extent

public section

/-! Elaborating other texts in the place of the open command. -/

open Lean Elab

namespace Leantraj

def checkVariant (original : ParsedCommand) (span : Span) (runLinters : Bool) (text : String) :
    Check.Job Protocol.VariantResult := fun startTimeout => do
  let source := original.input.fileMap.source
  let edited := Span.text ⟨0, span.start⟩ source ++ text ++ Span.text ⟨span.stop, source.utf8ByteSize⟩ source
  let command := parseNext (Parser.mkInputContext edited original.input.fileName) original.before
  let (extent, cancel) := (command.getExtent, ← startTimeout)
  let heartbeats ← IO.mkRef 0
  let elaborate : Command.CommandElabM Unit := withRef command.stx do
    let start ← IO.getNumHeartbeats
    Command.elabCommand command.stx
    heartbeats.set (((← IO.getNumHeartbeats) - start) / 1000)
    if runLinters && !(← get).messages.hasErrors then
      modifyInfoState fun info => { info with trees := info.trees.map (·.substitute info.assignment) }
      Command.runLinters command.stx
  let after ← if extent.syntaxErrors.isEmpty then command.runAction elaborate [] (infoTrees := runLinters) cancel
    else pure { command.before with state.messages := {} }
  return { heartbeats := ← heartbeats.get, is_complete := !(← cancel.isSet) && extent.text == text
           errors := ← command.listErrorRanges extent after (explain := false)
           warnings := (← collectErrors after.state.messages false .warning).map (·.message) }

initialize Worker.register "check_variants" fun request : Protocol.VariantsRequest => do
  let command := (← Worker.getFocus).probed.command
  let deadline := (← IO.monoMsNow) + Check.toMilliseconds request.total_seconds
  let pool : Check.ThreadPool := {
    threadCount := request.thread_count, timeoutSeconds := request.total_seconds, interrupt := none, deadline }
  pool.map request.texts (checkVariant command command.getExtent.span request.run_linters)
    (isLast := fun result => result.is_complete && result.errors.isEmpty && !request.run_linters)

end Leantraj
