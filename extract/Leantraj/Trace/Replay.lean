module

public import Leantraj.Trace.Runs

public section

/-! Whether a step's text, run by itself on the state before it, gives the recorded state after it. -/

open Lean

namespace Leantraj

/-- Whether the tactic names a declaration of its own command, which no printed state shows. -/
def Run.mentionsAuxiliaryDeclaration (run : Run) : Bool :=
  run.before.goals.head?.any fun goal =>
    (run.before.metaState.mctx.getDecl goal).lctx.any fun decl =>
      decl.isAuxDecl && decl.userName.eraseMacroScopes.components.getLast?.any fun last =>
        (run.site.stx.find? (·.getId.components.contains last)).isSome

/-- Whether the text has the same syntax when it starts at column 0. Indentation can change that. -/
def Run.parsesInIsolation (run : Run) : IO Bool := do
  let text := getSourceText run.site.stx
  unless text.contains '\n' do return true
  let .ok sequence ← run.before.activateScopedSyntax.run (parseTactics text) | return false
  return sequence[0][0].getNumArgs == 1 && sequence[0][0][0].structEq run.site.stx

/-- For a step without arms. `states` are its printed states. -/
def ProbedCommand.isReplayable (probed : ProbedCommand) (run : Run) (states : List String) : IO Bool := do
  -- An unnamed metavariable is printed with a number that depends on the earlier steps.
  let hasNumberedVariable := states.any fun state =>
    state.contains '?' && ["?m.", "?u."].any fun marker => (state.splitOn marker).length > 1
  let mayHaveFailedBlock := !probed.complete && !run.site.blocks.isEmpty
  if hasNumberedVariable || mayHaveFailedBlock || run.mentionsAuxiliaryDeclaration then return false
  run.parsesInIsolation

end Leantraj
