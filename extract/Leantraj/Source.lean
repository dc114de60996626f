module

public import Leantraj.Compat

public section

/-! Questions about parsed source that need no elaboration. -/

open Lean Parser

namespace Leantraj

/-- Byte offsets into the source, whose line ends are LF. -/
structure Span where
  start : Nat
  stop : Nat
  deriving Inhabited, BEq

def Span.of (stx : Syntax) : Span :=
  let start := (stx.getPos?.map (·.byteIdx)).getD 0
  { start, stop := (stx.getTailPos?.map (·.byteIdx)).getD start }

def Span.contains (span : Span) (offset : Nat) : Bool :=
  span.start ≤ offset && offset < span.stop

def getSourceText (stx : Syntax) : String :=
  ((stx.getSubstring? false false).map (·.toString)).getD ""

def Span.text (span : Span) (source : String) : String := Compat.extractText source span.start span.stop

/-- The outermost nodes that satisfy `isTarget`, outside quotations. -/
partial def findOutermost (stx : Syntax) (isTarget : Syntax → Bool) : Array Syntax :=
  if isTarget stx then #[stx]
  else if stx.isQuot then #[]
  else stx.getArgs.foldl (fun results arg => results ++ findOutermost arg isTarget) #[]

/-- What follows a declaration's signature: `:= …`, equations, or `where` and fields. -/
def isBody (stx : Syntax) : Bool :=
  [`Lean.Parser.Command.declValSimple, `Lean.Parser.Command.declValEqns, `Lean.Parser.Command.whereStructInst].contains stx.getKind

/-- A declaration by `where` or `let rec`. -/
def isHelper (stx : Syntax) : Bool := stx.isOfKind `Lean.Parser.Term.letRecDecl

def isDecreasingBy (stx : Syntax) : Bool := stx.isOfKind `Lean.Parser.Termination.decreasingBy

def isSequence (stx : Syntax) : Bool := stx.isOfKind `Lean.Parser.Tactic.tacticSeq

def isSignature (stx : Syntax) : Bool :=
  [`Lean.Parser.Command.declSig, `Lean.Parser.Command.optDeclSig].contains stx.getKind

def isSorry (stx : Syntax) : Bool :=
  [`Lean.Parser.Tactic.tacticSorry, `Lean.Parser.Tactic.tacticAdmit].contains stx.getKind

def isTermSorry (stx : Syntax) : Bool := stx.isOfKind `Lean.Parser.Term.sorry

/-- One `theorem`, `def`, `instance`, `example` or the like. A `mutual` command has several. -/
structure DeclarationSyntax where
  stx : Syntax
  /-- With its namespace. Examples, unnamed instances and custom commands have none. -/
  name : Option Name

def DeclarationSyntax.isTheorem (declared : DeclarationSyntax) : Bool :=
  ["theorem", "lemma"].contains declared.stx[0].getAtomVal

/-- Whether it is a user-defined command, whose name and body only its elaborator knows. -/
def DeclarationSyntax.isCustom (declared : DeclarationSyntax) : Bool := !declared.stx.getArgs.any isBody

/-- The user-defined command in `command`, if tactics or a `sorry` are among its arguments. -/
partial def findCustomCommand (command : Syntax) : Option Syntax :=
  if [`Lean.Parser.Command.in, `Lean.guardMsgsCmd].contains command.getKind then
    command.getArgs.back?.bind findCustomCommand
  else do
    guard (command.getKind.getRoot != `Lean)
    guard !(findOutermost command fun stx => isSequence stx || isTermSorry stx).isEmpty
    return command

def findDeclarations (command : Syntax) (currNamespace : Name) : Array DeclarationSyntax :=
  let standard := (findOutermost command (·.getArgs.any isBody)).map fun stx =>
    let id := stx.getArgs.findSome? fun arg => [arg, arg[0]].find? (·.isOfKind `Lean.Parser.Command.declId)
    let name := id.map fun id =>
      let name := id[0].getId
      if name.getRoot == `_root_ then name.replacePrefix `_root_ .anonymous
      else currNamespace ++ name
    { stx, name }
  if standard.isEmpty then (findCustomCommand command).toArray.map ({ stx := ·, name := none }) else standard

/-- The declarations by `where` and `let rec` in `declared`, at any depth. -/
partial def DeclarationSyntax.getHelpers (declared : DeclarationSyntax) : Array DeclarationSyntax :=
  (declared.stx.getArgs.flatMap (findOutermost · isHelper)).flatMap fun stx =>
    let id := (stx.find? (·.isOfKind `Lean.Parser.Term.letDecl)).bind (·.find? (·.isIdent))
    let helper : DeclarationSyntax := { stx, name := return (← declared.name) ++ (← id).getId }
    #[helper] ++ helper.getHelpers

/-- Each `sorry` in the bodies of `command`, in source order. -/
def findHoles (command : Syntax) : Array Syntax :=
  let bodies := findOutermost command isBody
  let bodies := if bodies.isEmpty then (findCustomCommand command).toArray else bodies
  bodies.flatMap (findOutermost · fun stx => isSorry stx || isTermSorry stx)

end Leantraj
