module

public import Lean

public section

/-!
Every message between Lean and Python. `leantraj/lean/protocol.py` is the other side, and documents
the fields. A request is one line of JSON with its operation in `op`. Lines count from 1, and columns
are code points from 0.
-/

open Lean

namespace Leantraj.Protocol

/-! ## Documents -/

structure DocumentText where
  file : String
  source : String
  module : Option String
  report_positions : Bool
  deriving FromJson

structure DocumentRequest where
  document : DocumentText
  deriving FromJson

structure LoadRequest extends DocumentRequest where
  setup : Json
  options : List (String × String)
  deriving FromJson

structure Diagnostic where
  line : Nat
  column : Nat
  message : String
  is_syntax_error : Bool
  deriving ToJson, Inhabited

/-! ## Tracing -/

structure Step where
  index : Nat
  parent : Option Nat
  tactic : String
  state_before : String
  state_after : String
  line : Nat
  column : Nat
  depth : Nat
  lemmas : Array String
  replayable : Bool
  deriving ToJson, Inhabited

structure Proof where
  id : String
  line : Nat
  complete : Bool
  steps : Array Step
  deriving ToJson, Inhabited

structure BuiltModuleRequest extends DocumentRequest where
  ilean : String
  deriving FromJson

structure TheoremRequest extends DocumentRequest where
  name : String
  line : Option Nat
  deriving FromJson

structure TracedTheorem where
  earlier_errors : Array Diagnostic
  proof : Option Proof := none
  source : String := ""
  errors : Array Diagnostic := #[]
  runs : Array Nat := #[]
  open_run : Option Nat := none
  open_goal : Option String := none
  names : Array (String × Option Nat) := #[]
  origin : Option String := none
  body : Option (Nat × Nat) := none
  heartbeats : Array Nat := #[]
  unused : Array Bool := #[]
  offset : Nat := 0
  deriving ToJson

structure DeclarationsRequest extends DocumentRequest where
  omitted_modules : Option (Array String)
  deriving FromJson

structure DeclarationRecord where
  name : String
  kind : String
  type : String
  line : Nat
  end_line : Nat
  is_private : Bool
  deriving ToJson

structure ModuleDeclarations where
  module : String
  imports : Array String
  declarations : Array DeclarationRecord
  deriving ToJson

/-! ## Cursors and holes -/

structure LocateRequest extends DocumentRequest where
  line : Nat
  column : Option Nat
  deriving FromJson

structure Located where
  earlier_errors : Array Diagnostic
  run : Option Nat := none
  errors : Array Diagnostic := #[]
  statement_errors : Array Diagnostic := #[]
  position : Option (Nat × Nat) := none
  is_in_proof : Bool := false
  has_goal : Bool := false
  is_inside_step : Bool := false
  deriving ToJson

structure RunRequest where
  run : Nat
  deriving FromJson

structure HistoryStep where
  head : String
  before : String
  after : String
  deriving ToJson

structure GoalLocation where
  state : String
  history : List HistoryStep
  written : Array String
  name : Option String
  deriving ToJson

structure IndexedProof where
  statement : String
  tactics : Array String
  name : String
  deriving ToJson

structure Hole where
  line : Nat
  column : Nat
  length : Nat
  is_term : Bool
  is_step : Bool
  is_body : Bool
  is_aligned : Bool
  deriving ToJson

structure Holes where
  holes : Array Hole
  syntax_errors : Array Diagnostic
  deriving ToJson

structure HoleGoal where
  run : Nat
  is_data : Bool
  has_sorry : Bool
  deriving ToJson

structure HoleGoals where
  goals : Array HoleGoal
  infers_measure : Bool
  deriving ToJson

structure Admission where
  line : Nat
  column : Nat
  tactic : Option String
  name : Option String
  deriving ToJson

/-! ## Goals. `leantraj/core/goal.py` documents their fields. -/

structure GoalSummary where
  text : String
  key : Nat
  shape : Nat
  tag : String
  is_new : Bool
  is_data : Bool
  has_metavariables : Bool
  has_inaccessible_names : Bool
  deriving ToJson

structure Term where
  head : String
  text : String
  type : String
  args : Array Term
  deriving ToJson, Inhabited

structure Local where
  name : String
  is_accessible : Bool
  is_instance : Bool
  is_proof : Bool
  is_in_target : Bool
  head : String
  side_heads : Array String
  sign : Option String
  dependencies : Array String
  constructor_count : Option Nat
  is_recursive : Bool
  deriving ToJson

structure Definition where
  name : String
  kind : String
  is_in_target : Bool
  is_in_file : Bool
  locals : Array String
  deriving ToJson

structure Premise where
  name : String
  full_name : String
  use : String
  location : String
  matched_count : Nat
  shared_count : Nat
  foreign_count : Nat
  hypothesis_count : Nat
  bucket_size : Nat
  is_in_file : Bool
  age : Nat
  module_proximity : Nat
  is_simp : Bool
  relevance : Float
  deriving ToJson, Inhabited

