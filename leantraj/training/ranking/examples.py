"""A corpus's steps, each with the path that led to its goal."""

from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256

from leantraj.core.labels import get_head_word
from leantraj.core.steps import Proof, Step
from leantraj.delta import parse_state
from leantraj.lean.protocol import HistoryStep
from leantraj.prover.retrieval import templates
from leantraj.prover.retrieval.words import NAME


@dataclass(frozen=True)
class Example:
    step: Step
    history: tuple[HistoryStep, ...]
    #: How many steps its main goal took from here, this one included.
    remaining: int


def is_reserved(module: str) -> bool:
    """The modules that the policy-value network never sees, so that the ranker sees its errors."""
    return int.from_bytes(sha256(f"ranker {module}".encode()).digest()[:8]) % 5 == 0


def generate_examples(proof: Proof) -> Iterator[Example]:
    """The histories are those that the worker describes for a cursor."""
    sizes = [1] * len(proof.steps)
    for step in reversed(proof.steps):
        if step.parent is not None:
            sizes[step.parent] += sizes[step.index]
    histories: dict[int, tuple[HistoryStep, ...]] = {}
    for step in proof.steps:
        history: tuple[HistoryStep, ...] = ()
        if step.parent in histories:
            parent = proof.steps[step.parent]
            after = step.state_before if step.depth > parent.depth else parent.state_after
            edit = HistoryStep(get_head_word(parent.tactic), parent.state_before, after)
            history = (*histories[parent.index], edit)
        histories[step.index] = history
        yield Example(step, history, sizes[step.index])


def extract_template(step: Step) -> str | None:
    """None for a tactic that is too long, or holds a proof, to be a template."""
    goals = parse_state(step.state_before)
    before = {x.name: "h" if x.is_hypothesis else "x" for goal in goals[:1] for x in goal.locals}
    new = {x.name: "n" for goal in parse_state(step.state_after) for x in goal.locals}
    template = templates.abstract_tactic(step.tactic, (new | before).get)
    plain = len(template) <= templates.MAX_LENGTH and not {"by", "calc", "sorry"} & set(
        NAME.findall(template)
    )
    return template if plain and "--" not in template and "=>" not in template else None
