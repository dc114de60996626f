"""Applying rewrites to one proof for as long as they improve it."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from leantraj.core.results import ProofCost
from leantraj.lean.protocol import VariantResult
from leantraj.lean.verifier import verify_edit
from leantraj.prover.llm.policy import PolicyRunner
from leantraj.prover.script.command import OpenCommand
from leantraj.prover.script.golf.rewrites import Rewrite
from leantraj.prover.script.golf.screening import Objective, Screening
from leantraj.prover.script.splices import apply_splices
from leantraj.prover.script.syntax import walk_nodes
from leantraj.prover.script.wrapping import MAX_LINE_LENGTH

#: A shorter proof may take this multiple of the original's heartbeats, plus the allowance.
HEARTBEAT_FACTOR, HEARTBEAT_ALLOWANCE = 1.2, 20
#: A faster proof must take at most this share of them, and save at least the allowance.
FASTER_SHARE = 0.95
#: Shares of the timeout: for one round's screening once it has a success, and for the prover.
ROUND_SHARE, PROVER_SHARE = 0.15, 0.2
#: The original, and the result of the last round, are elaborated outside the timeout.
MEASUREMENT_SECONDS = 300.0
_SORRY_KINDS = ("sorry", "tacticSorry", "tacticAdmit", "tacticStop_")


class NotGolfableError(Exception):
    """Its text is the reason."""


@dataclass(frozen=True)
class Version:
    text: str
    cost: ProofCost


class Golfer:
    def __init__(
        self,
        command: OpenCommand,
        objective: Objective,
        timeout_seconds: float,
        policy: PolicyRunner | None = None,
    ) -> None:
        self._command, self._objective, self._policy = command, objective, policy
        if command.outline.errors:
            raise NotGolfableError("It has an error. Run `leantraj repair` first.")
        if not command.blocks:
            raise NotGolfableError("It has no tactic proof.")
        if any(node.kind in _SORRY_KINDS for node in walk_nodes(command.outline.nodes)):
            raise NotGolfableError("It has a `sorry`. Run `leantraj prove` first.")
        measured = self._measure([command.text])
        if not measured or not measured[0].is_complete:
            raise NotGolfableError(f"It takes over {MEASUREMENT_SECONDS:g} s to check.")
        self._warnings = Counter(measured[0].warnings)
        self.original = Version(
            command.text, ProofCost(command.count_tokens(), measured[0].heartbeats)
        )
        self._seconds, self._deadline = timeout_seconds, time.monotonic() + timeout_seconds
        self._rejected: set[object] = set()

    def find_best_version(self) -> Version:
        """The original, or a better text that the verifier accepts."""
        versions, command = [self.original], self._command
        while time.monotonic() < self._deadline:
            screening = self._create_screening(command, versions[-1])
            if not (rewrites := self._run_round(screening)):
                break
            if improved := self._apply_rewrites(screening, rewrites, versions[-1]):
                command, version = improved
                versions.append(version)
        while len(versions) > 1 and not self._is_verified(versions[-1].text):
            versions.pop()
        return versions[-1]

    def generate_independent_rewrites(self) -> Iterator[tuple[Rewrite, int]]:
        """Verified rewrites of the original that do not overlap, each with its saved tokens."""
        command, screening = self._command, self._create_screening(self._command, self.original)
        screening.is_largest_first = True
        for rewrite in list(screening.generate_successes(lambda: False, self._deadline)):
            improved = self._apply_rewrites(screening, [rewrite], self.original)
            if improved and self._is_verified(improved[1].text):
                yield rewrite, command.count_tokens() - improved[1].cost.tokens

    def _create_screening(self, command: OpenCommand, version: Version) -> Screening:
        spare = self._get_heartbeat_limit(version) - version.cost.heartbeats
        seconds = PROVER_SHARE * self._seconds
        return Screening(command, self._objective, spare, seconds, self._policy, self._rejected)

    def _run_round(self, screening: Screening) -> list[Rewrite]:
        rewrites: list[Rewrite] = []
        round_end = time.monotonic() + ROUND_SHARE * self._seconds
        rewrites.extend(
            screening.generate_successes(
                lambda: bool(rewrites) and time.monotonic() > round_end, self._deadline
            )
        )
        return rewrites

    def _apply_rewrites(
        self, screening: Screening, rewrites: Sequence[Rewrite], current: Version
    ) -> tuple[OpenCommand, Version] | None:
        """Rewrites that work alone may not work together, so fewer and fewer are tried."""
        command, count = screening.command, len(rewrites)
        while count:
            splices = [splice for rewrite in rewrites[:count] for splice in rewrite.splices]
            text = apply_splices(command.text, splices)
            results = (
                self._measure([text], command) if all(map(command.allows_splice, splices)) else []
            )
            if results and self._is_acceptable(text, results[0], current):
                variant = command.open_variant(text)
                cost = ProofCost(variant.count_tokens(), results[0].heartbeats)
                if self._objective == "heartbeats" or cost.tokens < current.cost.tokens:
                    return variant, Version(text, cost)
            count //= 2
        self._rejected.add(screening.get_key(rewrites[0]))
        return None

    def _get_heartbeat_limit(self, current: Version) -> int:
        if self._objective == "tokens":
            return int(HEARTBEAT_FACTOR * self.original.cost.heartbeats) + HEARTBEAT_ALLOWANCE
        heartbeats = current.cost.heartbeats
        return min(int(FASTER_SHARE * heartbeats), heartbeats - HEARTBEAT_ALLOWANCE)

    def _is_acceptable(self, text: str, result: VariantResult, current: Version) -> bool:
        return (
            result.is_complete
            and not result.errors
            and not Counter(result.warnings) - self._warnings
            and result.heartbeats <= self._get_heartbeat_limit(current)
            and _count_long_lines(text) <= _count_long_lines(self.original.text)
        )

    def _measure(self, texts: list[str], command: OpenCommand | None = None) -> list[VariantResult]:
        deadline = time.monotonic() + MEASUREMENT_SECONDS
        return (command or self._command).check_variants(texts, deadline, run_linters=True)

    def _is_verified(self, text: str) -> bool:
        check = verify_edit(self._command.focus, None, self._command.create_source(text))
        is_sound = not (check.rejection_reason or check.has_sorry or check.error_count)
        return (
            is_sound
            and not check.new_warning
            and all(n in self._assumptions for n in check.admitted)
        )

    @cached_property
    def _assumptions(self) -> tuple[str, ...]:
        focus = self._command.focus
        return verify_edit(focus, None, focus.document.source).admitted


def _count_long_lines(text: str) -> int:
    return sum(len(line) > MAX_LINE_LENGTH for line in text.split("\n"))
