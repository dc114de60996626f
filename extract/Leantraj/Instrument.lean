module

public import Leantraj.Progress
public import Leantraj.Source
public import Leantraj.Snapshot

public section

/-!
What counts as a step. Each tactic that its author wrote in a proof's own sequences is wrapped in
a probe, which records the snapshots around it in the info tree. Abandoned branches vanish with the
info trees that Lean rolls back, and nothing that a macro expands to is ever wrapped.
-/

open Lean Elab Tactic

namespace Leantraj

inductive Role where
  | step
  /-- `·`, `case`, parentheses and the like: only the tactics inside are steps. -/
  | grouping
  /-- The end of a sequence. With `mustClose`, a goal that is left there is an error. -/
  | finish (mustClose : Bool)
  /-- A `sorry` that is no step of its own: a term, or a tactic inside a combinator. -/
  | hole (isTerm : Bool)
  deriving BEq, Inhabited

/-- A position in the source that has a probe. -/
structure Site where
  role : Role
  stx : Syntax
  span : Span
  /-- Whether it comes first in an arm of `induction`, `match`, `calc` and the like. -/
  opensArm : Bool := false
  /-- Whether it comes last in a sequence that must leave no goal. -/
  closes : Bool := false
  /-- The arms and `by` blocks inside a step. What fails there does not fail the step. -/
  blocks : Array Span := #[]
  deriving Inhabited

def Site.isSame (site other : Site) : Bool := site.span == other.span && site.role == other.role

/-- One run of a probe. `after` is `none` where the tactic threw. -/
structure ProbeRecord where
  site : Nat
  before : TacticSnapshot
  after : Option TacticSnapshot
  deriving TypeName

def probeKind : SyntaxNodeKind := `Leantraj.probe

def evalProbe : Tactic := fun stx => do
  if let some position := stx[1].getPos? then reportPosition (← getFileMap) position.byteIdx (isTactic := true)
  let before ← TacticSnapshot.capture
  let after ← IO.mkRef none
  let record : TacticM Info :=
    return .ofCustomInfo {
      stx, value := .mk { site := stx[0].getAtomVal.toNat!, before, after := ← after.get : ProbeRecord } }
  withInfoContext (mkInfo := record) do
    evalTactic stx[1]
    after.set (some (← TacticSnapshot.capture))

-- As a built-in, the probe needs no import in the user's file.
initialize tacticElabAttribute.addBuiltin probeKind ``evalProbe evalProbe

/-- The site of `stx`, if that is a probe. -/
def getProbeSite (sites : Array Site) (stx : Syntax) : Option Site :=
  if stx.isOfKind probeKind then sites[stx[0].getAtomVal.toNat!]? else none

namespace Instrument

structure Context where
  isTactic : SyntaxNodeKind → Bool
  /-- Also probe groupings, sequence ends and holes, where a cursor may stand. -/
  cursors : Bool

abbrev M := ReaderT Context (StateM (Array Site))

def closingGroupKinds : List SyntaxNodeKind := [
  `Lean.cdot, `Lean.Parser.Tactic.case, `Lean.Parser.Tactic.«tacticNext_=>_»,
  `Lean.Parser.Tactic.tacticSeqBracketed]

/-- Groupings that may leave goals open. -/
def openGroupKinds : List SyntaxNodeKind := [
  `Lean.Parser.Tactic.paren, `Lean.Parser.Tactic.case', `Lean.Parser.Tactic.focus, `Lean.Parser.Tactic.classical,
  `Lean.Parser.Tactic.open, `Lean.Parser.Tactic.set_option, `Lean.Parser.Tactic.tacticUnhygienic_,
  `Batteries.Tactic.«tacticOn_goal-_=>_»]

def armKinds : List SyntaxNodeKind := [
  `Lean.Parser.Tactic.inductionAlt, `Lean.Parser.Term.matchAlt,
  `Lean.Parser.Tactic.tacDepIfThenElse, `Lean.Parser.Tactic.tacIfThenElse]

def isBlock (stx : Syntax) : Bool :=
  [`Lean.Parser.Term.byTactic, `Lean.Parser.Term.byTactic', `Lean.Parser.Termination.decreasingBy].contains
    stx.getKind

