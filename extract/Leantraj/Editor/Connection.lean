module

public import Leantraj.Check.LibrarySearch
public import Leantraj.Check.Serve

public section

/-!
The connection to one run of `leantraj editor`. That program gets a query, has its candidates checked
in this process, and ends with the result.
-/

open Lean

namespace Leantraj.Editor

open Protocol

/-- A process has one set of imports, so it builds their index once. -/
initialize lemmaIndex : IO.Ref (Option (Thunk Check.LemmaIndex)) ← IO.mkRef none

def createChecker (root : TacticSnapshot) : IO Check.Checker := do
  let env := root.coreState.env
  let imported := (← lemmaIndex.get).getD (.mk fun _ => Check.indexImportedLemmas env)
  lemmaIndex.set imported
  let checker ← Check.Checker.new root.activateScopedSyntax Check.librarySearchHooks {} imported
  return { checker with interrupt := root.coreContext.cancelTk? }

def isCancelled (checker : Check.Checker) : IO Bool :=
  return (← checker.interrupt.mapM (·.isSet)) == some true

/-- Serves requests until the result comes. `none` if the program ends without one. -/
partial def serveRequests (checker : Check.Checker) (query : EditorQuery) (input output : IO.FS.Handle) :
    IO (Option EditorResult) := do
  let send (kind : String) (value : Json) : IO Unit := do
    if ← isCancelled checker then throw (.userError "cancelled")
    input.putStrLn (encodeReply kind value)
    input.flush
  send "query" (toJson query)
  repeat
    let line ← output.getLine
    if line.isEmpty then break
    let request ← IO.ofExcept (Json.parse line)
    if (← getOperation request) == "show_suggestions" then return ← some <$> decode request
    match ← (checker.handleRequest request (send "part")).toBaseIO with
    | .ok result => send "result" result
    | .error error => send "failure" (toString error)
  return none

/-- `none` once the editor has cancelled. That is noticed whatever the program or a candidate does. -/
def runQuery (program : System.FilePath) (snapshot : TacticSnapshot) (query : Protocol.EditorQuery) : IO (Option Protocol.EditorResult) := do
  let checker ← createChecker snapshot
  let child ← IO.Process.spawn {
    cmd := program.toString, args := #["editor"], stdin := .piped, stdout := .piped, stderr := .piped }
  let stderr ← IO.asTask child.stderr.readToEnd .dedicated
  let connection ← IO.asTask (serveRequests checker query child.stdin child.stdout) .dedicated
  let waitForCompletion : IO Unit := do
    while !(← IO.hasFinished connection) && !(← isCancelled checker) do IO.sleep 10
  -- `IO.wait` lends this thread's place in Lean's pool to the tasks that candidates start.
  discard <| IO.wait (← IO.asTask waitForCompletion .dedicated)
  let cancelled ← isCancelled checker
  if cancelled then child.kill
  else if connection.get matches .error _ then child.kill
  let status ← child.wait
  if cancelled then return none
  if let .ok (some result) := connection.get then return result
  let connectionError := match connection.get with
    | .error error => s!"{error}\n"
    | .ok _ => ""
  throw <| .userError s!"`{program} editor` ended with status {status}:\n\
    {stderr.get.toOption.getD ""}{connectionError}`leantraj doctor` shows what it finds."

end Leantraj.Editor
