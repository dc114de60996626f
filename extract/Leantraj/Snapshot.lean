module

public import Leantraj.Compat

public section

/-! A position in a proof, from which tactics can be run later. -/

open Lean Elab Tactic

namespace Leantraj

/--
All that a tactic sees. It is taken during elaboration, so its environment holds neither the
theorem being proved nor anything after it.
-/
structure TacticSnapshot where
  coreContext : Core.Context
  coreState : Core.State
  metaContext : Meta.Context
  metaState : Meta.State
  termContext : Term.Context
  termState : Term.State
  tacticContext : Tactic.Context
  goals : List MVarId
  /-- Applied to the options whenever the snapshot is run. -/
  updateOptions : Options → Options := id
  /-- How much of `coreContext.maxHeartbeats` the declaration has used. -/
  usedHeartbeats : Nat

namespace TacticSnapshot

def capture : TacticM TacticSnapshot :=
  return {
    goals := ← getUnsolvedGoals, usedHeartbeats := (← IO.getNumHeartbeats) - (← getInitHeartbeats)
    coreContext := ← readThe Core.Context, coreState := ← getThe Core.State
    metaContext := ← readThe Meta.Context, metaState := ← getThe Meta.State
    termContext := ← readThe Term.Context, termState := ← getThe Term.State
    tacticContext := ← read }

/-- Runs `action` on a copy of the snapshot, with a fresh heartbeat count. -/
def run (snapshot : TacticSnapshot) (action : TacticM α) : IO α := do
  let inTerm := (action snapshot.tacticContext).run' { goals := snapshot.goals }
  let inMeta := inTerm.run' { snapshot.termContext with tacSnap? := none } snapshot.termState
  let inCore := inMeta.run' snapshot.metaContext snapshot.metaState
  return (← (withOptions snapshot.updateOptions inCore).toIO snapshot.coreContext snapshot.coreState).1

/--
The snapshot with the scoped syntax of its open namespaces and of `namespaces`. A term's `open … in`
has ended by the time that its `by` block runs, although the block was parsed under it.
-/
def activateScopedSyntax (snapshot : TacticSnapshot) (namespaces : Array Name := #[]) : TacticSnapshot :=
  let core := snapshot.coreContext
  let opened := core.openDecls.filterMap fun | .simple name _ => some name | _ => none
  let resolved := namespaces.toList.flatMap (ResolveName.resolveNamespace snapshot.coreState.env core.currNamespace core.openDecls)
  { snapshot with coreState.env := (opened ++ resolved).foldl Parser.parserExtension.activateScoped snapshot.coreState.env }

/-- Each goal as Lean prints it. -/
def print (snapshot : TacticSnapshot) : IO (List String) :=
  snapshot.run <| snapshot.goals.mapM fun goal => return toString (← Meta.ppGoal goal)

end TacticSnapshot

/-- Parses `text` as a tactic sequence in the current scope. -/
def parseTactics (text : String) : CoreM (Except String Syntax) := do
  let env ← getEnv
  let input := Parser.mkInputContext text "<candidate>"
  let context := { env, options := ← getOptions, currNamespace := ← getCurrNamespace
                   openDecls := ← getOpenDecls }
  let parser := Parser.andthenFn Parser.whitespace Parser.Tactic.tacticSeq.fn
  let state := parser.run input context (Parser.getTokenTable env) (Parser.mkParserState text)
  if !state.allErrors.isEmpty then return .error (state.toErrorMsg input)
  if !input.atEnd state.pos then return .error ((state.mkError "end of input").toErrorMsg input)
  if state.stxStack.back.getPos?.isNone then return .error "there is no tactic"
  return .ok state.stxStack.back

def joinGoals (goals : List String) : String :=
  if goals.isEmpty then "no goals" else "\n\n".intercalate goals

end Leantraj
