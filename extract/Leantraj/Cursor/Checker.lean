module

public import Leantraj.Check.Serve
public import Leantraj.Verify.Context

public section

/-! The checker in the worker, at the runs of the open proof. -/

open Lean

namespace Leantraj

initialize Worker.hooks : IO.Ref Check.Hooks ← IO.mkRef {}
initialize Worker.lemmaIndex : IO.Ref (Option (Thunk Check.LemmaIndex)) ← IO.mkRef none

/-- The checker last used, with the cursor that it belongs to. -/
initialize Worker.checker : IO.Ref (Option (Protocol.Cursor × Check.Checker)) ← IO.mkRef none

/-- The names after each term-level `open` around the byte `offset`. -/
partial def getOpenedNames (stx : Syntax) (offset : Nat) : Array Name :=
  let inner := (stx.getArgs.filter (Span.of · |>.contains offset)).flatMap (getOpenedNames · offset)
  if stx.isOfKind `Lean.Parser.Term.open then (findOutermost stx[1] (·.isIdent)).map (·.getId) ++ inner else inner

def Worker.getChecker (cursor : Protocol.Cursor) : IO Check.Checker := do
  if let some (cached, checker) ← Worker.checker.get then
    if cached == cursor then return checker
  let focus ← Worker.getFocus
  let run ← focus.getRun cursor.run
  let some state ← Worker.imported.get | throw (.userError "nothing has been imported")
  let imported := (← Worker.lemmaIndex.get).getD (.mk fun _ => Check.indexImportedLemmas state.env)
  Worker.lemmaIndex.set imported
  let hooks := { ← Worker.hooks.get with print := ← focus.sharedPrinter.getDM ((← Worker.printerFactory.get) run.before.coreState.env) }
  let root := run.before.activateScopedSyntax (getOpenedNames focus.probed.command.stx run.site.span.start)
  let checker ← Check.Checker.new root hooks (focus.getProofContext cursor.run run) imported
  Worker.checker.set (cursor, checker)
  return checker

initialize ["inspect", "check", "parse_script", "check_axioms", "find_counterexamples"].forM fun name =>
  Worker.register name fun request : Json => do
    let some cursor := (← Protocol.decode request : Protocol.GoalRequest).cursor
      | throw (.userError s!"the request {name} has no cursor")
    (← Worker.getChecker cursor).handleRequest request (Worker.send "part")

end Leantraj
