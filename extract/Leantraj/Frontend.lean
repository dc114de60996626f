module

public import Leantraj.Progress
public import Leantraj.Source
public import Leantraj.Protocol

public section

/-! Parsing and elaborating one command at a time. No linter runs. -/

open Lean Elab

namespace Leantraj

/-- The frontend between two commands. -/
structure Checkpoint where
  parser : Parser.ModuleParserState
  state : Command.State
  deriving Nonempty

def Checkpoint.currNamespace (checkpoint : Checkpoint) : Name := checkpoint.state.scopes.head!.currNamespace

/-- A command that is parsed and not yet elaborated. -/
structure ParsedCommand where
  input : Parser.InputContext
  before : Checkpoint
  stx : Syntax
  next : Parser.ModuleParserState
  syntaxErrors : MessageLog

def parseNext (input : Parser.InputContext) (before : Checkpoint) : ParsedCommand :=
  let scope := before.state.scopes.head!
  let context := { env := before.state.env, options := scope.opts
                   currNamespace := scope.currNamespace, openDecls := scope.openDecls }
  let (stx, next, syntaxErrors) := Parser.parseCommand input context before.parser {}
  { input, before, stx, next, syntaxErrors }

def ParsedCommand.declared (command : ParsedCommand) : Array DeclarationSyntax :=
  findDeclarations command.stx command.before.currNamespace

/-- The declaration that contains the byte `offset`, or ends there. -/
def ParsedCommand.findDeclaration (command : ParsedCommand) (offset : Nat) : Option DeclarationSyntax :=
  command.declared.find? fun declared => (Span.of declared.stx).start ≤ offset && offset ≤ (Span.of declared.stx).stop

/-- Whether `option` is set in the command's scope, or is named in the command. -/
def ParsedCommand.enablesOption (command : ParsedCommand) (option : Name) : Bool :=
  command.before.state.scopes.head!.opts.getBool option || (command.stx.find? (·.getId == option)).isSome

/--
Runs `action` in the place of `command`, with the options in `flags` switched on for it alone.
The result holds this command's messages and info trees and no others.
-/
def ParsedCommand.runAction (command : ParsedCommand) (action : Command.CommandElabM Unit) (flags : List Name := [])
    (infoTrees := false) (cancel : Option IO.CancelToken := none) : IO Checkpoint := do
  reportPosition command.input.fileMap (Span.of command.stx).start (isTactic := false)
  let state := command.before.state
  let originalOptions := state.scopes.head!.opts
  let setFlags (scopes : List Command.Scope) (value : Name → Bool) :=
    scopes.map fun scope =>
      { scope with opts := flags.foldl (fun opts flag => opts.setBool flag (value flag)) scope.opts }
  let ref ← IO.mkRef { state with
    scopes := setFlags state.scopes fun _ => true
    messages := {}, traceState := {}, infoState := { enabled := infoTrees } }
  let context : Command.Context := {
    cmdPos := command.before.parser.pos, fileName := command.input.fileName
    fileMap := command.input.fileMap, snap? := none, cancelTk? := cancel }
  discard <| IO.FS.withIsolatedStreams ((withLogging action) context ref).toBaseIO
  let state ← ref.get
  return { parser := command.next, state := { state with scopes := setFlags state.scopes originalOptions.getBool } }

/--
Elaborates `stx` by `runAction`. Lean exports a private theorem under `backward.privateInPublic` only
when it elaborates asynchronously, so a second run makes the environment.
-/
def ParsedCommand.elaborate (command : ParsedCommand) (stx : Syntax) (flags : List Name := [])
    (infoTrees := false) : IO Checkpoint := do
  let action := withRef stx (Command.elabCommand stx)
  let after ← command.runAction action flags infoTrees
  let isPrivate := (command.stx.find? (·.isOfKind `Lean.Parser.Command.private)).isSome
  unless isPrivate && command.enablesOption `backward.privateInPublic do return after
  let again ← command.runAction action (`Elab.async :: flags)
  return { after with state.env := again.state.env }

def collectErrors (log : MessageLog) (isSyntaxError : Bool) (severity := MessageSeverity.error) : IO (Array Protocol.Diagnostic) :=
  (log.toList.toArray.filter (·.severity == severity)).mapM fun message =>
    return { line := message.pos.line, column := message.pos.column, is_syntax_error := isSyntaxError
             message := ← message.data.toString }

/-- The errors of `command`, which led to `after`. Broken syntax causes the rest, so it hides them. -/
def ParsedCommand.getErrors (command : ParsedCommand) (after : Checkpoint) : IO (Array Protocol.Diagnostic) := do
  let elaborated ← if command.stx.hasMissing then pure #[] else collectErrors after.state.messages false
  return (← collectErrors command.syntaxErrors true) ++ elaborated

end Leantraj
