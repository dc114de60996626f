module

public import Leantraj.Trace.Proofs
public import Leantraj.Worker

public section

/-! Tracing every proof of a file. -/

open Lean

namespace Leantraj

def sendProofs (proofs : Array Protocol.Proof) : IO Unit :=
  proofs.forM fun proof => Worker.send "part" proof

/-- Sends each proof as a part. The result lists the file's errors. -/
initialize Worker.register "trace_module" fun request : Protocol.DocumentRequest => do
  let document ← Worker.openDocument request.document
  let mut checkpoint := document.start
  let mut errors := #[]
  repeat
    let probed ← probeCommand (parseNext document.input checkpoint) (cursors := false)
    errors := errors ++ probed.errors
    if Parser.isTerminalCommand probed.command.stx then break
    sendProofs (← probed.collectProofs)
    checkpoint := probed.after
  return errors

end Leantraj
