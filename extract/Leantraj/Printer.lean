module

public import Leantraj.Snapshot

public section

/-!
Printing each term once. Lean's own `ppGoal` lays a goal out, and finds its terms in a cache:
most hypotheses are the same from step to step, and from one theorem to the next.
-/

open Lean

namespace Leantraj

/-- Stands for a proof that was left out. Unlike `sorry`, no tactic or command looks out for it. -/
def placeholder : Name := ``lcProof

/-- The names in `text`, without the `_1` that Lean adds to avoid a clash. -/
def collectStems (text : String) : Std.HashSet String := Id.run do
  let mut (stems, word) := (({} : Std.HashSet String), "")
  for char in (text.push ' ').toList do
    if isIdFirst char || isIdRest char && !word.isEmpty then word := word.push char
    else if !word.isEmpty then
      let parts := word.splitOn "_"
      let isNumbered := parts.length > 1 && parts.getLast!.isNat
      stems := stems.insert (if isNumbered then "_".intercalate parts.dropLast else word)
      word := ""
  return stems

structure Printed where
  format : Format
  stems : Std.HashSet String
  /-- The locals in scope that could clash with a name in the text. -/
  clashes : Array Name
  /-- How many theorems had been declared. A later one may shadow a name in the text. -/
  age : Nat
  isIncomplete : Bool

structure Printer where
  terms : Std.HashMap ExprStructEq Printed := {}
  /-- For each stem of a theorem's name, the age from which that theorem exists. -/
  declared : Std.HashMap String Nat := {}
  age : Nat := 0
  /-- Whether something printed since this was last cleared depends on a step that did not run. -/
  isIncomplete : Bool := false
  /-- Where a constant may mean something else in the next term, the environment of those that do not. -/
  stableEnv : Option Environment := none

def Printer.declare (printer : Printer) (name : Name) : Printer :=
  let age := printer.age + 1
  let declared := (collectStems name.getString!).fold (·.insert · age) printer.declared
  { printer with age, declared }

/-- A goal's locals, told by their names and types, which are all that printing can see of them. -/
structure Locals where
  encodings : Std.HashMap FVarId Expr := {}
  names : Array (Name × Array String) := #[]
  /-- The namespace, and the instances: a delaborator may ask for one that the term lacks. -/
  scope : Expr

def Locals.describe (locals : Locals) (e : Expr) : Expr :=
  e.replace fun part => if !part.hasFVar then part else part.fvarId?.bind (locals.encodings[·]?)

def Locals.of (context : PPContext) (instances : LocalInstances) : Locals := Id.run do
  let mut locals : Locals := { scope := .const context.currNamespace [] }
  for decl in context.lctx do
    let describe e := locals.describe (instantiateMVarsCore context.mctx e).1
    let parts := if decl.isAuxDecl then #[] else #[decl.type] ++ decl.value?.toArray
    let encoding := Expr.proj decl.userName 0 (mkAppN (.sort .zero) (parts.map describe))
    let isInstance := instances.any (·.fvar.fvarId! == decl.fvarId)
    locals := {
      encodings := locals.encodings.insert decl.fvarId encoding
      names := locals.names.push (decl.userName, (collectStems (decl.userName.toString false)).toArray)
      scope := if isInstance then .app locals.scope encoding else locals.scope }
  return locals

def Locals.clashes (locals : Locals) (stems : Std.HashSet String) : Array Name :=
  locals.names.filterMap fun (name, own) => if own.any stems.contains then some name else none

def printTerm (ref : IO.Ref Printer) (plain : PPFns) (locals : Locals) (context : PPContext)
    (e : Expr) : IO Format := do
  let key := Expr.app locals.scope (locals.describe e)
  let printer ← ref.get
  let isValid (old : Printed) := old.clashes == locals.clashes old.stems &&
    (old.age == printer.age || old.stems.all (printer.declared.getD · 0 ≤ old.age))
  let age := printer.age
  let printed ← match printer.terms[(⟨key⟩ : ExprStructEq)]?.filter isValid with
    | some printed => pure printed
    | none =>
      let format := (← plain.ppExprWithInfos context e).fmt
      let stems := collectStems format.pretty
      -- Unnamed metavariables are printed with numbers, which count those of the steps before.
      let isIncomplete := (e.find? (·.isConstOf placeholder)).isSome ||
        e.hasMVar && (stems.contains "m" || stems.contains "u")
      let printed := { format, stems, clashes := locals.clashes stems, age, isIncomplete }
      let isStable := printer.stableEnv.all fun env => key.foldConsts true fun name others =>
        others && (env.contains name || name == context.currNamespace)
      if !key.hasMVar && isStable then ref.modify fun p => { p with terms := p.terms.insert ⟨key⟩ printed }
      pure printed
  if printed.isIncomplete then ref.modify ({ · with isIncomplete := true })
  return printed.format

/-- What `TacticSnapshot.print` gives. -/
def TacticSnapshot.printWith (ref : IO.Ref Printer) (snapshot : TacticSnapshot) : IO (List String) :=
  if snapshot.goals.isEmpty then pure [] else snapshot.run do
  let plain := ppExt.getState (← getEnv)
  let known ← IO.mkRef none
  let instances ← IO.mkRef #[]
  let ppExprWithInfos (context : PPContext) (e : Expr) : IO FormatWithInfos := do
    let locals ← (← known.get).getDM (return Locals.of context (← instances.get))
    known.set (some locals)
    return ← printTerm ref plain locals { context with env := snapshot.coreState.env } e
  modifyEnv (ppExt.setState · { plain with ppExprWithInfos })
  snapshot.goals.mapM fun goal => do
    known.set none
    instances.set (← goal.getDecl).localInstances
    return toString (← Meta.ppGoal goal)

end Leantraj
