"""A command that is open in Lean for editing: its tactic sequences, and the checks of its edits."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from leantraj.lean.checker import KILL_DELAY_SECONDS, Checker, WorkerTransport, get_thread_count
from leantraj.lean.document import Document, Focus
from leantraj.lean.protocol import (
    CheckVariants,
    OpenOutline,
    Outline,
    RunRange,
    SyntaxNode,
    VariantResult,
)
from leantraj.prover.llm.policy import PolicyRunner
from leantraj.prover.open_goal import OpenGoal, open_run
from leantraj.prover.retrieval.proof_index import ProofIndexes
from leantraj.prover.retrieval.sources import build_proof_indexes
from leantraj.prover.script.splices import Splice, apply_splices, extract_block, shift_offset
from leantraj.prover.script.syntax import SEQUENCE_KINDS, list_operands, list_tokens, walk_nodes

#: A cancelled command may be inside a tactic that seldom tests for cancellation.
_CANCELLATION_SECONDS = 20.0
_OPEN_GROUP_KINDS = ("paren", "case'", "focus", "classical", "open", "set_option")


@dataclass(frozen=True, eq=False)
class Block:
    """A tactic sequence whose steps have goals of their own."""

    steps: list[SyntaxNode]
    #: The run of each step, and then that of the end. None where Lean did not get there.
    runs: list[int | None]
    #: Whether it must leave no goal.
    must_close: bool
    #: The block and the index of the step that it is written in.
    parent: tuple[Block, int] | None


@dataclass(frozen=True, eq=False)
class OpenCommand:
    """The source of its document has LF line ends."""

    outline: Outline
    focus: Focus
    #: In bytes.
    offset: int

    @classmethod
    def open(cls, document: Document, offset: int) -> OpenCommand:
        return cls(*document.open_proof(OpenOutline(document.text, offset)), offset)

    @property
    def text(self) -> str:
        return self.outline.text

    def get_text(self, node: SyntaxNode) -> str:
        return self.text[node.start : node.stop]

    def get_line(self, offset: int) -> int:
        return self.focus.document.source.count("\n", 0, self.outline.start + offset) + 1

    def create_source(self, text: str) -> str:
        """The file with `text` in the place of this command."""
        start = self.outline.start
        splice = Splice(start, start + len(self.text), text)
        return apply_splices(self.focus.document.source, [splice])

    def open_variant(self, text: str) -> OpenCommand:
        return self.open(replace(self.focus.document, source=self.create_source(text)), self.offset)

    def is_in_proof(self, start: int, stop: int) -> bool:
        return any(proof.start <= start and stop <= proof.stop for proof in self.outline.proofs)

    def allows_splice(self, splice: Splice) -> bool:
        """Whether it starts after a statement, and removes only white space outside the proofs."""
        removed = self.text[splice.start : splice.stop]
        start = splice.stop - len(removed.lstrip())
        if stripped := removed.strip():
            return self.is_in_proof(start, start + len(stripped))
        return any(proof.start <= splice.stop for proof in self.outline.proofs)

    def count_tokens(self) -> int:
        """Those of its proofs. Comments have none."""
        return sum(self.is_in_proof(t.start, t.stop) for t in list_tokens(self.outline.nodes))

    def check_variants(
        self, texts: Sequence[str], deadline: float, *, run_linters: bool = False
    ) -> list[VariantResult]:
        """The results of the leading texts that were elaborated by `deadline`."""
        if not texts or (seconds := deadline - time.monotonic()) <= 0:
            return []
        request = CheckVariants(list(texts), run_linters, seconds, get_thread_count())
        timeout = seconds + KILL_DELAY_SECONDS + _CANCELLATION_SECONDS
        return self.focus.send_request(request, timeout=timeout)

    # Blocks and their goals

    @cached_property
    def blocks(self) -> list[Block]:
        """Those in its proofs, each before those that are written in it."""
        blocks: list[Block] = []
        pending: list[tuple[SyntaxNode, tuple[Block, int] | None]]
        pending = [(node, None) for node in reversed(self.outline.nodes)]
        while pending:
            node, parent = pending.pop()
            if block := self._create_block(node, parent):
                blocks.append(block)
                pending += reversed([(step, (block, i)) for i, step in enumerate(block.steps)])
            else:
                pending += ((child, parent) for child in reversed(node.children))
        return blocks

    def list_own_nodes(self, step: SyntaxNode) -> list[SyntaxNode]:
        """The nodes of `step` outside the blocks that are written in it."""
        return list(walk_nodes([step], lambda node: (node.kind, node.start) in self._block_keys))

    def get_run(self, index: int) -> RunRange:
        return self.outline.runs[index]

    def create_checker(self, run: int, deadline: float) -> Checker:
        seconds = max(deadline - time.monotonic(), 0.1)
        return Checker(WorkerTransport(self.focus, run), seconds, deadline=deadline)

    def open_goal(self, run: int, deadline: float, policy: PolicyRunner | None = None) -> OpenGoal:
        goal = open_run(self.focus, run, self._proof_indexes)
        return replace(goal, checker=replace(goal.checker, deadline=deadline), policy=policy)

    def extract_edited_steps(
        self, block: Block, first: int, last: int, splices: Sequence[Splice]
    ) -> str:
        """The text that the steps from `first` to `last` have after `splices`, as a candidate."""
        start = block.steps[first].start if first < len(block.steps) else block.steps[-1].stop
        start = min([start, *(splice.start for splice in splices if splice.stop > start)])
        stop = max([block.steps[min(last, len(block.steps) - 1)].stop, *(s.stop for s in splices)])
        earlier = [splice for splice in splices if splice.stop <= start and splice.start < start]
        edited = apply_splices(self.text, splices)
        return extract_block(edited, shift_offset(start, earlier), shift_offset(stop, splices))

    @cached_property
    def _proof_indexes(self) -> ProofIndexes:
        return build_proof_indexes(self.focus)

    @cached_property
    def _block_keys(self) -> set[tuple[str, int]]:
        return {(SEQUENCE_KINDS[0], block.steps[0].start) for block in self.blocks}

    @cached_property
    def _tactic_runs(self) -> dict[tuple[int, int], int]:
        """A site that runs on several goals fails in its last run, if in any."""
        runs = enumerate(self.outline.runs)
        return {(run.start, run.stop): index for index, run in runs if run.role == "tactic"}

    @cached_property
    def _end_runs(self) -> dict[int, int]:
        """By the start of the sequence. Of several runs, one with goals is preferred."""
        runs = sorted(enumerate(self.outline.runs), key=lambda pair: pair[1].goal_count > 0)
        return {run.start: index for index, run in runs if run.role == "end"}

    def _create_block(self, node: SyntaxNode, parent: tuple[Block, int] | None) -> Block | None:
        if node.kind not in SEQUENCE_KINDS or not self.is_in_proof(node.start, node.stop):
            return None
        steps = list_operands(node)
        runs = [self._tactic_runs.get((step.start, step.stop)) for step in steps]
        if not runs or runs[0] is None:
            return None
        end = self._end_runs.get(steps[0].start)
        is_grouped = parent and parent[0].steps[parent[1]].kind in _OPEN_GROUP_KINDS
        ends_parent = parent and parent[0].must_close and parent[1] + 1 == len(parent[0].steps)
        return Block(steps, [*runs, end], bool(not is_grouped or ends_parent), parent)
