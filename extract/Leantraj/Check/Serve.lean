module

public import Leantraj.Check.BoundedCache
public import Leantraj.Check.Counterexample
public import Leantraj.Check.Goal
public import Leantraj.Check.Script
public import Leantraj.Check.ThreadPool
public import Leantraj.Verify.Candidate

public section

/-!
The checker's requests, which the worker and the editor tactic both serve. A request names its goal
by the moves that lead there from the cursor, so a restarted process can answer it too. Paths are
stored with the latest move first.
-/

open Lean

namespace Leantraj.Check

open Protocol

structure Checker where
  root : TacticSnapshot
  hooks : Hooks
  context : Verify.ProofContext
  /-- The index of the imports, which callers keep for as long as those stay the same. -/
  imported : Thunk LemmaIndex
  /-- Cancels the running candidates, as their timeout does. -/
  interrupt : Option IO.CancelToken := none
  /-- The result of `collectEarlierAssumptions`, once an axiom check has needed it. -/
  earlierAssumptions : BoundedCache Unit (Array Name)
  snapshots : BoundedCache (List Move) TacticSnapshot
  axiomChecks : BoundedCache (List Move) AxiomCheck
  counterexamples : BoundedCache ExprStructEq (Option String)

def extendPath (path : List Move) (tactic : String) : List Move := { tactic, goal := none } :: path

namespace Checker

def new (root : TacticSnapshot) (hooks : Hooks) (context : Verify.ProofContext) (imported : Thunk LemmaIndex) : IO Checker :=
  return { root, hooks, context, imported, earlierAssumptions := ← BoundedCache.new
           snapshots := ← BoundedCache.new, axiomChecks := ← BoundedCache.new, counterexamples := ← BoundedCache.new }

/-- Parsing does not count towards the candidate's timeout. -/
def parseAndRun (checker : Checker) (snapshot : TacticSnapshot) (candidate : Candidate) (explain : Bool) :
    Job (TacticResult × Option TacticSnapshot) := fun startTimeout => do
  match ← snapshot.runUnlimited (parseTactics candidate.tactic) with
  | .error error => return ({ status := "error", tactic := candidate.tactic, error }, none)
  | .ok stx => runCandidate checker.hooks snapshot candidate stx explain (← startTimeout)

/-- Builds the indexes that `tactic` needs. -/
def buildIndexes (checker : Checker) (snapshot : TacticSnapshot) (tactic : String) : IO Unit :=
  if !tactic.contains '?' then pure () else snapshot.runUnlimited do
    if let .ok stx ← parseTactics tactic then checker.hooks.prepare stx

def getSnapshot (checker : Checker) : List Move → IO TacticSnapshot
  | [] => pure checker.root
  | move :: earlier => do
    let snapshot ← checker.snapshots.getOrCompute (extendPath earlier move.tactic) do
      let before ← checker.getSnapshot earlier
      checker.buildIndexes before move.tactic
      let candidate := { tactic := move.tactic, heartbeats := none }
      let (result, after) ← checker.parseAndRun before candidate true IO.CancelToken.new
      after.getDM (throw (.userError s!"`{move.tactic}` fails: {result.error}"))
    return match move.goal with
      | some index => { snapshot with goals := snapshot.goals[index]?.toList }
      | none => snapshot

/-- Runs a candidate. The suggestion of `exact?` replaces it only if that works as it is written. -/
def checkTactic (checker : Checker) (path : List Move) (snapshot : TacticSnapshot) (candidate : Candidate)
    (explain : Bool) (onRestart : IO Unit) : Job TacticResult := fun startTimeout => do
  let run := (checker.parseAndRun snapshot · explain startTimeout)
  let mut (result, after) ← run candidate
  if result.tactic != candidate.tactic then
    onRestart
    let (suggested, suggestedAfter) ← run { candidate with tactic := result.tactic }
    if suggested.status == "ok" && suggested.goals.map (·.text) != result.goals.map (·.text) then
      result := { result with tactic := candidate.tactic }
    else
      (result, after) := ({ suggested with heartbeats := result.heartbeats }, suggestedAfter)
  after.forM (checker.snapshots.put (extendPath path result.tactic))
  return result