def addProbe (site : Site) (inner : Syntax) : M Syntax :=
  modifyGet fun sites => (mkNode probeKind #[mkAtom (toString sites.size), inner], sites.push site)

def mapArgs [Monad m] (stx : Syntax) (f : Syntax → m Syntax) : m Syntax :=
  return stx.setArgs (← stx.getArgs.mapM f)

/-- Probes the `sorry`s of a part that has no steps. -/
partial def instrumentHoles (stx : Syntax) : M Syntax := do
  if !(← read).cursors || stx.isQuot then return stx
  if isSorry stx then return ← addProbe { role := .hole false, stx, span := .of stx } stx
  unless isTermSorry stx do return ← mapArgs stx instrumentHoles
  let tactic := mkNode `Lean.Parser.Tactic.tacticSorry #[stx[0]]
  let tactics := mkNullNode #[← addProbe { role := .hole true, stx, span := .of stx } tactic]
  let sequence := mkNode `Lean.Parser.Tactic.tacticSeq1Indented #[tactics]
  return mkNode `Lean.Parser.Term.byTactic #[mkAtomFrom stx "by", mkNode `Lean.Parser.Tactic.tacticSeq #[sequence]]

mutual

/-- `owner` is the `by`, bullet or arm that `stx`, a sequence, belongs to. -/
partial def instrumentSequence (owner stx : Syntax) (opensArm mustClose : Bool) (closes := mustClose) :
    M Syntax := do
  if isSequence stx then return stx.setArg 0 (← instrumentSequence owner stx[0] opensArm mustClose closes)
  let slot := if stx.isOfKind `Lean.Parser.Tactic.tacticSeqBracketed then 1 else 0
  let mut items := stx[slot].getArgs
  for i in [0:items.size:2] do
    items := items.set! i (← instrumentTactic items[i]! (opensArm && i == 0) (closes && items.size ≤ i + 2))
  if (← read).cursors then
    let stop := (Span.of (if items.isEmpty then owner else stx[slot])).stop
    let site := { role := .finish mustClose, stx := stx[slot], span := ⟨stop, stop⟩
                  opensArm := opensArm && items.isEmpty }
    if items.size % 2 == 1 then items := items.push mkNullNode
    items := items.push (← addProbe site mkNullNode)
  return stx.setArg slot (mkNullNode items)

partial def instrumentTactic (stx : Syntax) (opensArm closes : Bool) : M Syntax := do
  if stx.isMissing then return stx
  let mustClose := closingGroupKinds.contains stx.getKind
  if mustClose || openGroupKinds.contains stx.getKind then
    let inner ←
      if stx.isOfKind `Lean.Parser.Tactic.tacticSeqBracketed then instrumentSequence stx stx opensArm true
      else mapArgs stx fun arg =>
        if isSequence arg then instrumentSequence stx arg opensArm mustClose (mustClose || closes) else pure arg
    if (← read).cursors then addProbe { role := .grouping, stx, span := .of stx } inner else pure inner
  else
    let (inner, blocks) ← (instrumentChildren stx (stx.isOfKind `Lean.calcTactic)).run #[]
    addProbe { role := .step, stx, span := .of stx, opensArm, closes, blocks } inner

/-- Instruments the arms and blocks below `stx`, and collects where they are. -/
partial def instrumentChildren (stx : Syntax) (inCalc : Bool) : StateT (Array Span) M Syntax :=
  mapArgs stx fun arg => do
    let isCalcStep := inCalc && [`Lean.calcStep, `Lean.calcFirstStep].contains stx.getKind
    if arg.isQuot then return arg
    if isCalcStep && arg.isOfKind nullKind && isBlock arg[1] then
      return arg.setArg 1 (← instrumentBlock arg[1] true)
    if isBlock arg then return ← instrumentBlock arg isCalcStep
    if armKinds.contains arg.getKind && !(← readThe Context).isTactic arg.getKind then
      if let some armed ← instrumentArm arg then return armed
    if isSequence arg && armKinds.contains stx.getKind then
      modify (·.push (.of arg))
      return ← instrumentSequence arg arg true true
    if isSequence arg || arg.isOfKind `Lean.Parser.Tactic.Conv.convSeq || isTermSorry arg
        || (!stx.isOfKind choiceKind && (← readThe Context).isTactic arg.getKind) then
      return ← instrumentHoles arg
    instrumentChildren arg (inCalc && !isCalcStep)

partial def instrumentBlock (stx : Syntax) (isArm : Bool) : StateT (Array Span) M Syntax := do
  modify (·.push (.of stx))
  mapArgs stx fun arg => if isSequence arg then instrumentSequence stx arg isArm true else pure arg

/-- `none` for an arm that is proved by a term or left as `?_`. -/
partial def instrumentArm (stx : Syntax) : StateT (Array Span) M (Option Syntax) := do
  let last := stx.getNumArgs - 1
  let wrapped := stx[last].isOfKind nullKind
  let body := if wrapped then stx[last][1] else stx[last]
  unless isSequence body do return none
  modify (·.push (.of stx))
  let body ← instrumentSequence stx body true true
  return stx.setArg last (if wrapped then stx[last].setArg 1 body else body)

end

partial def instrumentBodies (stx : Syntax) : M Syntax :=
  if isBody stx then (instrumentChildren stx false).run' #[]
  else if stx.isQuot then pure stx
  else mapArgs stx instrumentBodies

/-- In a user-defined command, every argument may be a part of the proof. -/
partial def instrumentCustomArguments (stx : Syntax) : M Syntax :=
  mapArgs stx fun arg =>
    if isSequence arg then instrumentSequence stx arg false true
    else if isTermSorry arg then instrumentHoles arg
    else if arg.isQuot then pure arg
    else instrumentCustomArguments arg

end Instrument

/-- `command` with probes in its declarations' bodies. A `ProbeRecord` indexes into the sites. -/
def instrument (env : Environment) (command : Syntax) (cursors : Bool) : Syntax × Array Site :=
  let tactics := (Parser.parserExtension.getState env).categories.find? `tactic
  let isTactic kind := tactics.any (·.kinds.contains kind)
  let isCustom := (findDeclarations command .anonymous).any (·.isCustom)
  (if isCustom then Instrument.instrumentCustomArguments else Instrument.instrumentBodies) command { isTactic, cursors } #[]

end Leantraj
