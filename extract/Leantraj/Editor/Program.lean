module

public import Lean

public section

/-! Finding the Python side. An editor that was started from a desktop often has a short `PATH`. -/

open Lean System

namespace Leantraj.Editor

register_option leantraj.program : String := {
  defValue := ""
  descr := "the path of the `leantraj` program that `traj?` runs; by default it is searched for" }

register_option leantraj.timeout : Nat := {
  defValue := 30
  descr := "how many seconds `traj!` searches for a proof" }

def listSearchPaths : IO (List FilePath) := do
  let path := SearchPath.parse ((← IO.getEnv "PATH").getD "")
  let userBin := (← IO.getEnv "HOME").toList.map fun home => FilePath.mk home / ".local" / "bin"
  return (path ++ [FilePath.mk ".venv" / "bin"] ++ userBin).map fun directory =>
    (directory / "leantraj").withExtension FilePath.exeExtension

def findProgram (options : Options) : IO FilePath := do
  let configured := leantraj.program.get options
  let paths ← if configured.isEmpty then listSearchPaths else pure [FilePath.mk configured]
  let some program ← paths.findM? fun path => return (← path.pathExists) && !(← path.isDir)
    | throw <| .userError s!"`traj?` needs the Python program `leantraj`, which is not \
        {if configured.isEmpty then "on PATH, in .venv/bin or in ~/.local/bin" else s!"at {configured}"}. \
        Install it from the project's directory:\n  uv tool install --python 3.14 .lake/packages/leantraj\n\
        or say where it is:\n  set_option leantraj.program \"/path/to/leantraj\""
  return program

end Leantraj.Editor
