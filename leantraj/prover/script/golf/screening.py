"""Finding the rewrites after which the rest of their block still proves its goals."""

import re
import time
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Literal

from leantraj.lean.protocol import LimitedTactic
from leantraj.prover.llm.policy import PolicyRunner
from leantraj.prover.script.command import Block, OpenCommand
from leantraj.prover.script.golf import shortcuts
from leantraj.prover.script.golf.rewrites import Rewrite, generate_rewrites
from leantraj.prover.script.splices import Splice
from leantraj.prover.script.syntax import list_tokens

type Objective = Literal["tokens", "heartbeats"]
#: A rewrite that has the position and the key of others, and their generator from a deadline.
type _Source = tuple[Rewrite, Callable[[float], Iterator[Rewrite]]]

MAX_SPECULATIVE_HEARTBEATS = 4000
#: Automation says less than the author's own step, so it must save more than one lemma's tokens.
MIN_SPECULATIVE_GAIN = 4
#: A faster rewrite must bring the heartbeats of the rest of its block down to this share.
FASTER_SHARE = 0.9
#: The prover is asked about stretches of at least this many tokens, and searches for longer ones.
MIN_SHORTCUT_TOKENS, MIN_SEARCH_TOKENS = 5, 25
#: Only for estimates. Lean counts the tokens of each text that is accepted.
_TOKEN = re.compile(r"[\w.'?!]+|<;>|:=|=>|\S")


