"""Where a proof fails, and the edits that are proposed for it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from leantraj.lean.protocol import ErrorRange, SyntaxNode
from leantraj.prover.script.command import Block, OpenCommand
from leantraj.prover.script.splices import Splice, replace_steps
from leantraj.prover.script.syntax import list_ancestors, walk_nodes

#: Stands for a goal that the search is to prove. It is never part of a result.
PLACEHOLDER = "skip"


class Edit(NamedTuple):
    #: As it is reported.
    kind: str
    splices: list[Splice]
    #: From 0 for a sure edit to about 3 for one that is seldom right.
    cost: float = 1.0
    #: The first and last step of the failing block that must run before the whole command does.
    screened_steps: tuple[int, int] | None = None


@dataclass(frozen=True)
class Failure:
    command: OpenCommand
    error: ErrorRange
    #: None in a term that is in no tactic block.
    block: Block | None
    #: That of the failing step, or the number of steps if the block leaves goals.
    index: int = 0
    #: Whether the error is in a block inside the step.
    is_nested: bool = False
    #: The edits that have repaired earlier blocks, which `command` does not have yet.
    pending: tuple[Splice, ...] = ()

    @classmethod
    def find_first(cls, command: OpenCommand) -> Failure:
        return cls._locate(command, min(command.outline.errors, key=lambda error: error.position))

    @classmethod
    def _locate(cls, command: OpenCommand, error: ErrorRange) -> Failure:
        for block in reversed(command.blocks) if error.kind == "unsolved_goals" else ():
            end = block.runs[-1]
            is_at_end = error.start <= block.steps[0].start and block.steps[-1].stop <= error.stop
            if (
                is_at_end
                and block.must_close
                and end is not None
                and _has_goals(command, end, error)
            ):
                has_placeholder = command.get_text(block.steps[-1]) == PLACEHOLDER
                return cls(command, error, block, len(block.steps) - has_placeholder)
        for block in reversed(command.blocks):
            for index, step in enumerate(block.steps):
                if step.start <= error.start < step.stop and block.runs[index] is not None:
                    return cls(command, error, block, index)
        return cls(command, error, None)

    @property
    def step(self) -> SyntaxNode | None:
        steps = self.block.steps if self.block else []
        return steps[self.index] if self.index < len(steps) else None

    @property
    def is_placeholder(self) -> bool:
        return self.step is not None and self.command.get_text(self.step) == PLACEHOLDER

    def count_remaining_lines(self) -> int:
        """Those of its block after the first line of the failing step."""
        if not (self.block and self.step):
            return 0
        return self.command.text.count("\n", self.step.start, self.block.steps[-1].stop)

    @property
    def run(self) -> int | None:
        return self.block.runs[self.index] if self.block else None

    @property
    def outer(self) -> Failure | None:
        """The same error as a failure of the step that the block is written in."""
        if not (self.block and self.block.parent):
            return None
        block, index = self.block.parent
        return replace(self, block=block, index=index, is_nested=True)

    @cached_property
    def nodes(self) -> list[SyntaxNode]:
        """Those of the failing step, or of the term around the error."""
        command = self.command
        if self.block:
            return command.list_own_nodes(self.step) if self.step else []
        ancestors = list_ancestors(command.outline.nodes, self.error.start, self.error.stop)
        roots = [node for node in ancestors if command.is_in_proof(node.start, node.stop)]
        return list(walk_nodes(roots[:4][-1:]))

    def find_next(self, edit: Edit) -> Failure | None:
        """The first failure after this block, which `edit` repairs. Lean has recovered by then."""
        later = [e for e in self.command.outline.errors if e.position > self.get_closing_stop()]
        if not later:
            return None
        failure = self._locate(self.command, min(later, key=lambda error: error.position))
        return replace(failure, pending=tuple(self.combine_splices(edit)))

    def combine_splices(self, edit: Edit) -> list[Splice]:
        """Those of `edit`, and the pending ones outside the text that it replaces."""
        kept = (p for p in self.pending if not any(a <= p.start < b for a, b, _ in edit.splices))
        return [*kept, *edit.splices]

    def get_closing_stop(self) -> int:
        """The end of the text whose goals depend on what the failing step does."""
        block = self.block
        while block and not block.must_close and block.parent:
            block = block.parent[0]
        return block.steps[-1].stop if block else self.error.stop

    def create_edit(
        self, kind: str, splices: list[Splice], cost: float = 1.0, first: int | None = None
    ) -> Edit:
        """An edit of the failing step, or of the steps from `first`, that must make it succeed.

        A step with blocks cannot be screened, since these may have errors of their own.
        """
        first = self.index if first is None else first
        if not self.block or any(b.parent == (self.block, self.index) for b in self.command.blocks):
            return Edit(kind, splices, cost)
        has_arms = self.step and any(node.kind == "inductionAlts" for node in self.nodes)
        return Edit(kind, splices, cost, None if has_arms else (first, self.index))

    def replace_steps(self, first: int, stop: int, replacement: str = "") -> list[Splice]:
        assert self.block is not None
        return replace_steps(self.command.text, self.block.steps, first, stop, replacement)


def _has_goals(command: OpenCommand, end_run: int, error: ErrorRange) -> bool:
    run = command.get_run(end_run)
    return run.goal_count > 0 and not command.text[run.stop : error.stop].strip(" \n;}")
