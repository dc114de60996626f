module

public import Leantraj.Check.Patterns
public import Leantraj.Worker

public section

/-! The declarations of a file and of its imports, for corpora that say which premises a step could see. -/

open Lean

namespace Leantraj

def getDeclarationKind (info : ConstantInfo) : String :=
  match info with
  | .thmInfo _ => "theorem"
  | .axiomInfo _ => "axiom"
  | .inductInfo _ => "inductive"
  | .ctorInfo _ => "constructor"
  | _ => "definition"

/-- Constants that Lean generates, and so have no position, are omitted. -/
def describeConstants (env : Environment) (constants : Array ConstantInfo) : IO (Array Protocol.DeclarationRecord) :=
  constants.filterMapM fun info => do
    let describe : MetaM (Option Protocol.DeclarationRecord) := do
      let (true, some ranges) := (Check.isUsable info.name && !isAuxRecursor env info.name, ← findDeclarationRanges? info.name)
        | return none
      return some {
        name := toString (privateToUserName info.name), kind := getDeclarationKind info, is_private := isPrivateName info.name
        type := (← Meta.ppExpr info.type).pretty 100000, line := ranges.range.pos.line, end_line := ranges.range.endPos.line }
    (·.1) <$> describe.run'.toIO { fileName := "", fileMap := default, maxHeartbeats := 0 } { env }

/-- Sends a part for each imported module that is not omitted, and returns the file's own declarations. -/
initialize Worker.register "list_declarations" fun request : Protocol.DeclarationsRequest => do
  let (document, _) ← (← Worker.openDocument request.document).findCommand fun _ => false
  let env := ((document.processed.back?.map (·.after)).getD document.start).state.env.setExporting false
  let getNames (imports : Array Import) := (imports.toList.map (toString ·.module)).eraseDups.toArray
  if let some omitted := request.omitted_modules.map Std.HashSet.ofArray then
    for (name, data) in env.header.moduleNames.zip env.header.moduleData do
      unless omitted.contains (toString name) do
        let declarations ← describeConstants env data.constants
        Worker.send "part" ({ module := toString name, imports := getNames data.imports, declarations } : Protocol.ModuleDeclarations)
  let declarations ← describeConstants env (← Compat.getLocalConstants env)
  return ({ module := toString env.mainModule, imports := getNames env.header.imports, declarations } : Protocol.ModuleDeclarations)

end Leantraj
