"""Checking the attempts at one statement, in a session that belongs to the calling thread."""

import threading
import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from msgspec import Struct, structs

from leantraj.api.session import Session
from leantraj.core.errors import LeantrajError
from leantraj.core.results import AttemptVerdict, VerifiedAttempt
from leantraj.lean.locate import StatementError
from leantraj.lean.worker import LeanCrash, LeanTimeout
from leantraj.prover.attempts import MAX_ERROR_CHARACTERS, AttemptChecker


class AttemptRow(Struct):
    name: str
    statement: str
    proof: str
    header: str | None = None


class InputRow(Struct, frozen=True):
    index: int
    digest: str
    attempt: AttemptRow | None = None
    #: Why there is no `attempt`.
    error: str = ""


class Batch(Struct, frozen=True):
    project: Path
    toolchain: str | None
    timeout_seconds: float
    default_header: str
    #: All malformed, or all with one header and statement.
    rows: tuple[InputRow, ...]


class BatchChecker:
    def __init__(self) -> None:
        self._sessions: dict[object, Session] = {}

    def close(self) -> None:
        for session in list(self._sessions.values()):
            session.close()

    def check_batch(self, batch: Batch, stop: threading.Event) -> list[VerifiedAttempt]:
        results, start_time = [], time.monotonic()
        for row, verdict in zip(batch.rows, self._generate_verdicts(batch), strict=True):
            name, seconds = row.attempt.name if row.attempt else None, time.monotonic() - start_time
            fields = structs.asdict(verdict)
            results.append(
                VerifiedAttempt(row.index, name, round(seconds, 3), row.digest, **fields)
            )
            start_time += seconds
            if stop.is_set():
                break
        return results

    def _generate_verdicts(self, batch: Batch) -> Iterator[AttemptVerdict]:
        attempts = [row.attempt for row in batch.rows if row.attempt]
        if not attempts:
            yield from (AttemptVerdict(status="malformed", error=row.error) for row in batch.rows)
            return
        key = (threading.get_ident(), batch.project, batch.toolchain)
        session = self._sessions.setdefault(key, Session(batch.project, toolchain=batch.toolchain))
        own_header, statement = attempts[0].header, attempts[0].statement
        header = batch.default_header if own_header is None else own_header
        try:
            goal = session.open_statement(statement, header).open_goal
            checker = AttemptChecker(goal.checker, statement)
        except LeantrajError as error:
            # Imports that all rows share and that do not load are no property of one row.
            if own_header is None and not isinstance(error, StatementError):
                raise
            message = str(error)[:MAX_ERROR_CHARACTERS]
            yield from [AttemptVerdict(status="invalid_statement", error=message)] * len(attempts)
            return
        for attempt in attempts:
            try:
                yield checker.check_attempt(attempt.proof, batch.timeout_seconds)
            except LeanTimeout as error:
                yield AttemptVerdict(status="timeout", error=str(error))
            except LeanCrash as error:
                yield AttemptVerdict(status="failed", error=str(error))


@cache
def _get_process_checker() -> BatchChecker:
    return BatchChecker()


def check_remote_batch(batch: Batch) -> list[VerifiedAttempt]:
    """Ray reuses its worker processes, so each imports a header once."""
    return _get_process_checker().check_batch(batch, threading.Event())
