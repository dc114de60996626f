module

public import Lean
public import Std.Sync.Channel
public import Std.Sync.Mutex
meta import Lean

public section

/-!
Every use of an API that differs between Lean 4.27 and the newest release. Other modules name
syntax kinds with one backtick, so that a renamed kind affects only the tactic that it belongs to.
-/

open Lean Elab

namespace Leantraj.Compat

/-- Keeps the first alternative that elaborates without an error. -/
local elab "first_that_elaborates" alternatives:(ppLine "alternative " command)+ : command => do
  let initial ← get
  for candidate in alternatives do
    set { initial with messages := {} }
    withLogging (Command.elabCommand candidate.raw[1])
    unless (← get).messages.hasErrors do break
  modify fun state => { state with messages := initial.messages ++ state.messages }

first_that_elaborates
alternative
  /-- The constants that the current file has declared. -/
  def getLocalConstants (env : Environment) : BaseIO (Array ConstantInfo) :=
    return (← env.getLocalConstantInfos (skipTheoremSubDecls := true)).map (·.toConstantInfo)
alternative
  def getLocalConstants (env : Environment) : BaseIO (Array ConstantInfo) :=
    return env.constants.map₂.foldl (init := #[]) fun constants _ info => constants.push info

first_that_elaborates
alternative
  /-- Folds over the constants of the imported modules that satisfy `isIncluded`. -/
  def foldImportedConstants (env : Environment) (isIncluded : Name → Bool) (initial : σ)
      (step : σ → ConstantInfo → σ) : σ :=
    (env.header.moduleNames.zip env.header.moduleData).foldl (init := initial) fun state (module, data) =>
      if isIncluded module then data.constants.foldl step state else state
alternative
  def foldImportedConstants (env : Environment) (isIncluded : Name → Bool) (initial : σ)
      (step : σ → ConstantInfo → σ) : σ :=
    let included := env.allImportedModuleNames.map isIncluded
    env.constants.fold (init := initial) fun state name info =>
      if (env.getModuleIdxFor? name).any (included[·.toNat]!) then step state info else state

first_that_elaborates
alternative
  /-- `name` as source text, with guillemets around each part that is a keyword. -/
  def escapeName (env : Environment) (name : Name) : String :=
    name.toStringWithToken (isToken := fun part => ((Parser.getTokenTable env).find? part).isSome)
alternative
  def escapeName (env : Environment) (name : Name) : String :=
    name.toString (isToken := fun part => ((Parser.getTokenTable env).find? part).isSome)

/-- The text between two byte offsets. It avoids the substring types, which releases have renamed. -/
def extractText (source : String) (start stop : Nat) : String :=
  let (start, stop) := (⟨start⟩, ⟨stop⟩)
  let empty := { str := source, startPos := start, stopPos := start }
  (((Syntax.atom (.original empty start empty stop) "").getSubstring? false false).map (·.toString)).getD ""

end Leantraj.Compat
