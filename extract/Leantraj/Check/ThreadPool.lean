module

public import Leantraj.Compat

public section

/-! Running jobs on several threads, with the results that one thread would give, in the same order. -/

namespace Leantraj.Check

structure ThreadPool where
  threadCount : Nat
  /-- A cancel token is set this long after it was created. -/
  timeoutSeconds : Float
  /-- Sets every token at once. -/
  interrupt : Option IO.CancelToken
  /-- On `IO.monoMsNow`. From then on, `map` cancels the jobs that still run, and omits their results. -/
  deadline : Option Nat := none

def toMilliseconds (seconds : Float) : Nat := (seconds * 1000).toUInt64.toNat

def ThreadPool.isExpired (pool : ThreadPool) : BaseIO Bool := do
  let now ← IO.monoMsNow
  return pool.deadline.any (· < now)

/-- Runs `action`, which cannot be cancelled. It continues in the background after the deadline. -/
def ThreadPool.waitFor (pool : ThreadPool) (action : IO Unit) : IO Unit := do
  if pool.deadline.isNone then return ← action
  let task ← IO.asTask action .dedicated
  while !(← IO.hasFinished task) && !(← pool.isExpired) do IO.sleep 2

/-- An action that calls its argument to start its timeout and get a cancel token. -/
abbrev Job (β : Type) := IO IO.CancelToken → IO β

/-- The results that wait for an earlier one, and those that have been delivered. -/
structure OrderedResults (β : Type) where
  waiting : Std.HashMap Nat β := {}
  delivered : Array β := #[]

/--
The results up to the first that satisfies `isLast`. `deliver` gets each result as soon as all
earlier ones are complete. Once every item has started, idle threads run the `getBackgroundJobs` of
the results, and ignore their errors.
-/
def ThreadPool.map (pool : ThreadPool) (items : Array α) (createJob : α → Job β)
    (isLast : β → Bool := fun _ => false) (deliver : β → IO Unit := fun _ => pure ())
    (getBackgroundJobs : β → IO (List (Job Unit)) := fun _ => pure []) : IO (Array β) := do
  if ← pool.isExpired then return #[]
  let backgroundJobs : IO.Ref (List (Job Unit)) ← IO.mkRef []
  let (nextIndex, requiredCount, isFinished) := (← IO.mkRef 0, ← IO.mkRef items.size, ← IO.mkRef false)
  let results ← Std.Mutex.new ({} : OrderedResults β)
  let running : IO.Ref (Std.HashMap Nat (Nat × IO.CancelToken)) ← IO.mkRef {}
  let enforceDeadlines : IO Unit := do
    if ← pool.isExpired then requiredCount.set 0
    let isInterrupted := (← pool.interrupt.mapM (·.isSet)) == some true
    for (index, deadline, token) in (← running.get) do
      let isUnneeded := index < items.size && index ≥ (← requiredCount.get)
      if isInterrupted || isUnneeded || (← IO.monoMsNow) > deadline then token.set
  let startTimeout (index : Nat) : IO IO.CancelToken := do
    let token ← IO.CancelToken.new
    let deadline := (← IO.monoMsNow) + toMilliseconds pool.timeoutSeconds
    running.modify (·.insert index (deadline, token))
    return token
  let storeResult (index : Nat) (result : β) : IO Unit := results.atomically do
    modify fun state => { state with waiting := state.waiting.insert index result }
    while (← get).delivered.size < (← requiredCount.get) do
      let index := (← get).delivered.size
      let some result := (← get).waiting[index]? | break
      modify fun state => { waiting := state.waiting.erase index, delivered := state.delivered.push result }
      deliver result
  let runThread : IO Unit := do
    try
      repeat
        let index ← nextIndex.modifyGet fun n => (n, n + 1)
        let some item := items[index]? | break
        if index ≥ (← requiredCount.get) then break
        let result ← createJob item (startTimeout index)
        running.modify (·.erase index)
        if isLast result then
          requiredCount.modify (min (index + 1))
          enforceDeadlines
        storeResult index result
        let jobs ← getBackgroundJobs result
        backgroundJobs.modify (jobs ++ ·)
      while let some job := (← backgroundJobs.modifyGet fun jobs => (jobs.head?, jobs.tail)) do
        let index ← nextIndex.modifyGet fun n => (n, n + 1)
        discard (job (startTimeout index)).toBaseIO
        running.modify (·.erase index)
    catch error => requiredCount.set 0; throw error
  discard <| IO.asTask (prio := .dedicated) do
    while !(← isFinished.get) do IO.sleep 20; enforceDeadlines
  let tasks ← (List.range (min pool.threadCount items.size - 1)).mapM fun _ => IO.asTask runThread .dedicated
  let outcomes := (← runThread.toBaseIO) :: (← tasks.mapM (IO.wait ·))
  isFinished.set true
  outcomes.forM IO.ofExcept
  results.atomically (return (← get).delivered)

end Leantraj.Check
