module

public import Leantraj.Check.Patterns
public import Leantraj.Protocol

public section

/-! Statements as trees, from which Python computes witnesses, identities and certificates. -/

open Lean Meta

namespace Leantraj.Check

/-- Python prints the applications of these by itself. -/
def operators : List Name := [
  ``HAdd.hAdd, ``HSub.hSub, ``HMul.hMul, ``HDiv.hDiv, ``HMod.hMod, ``HPow.hPow, ``Neg.neg, `Inv.inv,
  ``Eq, ``LE.le, ``LT.lt, ``Dvd.dvd, ``And, ``Or, ``Not, ``Iff, ``Exists, ``Nat.cast, ``Int.cast, `Rat.cast]

/-- The state is the number of nodes that may still be printed, and the terms printed so far. -/
abbrev ReifyM := StateRefT (Nat × Std.HashMap Expr String) MetaM

/-- `e` as source text, or nothing if it cannot be written or the limit is reached. -/
def printSource (e : Expr) : ReifyM String := do
  let (remaining, printed) ← get
  if let some text := printed[e]? then return text
  if remaining == 0 then return ""
  let text ← withOptions (·.setBool `pp.coercions.types true) do return (← ppExpr e).pretty 10000
  let text := if e.hasExprMVar || text.length > 200 || text.any "✝⋯\n".toList.contains then "" else text
  set (remaining - 1, printed.insert e text)
  return text

/-- The value of a numeral, in a form that Python's `Fraction` reads. -/
def getNumeral (e : Expr) : Option String :=
  if e.isAppOfArity ``OfScientific.ofScientific 5 then do
    let getNat (term : Expr) := term.rawNatLit? <|> term.nat?
    let exponent ← getNat (e.getArg! 4)
    guard (exponent ≤ 1000)
    return s!"{← getNat (e.getArg! 2)}e{if (e.getArg! 3).isConstOf ``true then "-" else ""}{exponent}"
  else (e.nat? <|> e.rawNatLit?).map toString

/-- A subterm below `depth`, and a constant with too few or too many arguments, have the head `?`. -/
partial def reifyTerm (e : Expr) (depth : Nat := 64) : ReifyM Protocol.Term := do
  let e := normalize e.headBeta
  let type ← whnfR (← inferType e)
  let typeText ← if type.isProp then pure "Prop" else if type.isForall then pure "→" else printSource type
  let createNode (head text : String) (args : Array Protocol.Term := #[]) : Protocol.Term :=
    { head, text, type := typeText, args }
  let reifyBinder (head : String) (name : Name) (domain body : Expr) : ReifyM Protocol.Term := do
    withLocalDeclD ((← getLCtx).getUnusedName name.eraseMacroScopes) domain fun bound =>
      return createNode head "" #[← reifyTerm bound, ← reifyTerm (body.instantiate1 bound) (depth - 1)]
  if let some numeral := getNumeral e then return createNode "number" numeral
  if e.isFVar then return createNode "local" (← printSource e)
  if depth == 0 || (← get).1 == 0 || e.sizeWithoutSharing > 20000 then return createNode "?" ""
  match e with
  | .forallE name domain body info =>
    if !body.hasLooseBVars && (← isProp domain) then
      return createNode "→" "" #[← reifyTerm domain (depth - 1), ← reifyTerm body (depth - 1)]
    reifyBinder (if info.isExplicit then "∀" else "∀ implicit") name domain body
  | .lam name domain body _ => reifyBinder "fun" name domain body
  | _ =>
    let (function, arguments) := (e.getAppFn, e.getAppArgs)
    let parameters := (← getFunInfoNArgs function arguments.size).paramInfo
    let explicit := (arguments.zip parameters).filterMap fun (argument, parameter) =>
      if parameter.isExplicit then some argument else none
    let args ← explicit.mapM (reifyTerm · (depth - 1))
    match function with
    | .const name _ =>
      let isSaturated := (← getConstInfo name).type.getNumHeadForalls == arguments.size && !type.isForall
      let head := if name == `DFunLike.coe && args.size > 1 then "apply" else if isSaturated then name.toString else "?"
      return createNode head (← if isSaturated && operators.contains name then pure "" else printSource e) args
    | .fvar _ => return createNode "apply" (← printSource e) (#[← reifyTerm function] ++ args)
    | _ => return createNode "?" (← printSource e)

/-- The trees of `statements`, which share one limit on printing. -/
def reifyStatements (statements : Array Expr) : MetaM (Array Protocol.Term) :=
  (statements.mapM (reifyTerm ·)).run' (120, {})

/-- The first words of the tactics that can be parsed here. -/
def listTacticKeywords (env : Environment) : Array String :=
  ((Parser.getParserCategory? env `tactic).map fun category =>
    category.tables.leadingTable.toArray.map (·.1.toString (escape := false))).getD #[]

end Leantraj.Check
