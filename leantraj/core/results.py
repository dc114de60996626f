"""The records that the commands return. Their fields are the keys of each command's `--json`."""

from typing import Literal

from msgspec import Struct, structs

from leantraj.core.steps import Step


class Suggestion(Struct, frozen=True, kw_only=True):
    tactic: str
    #: 1 for a step that closes the goal soundly. Otherwise about the probability that it is chosen.
    score: float
    closes: bool
    uses_sorry: bool
    state_after: str
    delta: list[str]
    #: Its index among the input candidates, if there were any.
    input: int | None = None
    #: The goals that it opens or changes.
    goals: tuple[str, ...] = ()
    reason: str = ""
    #: The admitted or failed declarations of the proof so far, this step included.
    admitted: tuple[str, ...] = ()
    #: Other tactics with the same effect.
    also: tuple[str, ...] = ()


class Rejected(Struct, frozen=True):
    tactic: str
    status: Literal["error", "timeout", "refused"]
    error: str
    input: int | None = None


class Usage(Struct):
    """What was sent to a language model or another policy."""

    requests: int = 0
    tokens: int = 0


class SuggestResult(Struct, frozen=True):
    goal: str
    suggestions: list[Suggestion]
    rejected: list[Rejected] = []
    notes: list[str] = []
    usage: Usage | None = None


class Attempt(Struct, kw_only=True):
    """The result for one `sorry`. Its position refers to the file before any edit."""

    line: int
    column: int
    theorem: str | None = None
    goal: str = ""
    #: `conditional` is proved from the assumptions that `admitted` names.
    status: Literal["proved", "conditional", "unproved"] = "unproved"
    proof: str | None = None
    admitted: tuple[str, ...] = ()
    note: str = ""
    seconds: float = 0.0
    usage: Usage | None = None


class ProveResult(Struct):
    attempts: list[Attempt]
    #: The file's text with the proofs in place.
    source: str
    written: bool = False
    #: Syntax errors, and errors in the statements that were to be proved.
    errors: list[str] = []


class FileResult(Struct):
    """The result of `prove` for one of several files."""

    file: str
    attempts: list[Attempt] = []
    written: bool = False
    errors: list[str] = []


class RepairedProof(Struct, kw_only=True):
    """The result for one broken declaration. Its line refers to the file before any edit."""

    line: int
    theorem: str | None
    status: Literal["repaired", "unrepaired"] = "unrepaired"
    #: Lean's first error before the repair.
    error: str
    #: Why it is left as it is.
    reason: str = ""
    #: The kind of each edit that was made.
    edits: tuple[str, ...] = ()
    changed_lines: int = 0
    #: The first line at which the goal differs from the one in the reference corpus.
    diverges_at: int | None = None
    #: The admitted declarations and nonstandard axioms that the repaired proof depends on.
    admitted: tuple[str, ...] = ()
    note: str = ""
    seconds: float = 0.0
    usage: Usage | None = None


class ProofCost(Struct, frozen=True):
    tokens: int
    heartbeats: int


class GolfedProof(Struct, kw_only=True):
    line: int
    theorem: str | None
    status: Literal["improved", "unchanged", "skipped"] = "skipped"
    before: ProofCost | None = None
    after: ProofCost | None = None
    note: str = ""
    seconds: float = 0.0
    usage: Usage | None = None


class EditedFile[T](Struct, kw_only=True):
    """The result of `repair` or `golf` for one file."""

    file: str
    proofs: list[T] = []
    #: A unified diff, which is empty if nothing changes.
    diff: str = ""
    written: bool = False
    #: The errors that belong to no proof.
    errors: list[str] = []
    #: The file's text with the edits.
    source: str = ""

    def omit_source(self) -> dict[str, object]:
        """The fields of its JSON."""
        return {key: value for key, value in structs.asdict(self).items() if key != "source"}


class SearchEdge(Struct, frozen=True):
    tactic: str
    #: The index of the node of each goal that it leaves, or None for one that was not reached.
    subgoals: tuple[int | None, ...]
    cost: float
    #: Whether all those goals were proved.
    is_proved: bool


