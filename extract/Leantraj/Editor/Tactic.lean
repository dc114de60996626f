module

public meta import Leantraj.Editor.Connection
public meta import Leantraj.Editor.Program

public meta section

/-! The tactics `traj?` and `traj!`. -/

open Lean Elab Tactic Meta.Tactic.TryThis

namespace Leantraj.Editor

/-- Set while candidates run, as one that was retrieved from the file may hold `traj?` itself. -/
def checkingOption : Name := `leantraj.checkingOption

/-- Whether it is leantraj that runs this proof, here or in its worker, and no user. -/
def isInsideLeantraj : CoreM Bool :=
  return (← getOptions).getBool checkingOption || (← IO.appPath).fileStem == some "leantraj-worker"

def toSuggestion (suggestion : Protocol.EditorSuggestion) (column : Nat) : Suggestion where
  suggestion := suggestion.tactic.replace "\n" ("\n".pushn ' ' column)
  postInfo? := s!"\n    {suggestion.reason}"

def showSuggestions (ref : Syntax) (searchSeconds : Option Nat) : TacticM Unit := do
  let program ← findProgram (← getOptions)
  let snapshot ← withOptions (·.setBool checkingOption true) TacticSnapshot.capture
  let fileMap ← getFileMap
  let position := fileMap.toPosition (ref.getPos?.getD 0)
  let query : Protocol.EditorQuery := {
    file := ← getFileName, source := fileMap.source, line := position.line, column := position.column
    state := joinGoals (← snapshot.print), name := (← Term.getDeclName?).map (toString ∘ privateToUserName)
    toolchain := (← getBuildDir).toString, search_seconds := searchSeconds }
  let some result ← runQuery program snapshot query | throwInterruptException
  let notes := String.join (result.notes.toList.map ("\n" ++ ·))
  if result.suggestions.isEmpty then
    throwError "{if searchSeconds.isSome then "leantraj found no proof" else "Lean accepted none of leantraj's candidates"}.{notes}"
  addSuggestions ref (result.suggestions.map (toSuggestion · position.column)) (footer := notes)

def suggestAndAdmit (ref : Syntax) (searchSeconds : Option Nat) : TacticM Unit := do
  discard getMainGoal
  unless ← isInsideLeantraj do showSuggestions ref searchSeconds
  evalTactic (← `(tactic| sorry))

/--
`traj?` shows leantraj's ranked suggestions for the main goal as "Try this" actions. Lean has
checked each of them at this position. Until one is applied, the goal is admitted, as by `sorry`.
-/
elab ref:"traj?" : tactic => suggestAndAdmit ref none

/--
`traj!` searches for a whole proof of the main goal, and shows it as a "Try this" action. The option
`leantraj.timeout` limits the search. Until the proof is applied, the goal is admitted.
-/
elab ref:"traj!" : tactic => do suggestAndAdmit ref (some (leantraj.timeout.get (← getOptions)))

end Leantraj.Editor
