"""Every message between Python and Lean. `extract/Leantraj/Protocol.lean` is the other side.

A request is one line of JSON with its operation in `op`, and `Request[T]` has a result of type `T`.
Lean sends any number of `part` and `position` replies, and then one of the other kinds. Lines count
from 1, and columns are code points from 0. A run is one execution of a probe in the open proof.
"""

from functools import cache
from types import get_original_bases
from typing import Any, Literal, get_args

import msgspec
from msgspec import Struct

from leantraj.core.goal import GoalInfo, GoalSummary
from leantraj.core.steps import NO_GOALS, Proof


class Request[T](Struct, frozen=True, tag_field="op"):
    def decode_result(self, value: msgspec.Raw) -> T:
        return _get_result_decoder(type(self)).decode(value)


@cache
def _get_result_decoder(request_type: type) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(get_args(get_original_bases(request_type)[0])[0])


class Reply(Struct):
    #: `missing` is for an operation whose module did not compile. `query` starts a `traj?`.
    kind: Literal["result", "part", "position", "failure", "missing", "query"]
    value: msgspec.Raw


# Documents


class DocumentText(Struct, frozen=True):
    file: str
    source: str
    module: str | None = None
    #: Whether Lean sends `[line, is_tactic]` before it elaborates a command or a tactic.
    report_positions: bool = False


class DocumentRequest[T](Request[T], frozen=True):
    document: DocumentText


class Diagnostic(Struct, frozen=True):
    """An error that Lean reported."""

    line: int
    column: int
    message: str
    is_syntax_error: bool

    def format_in_full(self) -> str:
        kind = "syntax error" if self.is_syntax_error else "error"
        return f"{kind} on line {self.line}: {self.message.strip()}"

    def __str__(self) -> str:
        return self.format_in_full().partition("\n")[0]


class NormalizeHeader(DocumentRequest[str], frozen=True, tag="normalize_header"):
    """The header without comments and spacing. Files that agree on it can share a worker."""


class ParseHeader(DocumentRequest[dict[str, Any]], frozen=True, tag="parse_header"):
    """The header in the form that `lake setup-file` reads."""


class Load(DocumentRequest[list[Diagnostic]], frozen=True, tag="load"):
    """Import the header. `setup` is the output of `lake setup-file`."""

    setup: dict[str, Any]
    options: list[tuple[str, str]]


# Tracing


class TraceModule(DocumentRequest[list[Diagnostic]], frozen=True, tag="trace_module"):
    """Each `Proof` is a part, and the result lists the file's errors."""


class TraceBuiltModule(DocumentRequest[list[Diagnostic]], frozen=True, tag="trace_built_module"):
    """The same, with the shortcuts that a built module without `sorry` allows."""

    ilean: str


class TracedTheorem(Struct):
    """A traced declaration, or, with no `proof`, the names that the file declares."""

    earlier_errors: list[Diagnostic]
    proof: Proof | None
    source: str
    errors: list[Diagnostic]
    #: The run of each step, and that of the first goal that is left open.
    runs: list[int]
    open_run: int | None
    open_goal: str | None
    #: Each name, with the line that generated it if no declaration spells it out.
    names: list[tuple[str, int | None]]
    #: The theorem that an `attribute` command generated the requested name from.
    origin: str | None
    #: The offsets of what follows the signature, in code points, with LF for each line end.
    body: tuple[int, int] | None = None
    #: For each step, its heartbeats with those of the steps inside it, and whether it is unused.
    heartbeats: list[int] = []
    unused: list[bool] = []
    #: The byte offset of the command.
    offset: int = 0


class TraceTheorem(DocumentRequest[TracedTheorem], frozen=True, tag="trace_theorem"):
    """Open and trace the declaration with the full `name`, or else the one on `line`."""

    name: str
    line: int | None = None


class DeclarationRecord(Struct):
    name: str
    kind: str
    type: str
    line: int
    end_line: int
    is_private: bool


class ModuleDeclarations(Struct):
    module: str
    imports: list[str]
    declarations: list[DeclarationRecord]


