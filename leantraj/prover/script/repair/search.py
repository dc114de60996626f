"""Best-first search over the texts of a broken command."""

import heapq
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from leantraj.prover.script.command import OpenCommand
from leantraj.prover.script.repair.evaluation import Progress, evaluate_edits
from leantraj.prover.script.repair.failure import PLACEHOLDER, Edit, Failure
from leantraj.prover.script.repair.steps import search_proof
from leantraj.prover.script.repair.strategies import Strategy, StrategyFactory
from leantraj.prover.script.splices import Splice, apply_splices, replace_steps

#: The share of the timeout after which the proof is sought from nothing.
EDITING_SHARE = 0.7
#: Of one strategy's edits that get past a step but not through its block, this many are kept.
MAX_PARTIAL_EDITS = 3
#: Subtracted from an edit's cost for each later step of the author's that works after it.
PASSED_STEP_BONUS, MAX_REWARDED_STEPS = 0.5, 3
#: Shares of the timeout: the least for checking a strategy's edits, and for the last check to end.
MIN_CHECK_SHARE, GRACE_SHARE = 0.05, 0.2


@dataclass(frozen=True)
class Revision:
    """A text of the command, with the edits that led to it."""

    text: str
    #: Each with the text that it was applied to.
    edits: tuple[tuple[str, Edit], ...] = ()


class RepairSearch:
    """Once an edit makes a whole block succeed, it is kept, and the next error is taken up."""

    def __init__(self, command: OpenCommand, factory: StrategyFactory, seconds: float) -> None:
        self._command, self._factory, self._seconds = command, factory, seconds
        self._deadline = time.monotonic() + seconds
        self._queue: list[tuple[float, int, float, Revision, Strategy | None]] = []
        self._insertion_order = count()
        self._tried = {command.text}

    def generate_repairs(self) -> Iterator[Revision]:
        """Texts without errors. Asking for another rejects the last one."""
        editing_deadline = self._deadline - (1 - EDITING_SHARE) * self._seconds
        self._enqueue_strategies(
            Failure.find_first(self._command), Revision(self._command.text), 0.0
        )
        while self._queue and time.monotonic() < editing_deadline:
            _, _, cost, revision, strategy = heapq.heappop(self._queue)
            if strategy:
                yield from self._run_strategy(strategy, revision, cost, editing_deadline)
            elif (command := self._command.open_variant(revision.text)).outline.errors:
                self._enqueue_strategies(Failure.find_first(command), revision, cost)
        yield from self._prove_afresh()

    def _enqueue(self, cost: float, revision: Revision, strategy: Strategy | None = None) -> None:
        priority = cost + (strategy.cost if strategy else 0)
        heapq.heappush(
            self._queue, (priority, next(self._insertion_order), cost, revision, strategy)
        )

    def _enqueue_strategies(self, failure: Failure, revision: Revision, cost: float) -> None:
        for strategy in self._factory.list_strategies(failure):
            self._enqueue(cost, revision, strategy)

    def _run_strategy(
        self, strategy: Strategy, revision: Revision, cost: float, limit: float
    ) -> Iterator[Revision]:
        deadline = min(time.monotonic() + strategy.time_share * self._seconds, limit)
        edits = list(strategy.generate_edits(deadline))
        deadline = max(deadline, time.monotonic() + MIN_CHECK_SHARE * self._seconds)
        grace_seconds = GRACE_SHARE * self._seconds
        partial: list[tuple[float, Revision]] = []
        for progress in evaluate_edits(
            strategy.failure, edits, self._tried, deadline, grace_seconds
        ):
            child = Revision(
                progress.text, (*revision.edits, (strategy.failure.command.text, progress.edit))
            )
            if not progress.is_resolved:
                partial.append((cost + _compute_cost(progress), child))
            elif progress.next_failure:
                self._queue.clear()
                self._enqueue_strategies(progress.next_failure, child, 0.0)
                return
            elif progress.error_count:
                self._queue.clear()
                self._enqueue(0.0, child)
                return
            else:
                yield self._remove_placeholders(child)
        for child_cost, child in sorted(partial, key=lambda pair: pair[0])[:MAX_PARTIAL_EDITS]:
            self._enqueue(child_cost, child)

    def _remove_placeholders(self, revision: Revision) -> Revision:
        """One remains where a block works without the step that it replaced."""
        if revision.text.count(PLACEHOLDER) <= self._command.text.count(PLACEHOLDER):
            return revision
        command = self._command.open_variant(revision.text)
        splices = [
            splice
            for block in command.blocks
            for index, step in enumerate(block.steps)
            if command.get_text(step) == PLACEHOLDER and len(block.steps) > 1
            for splice in replace_steps(command.text, block.steps, index, index + 1, "")
        ]
        return Revision(apply_splices(command.text, splices), revision.edits)

    def _prove_afresh(self) -> Iterator[Revision]:
        if not (splices := _clear_proof(self._command)):
            return
        cleared = self._command.open_variant(apply_splices(self._command.text, splices))
        failure = Failure.find_first(cleared) if len(cleared.outline.errors) == 1 else None
        if failure and failure.run is not None:
            deadline = max(self._deadline, time.monotonic() + (1 - EDITING_SHARE) * self._seconds)
            goal = cleared.open_goal(failure.run, deadline, self._factory.policy)
            for edit in search_proof(failure, goal, deadline):
                text = apply_splices(cleared.text, edit.splices)
                yield Revision(text, ((cleared.text, edit._replace(kind="whole proof")),))


def _compute_cost(progress: Progress) -> float:
    return progress.edit.cost - PASSED_STEP_BONUS * min(progress.passed_steps, MAX_REWARDED_STEPS)


def _clear_proof(command: OpenCommand) -> list[Splice]:
    """The placeholder for the body of a command's only theorem."""
    text, proofs = command.text, command.outline.proofs
    if len(proofs) != 1 or not proofs[0].is_body:
        return []
    start, stop = proofs[0].start, proofs[0].stop
    if any(error.kind == "syntax" for error in command.outline.errors):
        lines = text[start:stop].split("\n")
        length = next((i for i, line in enumerate(lines) if i and line[:1].strip()), len(lines))
        stop = start + len("\n".join(lines[:length]).rstrip())
    elif command.blocks:
        steps = command.blocks[0].steps
        if steps[-1].stop == stop and text[start : steps[0].start].split()[:2] == [":=", "by"]:
            return replace_steps(text, steps, 0, len(steps), PLACEHOLDER)
    return [Splice(len(text[:start].rstrip()), stop, f" := by\n  {PLACEHOLDER}")]