structure GoalInfo extends GoalSummary where
  head : String
  symbols : Array String
  locals : Array Local
  definitions : Array Definition
  binders : Array String
  conditions : Array String
  scrutinees : Array String
  witnesses : Array String
  helpers : Array String
  premises : Array Premise
  target : Option Term
  statements : Array (String × Term)
  keywords : Array String
  deriving ToJson

/-! ## Candidates -/

structure Move where
  tactic : String
  goal : Option Nat
  deriving FromJson, BEq, Hashable

structure Cursor where
  focus : Nat
  run : Nat
  deriving FromJson, BEq

structure GoalRequest where
  cursor : Option Cursor
  path : List Move
  timeout_seconds : Float
  thread_count : Nat
  deriving FromJson

structure InspectRequest extends GoalRequest where
  premise_count : Nat
  retrieved_names : Array String
  with_terms : Bool
  deriving FromJson

structure Candidate where
  tactic : String
  heartbeats : Option Nat
  deriving FromJson

structure Prefetch where
  lossy_tactics : Array String
  counterexample_count : Nat
  deriving FromJson

structure CheckRequest extends GoalRequest where
  candidates : Array Candidate
  explain : Bool
  stop_when_closed : Bool
  prefetch : Option Prefetch
  total_seconds : Option Float
  deriving FromJson

structure TacticResult where
  status : String
  tactic : String
  error : String := ""
  goals : Array GoalSummary := #[]
  closes : Bool := false
  heartbeats : Nat := 0
  deriving ToJson, Inhabited

structure CounterexampleRequest extends GoalRequest where
  tactics : Array (Option String)
  deriving FromJson

structure ScriptRequest extends GoalRequest where
  text : String
  deriving FromJson

structure ScriptStep where
  start : Nat
  stop : Nat
  blocks : Array (Array ScriptStep)
  deriving ToJson

structure Script where
  steps : Array ScriptStep := #[]
  stop : Nat
  error : String := ""
  has_command : Bool := false
  deriving ToJson

/-! ## Verification -/

structure AxiomCheckRequest extends GoalRequest where
  tactics : Array String
  deriving FromJson

structure AxiomCheck where
  rejection_reason : Option String := none
  admitted : Array String := #[]
  required : Array String := #[]
  changes_signature : Bool := false
  is_recursive : Bool := false
  standard_axioms : Array String := #[]
  deriving ToJson

structure VerifyRequest extends DocumentRequest where
  run : Option Nat
  deriving FromJson

structure Verification where
  rejection_reason : Option String := none
  admitted : Array String := #[]
  has_sorry : Bool := false
  hole_count : Nat := 0
  error_count : Nat := 0
  new_axioms : Array String := #[]
  new_warning : Option String := none
  deriving ToJson

/-! ## Edits -/

structure CommandStatus where
  offset : Nat
  line : Nat
  names : Array String
  is_declaration : Bool
  has_tactics : Bool
  has_unknown_name : Bool := false
  errors : Array Diagnostic
  deriving ToJson

structure CheckModuleRequest extends DocumentRequest where
  olean : Option String
  deriving FromJson

structure OutlineRequest extends DocumentRequest where
  offset : Nat
  deriving FromJson

structure SyntaxNode where
  kind : String
  start : Nat
  stop : Nat
  children : Array SyntaxNode
  deriving ToJson

structure ErrorRange where
  start : Nat
  stop : Nat
  kind : String
  message : String
  deriving ToJson

structure ProofRange where
  start : Nat
  stop : Nat
  is_body : Bool
  deriving ToJson

structure RunRange where
  start : Nat
  stop : Nat
  role : String
  goal_count : Nat
  heartbeats : Nat
  is_unused : Bool
  deriving ToJson

structure Outline where
  start : Nat
  text : String
  nodes : Array SyntaxNode
  proofs : Array ProofRange
  runs : Array RunRange
  errors : Array ErrorRange
  namespaces : Array String
  deriving ToJson

structure VariantsRequest where
  texts : Array String
  run_linters : Bool
  total_seconds : Float
  thread_count : Nat
  deriving FromJson

structure VariantResult where
  is_complete : Bool
  errors : Array ErrorRange
  heartbeats : Nat
  warnings : Array String
  deriving ToJson

structure NamesRequest where
  is_imported : Bool
  deriving FromJson

structure Names where
  names : Array String := #[]
  deprecations : Array (String × String) := #[]
  deriving ToJson

/-! ## The editor -/

structure EditorQuery where
  file : String
  source : String
  line : Nat
  column : Nat
  state : String
  name : Option String
  toolchain : String
  search_seconds : Option Nat
  deriving ToJson

structure EditorSuggestion where
  tactic : String
  reason : String
  deriving FromJson

structure EditorResult where
  suggestions : Array EditorSuggestion
  notes : Array String
  deriving FromJson

/-! ## Framing -/

def decode [FromJson α] (json : Json) : IO α := IO.ofExcept (fromJson? json)

def getOperation (request : Json) : IO String := IO.ofExcept (request.getObjValAs? String "op")

/-- A reply. `kind` is `result`, `part`, `position`, `failure`, `missing` or `query`. -/
def encodeReply [ToJson α] (kind : String) (value : α) : String :=
  (Json.mkObj [("kind", kind), ("value", toJson value)]).compress

end Leantraj.Protocol
