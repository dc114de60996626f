module

public import Leantraj.Compat

public section

/-!
An index of lemmas by the head symbols of their conclusions. It is purely syntactic, so it takes a
fraction of a second to build, and whatever it matches is then tried for real.
-/

open Lean

namespace Leantraj.Check

/-- Spells `≥`, `>` and `≠` by the relations that they unfold to. -/
def normalize (e : Expr) : Expr :=
  let e := e.consumeMData
  match e.getAppFn, e.getAppNumArgs with
  | .const ``GE.ge levels, 4 => mkApp4 (.const ``LE.le levels) (e.getArg! 0) (e.getArg! 1) (e.getArg! 3) (e.getArg! 2)
  | .const ``GT.gt levels, 4 => mkApp4 (.const ``LT.lt levels) (e.getArg! 0) (e.getArg! 1) (e.getArg! 3) (e.getArg! 2)
  | .const ``Ne levels, 3 => mkNot (mkAppN (.const ``Eq levels) e.getAppArgs)
  | _, _ => e

/-- How many symbols of `pattern` stand in `term`, or `none` if one of them clashes. -/
partial def countMatches (ignored : Name → Bool) (pattern term : Expr) : Option Nat :=
  let (pattern, term) := (normalize pattern, normalize term)
  let rec arguments : Expr → Expr → Option Nat
    | .app f x, .app g y => return (← countMatches ignored x y) + (← arguments f g)
    | .app .., _ | _, .app .. => none
    | _, _ => some 1
  match pattern.getAppFn with
  | .const name _ =>
    if term.getAppFn.isConstOf name then
      if ignored name then some 0 else arguments pattern term
    else if ignored name then some 0 else none
  | .lit _ => if pattern == term then some 0 else none
  | _ => some 0

/-- A bit for each symbol that `countMatches` compares. A term has all the bits of a pattern that it matches. -/
partial def computeSymbolMask (ignored : Name → Bool) (e : Expr) : UInt64 :=
  let rec visitArguments (mask : UInt64) : Expr → UInt64
    | .app function argument => visitArguments (mask ||| computeSymbolMask ignored argument) function
    | _ => mask
  let e := normalize e
  match e.getAppFn with
  | .const name _ => if ignored name then 0 else visitArguments (1 <<< (name.hash % 64)) e
  | _ => 0

structure Pattern where
  name : Name
  /-- `apply`, `rewrite` or `reverse`. -/
  use : String
  /-- With loose bound variables, which match anything. -/
  term : Expr
  mask : UInt64

abbrev Patterns := Std.HashMap Name (Array Pattern)

def Patterns.insertLemma (patterns : Patterns) (ignored : Name → Bool) (name : Name) (type : Expr) : Patterns := Id.run do
  let conclusion := normalize type.consumeMData.getForallBody
  let sides := match conclusion.eq?, conclusion.iff? with
    | some (_, left, right), _ | _, some (left, right) => [("rewrite", left), ("reverse", right)]
    | _, _ => [("apply", conclusion)]
  -- An equation between variables, such as antisymmetry, can only be applied.
  let sides := if sides.all (·.2.getAppFn.isBVar) then [("apply", conclusion)] else sides
  let mut patterns := patterns
  for (use, term) in sides do
    if let some head := (normalize term).getAppFn.constName? then
      let bucket := patterns.getD head #[]
      patterns := (patterns.erase head).insert head (bucket.push { name, use, term, mask := computeSymbolMask ignored term })
  return patterns

def isUsable (name : Name) : Bool :=
  let name := (privateToUserName? name).getD name
  !name.isInternalDetail && !name.components.any (· == `Internal) && match name with
    | .str _ last => !["sizeOf_spec", "injEq", "inj", "eq_def", "congr_simp"].contains last
    | _ => false

/--
Theorems, and the rules of recursive predicates. In a `module`, imported theorems come without their
proofs and look like axioms.
-/
def isLemma (env : Environment) : ConstantInfo → Bool
  | .thmInfo _ | .axiomInfo _ => true
  | .ctorInfo rule => match env.find? rule.induct with
    | some (.inductInfo predicate) => predicate.type.getForallBody.isProp && predicate.isRec
    | _ => false
  | _ => false

end Leantraj.Check
