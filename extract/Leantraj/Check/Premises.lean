module

public import Leantraj.Check.LemmaIndex
public import Leantraj.Protocol

public section

/-! The lemmas in the live environment that fit a goal. -/

open Lean Meta

namespace Leantraj.Check

/-- The distinct applications and constants in `e`, outermost first, without instances. -/
partial def collectSubterms (ignored : Name → Bool) (e : Expr) : Array Expr :=
  (go e |>.run (#[], {})).2.1
where
  go (e : Expr) : StateM (Array Expr × Std.HashSet Expr) Unit := do
    if (← get).2.contains e || (← get).1.size > 400 then return
    modify fun (results, seen) => (results, seen.insert e)
    match e with
    | .lam _ type body _ | .forallE _ type body _ => go type; go body
    | .letE _ _ value body _ => go value; go body
    | .mdata _ inner | .proj _ _ inner => go inner
    | _ =>
      if let some head := e.getAppFn.constName? then
        if ignored head then return
        modify fun (results, seen) => (results.push e, seen)
      e.getAppArgs.forM go

def countHypotheses : Expr → Nat
  | .forallE _ _ body info => countHypotheses body + (if info.isExplicit && !body.hasLooseBVar 0 then 1 else 0)
  | _ => 0

/-- The name by which `name` can be written here, if there is one. -/
def getAccessibleName (name : Name) : MetaM (Option String) := do
  let visible := (privateToUserName? name).getD name
  let locals ← getLCtx
  let parts := visible.components
  let suffixes := (List.range parts.length).reverse.map fun i => (parts.drop i).foldl (· ++ ·) Name.anonymous
  let auxiliaryNames := locals.foldl (init := []) fun names d => if d.isAuxDecl then d.userName :: names else names
  for candidate in suffixes do
    if (locals.findFromUserName? candidate.getRoot).isSome || auxiliaryNames.contains candidate then continue
    if (← resolveGlobalName candidate) == [(name, [])] then return Compat.escapeName (← getEnv) candidate
  return none

/-- The latest first. -/
def listFileLemmas : MetaM (Array ConstantInfo) := do
  let env ← getEnv
  let lemmas := (← Compat.getLocalConstants env).filter fun info => isLemma env info && isUsable info.name
  let withLines ← lemmas.mapM fun info =>
    return (((← findDeclarationRanges? info.name).map (·.range.pos.line)).getD 0, info)
  return (withLines.qsort fun a b => a.1 > b.1 || a.1 == b.1 && a.2.name.lt b.2.name).map (·.2)

def getModuleProximity (env : Environment) (name : Name) : Nat :=
  let module := ((env.getModuleIdxFor? name).bind (env.allImportedModuleNames[·.toNat]?)).getD .anonymous
  ((module.components.zip env.mainModule.components).takeWhile fun (a, b) => a == b).length

/-- The lemmas about a symbol that has at most this many are selected even if they do not match. -/
def smallBucketSize := 24

/--
At most `limit` lemmas, the most relevant first. `hypotheses` are named statements in the context.
Those of the `retrieved` names that are lemmas here are included whether they match or not.
-/
def selectPremises (imported : LemmaIndex) (target : Expr) (hypotheses : Array (String × Expr))
    (limit : Nat) (retrieved : Array String) : MetaM (Array Protocol.Premise) := do
  let env ← getEnv
  let ignored := isInstanceIn env
  let fileLemmas ← listFileLemmas
  let filePatterns := fileLemmas.foldl (fun results info => results.insertLemma ignored info.name info.type) ({} : Patterns)
  let ages := fileLemmas.foldl (fun ages info => ages.insert info.name ages.size) ({} : Std.HashMap Name Nat)
  let mut present : NameSet := {}
  let mut best : Std.HashMap (Name × String) (Nat × String × Nat) := {}
  let retrieved ← retrieved.filterMapM fun text => do
    let [(name, _)] ← resolveGlobalName text.toName | return none
    return if (env.find? name).any (isLemma env) then some name else none
  let mut related := (fileLemmas.map (·.name) ++ retrieved).map (·, 1000)
  let conclusion := normalize target.getForallBody
  for (location, statement) in #[("", target)] ++ hypotheses.reverse do
    for term in collectSubterms ignored statement do
      let term := normalize term
      let head := term.getAppFn.constName!
      let buckets := [imported.patterns.getD head #[], filePatterns.getD head #[]]
      let bucketSize := (buckets.map (·.size)).sum
      if bucketSize ≤ smallBucketSize && !present.contains head then
        related := buckets.foldl (· ++ ·.map (·.name, bucketSize)) related
      present := present.insert head
      let absent := ~~~(computeSymbolMask ignored term)
      let whole := location == "" && term == conclusion
      for pattern in buckets.foldl (· ++ ·.filter (·.mask &&& absent == 0)) #[] do
        if pattern.use == "apply" && !whole || pattern.use == "reverse" && location != "" then continue
        let some count := countMatches ignored pattern.term term | continue
        if (best[(pattern.name, pattern.use)]?).all fun (old, oldLocation, _) => oldLocation == location && old < count then
          best := best.insert (pattern.name, pattern.use) (count, location, bucketSize)
  related := related ++ (imported.selectRelevant present).map (·, 1000)
  for (name, bucketSize) in related do
    unless ["apply", "rewrite"].any (best.contains ⟨name, ·⟩) do
      best := best.insert (name, "about") (0, "", bucketSize)
  let simpLemmas ← getSimpTheorems
  let mut results := #[]
  for ((name, use), matched, location, bucketSize) in best do
    let some info := env.find? name | continue
    let symbols := match imported.symbols[name]? with
      | some symbols => symbols
      | none => collectSymbols ignored info.type
    let shared := symbols.countP present.contains
    let premise : Protocol.Premise := {
      name := "", full_name := "", use, location, matched_count := matched
      shared_count := shared, foreign_count := symbols.size - shared, hypothesis_count := countHypotheses info.type
      bucket_size := bucketSize, age := ages.getD name 0, module_proximity := getModuleProximity env name
      is_in_file := (env.getModuleIdxFor? name).isNone, is_simp := simpLemmas.isLemma (.decl name)
      relevance := imported.computeRelevance present symbols }
    let proximity : Int := if premise.is_in_file then 12 - premise.age.log2 else premise.module_proximity
    let score : Int := 2 * matched + shared + proximity - bucketSize.log2 - min premise.foreign_count 6
      - premise.hypothesis_count - (if use == "reverse" || use == "about" then 5 else 0)
      + (12 * premise.relevance).toUInt8.toNat - (if location == "" then 0 else 3) + (if retrieved.contains name then 100 else 0)
    if shared > 0 || use != "about" || retrieved.contains name then results := results.push (score, name, premise)
  let mut selected := #[]
  let order (a b : Int × Name × Protocol.Premise) :=
    a.1 > b.1 || a.1 == b.1 && (a.2.1.lt b.2.1 || a.2.1 == b.2.1 && a.2.2.use < b.2.2.use)
  for (_, name, premise) in results.qsort order do
    if selected.size ≥ limit then break
    if Linter.isDeprecated env name then continue
    if let some written ← getAccessibleName name then
      selected := selected.push { premise with name := written, full_name := toString (privateToUserName name) }
  return selected

end Leantraj.Check
