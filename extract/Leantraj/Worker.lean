module

public import Leantraj.Document

public section

/-!
The process that Python talks to. It imports once and then answers requests, one JSON object a
line. Other modules add their operations when they are initialized, so one that does not compile
on some version of Lean takes only its own operations with it.
-/

open Lean Elab

namespace Leantraj.Worker

/-- Handles a request. It may send any number of parts before its result. -/
abbrev Operation := Json → IO Json

initialize operations : IO.Ref (List (String × Operation)) ← IO.mkRef []

def register [FromJson ρ] [ToJson σ] (name : String) (handler : ρ → IO σ) : IO Unit :=
  operations.modify ((name, fun request => toJson <$> (Protocol.decode request >>= handler)) :: ·)

initialize output : IO.Ref (Option IO.FS.Stream) ← IO.mkRef none

/-- A prefix, chosen by the client, that distinguishes replies from the output of a user's code. -/
initialize replyMarker : IO.Ref String ← IO.mkRef ""

def send [ToJson α] (kind : String) (value : α) : IO Unit := do
  let stream := (← output.get).getD (← IO.getStdout)
  stream.putStr s!"{← replyMarker.get}{Protocol.encodeReply kind value}\n"
  stream.flush

def createInput (text : Protocol.DocumentText) : Parser.InputContext := Parser.mkInputContext text.source text.file

/-- Imports a file's header, given the `setup` from Lake. -/
abbrev Importer := Json → Parser.InputContext → Options → IO (Environment × MessageLog)

initialize importer : IO.Ref Importer ← IO.mkRef fun setup input options => do
  for library in (← Protocol.decode (setup.getObjValD "dynlibs") : Array String) do loadDynlib library
  let (header, _, messages) ← Parser.parseHeader input
  let (env, messages) ← processHeader header options messages input
  return (env.setMainModule (← Protocol.decode (setup.getObjValD "name") : String).toName, messages)

initialize imported : IO.Ref (Option Command.State) ← IO.mkRef none
initialize document : IO.Ref (Option Document) ← IO.mkRef none

initialize register "load" fun request : Protocol.LoadRequest => do
  let options := request.options.foldl (fun options (key, value) => options.set key.toName value) ({} : Options)
  let (env, messages) ← (← importer.get) request.setup (createInput request.document) options
  unless messages.hasErrors do
    imported.set (Command.mkState env {} (← Language.Lean.reparseOptions options))
  collectErrors messages false

/-- The header without its comments and spacing. Files that agree on it can share a worker. -/
initialize register "normalize_header" fun request : Protocol.DocumentRequest => do
  let (header, _, _) ← Parser.parseHeader (createInput request.document)
  return toString header.raw

/-- The document for `text`, with the commands of the previous one that are still valid. -/
def openDocument (text : Protocol.DocumentText) : IO Document := do
  let some state ← imported.get | throw (.userError "nothing has been imported")
  if text.report_positions then positionListener.set (some fun line isTactic => send "position" (line, isTactic))
  let input := createInput text
  let (_, parser, _) ← Parser.parseHeader input
  let module := (text.module.map (·.toName)).getD state.env.mainModule
  let start := { parser, state := Command.mkState (state.env.setMainModule module) {} state.scopes.head!.opts }
  let old := (← document.get).filter (·.input.fileName == input.fileName)
  return (old.map (·.edit input start)).getD { input, start }

def handleRequest (line : String) : IO Unit := do
  try
    let request ← IO.ofExcept (Json.parse line)
    let name ← Protocol.getOperation request
    positionListener.set none
    match (← operations.get).lookup name with
    | some operation => send "result" (← operation request)
    | none => send "missing" name
  catch error => send "failure" (toString error)

unsafe def main (prefixPath marker : String) : IO Unit := do
  replyMarker.set marker
  enableInitializersExecution
  initSearchPath prefixPath
  output.set (← IO.getStdout)
  let stdin ← IO.getStdin
  -- Requests run on another thread, so the worker ends with its client even while it is busy.
  let requests ← Std.Channel.Sync.new (α := String)
  discard <| IO.asTask (prio := .dedicated) do
    repeat handleRequest (← requests.recv)
  repeat
    let line ← stdin.getLine
    if line.isEmpty then IO.Process.exit 0
    requests.send line

end Leantraj.Worker