class ListDeclarations(DocumentRequest[ModuleDeclarations], frozen=True, tag="list_declarations"):
    """The file's own declarations. Each imported module that is not omitted is a part."""

    #: None omits them all.
    omitted_modules: list[str] | None


# Cursors and holes


class Located(Struct):
    earlier_errors: list[Diagnostic]
    #: None where the cursor is at no tactic position.
    run: int | None
    errors: list[Diagnostic]
    statement_errors: list[Diagnostic]
    #: The line and column of the run.
    position: tuple[int, int] | None
    is_in_proof: bool
    has_goal: bool
    #: Whether the cursor is inside the run's tactic, whose parts have no goals of their own.
    is_inside_step: bool


class Locate(DocumentRequest[Located], frozen=True, tag="locate"):
    """Open the proof at a cursor."""

    line: int
    column: int | None


class HistoryStep(Struct, frozen=True):
    """A step on the path to a goal: its tactic's head word, and the states around it."""

    head: str
    before: str
    after: str


class GoalLocation(Struct, frozen=True):
    """A state with what precedes it in its proof."""

    state: str
    history: tuple[HistoryStep, ...] = ()
    #: The latest tactics of the same proof that end before it.
    written: tuple[str, ...] = ()
    #: The declaration's name.
    name: str | None = None


class Describe(Request[GoalLocation], frozen=True, tag="describe"):
    run: int


class IndexedProof(Struct, frozen=True):
    """An earlier proof, as source text."""

    statement: str
    tactics: tuple[str, ...]
    name: str = ""


class ListEarlierProofs(Request[list[IndexedProof]], frozen=True, tag="list_earlier_proofs"):
    """The proofs before the open one."""


class ListProofs(DocumentRequest[list[IndexedProof]], frozen=True, tag="list_proofs"):
    """The proofs of an imported file, which is only parsed."""


class Hole(Struct, frozen=True):
    """A `sorry` in a declaration's body."""

    line: int
    column: int
    length: int
    is_term: bool
    #: Whether it is a tactic of its own in a sequence, and not one inside a combinator.
    is_step: bool
    #: Whether it is the whole body.
    is_body: bool
    #: Whether the rest of its line must stay in its columns.
    is_aligned: bool = False


class Holes(Struct):
    holes: list[Hole]
    #: These may hide other holes.
    syntax_errors: list[Diagnostic]


class ListHoles(DocumentRequest[Holes], frozen=True, tag="list_holes"):
    """The holes of a file, in source order."""


class HoleGoal(Struct):
    run: int
    is_data: bool
    #: Whether the target contains a `sorry`.
    has_sorry: bool


class HoleGoals(Struct):
    goals: list[HoleGoal]
    #: Whether Lean infers a termination measure from what is written in the hole.
    infers_measure: bool


class ListHoleGoals(Request[HoleGoals], frozen=True, tag="list_hole_goals"):
    run: int


class Admission(Struct):
    line: int
    column: int
    tactic: str | None
    name: str | None


class ListAdmissions(DocumentRequest[list[Admission]], frozen=True, tag="list_admissions"):
    """The declarations that admit a goal although no `sorry` is written in their bodies."""


# Candidates


class Move(Struct, frozen=True):
    """A tactic, and then perhaps the selection of one of the goals that it leaves."""

    tactic: str
    goal: int | None = None


class Cursor(Struct, frozen=True):
    #: Distinguishes the proofs that the worker has opened.
    focus: int
    run: int


class GoalRequest[T](Request[T], frozen=True, kw_only=True):
    """A request about the goals that `path` leads to. The editor's checker needs no `cursor`."""

    cursor: Cursor | None = None
    path: tuple[Move, ...] = ()
    #: For each candidate.
    timeout_seconds: float = 0.0
    thread_count: int = 1


class Inspect(GoalRequest[GoalInfo], frozen=True, tag="inspect"):
    premise_count: int
    #: Those of these names that are lemmas are among the premises, whether they match or not.
    retrieved_names: tuple[str, ...]
    with_terms: bool


class LimitedTactic(Struct, frozen=True):
    tactic: str
    #: In the unit of `maxHeartbeats`. The file's own limit holds too.
    heartbeats: int | None = None