@dataclass
class Screening:
    command: OpenCommand
    objective: Objective
    #: How many heartbeats the command may gain.
    spare_heartbeats: int
    #: The time limit of each call of the prover, in seconds.
    prover_seconds: float
    policy: PolicyRunner | None = None
    #: The keys of what has failed, in this or an earlier text of the command.
    rejected: set[object] = field(default_factory=set)
    #: Whether the order is mostly by gain, so that no small rewrite hides a larger one around it.
    is_largest_first: bool = False

    def generate_successes(
        self, is_finished: Callable[[], bool], deadline: float
    ) -> Iterator[Rewrite]:
        """Rewrites that do not overlap, those with the highest expected gain first."""
        successes: list[Rewrite] = []
        for anchor, generate in sorted(self._list_sources(), key=self._get_sort_key):
            if is_finished() or time.monotonic() > deadline:
                return
            key = self.get_key(anchor)
            if key in self.rejected or any(_overlaps(anchor, other) for other in successes):
                continue
            rewrites = generate(min(deadline, time.monotonic() + self.prover_seconds))
            if rewrite := self._select_rewrite(list(rewrites), deadline):
                successes.append(rewrite)
                yield rewrite
            if not rewrite or rewrite is not anchor:
                self.rejected.add(key)

    def get_key(self, rewrite: Rewrite) -> object:
        """It stays the same when another part of the proof changes."""
        text, steps = self.command.text, rewrite.block.steps
        previous = self.command.get_text(steps[rewrite.first - 1]) if rewrite.first else ""
        parent = rewrite.block.parent
        owner = self.command.get_text(parent[0].steps[parent[1]])[:80] if parent else ""
        changes = tuple(
            (text[start:stop].strip(), new.strip()) for start, stop, new in rewrite.splices
        )
        return owner, previous[:80], self.command.get_text(steps[rewrite.first])[:80], changes

    def estimate_saved_tokens(self, rewrite: Rewrite) -> int:
        starts = self._token_starts
        return sum(
            bisect_left(starts, stop) - bisect_left(starts, start) - len(_TOKEN.findall(text))
            for start, stop, text in rewrite.splices
        )

    @cached_property
    def _token_starts(self) -> list[int]:
        return sorted(token.start for token in list_tokens(self.command.outline.nodes))

    def _count_heartbeats(self, block: Block, first: int, stop: int) -> int:
        runs = block.runs[first:stop]
        return sum(self.command.get_run(run).heartbeats for run in runs if run is not None)

    def _estimate_gain(self, rewrite: Rewrite) -> float:
        if self.objective == "tokens":
            saved = self.estimate_saved_tokens(rewrite)
            return 0 if rewrite.is_speculative and saved < MIN_SPECULATIVE_GAIN else saved
        return self._count_heartbeats(rewrite.block, rewrite.first, rewrite.stop)

    def _get_sort_key(self, source: _Source) -> float:
        anchor = source[0]
        return -self._estimate_gain(anchor) * anchor.probability ** (
            0.2 if self.is_largest_first else 1
        )

    def _list_sources(self) -> Iterator[_Source]:
        command = self.command
        for block in command.blocks:
            if None in block.runs or command.get_run(block.runs[-1] or 0).goal_count:
                continue
            for index in range(len(block.steps)):
                for rewrite in generate_rewrites(command, block, index):
                    if self._estimate_gain(rewrite) > 0:
                        yield rewrite, partial(_yield_rewrite, rewrite)
                for generate, anchor in self._list_prover_calls(block, index):
                    yield anchor, partial(generate, command, block, index, policy=self.policy)

    def _list_prover_calls(
        self, block: Block, index: int
    ) -> Iterator[tuple[Callable[..., Iterator[Rewrite]], Rewrite]]:
        def create_anchor(name: str, stop: int, probability: float) -> Rewrite:
            splice = Splice(block.steps[index].start, block.steps[stop - 1].stop, name)
            return Rewrite(block, index, stop, [splice], probability)

        shortcut = create_anchor("shortcut", len(block.steps), 0.04)
        tokens, goal_count = self.estimate_saved_tokens(shortcut), self._count_goals(block, index)
        if goal_count and (tokens >= MIN_SHORTCUT_TOKENS or self.objective == "heartbeats"):
            yield shortcuts.generate_shortcuts, shortcut
        if goal_count == 1 and not index and tokens >= MIN_SEARCH_TOKENS:
            yield shortcuts.generate_new_proof, create_anchor("search", len(block.steps), 0.02)
        if self.objective == "heartbeats":
            yield shortcuts.generate_explicit_simp, create_anchor("explicit", index + 1, 0.9)

    def _count_goals(self, block: Block, index: int) -> int:
        return self.command.get_run(block.runs[index] or 0).goal_count

    def _select_rewrite(self, rewrites: list[Rewrite], deadline: float) -> Rewrite | None:
        """The best that works among rewrites that start at the same step."""
        command = self.command
        rewrites = [
            r
            for r in rewrites
            if self._estimate_gain(r) > 0 and self.get_key(r) not in self.rejected
        ]
        if not rewrites:
            return None
        rewrites = sorted(rewrites, key=lambda rewrite: -self._estimate_gain(rewrite))[:12]
        block, first = rewrites[0].block, rewrites[0].first
        current = self._count_heartbeats(block, first, len(block.steps))
        is_faster = self.objective == "heartbeats"
        limit = int(current * FASTER_SHARE) if is_faster else current + self.spare_heartbeats
        candidates = [
            LimitedTactic(
                command.extract_edited_steps(
                    block, first, len(block.steps), rewrite.splices
                ).rstrip(),
                max(min(limit, MAX_SPECULATIVE_HEARTBEATS) if rewrite.is_speculative else limit, 1),
            )
            for rewrite in rewrites
        ]
        results = command.create_checker(block.runs[first] or 0, deadline).run_tactics(candidates)
        working = [
            (result.heartbeats * is_faster, rank)
            for rank, result in enumerate(results)
            if result.status == "ok" and not result.goals and result.heartbeats <= limit
        ]
        return rewrites[min(working)[1]] if working else None


def _yield_rewrite(rewrite: Rewrite, _deadline: float) -> Iterator[Rewrite]:
    yield rewrite


def _overlaps(first: Rewrite, second: Rewrite) -> bool:
    return any(
        a.start <= b.stop and b.start <= a.stop for a in first.splices for b in second.splices
    )
