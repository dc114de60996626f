module

public import Leantraj.Worker

public section

/-! Importing exactly as recent versions of Lake ask: by their artifacts and with their plugins. -/

open Lean Elab

namespace Leantraj

initialize Worker.importer.set fun json input options => do
  let setup : ModuleSetup ← IO.ofExcept (fromJson? json)
  setup.dynlibs.forM loadDynlib
  let (header, _, messages) ← Parser.parseHeader input
  let header : HeaderSyntax := header
  processHeaderCore header.startPos header.imports (setup.isModule || header.isModule) options
    messages input (trustLevel := 1024) setup.plugins (leakEnv := true) setup.name setup.package?
    setup.importArts

/-- The header as `lake setup-file` reads it from its standard input. -/
initialize Worker.register "parse_header" fun request : Protocol.DocumentRequest => do
  let (header, _, _) ← Parser.parseHeader (Worker.createInput request.document)
  return HeaderSyntax.toModuleHeader header

end Leantraj
