module

public import Leantraj.Check.GoalSummary
public import Leantraj.Check.Premises
public import Leantraj.Check.Term

public section

/-! The structured goal that rules read: its locals, definitions, case splits and lemmas. -/

open Lean Meta

namespace Leantraj.Check

def getHeadSymbol (type : Expr) : MetaM Name := do
  let type ← whnfR type
  return if type.isForall then `«∀» else type.getAppFn.constName?.getD .anonymous

def formatHead (name : Name) : String := if name.isAnonymous then "" else name.toString (escape := false)

def getInductiveInfo (type : Expr) : MetaM (Option InductiveVal) := do
  let type ← tryCatchRuntimeEx (whnfD type) fun _ => pure type
  let some (.inductInfo info) := type.getAppFn.constName?.bind (← getEnv).find? | return none
  return info

/-- `positive` for `0 < x` and `nonnegative` for `0 ≤ x`, also when written with `>` or `≥`. -/
def getSign (type : Expr) : Option String := do
  let type := normalize type
  guard (type.getAppNumArgs == 4 && (type.getArg! 2).nat? == some 0)
  if type.isAppOf ``LT.lt then "positive" else if type.isAppOf ``LE.le then "nonnegative" else none

def describeLocal (target : Expr) (decl : LocalDecl) : MetaM Protocol.Local := do
  let (env, lctx, type) := (← getEnv, ← getLCtx, ← instantiateMVars decl.type)
  let info ← getInductiveInfo type
  let sides := (type.cleanupAnnotations.eq?.map fun (_, left, right) => #[left, right]).getD #[]
  let getName (decl : LocalDecl) := Compat.escapeName env decl.userName.eraseMacroScopes
  return {
    name := getName decl, is_accessible := isAccessible lctx decl, is_instance := (← isClass? type).isSome
    is_proof := ← isProp type, is_in_target := target.containsFVar decl.fvarId
    head := formatHead (← getHeadSymbol type), sign := getSign type
    side_heads := ← (sides.filterMap (·.getAppFn.constName?)).filterMapM getAccessibleName
    dependencies := ((collectFVars {} type).fvarIds.filterMap lctx.find?).map getName
    constructor_count := info.map (·.ctors.length), is_recursive := info.any (·.isRec) }

/-- The definitions in `statements` that are worth unfolding. Notation classes stand for their instances. -/
def collectDefinitions (statements : Array Expr) (locals : Array LocalDecl) : MetaM (Array Protocol.Definition) := do
  let env ← getEnv
  let localConstants ← locals.mapM fun decl =>
    return (Compat.escapeName env decl.userName, (← instantiateMVars decl.type).getUsedConstants)
  let mut seen : NameSet := {}
  let mut results := #[]
  for statement in statements, position in [0:statements.size] do
    for term in collectSubterms (isInstanceIn env) statement do
      let name := term.getAppFn.constName!
      if seen.contains name || [``Not, ``Ne, ``ite, ``dite, ``GE.ge, ``GT.gt].contains name then continue
      seen := seen.insert name
      let isInFile := (env.getModuleIdxFor? name).isNone
      let kind ← match env.find? name with
        | some (.defnInfo _) =>
          if env.isProjectionFn name || (← isMatcher name) || !isUsable name then continue
          pure (if ← isRecursiveDefinition name then "recursive" else "function")
        | some (.inductInfo info) =>
          if !info.type.getForallBody.isProp || name.isAtomic && !isInFile then continue
          pure "predicate"
        | _ => continue
      let locals := (localConstants.filter (·.2.contains name)).map (·.1)
      if let some name ← getAccessibleName name then
        results := results.push { name, kind, locals, is_in_target := position == 0, is_in_file := isInFile }
  return results

/-- Up to four of `terms`, printed, that can stand in a tactic. -/
def printTerms (terms : Array Expr) : MetaM (Array String) := do
  let terms := (terms.filter fun term => !term.hasLooseBVars && !term.hasMVar).toList.eraseDups
  let texts ← (terms.take 8).mapM fun term => return (← ppExpr term).pretty 1000
  return ((texts.filter fun text => text.length ≤ 80 && !text.any "✝⋯\n".toList.contains).take 4).toArray

def getBinderNames (env : Environment) : Expr → List String
  | .forallE name _ body _ => (if name.hasMacroScopes then "" else Compat.escapeName env name) :: getBinderNames env body
  | .mdata _ inner => getBinderNames env inner
  | e => if e.isAppOfArity ``Not 1 || e.isAppOfArity ``Ne 3 then [""] else []

/-- The theorems that the current command declares besides `current`. -/
def getHelperNames (current : Option Name) : MetaM (Array String) := do
  let (lctx, env) := (← getLCtx, ← getEnv)
  lctx.foldlM (init := #[]) fun names decl => do
    let isHelper := decl.isAuxDecl && lctx.auxDeclToFullName.get? decl.fvarId != current
    return if isHelper && (← isProp decl.type) then names.push (Compat.escapeName env decl.userName) else names

/-- `current` is the declaration that is being proved, and `text` is the printed goal. -/
def inspectGoal (imported : Thunk LemmaIndex) (current : Option Name) (goal : MVarId) (text : String)
    (request : Protocol.InspectRequest) : MetaM Protocol.GoalInfo := goal.withContext do
  let env ← getEnv
  let target := (← instantiateMVars (← goal.getType)).cleanupAnnotations
  let visible := listVisibleLocals (← getLCtx)
  let locals := visible.filter (isAccessible (← getLCtx))
  let hypotheses ← (← getLCtx).foldlM (init := #[]) fun results decl => do
    if decl.isImplementationDetail || !(← isProp decl.type) || (← isClass? decl.type).isSome then return results
    let name := if locals.any (·.fvarId == decl.fvarId) then Compat.escapeName env decl.userName else "*"
    return results.push (name, ← instantiateMVars decl.type)
  let statements := #[target] ++ hypotheses.map (·.2)
  let terms := statements.flatMap (collectSubterms (isInstanceIn env))
  let conditions := terms.filterMap fun term =>
    if term.isAppOfArity ``ite 5 || term.isAppOfArity ``dite 5 then some (term.getArg! 1) else none
  let scrutinees ← terms.flatMapM fun term => do
    if term.hasLooseBVars then return #[]
    if let some matcher ← matchMatcherApp? term then return matcher.discrs.filter (!·.isFVar)
    if term.isAppOfArity ``cond 4 then return #[term.getArg! 1]
    return if term.isApp && (← isConstructorApp term) == false && (← inferType term).isAppOf ``Option then #[term] else #[]
  let witnesses ← if !target.isAppOfArity ``Exists 2 then pure #[] else
    (locals.reverse.map (·.toExpr) ++ terms).filterM fun term => do
      if term.hasLooseBVars then return false
      withNewMCtxDepth <| withReducible <| isDefEq (← inferType term) (target.getArg! 0)
  let trees ← if request.with_terms then reifyStatements statements else pure #[]
  return {
    target := trees[0]?, statements := (hypotheses.map (·.1)).zip (trees.extract 1 trees.size)
    keywords := if request.with_terms then listTacticKeywords env else #[]
    toGoalSummary := ← summarizeGoal goal text (isNew := true)
    symbols := ((collectSubterms (isInstanceIn env) target).toList.map (formatHead ·.getAppFn.constName!)).eraseDups.toArray
    locals := ← visible.mapM (describeLocal target), definitions := ← collectDefinitions statements locals
    head := formatHead (← getHeadSymbol target), binders := (getBinderNames env target).toArray
    conditions := ← printTerms conditions, scrutinees := ← printTerms scrutinees
    witnesses := ← printTerms witnesses, helpers := ← getHelperNames current
    premises := ← if request.premise_count == 0 then pure #[] else
      selectPremises imported.get target hypotheses request.premise_count request.retrieved_names }

end Leantraj.Check