class SearchNode(Struct, frozen=True):
    state: str
    edges: tuple[SearchEdge, ...]
    proof: str | None


class SearchResult(Struct, frozen=True):
    #: A verified proof of the main goal, which depends on the assumptions in `admitted`.
    proof: str | None
    admitted: tuple[str, ...]
    #: Every goal that the search reached. The first is the root.
    nodes: list[SearchNode]
    notes: list[str] = []
    usage: Usage | None = None


class FailedStep(Struct, frozen=True):
    #: Among the top-level tactics, from 0.
    index: int
    tactic: str


type AttemptStatus = Literal[
    "proved", "failed", "timeout", "refused", "invalid_statement", "malformed"
]


class AttemptVerdict(Struct, frozen=True, kw_only=True):
    status: AttemptStatus
    error: str | None = None
    failed_step: FailedStep | None = None
    axioms: tuple[str, ...] = ()
    #: The tactics that were verified.
    proof: str | None = None


class VerifiedAttempt(AttemptVerdict, frozen=True):
    """A line of the output of `verify`."""

    #: The index of its row, from 0. Blank lines have none.
    input: int
    name: str | None
    seconds: float
    #: A hash of the row, by which a later run recognizes it.
    digest: str


class VerifySummary(Struct, frozen=True):
    attempts: int
    problems: int
    solved: int
    statuses: dict[str, int]
    pass_at_k: dict[int, float]


class Metrics(Struct, frozen=True):
    """None where a proof is too short for a metric, or none of its local values is defined."""

    path_length: float | None = None
    mean_step: float | None = None
    span: float | None = None
    displacement_ratio: float | None = None
    curvature: float | None = None
    torsion: float | None = None


class Pattern(Struct, frozen=True):
    name: str
    reason: str


class AuthorRank(Struct, frozen=True):
    """How the author's tactic ranks among the suggestions."""

    #: Its rank, from 1, among all the steps that leantraj found.
    place: int
    score: float
    #: Whether leantraj found a tactic with the same effect.
    proposed: bool


class GoalChange(Struct, frozen=True):
    """The hypotheses and the target that differ in one goal, each as a line."""

    case: str | None
    removed: list[str]
    added: list[str]
    is_closed: bool = False


class TracedStep(Step, frozen=True, kw_only=True):
    diff: tuple[GoalChange, ...] = ()
    delta: list[str]
    #: The distance from the previous step, and the angle in radians by which the path turns.
    size: float | None
    turn: float | None
    ranking: list[Suggestion] | None = None
    author: AuthorRank | None = None
    vector: list[float] | None = None
    #: Without those of the steps inside it. None for a step that was not replayed.
    heartbeats: int | None = None
    #: Whether it changes no goal, or only adds hypotheses that the finished proof does not use.
    unused: bool = False
    #: Whether it is among the few steps that take most of the proof's heartbeats.
    costly: bool = False


class Shortcut(Struct, frozen=True):
    """A verified replacement for a detour."""

    #: The indexes of the detour's first and last step.
    first: int
    last: int
    #: Empty if the steps can be deleted.
    replacement: str
    saved_tokens: int


class Neighbour(Struct, frozen=True):
    id: str
    distance: float


class Trace(Struct, kw_only=True):
    theorem: str
    complete: bool
    pattern: Pattern | None
    metrics: Metrics
    #: The medians among the model's training proofs of about this length.
    typical: Metrics
    #: The medians for the same number of steps drawn at random, which is the control.
    random: Metrics = Metrics()
    steps: list[TracedStep]
    model: str
    nearest: list[Neighbour]
    module: str | None = None
    file: str | None = None
    line: int | None = None
    source: str | None = None
    #: The first goal that an unfinished proof leaves open, and the candidates for it.
    open_goal: str | None = None
    next: list[Suggestion] | None = None
    #: None unless they were searched for.
    shortcuts: list[Shortcut] | None = None
    notes: list[str] = []
