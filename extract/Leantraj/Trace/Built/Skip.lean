module

public import Leantraj.Document
public import Leantraj.Instrument
public import Leantraj.Printer

public section

/-!
Leaving out the parts of a theorem that cannot show in a row. In a module that was built without
`sorry`, the last tactic of a block is known to close its goals.
-/

open Lean Elab Tactic Meta

namespace Leantraj

/-- Whether proving `goal` can settle nothing else: it is a proposition, and fully known. -/
def isIrrelevant (goal : MVarId) : MetaM Bool := goal.withContext do
  let isKnown (e : Expr) : MetaM Bool := return !(← instantiateMVars e).hasMVar
  let type ← goal.getType
  isKnown type <&&> isProp type <&&> (← getLCtx).allM fun decl =>
    isKnown decl.type <&&> (decl.value?.map isKnown).getD (pure true)

def skipKind : SyntaxNodeKind := `Leantraj.skip

def evalSkip : Tactic := fun stx => do
  let goals ← getUnsolvedGoals
  if !goals.isEmpty && (← goals.allM (isIrrelevant ·)) then
    for goal in goals do goal.assign (.app (.const placeholder []) (← goal.getType))
    setGoals []
  else evalTactic stx[0]

initialize tacticElabAttribute.addBuiltin skipKind ``evalSkip evalSkip

/-- Marks the closing steps. A tactic that is not Lean's own may count on its blocks failing. -/
partial def skipClosingSteps (sites : Array Site) (stx : Syntax) : Syntax :=
  let inside := fun (_ : Unit) => stx.modifyArgs (·.map (skipClosingSteps sites))
  match getProbeSite sites stx with
  | none => inside ()
  | some site =>
    if !site.blocks.isEmpty then (if site.stx.getKind.getRoot == `Lean then inside () else stx)
    else if site.closes then stx.setArg 1 (mkNode skipKind #[stx[1]])
    else stx

/-- Replaces each body by the placeholder. -/
partial def skipBodies (stx : Syntax) : Syntax :=
  if isBody stx then
    Unhygienic.run `(Parser.Command.declValSimple| := $(mkCIdentFrom stx placeholder):ident)
  else stx.modifyArgs (·.map skipBodies)

/-- Whether nothing after `command` can tell how its declarations were proved. -/
def ParsedCommand.isOpaque (command : ParsedCommand) : Bool :=
  -- Where this attribute exists, it alone says what `dsimp` may use: the proof is not looked at.
  let _ := defeqAttr
  canSkip command.declared && command.declared.all (·.isTheorem) &&
    (command.stx.find? isDecreasingBy).isNone

/-- `stx`, an opaque command with probes at `sites`, without what need not run. -/
def skipUnneededProofs (stx : Syntax) (sites : Array Site) : Syntax :=
  if sites.isEmpty then skipBodies stx else skipClosingSteps sites stx

end Leantraj
