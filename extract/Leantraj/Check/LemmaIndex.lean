module

public import Leantraj.Check.Patterns

public section

/-! The lemmas of all imported modules, by pattern and by symbol. A process builds it once. -/

open Lean Meta

namespace Leantraj.Check

def isInstanceIn (env : Environment) (name : Name) : Bool :=
  isInstanceCore env name || (env.getProjectionFnInfo? name).any fun info =>
    info.fromClass && name.isStr && name.getString!.startsWith "to"

/-- The constants of `e` other than `=` and `↔`, without those in instances. -/
partial def collectSymbols (ignored : Name → Bool) (e : Expr) (symbols : Array Name := #[]) : Array Name :=
  match e with
  | .lam _ type body _ | .forallE _ type body _ => collectSymbols ignored body (collectSymbols ignored type symbols)
  | .letE _ _ value body _ => collectSymbols ignored body (collectSymbols ignored value symbols)
  | .mdata _ inner | .proj _ _ inner => collectSymbols ignored inner symbols
  | _ => match e.getAppFn with
    | .const head _ =>
      if head == ``Eq || head == ``Iff || symbols.contains head then visitArguments e symbols
      else if ignored head then symbols else visitArguments e (symbols.push head)
    | _ => visitArguments e symbols
where
  visitArguments : Expr → Array Name → Array Name
    | .app function argument, symbols => visitArguments function (collectSymbols ignored argument symbols)
    | _, symbols => symbols

structure LemmaIndex where
  patterns : Patterns := {}
  symbols : Std.HashMap Name (Array Name) := {}
  /-- The lemmas whose statements have a symbol. -/
  postings : Std.HashMap Name (Array Name) := {}

def indexImportedLemmas (env : Environment) : LemmaIndex :=
  let excluded := [`Lean, `Lake, `Aesop, `Qq, `ProofWidgets, `Leantraj, `Init.Grind, `Init.Omega, `Mathlib.Tactic]
  let foldLemmas {σ : Type} (initial : σ) (step : σ → ConstantInfo → σ) : σ :=
    Compat.foldImportedConstants env (fun module => !excluded.any (·.isPrefixOf module)) initial fun state info =>
      if isLemma env info && isUsable info.name && !isPrivateName info.name then step state info else state
  let patterns := Task.spawn (prio := .dedicated) fun _ =>
    foldLemmas ({} : Patterns) fun patterns info => patterns.insertLemma (isInstanceIn env) info.name info.type
  let index := foldLemmas ({} : LemmaIndex) fun { symbols, postings, .. } info =>
    let own := collectSymbols (isInstanceIn env) info.type
    { symbols := symbols.insert info.name own
      postings := own.foldl (init := postings) fun postings symbol =>
        postings.alter symbol fun names => (names.getD #[]).push info.name }
  { index with patterns := patterns.get }

/-- The inverse document frequency of `symbol`. -/
def LemmaIndex.getWeight (index : LemmaIndex) (symbol : Name) : Float :=
  Float.log ((index.symbols.size + 2).toFloat / ((index.postings.getD symbol #[]).size + 1).toFloat)

/-- From 0 to 1. It grows with the weight of the `symbols` that are `present`, and falls with the others'. -/
def LemmaIndex.computeRelevance (index : LemmaIndex) (present : NameSet) (symbols : Array Name) : Float :=
  let (shared, total) := symbols.foldl (init := (0.0, 10.0)) fun (shared, total) symbol =>
    let weight := index.getWeight symbol
    (if present.contains symbol then shared + weight else shared, total + weight)
  shared / total

/-- A symbol of more lemmas than this selects none of them by itself. -/
def maxPostingCount := 1500

/-- The lemmas that are most relevant to a goal with the symbols `present`, whatever their shape. -/
def LemmaIndex.selectRelevant (index : LemmaIndex) (present : NameSet) (count := 64) : Array Name :=
  let candidates := present.toList.foldl (init := ({} : Std.HashSet Name)) fun candidates symbol =>
    let names := index.postings.getD symbol #[]
    if names.size ≤ maxPostingCount then candidates.insertMany names else candidates
  let scored := candidates.toList.map fun name => (index.computeRelevance present (index.symbols.getD name #[]), name)
  let sorted := scored.mergeSort fun a b => a.1 > b.1 || a.1 == b.1 && !b.2.quickLt a.2
  ((sorted.take count).map (·.2)).toArray

end Leantraj.Check
