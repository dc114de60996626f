module

public import Leantraj.Check.Run

public section

/-! `exact?` and its like. Their internals change often, so the checker can do without this. -/

open Lean Meta Elab Tactic

namespace Leantraj.Check

/-- A build that outlasted its request may still be running, and a second one must wait for it. -/
initialize indexLock : Std.BaseMutex ← Std.BaseMutex.new

/-- Builds the library index, which Lean then keeps for as long as the process lives. -/
def buildLibrarySearchIndex : MetaM Unit := do
  indexLock.lock
  try discard <| LibrarySearch.libSearchFindDecls (mkConst ``True) finally indexLock.unlock

partial def findSuggestion : InfoTree → Option String
  | .context _ tree => findSuggestion tree
  | .node (.ofCustomInfo info) children =>
    (info.value.get? Lean.Meta.Tactic.TryThis.TryThisInfo).bind (fun offer =>
      -- Only an offer for the whole candidate can stand in its place.
      if offer.edit.range.start == ⟨0, 0⟩ then some offer.edit.newText else none)
      <|> children.toList.findSome? findSuggestion
  | .node _ children => children.toList.findSome? findSuggestion
  | .hole _ => none

def librarySearchHooks : Hooks where
  prepare stx := do
    let searches := [`Lean.Parser.Tactic.exact?, `Lean.Parser.Tactic.apply?, `Lean.Parser.Tactic.tryTrace]
    if (stx.find? (searches.contains ·.getKind)).isSome then buildLibrarySearchIndex
  suggested tree := findSuggestion tree

end Leantraj.Check
