module

public import Lean

public section

/-!
Candidates that would run a program or switch off the kernel. This guards against accidents and
is no sandbox: an imported tactic can do what it likes.
-/

open Lean Elab

namespace Leantraj.Check

def programSyntaxKinds : List SyntaxNodeKind := [
  `Lean.Parser.Tactic.runTac, `Lean.byElab, `Lean.Parser.Term.unsafe, `Lean.includeStr,
  `Lean.Parser.Tactic.nativeDecide, `Lean.Parser.Tactic.bvDecide, `Lean.Parser.Tactic.bvTrace,
  `Lean.Parser.Tactic.bvCheck, `Mathlib.Tactic.Conv.convRun_conv_, `Mathlib.Meta.eval_expr,
  `LeanSearchClient.leansearch_search_tactic, `LeanSearchClient.loogle_tactic,
  `LeanSearchClient.search_tactic, `LeanSearchClient.statesearch_search_tactic]

def getDenialReason (stx : Syntax) : Option String :=
  let mentions (name : Name) := (stx.find? (·.getId.eraseMacroScopes.getRoot == name)).isSome
  if programSyntaxKinds.contains stx.getKind then some "it would run a program"
  else if stx.isOfKind `Lean.Parser.Tactic.decide && mentions `native then
    some "it would run native code"
  else if (stx.isOfKind `Lean.Parser.Tactic.set_option || stx.isOfKind `Lean.Parser.Term.set_option) &&
      stx[1].getId.eraseMacroScopes.getRoot == `debug then
    some "it would change what the kernel checks"
  else none

/-- Looks through macros too, to a depth of `fuel` expansions: `repeat` expands without end. -/
partial def findDenialReason (stx : Syntax) (fuel := 6) : StateRefT (Std.HashSet String) TermElabM (Option String) := do
  unless stx matches .node .. do return none
  if let some reason := getDenialReason stx then return reason
  for arg in stx.getArgs do
    if let some reason ← findDenialReason arg fuel then return reason
  let entries := macroAttribute.getEntries (← getEnv) stx.getKind
  -- The macros of Lean's own library hide nothing, and there are many.
  let entries := entries.filter fun entry => !(`Lean).isPrefixOf entry.declName
  if fuel == 0 || entries.isEmpty then return none
  let key := toString stx
  if (← get).contains key then return none
  modify (·.insert key)
  for entry in entries do
    let expanded ← (liftMacroM (m := TermElabM) (entry.value stx) <|> pure .missing : TermElabM _)
    if let some reason ← findDenialReason expanded (fuel - 1) then return reason
  return none

end Leantraj.Check