class Prefetch(Struct, frozen=True):
    """Idle threads check all axioms, and seek counterexamples for the first `lossy_tactics`."""

    lossy_tactics: tuple[str, ...]
    counterexample_count: int


class TacticResult(Struct, frozen=True):
    status: Literal["ok", "error", "timeout", "refused"]
    #: The candidate, or for `exact?` and its like the tactic that it found.
    tactic: str
    error: str = ""
    #: The goals in scope afterwards.
    goals: tuple[GoalSummary, ...] = ()
    closes: bool = False
    heartbeats: int = 0

    @property
    def state(self) -> str:
        return "\n\n".join(goal.text for goal in self.goals) or NO_GOALS

    @property
    def new_goals(self) -> tuple[GoalSummary, ...]:
        return tuple(goal for goal in self.goals if goal.is_new)

    @property
    def is_progress(self) -> bool:
        return self.status == "ok" and not self.closes

    @property
    def has_coupled_goals(self) -> bool:
        """Whether a proof of one of its goals may change another."""
        return any(goal.is_data or goal.has_metavariables for goal in self.goals)


class Check(GoalRequest[None], frozen=True, tag="check"):
    """Each `TacticResult` is a part, in order. A `null` part restarts the timeout."""

    candidates: list[LimitedTactic]
    #: Whether errors are printed, which can take longer than the tactic.
    explain: bool
    stop_when_closed: bool
    prefetch: Prefetch | None
    #: The candidates that have not finished after this long have no result.
    total_seconds: float | None = None


class FindCounterexamples(GoalRequest[list[str | None]], frozen=True, tag="find_counterexamples"):
    """For each tactic, values that refute a goal that it opens. None stands for the main goal."""

    tactics: list[str | None]


class ScriptStep(Struct, frozen=True):
    """A tactic, by its offsets in code points."""

    start: int
    stop: int
    #: The tactic sequences that are written inside it.
    blocks: tuple[tuple[ScriptStep, ...], ...]


class Script(Struct, frozen=True):
    #: Empty if the syntax error is inside the sequence.
    steps: tuple[ScriptStep, ...]
    #: Where the parser stopped, and its error unless that is the end of the text.
    stop: int
    error: str
    #: Whether a command starts at `stop`.
    has_command: bool


class ParseScript(GoalRequest[Script], frozen=True, tag="parse_script"):
    text: str


# Verification


class AxiomCheck(Struct, frozen=True):
    """The result of the kernel and axiom checks of a candidate."""

    rejection_reason: str | None = None
    #: The admitted declarations and nonstandard axioms of the whole proof so far.
    admitted: tuple[str, ...] = ()
    #: Those of them that the steps from the cursor on depend on.
    required: tuple[str, ...] = ()
    #: Whether it uses a section variable that is not in the declaration's signature.
    changes_signature: bool = False
    #: Whether it calls a declaration of its own command, and so needs `CheckRecursion`.
    is_recursive: bool = False
    #: The standard axioms that the steps from the cursor on depend on.
    standard_axioms: tuple[str, ...] = ()

    @property
    def is_unconditional(self) -> bool:
        return not self.rejection_reason and not self.required

    @property
    def is_usable(self) -> bool:
        """Whether the candidate can be part of a proof that leaves the statement as it is."""
        return not self.rejection_reason and not self.changes_signature


class CheckAxioms(GoalRequest[list[AxiomCheck]], frozen=True, tag="check_axioms"):
    tactics: list[str]


class CheckRecursion(GoalRequest[AxiomCheck], frozen=True, tag="check_recursion"):
    """Elaborate the command again, with `path` at the cursor."""


class Verification(Struct, frozen=True):
    rejection_reason: str | None = None
    #: The other admitted declarations and the nonstandard axioms that the declaration depends on.
    admitted: tuple[str, ...] = ()
    #: Whether the declaration's own proof still admits a goal.
    has_sorry: bool = False
    #: How many `sorry`s are still written in it.
    hole_count: int = 0
    #: How many of the errors that it had before the edit remain.
    error_count: int = 0
    #: The nonstandard axioms that it did not depend on before the edit.
    new_axioms: tuple[str, ...] = ()
    new_warning: str | None = None


