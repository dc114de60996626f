module

public import Leantraj.Check.Occurrences
public import Leantraj.Frontend
public import Leantraj.Trace.Mentions

public section

/-! Elaborating a command with probes, and reading back what they saw. -/

open Lean Elab

namespace Leantraj

/-- One run of one site. -/
structure Run where
  site : Site
  before : TacticSnapshot
  after : Option TacticSnapshot
  /-- The run of the step that this one is written inside. It comes earlier in the array. -/
  enclosing : Option Nat

/-- Those of the steps inside it are included. -/
def Run.getHeartbeats (run : Run) : Nat :=
  run.after.elim 0 fun after => (after.usedHeartbeats - run.before.usedHeartbeats) / 1000

partial def collectRuns (sites : Array Site) (holes : PersistentHashMap MVarId InfoTree)
    (enclosing : Option Nat) (runs : Array Run) : InfoTree → Array Run
  | .context _ tree => collectRuns sites holes enclosing runs tree
  | .hole id => match holes.find? id with
    | some tree => collectRuns sites holes enclosing runs tree
    | none => runs
  | .node info children => Id.run do
    let mut (runs, enclosing) := (runs, enclosing)
    if let .ofCustomInfo custom := info then
      if let some visit := custom.value.get? ProbeRecord then
        let site := sites[visit.site]!
        runs := runs.push { site, before := visit.before, after := visit.after, enclosing }
        if site.role == .step then enclosing := some (runs.size - 1)
    return children.foldl (collectRuns sites holes enclosing) runs

/-- A constant that a command declares, with an environment that has it. An `example` has one too. -/
structure DeclaredConstant where
  name : Name
  env : Environment

def getDeclaredConstants (info : InfoState) : Array DeclaredConstant :=
  info.trees.foldl (init := #[]) fun constants tree =>
    (tree.substitute info.assignment).foldInfo (init := constants) fun context node constants =>
      match node with
      | .ofTermInfo { expr := .const name _, isBinder := true, .. } =>
        if constants.any (·.name == name) then constants else constants.push { name, env := context.env }
      | _ => constants

structure ProbedCommand where
  command : ParsedCommand
  after : Checkpoint
  /-- In the order in which they began. -/
  runs : Array Run
  mentions : Array Mention
  errors : Array Protocol.Diagnostic
  /-- Whether the command has neither an error nor a `sorry`. -/
  complete : Bool
  /-- Collected only for a cursor or a custom command. -/
  constants : Array DeclaredConstant := #[]

/-- `#guard_msgs` and `set_option … in` can silence Lean's warning, so then the values are read. -/
def hidesSorry (command : ParsedCommand) (env : Environment) : Bool :=
  [`Lean.Parser.Command.in, `Lean.guardMsgsCmd].contains command.stx.getKind &&
    (command.declared.filterMap (·.name)).any fun name =>
      ((env.find? name <|> env.find? (mkPrivateName env name)).bind (·.value? true)).any (·.hasSorry)

/-- `edit` may change the command once it has its probes. -/
def probeCommand (command : ParsedCommand) (cursors : Bool) (flags : List Name := [])
    (edit : Syntax → Array Site → Syntax := fun stx _ => stx) : IO ProbedCommand := do
  let (stx, sites) := instrument command.before.state.env command.stx cursors
  let after ←
    if command.declared.isEmpty then command.elaborate stx flags
    else command.elaborate (edit stx sites) (`warn.sorry :: flags) (infoTrees := !sites.isEmpty)
  let info := after.state.infoState
  let isCustom := command.declared.any (·.isCustom)
  let constants := if cursors || isCustom then getDeclaredConstants info else #[]
  let runs := info.trees.foldl (collectRuns sites info.assignment none) #[]
  -- A custom command such as a notation may store its argument, which must then have no probe.
  let storesProbes := isCustom && !runs.any fun run => constants.any (some ·.name == run.before.termContext.declName?)
  let (after, runs) ← if storesProbes then (·, #[]) <$> command.elaborate command.stx flags else pure (after, runs)
  let errors ← command.getErrors after
  let admitted := after.state.messages.toList.any (·.data.hasTag (· == `hasSorry))
    || hidesSorry command after.state.env
  return {
    command, errors, runs, constants
    after := { after with state := { after.state with infoState := {} } }
    mentions := info.trees.foldl (collectMentions info.assignment) #[]
    complete := errors.isEmpty && !admitted }

/-- Whether `run` failed, or gave up on a goal, outside the blocks that are written in it. -/
def ProbedCommand.hasFailed (probed : ProbedCommand) (run : Run) : Bool := Id.run do
  let some after := run.after | return true
  if probed.complete then return false
  let site := run.site
  let ownError := probed.after.state.messages.toList.any fun message =>
    let offset := (probed.command.input.fileMap.ofPosition message.pos).byteIdx
    message.severity matches .error && site.span.contains offset &&
      !site.blocks.any (·.contains offset)
  let isAdmitted := after.goals.all run.before.goals.contains &&
    (Check.collectOccurrences after.metaState.mctx (run.before.goals.map .mvar)).constants.contains ``sorryAx
  return ownError || site.blocks.isEmpty && (site.stx.hasMissing || isAdmitted)

def ProbedCommand.isStep (probed : ProbedCommand) (run : Run) : Bool :=
  run.site.role == .step && !probed.hasFailed run

end Leantraj
