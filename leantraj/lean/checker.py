"""Asking Lean about a goal, and running candidates on it."""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import inf
from typing import Protocol

import msgspec

from leantraj._util.processes import exceeds_memory
from leantraj.core.errors import LeantrajError
from leantraj.core.goal import GoalInfo
from leantraj.lean.document import Focus
from leantraj.lean.protocol import (
    Check,
    Cursor,
    FindCounterexamples,
    GoalRequest,
    Inspect,
    LimitedTactic,
    Move,
    Prefetch,
    TacticResult,
)
from leantraj.lean.worker import LeanCrash, LeanTimeout, OnPart

#: The time limit of each candidate. The heartbeat limit stops nearly all of them sooner.
DEFAULT_TIMEOUT_SECONDS = 5.0
#: How long after its time limit a candidate that ignores the cancel token is killed.
KILL_DELAY_SECONDS = 1.5
#: For work that belongs to no candidate, such as building a lemma index.
PREPARATION_TIMEOUT_SECONDS = 600.0
#: An axiom check may have to elaborate the earlier proofs that a candidate uses.
AXIOM_CHECK_TIMEOUT_SECONDS = 120.0
THREADS_VARIABLE = "LEANTRAJ_THREADS"
_DEFAULT_THREAD_COUNT, _MAX_THREAD_COUNT = 16, 256
#: A worker that holds more after a cancelled candidate is restarted.
_MAX_RETAINED_GIGABYTES = 1.5
_RESULT_DECODER = msgspec.json.Decoder(TacticResult | None)


class Transport(Protocol):
    """The connection to the process that runs the checker: a worker, or the editor's Lean."""

    def send_request[T](
        self,
        request: GoalRequest[T],
        *,
        timeout: float | None = None,
        on_part: OnPart | None = None,
    ) -> T: ...

    def release_memory(self) -> None:
        """Free the memory that a cancelled candidate allocated."""


@dataclass(frozen=True)
class WorkerTransport:
    """One run of the proof that is open in a worker."""

    focus: Focus
    run: int

    def send_request[T](
        self,
        request: GoalRequest[T],
        *,
        timeout: float | None = None,
        on_part: OnPart | None = None,
    ) -> T:
        request = msgspec.structs.replace(request, cursor=Cursor(self.focus.id, self.run))
        return self.focus.send_request(request, timeout=timeout, on_part=on_part)

    def release_memory(self) -> None:
        worker = self.focus.document.imports.running_worker
        if worker and exceeds_memory(worker.process.pid, _MAX_RETAINED_GIGABYTES):
            worker.close()


@dataclass(frozen=True)
class Checker:
    """The goals that `path` leads to from the cursor."""

    transport: Transport
    timeout_seconds: float = DEFAULT_TIMEOUT_SECONDS
    path: tuple[Move, ...] = ()
    #: On the monotonic clock. A candidate that has not finished by then is a timeout.
    deadline: float = inf

    def apply_tactic(self, tactic: str, goal_index: int | None = None) -> Checker:
        return replace(self, path=(*self.path, Move(tactic, goal_index)))

    def send_request[T](
        self,
        request: GoalRequest[T],
        *,
        timeout: float | None = None,
        on_part: OnPart | None = None,
        thread_count: int | None = None,
    ) -> T:
        request = msgspec.structs.replace(
            request,
            path=self.path,
            timeout_seconds=self.timeout_seconds,
            thread_count=thread_count or get_thread_count(),
        )
        return self.transport.send_request(request, timeout=timeout, on_part=on_part)

    def inspect_goal(
        self,
        premise_count: int = 0,
        retrieved_names: Sequence[str] = (),
        *,
        with_terms: bool = False,
    ) -> GoalInfo:
        return self.send_request(Inspect(premise_count, tuple(retrieved_names), with_terms))

    def run_tactic(
        self, tactic: str, heartbeats: int | None = None, *, explain: bool = False
    ) -> TacticResult:
        return self.run_tactics([LimitedTactic(tactic, heartbeats)], explain=explain)[0]

    def run_tactics(
        self,
        candidates: Sequence[LimitedTactic],
        *,
        explain: bool = False,
        stop_when_closed: bool = False,
        prefetch: Prefetch | None = None,
        on_result: Callable[[TacticResult], None] | None = None,
    ) -> list[TacticResult]:
        """A result for each candidate, even if another one hangs or crashes Lean."""
        results: list[TacticResult] = []
        has_started = is_sequential = False

        def receive_part(part: msgspec.Raw) -> float:
            nonlocal has_started
            has_started = True
            if result := _RESULT_DECODER.decode(part):
                results.append(result)
                if on_result:
                    on_result(result)
            prefetch_seconds = AXIOM_CHECK_TIMEOUT_SECONDS if is_finished() else 0
            return self.timeout_seconds + KILL_DELAY_SECONDS + prefetch_seconds

        def is_finished() -> bool:
            is_closed = stop_when_closed and any(result.closes for result in results[-1:])
            return is_closed or len(results) == len(candidates)

        while not is_finished():
            pending = list(candidates[len(results) :])
            if (seconds := self.deadline - time.monotonic()) <= 0:
                return results + [_create_timeout(candidate.tactic) for candidate in pending]
            total_seconds = None if seconds == inf else seconds
            request = Check(pending, explain, stop_when_closed, prefetch, total_seconds)
            thread_count, has_started = 1 if is_sequential else get_thread_count(), False
            try:
                self.send_request(
                    request,
                    timeout=PREPARATION_TIMEOUT_SECONDS,
                    on_part=receive_part,
                    thread_count=thread_count,
                )
            except (LeanTimeout, LeanCrash) as error:
                if not has_started:  # No candidate caused a failure to reach the goal.
                    raise
                # Any thread may have caused a crash, so they run one at a time until it recurs.
                is_sequential = isinstance(error, LeanCrash) and thread_count > 1
                if not is_finished() and not is_sequential:
                    results.append(_convert_failure(candidates[len(results)].tactic, error))
        if any(result.status == "timeout" and not result.heartbeats for result in results):
            self.transport.release_memory()
        return results

    def find_counterexample(self) -> str | None:
        """Values that refute the main goal."""
        return self.find_counterexamples([None])[0]

    def find_counterexamples(self, tactics: Sequence[str | None]) -> list[str | None]:
        """For each tactic, values that refute one of the goals that it opens."""
        if not tactics:
            return []
        timeout = len(tactics) * self.timeout_seconds + KILL_DELAY_SECONDS
        try:
            return self.send_request(FindCounterexamples(list(tactics)), timeout=timeout)
        except LeanTimeout, LeanCrash:
            return [None] * len(tactics)


def get_thread_count() -> int:
    """How many candidates run at once. No result depends on it."""
    default = min(os.process_cpu_count() or 1, _DEFAULT_THREAD_COUNT)
    value = os.environ.get(THREADS_VARIABLE) or str(default)
    if not (value.isdecimal() and 1 <= int(value) <= _MAX_THREAD_COUNT):
        raise LeantrajError(
            f"{THREADS_VARIABLE} is {value!r}. Set it to a number from 1 to {_MAX_THREAD_COUNT}."
        )
    return int(value)


def _create_timeout(tactic: str) -> TacticResult:
    return TacticResult("timeout", tactic, "it exceeded the timeout")


def _convert_failure(tactic: str, error: LeanTimeout | LeanCrash) -> TacticResult:
    if isinstance(error, LeanTimeout):
        return _create_timeout(tactic)
    return TacticResult("error", tactic, f"it ended the Lean process: {error}")