class Verify(DocumentRequest[Verification], frozen=True, tag="verify"):
    """Check `document`, which differs from the open one only in the open command."""

    #: It selects one declaration of the command.
    run: int | None


# Edits. A range is in code points of a command's text, which begins with the command's first line.


class CommandStatus(Struct, frozen=True):
    #: In bytes, with LF for each line end.
    offset: int
    line: int
    names: list[str]
    is_declaration: bool
    has_tactics: bool
    has_unknown_name: bool
    errors: list[Diagnostic]


class ListCommands(DocumentRequest[list[CommandStatus]], frozen=True, tag="list_commands"):
    """Every command. The proofs of theorems are skipped."""


class HashDeclarations(
    DocumentRequest[list[tuple[str, list[int]]]], frozen=True, tag="hash_declarations"
):
    """Each constant of the file, with the hashes of its type and of a definition's value."""


class CheckModule(DocumentRequest[list[CommandStatus]], frozen=True, tag="check_module"):
    """The commands that have errors. `olean` is a path for the compiled module."""

    olean: str | None = None


class SyntaxNode(Struct, frozen=True):
    #: The last component of its syntax kind, or `atom` or `ident`.
    kind: str
    start: int
    stop: int
    children: tuple[SyntaxNode, ...]


class ErrorRange(Struct, frozen=True):
    start: int
    stop: int
    kind: Literal["syntax", "unknown_name", "unsolved_goals", "other"]
    message: str

    @property
    def position(self) -> int:
        """How far elaboration got. Unsolved goals are reported for a whole block."""
        return self.stop if self.kind == "unsolved_goals" else self.start


class ProofRange(Struct, frozen=True):
    """A text that can change while every statement and definition stays as it is."""

    start: int
    stop: int
    #: Whether it is a theorem's body, from its `:=`. Otherwise it is a tactic sequence.
    is_body: bool


class RunRange(Struct, frozen=True):
    start: int
    stop: int
    #: An `end` follows the last tactic of the sequence that has this range.
    role: Literal["tactic", "hole", "end"]
    goal_count: int
    heartbeats: int
    is_unused: bool


class Outline(Struct, frozen=True):
    #: The offset of `text` in the file, in code points.
    start: int
    text: str
    nodes: list[SyntaxNode]
    proofs: list[ProofRange]
    runs: list[RunRange]
    errors: list[ErrorRange]
    #: The current namespace, and then the opened ones.
    namespaces: list[str]


class OpenOutline(DocumentRequest[Outline], frozen=True, tag="open_outline"):
    """Open the first command that starts at or after the byte `offset`."""

    offset: int


class VariantResult(Struct, frozen=True):
    #: Whether the text is exactly one command, and was elaborated to its end.
    is_complete: bool
    #: Their messages are empty.
    errors: list[ErrorRange]
    heartbeats: int
    warnings: list[str]


class CheckVariants(Request[list[VariantResult]], frozen=True, tag="check_variants"):
    """Elaborate each text in the place of the open command, for at most `total_seconds`.

    Without `run_linters`, the results end with the first that has no error.
    """

    texts: list[str]
    run_linters: bool
    total_seconds: float
    thread_count: int


class Names(Struct):
    names: list[str]
    #: Each deprecated name with its replacement.
    deprecations: list[tuple[str, str]]


class ListNames(Request[Names], frozen=True, tag="list_names"):
    """The constants that the open command can name: the imported ones, or those of its file."""

    is_imported: bool


# The editor


class EditorQuery(Struct, frozen=True):
    file: str
    #: The text in the editor, which may not be saved.
    source: str
    line: int
    column: int
    state: str
    name: str | None
    #: The directory of the editor's Lean.
    toolchain: str
    #: For `traj!`, the timeout of its search.
    search_seconds: int | None = None


class EditorSuggestion(Struct, frozen=True):
    tactic: str
    reason: str


class ShowSuggestions(Request[None], frozen=True, tag="show_suggestions"):
    """The last message of a `traj?`. It has no reply."""

    suggestions: list[EditorSuggestion]
    notes: list[str]