def checkAxioms (checker : Checker) (path : List Move) (tactic : String) : Job AxiomCheck := fun startTimeout => do
  try
    let earlier ← checker.earlierAssumptions.getOrCompute () (Verify.collectEarlierAssumptions checker.context checker.root)
    let (before, after) := (← checker.getSnapshot path, ← checker.getSnapshot (extendPath path tactic))
    let cancel ← startTimeout
    let check := Verify.checkCandidate checker.context earlier checker.root before after cancel
    checker.axiomChecks.getOrCompute (extendPath path tactic) check cancel
  catch error => return { rejection_reason := s!"it could not be checked: {error}" }

/-- A counterexample to a goal that `tactic` opens, or to the main goal if there is no `tactic`. -/
def refuteGoals (checker : Checker) (path : List Move) (tactic : Option String) : Job (Option String) := fun startTimeout => do
  let before ← checker.getSnapshot path
  let snapshot ← tactic.elim (pure before) (checker.getSnapshot <| extendPath path ·)
  let cancel ← startTimeout
  -- Without caches, the heartbeats of the search do not depend on the tactic that left the goal.
  let snapshot := configureCandidate { snapshot with metaState.cache := {}, coreState.cache := {} } (some 400) cancel
  (snapshot.goals.removeAll before.goals.tail).findSomeM? fun goal => (· <|> pure none) do
    let some statement ← snapshot.run (closeGoal goal) | return none
    checker.counterexamples.getOrCompute ⟨statement⟩ (snapshot.run (findCounterexample statement) <|> pure none) cancel

/-- Jobs that fill the caches for the requests that will follow `result`. -/
def getPrefetchJobs (checker : Checker) (path : List Move) (searchCount : IO.Ref Nat) (result : TacticResult)
    (prefetch : Prefetch) : IO (List (Job Unit)) := do
  if result.status != "ok" then return []
  let axiomJob : Job Unit := (discard <| checker.checkAxioms path result.tactic ·)
  if result.closes || !prefetch.lossy_tactics.contains result.tactic then return [axiomJob]
  if (← searchCount.modifyGet fun count => (count, count + 1)) ≥ prefetch.counterexample_count then return [axiomJob]
  return [axiomJob, (discard <| checker.refuteGoals path result.tactic ·)]

/-- `check` sends each result as a part, in order, and `null` whenever a timeout starts again. -/
def handleRequest (checker : Checker) (json : Json) (sendPart : Json → IO Unit) : IO Json := do
  let { path, thread_count, timeout_seconds, .. } : GoalRequest ← decode json
  let path := path.reverse
  let snapshot ← checker.getSnapshot path
  let pool : ThreadPool := { threadCount := thread_count, timeoutSeconds := timeout_seconds, interrupt := checker.interrupt }
  match ← getOperation json with
  | "inspect" =>
    let request : InspectRequest ← decode json
    let some goal := snapshot.goals.head? | throw (.userError "there is no goal to inspect")
    let text := joinGoals (← checker.hooks.print { snapshot with goals := [goal] })
    toJson <$> snapshot.runUnlimited (inspectGoal checker.imported snapshot.termContext.declName? goal text request)
  | "check" =>
    let request : CheckRequest ← decode json
    let searchCount ← IO.mkRef 0
    let now ← IO.monoMsNow
    let pool := { pool with deadline := request.total_seconds.map (toMilliseconds · + now) }
    if request.candidates.any (·.tactic.contains '?') then
      pool.waitFor (request.candidates.forM (checker.buildIndexes snapshot ·.tactic))
    sendPart .null
    discard <| pool.map request.candidates (checker.checkTactic path snapshot · request.explain (sendPart .null))
      (isLast := (request.stop_when_closed && ·.closes)) (deliver := sendPart ∘ toJson)
      (getBackgroundJobs := fun result => request.prefetch.elim (pure []) (checker.getPrefetchJobs path searchCount result))
    return .null
  | "parse_script" => toJson <$> snapshot.runUnlimited (parseScript (← decode json : ScriptRequest).text)
  | "check_axioms" => toJson <$> pool.map (← decode json : AxiomCheckRequest).tactics (checker.checkAxioms path)
  | "find_counterexamples" => toJson <$> pool.map (← decode json : CounterexampleRequest).tactics (checker.refuteGoals path)
  -- The worker has its own operation of this name. The editor cannot elaborate its command again.
  | "check_recursion" =>
    return toJson ({ rejection_reason := "it is recursive, and termination cannot be checked here" } : AxiomCheck)
  | operation => throw (.userError s!"unknown operation {operation}")

end Checker

end Leantraj.Check
