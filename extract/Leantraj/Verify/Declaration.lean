module

public import Leantraj.Verify.Context

public section

/-! The kernel and axiom checks of a declaration that has been elaborated. -/

open Lean

namespace Leantraj.Verify

/--
The dependencies of the declaration `name`, or of all `constants` if it is not among them. The result
is `none` unless the kernel accepted them. A `sorry` of their own is reported as `sorryName`.
-/
def checkDeclaration (focus : Focus) (name : Option Name) (constants : Array DeclaredConstant) :
    IO (Option Dependencies) := do
  -- The goals of `decreasing_by` belong to an auxiliary definition, which stands for all constants.
  let enclosing := constants.filter (some ·.name == name)
  let constants := if enclosing.isEmpty then constants else enclosing
  let some last := constants.back? | return none
  let isAccepted (constant : DeclaredConstant) :=
    (constant.env.toKernelEnv.find? constant.name).any fun info => !info matches .axiomInfo _
  unless constants.all isAccepted do return none
  let names := constants.toList.map (·.name)
  let (results, _) ← (collectDependencies focus.lookupElaboration sorryName names).toIO
    { fileName := "", fileMap := default, maxHeartbeats := 0 } { env := last.env }
  return some { results with admitted := results.admitted.map fun name => if names.contains name then sorryName else name }

end Leantraj.Verify
