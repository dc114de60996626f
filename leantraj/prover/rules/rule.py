"""The interface of a rule, and the candidates that rules generate."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from msgspec import Struct, structs

from leantraj.prover.context import GoalContext
from leantraj.prover.rules.cost import CostClass

#: The search cost of a step that loses nothing, so that no other step needs to be tried first.
SAFE_STEP_COST = 0.05


class Candidate(Struct, frozen=True):
    """A tactic with the evidence for it."""

    tactic: str
    #: The ids of the rules that generated it, or more specific labels. The ranking networks have a
    #: vector for each tag that they were fitted on, and the first tag selects the measured cost.
    tags: tuple[str, ...] = ()
    #: Its index among the candidates of its rule.
    rank: int = 0
    #: The log-odds of the premise that it was generated from.
    premise_logit: float | None = None
    #: How similar the earlier proof that it was retrieved from is to this goal.
    similarity: float = 0.0
    cost: CostClass = CostClass.CHEAP
    always_run: bool = False
    step_cost: float | None = None
    is_terminal: bool = False

    def merge(self, other: Candidate) -> Candidate:
        """This candidate with the evidence of `other`, which has the same tactic."""
        return structs.replace(
            self,
            tags=tuple(dict.fromkeys(self.tags + other.tags)),
            premise_logit=other.premise_logit if self.premise_logit is None else self.premise_logit,
            similarity=max(self.similarity, other.similarity),
            cost=max(self.cost, other.cost),
            always_run=self.always_run or other.always_run,
        )

    def combine_with(self, terminal: Candidate) -> Candidate:
        """This step, with `terminal` on each goal that it leaves."""
        needs_parentheses = "; " in self.tactic or " with " in self.tactic
        first = f"({self.tactic})" if needs_parentheses else self.tactic
        tags = (f"<;> {terminal.tags[0]}", f"{self.tags[0]} <;>")
        return structs.replace(self, tactic=f"{first} <;> {terminal.tactic}", tags=tags)


@dataclass(frozen=True)
class Rule:
    id: str
    #: Yields tactics, the most promising first, or candidates that carry their own evidence.
    generate: Callable[[GoalContext], Iterable[str | Candidate]]
    applies: Callable[[GoalContext], object] = lambda _context: True
    #: The least cost class of its candidates. A tactic's text can raise it.
    cost: CostClass = CostClass.CHEAP
    #: Whether its candidates always run, and are omitted when the networks are fitted.
    always_run: bool = False
    #: The first search level at which it runs.
    level: int = 0
    #: The search cost of a step that leaves goals. By default the ranker determines it.
    step_cost: float | None = None
    #: Whether its candidates count only if they close the goal.
    is_terminal: bool = False

    def propose(self, context: GoalContext) -> Iterator[Candidate]:
        if not self.applies(context):
            return
        for rank, item in enumerate(self.generate(context)):
            candidate = Candidate(item, rank=rank) if isinstance(item, str) else item
            yield structs.replace(
                candidate,
                tags=candidate.tags or (self.id,),
                cost=self.cost,
                always_run=self.always_run,
                step_cost=self.step_cost,
                is_terminal=self.is_terminal,
            )


def create_fixed_rule(tactic: str) -> Rule:
    return Rule(tactic, lambda _context: [tactic])


def format_tactic(head: str, items: Iterable[str]) -> str:
    """`head [a, b]`, or `head` alone if there are no items."""
    unique = list(dict.fromkeys(items))
    return f"{head} [{', '.join(unique)}]" if unique else head
