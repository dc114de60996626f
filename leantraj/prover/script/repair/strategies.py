"""The sources of edits for one failure, in the order in which they are tried."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import NamedTuple

from leantraj.core.steps import Proof
from leantraj.prover.context import GoalContext
from leantraj.prover.llm.policy import PolicyRunner
from leantraj.prover.script.repair import arguments, cases, lemmas, names, steps, tactics
from leantraj.prover.script.repair.failure import Edit, Failure
from leantraj.prover.script.repair.reference import Trajectory
from leantraj.prover.search.expansion import GoalExpansion
from leantraj.prover.suggest import expand_goal


class Strategy(NamedTuple):
    #: Added to the cost of the text that it edits.
    cost: float
    #: The share of the timeout that it may take.
    time_share: float
    failure: Failure
    #: It is called with its deadline.
    generate_edits: Callable[[float], Iterable[Edit]]


@dataclass
class RepairMemory:
    """What has repaired earlier proofs. One update breaks many proofs in the same way."""

    renames: dict[str, str] = field(default_factory=dict)
    simp_items: Counter[str] = field(default_factory=Counter)

    def record_edit(self, text: str, edit: Edit) -> None:
        if edit.kind == "rename":
            self.renames |= {text[start:stop]: new for start, stop, new in edit.splices}
        elif edit.kind == "simp set":
            self.simp_items[lemmas.get_added_item(edit)] += 1


@dataclass
class StrategyFactory:
    reference: Proof | None
    policy: PolicyRunner | None
    memory: RepairMemory
    _expansions: dict[object, GoalExpansion] = field(default_factory=dict)

    def list_strategies(self, failure: Failure) -> Iterator[Strategy]:
        if failure.error.kind == "syntax":
            yield Strategy(0, 0.3, failure, lambda _: tactics.generate_syntax_edits(failure))
            return
        if not failure.is_placeholder:
            yield from self._list_edit_strategies(failure)
        yield from self._list_searches(failure, -1.4 * failure.is_placeholder)
        outer, cost = failure.outer, 2.0
        while outer:
            yield self._create_outer_strategy(outer, cost)
            yield from self._list_searches(outer, cost + 1)
            outer, cost = outer.outer, cost + 1

    def _list_edit_strategies(self, failure: Failure) -> Iterator[Strategy]:
        yield Strategy(0, 0.2, failure, lambda deadline: self._edit_step(failure, deadline))
        yield Strategy(0.7, 0.1, failure, lambda _: steps.generate_earlier_edits(failure))
        yield Strategy(1.0, 0.15, failure, lambda _: arguments.generate_term_edits(failure))
        if failure.run is not None:
            for index in range(failure.index - (not failure.step), max(failure.index - 2, -1), -1):
                yield Strategy(0.6, 0.15, failure, partial(self._change_simp_set, failure, index))
            yield Strategy(1.2, 0.15, failure, lambda deadline: self._bridge(failure, deadline))
            yield Strategy(
                3, 0.05, failure, lambda _: tactics.generate_compatibility_edits(failure)
            )
        if self.reference and failure.block:
            yield Strategy(1.3, 0.15, failure, lambda deadline: self._steer(failure, deadline))

    def _list_searches(self, failure: Failure, cost: float) -> Iterator[Strategy]:
        """A search costs more where it discards more of the author's lines."""
        command, run = failure.command, failure.run
        if run is None:
            return
        cost += min(0.4 * failure.count_remaining_lines(), 3.0)

        def search(deadline: float) -> Iterator[Edit]:
            return steps.search_proof(
                failure, command.open_goal(run, deadline, self.policy), deadline
            )

        yield Strategy(cost + 1.6, 0.12, failure, search)
        yield Strategy(cost + 6.0, 0.35, failure, search)

    def _create_outer_strategy(self, failure: Failure, cost: float) -> Strategy:
        def generate_edits(_deadline: float) -> Iterator[Edit]:
            yield from steps.generate_deletions(failure)
            for splices in cases.generate_binder_changes(failure.command.text, failure.nodes):
                yield Edit("cases", splices)
            yield from steps.generate_earlier_edits(failure)

        is_empty = failure.error.kind == "other" and failure.step and failure.step.kind == "cdot"
        return Strategy(cost - 0.5 * bool(is_empty), 0.1, failure, generate_edits)

    def _edit_step(self, failure: Failure, deadline: float) -> Iterator[Edit]:
        local_names, premises, run = list[str](), list[str](), failure.run
        has_unknown_names = bool(names.list_unknown_names(failure))
        if run is not None and failure.command.get_run(run).goal_count:
            yield from cases.generate_case_edits(
                failure, failure.command.create_checker(run, deadline)
            )
            if has_unknown_names:
                context = self._load_context(failure, run, deadline)
                local_names = list(context.locals)
                premises = list(dict.fromkeys(premise.full_name for premise, _ in context.premises))
        yield from names.generate_renames(failure, local_names, premises[:60], self.memory.renames)
        yield from chain(tactics.generate_syntax_edits(failure), steps.generate_deletions(failure))
        if not has_unknown_names:
            yield from arguments.generate_argument_edits(failure)
            yield from tactics.generate_tactic_edits(failure)

    def _change_simp_set(self, failure: Failure, index: int, deadline: float) -> Iterator[Edit]:
        """The premises are those of the goal that the step `index` leaves, or else fails at."""
        assert failure.block is not None
        command, runs = failure.command, failure.block.runs
        before, after = runs[index], runs[min(index + 1, failure.index)]
        if (
            before is None
            or after is None
            or not any(lemmas.generate_lemma_edits(failure, index, ["*"]))
        ):
            return
        items = [item for item, _ in self.memory.simp_items.most_common(8)]
        tactic = command.get_text(failure.block.steps[index])
        items += lemmas.list_exclusions(command.create_checker(before, deadline), tactic)
        if command.get_run(after).goal_count:
            context = self._load_context(failure, after, deadline)
            items += [*context.definitions[:3], *context.lemmas[: lemmas.MAX_ADDED_LEMMAS], "*"]
        yield from lemmas.generate_lemma_edits(failure, index, items)

    def _bridge(self, failure: Failure, deadline: float) -> Iterator[Edit]:
        assert failure.run is not None
        if failure.command.get_run(failure.run).goal_count:
            yield from steps.generate_bridges(failure, self._expand(failure, failure.run, deadline))

    def _steer(self, failure: Failure, deadline: float) -> Iterator[Edit]:
        assert self.reference is not None
        trajectory = Trajectory(self.reference, failure)
        if (index := trajectory.find_divergence()) is not None and index < failure.index - 1:
            yield from self._change_simp_set(failure, index, deadline)
        yield from trajectory.generate_edits(lambda run: self._expand(failure, run, deadline))

    def _load_context(self, failure: Failure, run: int, deadline: float) -> GoalContext:
        goal = failure.command.open_goal(run, deadline)
        return goal.create_context().load_goal(goal.checker)

    def _expand(self, failure: Failure, run: int, deadline: float) -> GoalExpansion:
        """A third of the time is left for the checks of its edits."""
        key = (failure.command, run)
        if key not in self._expansions:
            until = deadline - (deadline - time.monotonic()) / 3
            self._expansions[key] = expand_goal(failure.command.open_goal(run, until, self.policy))
        return self._expansions[key]
