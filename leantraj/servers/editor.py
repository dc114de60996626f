"""The Python side of `traj?`. The editor's Lean is at the other end of stdin and stdout."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import msgspec

from leantraj.core.errors import LeantrajError
from leantraj.lean import protocol

if TYPE_CHECKING:
    from leantraj.api.session import Session
    from leantraj.lean.checker import Transport
    from leantraj.lean.worker import OnPart


def read_query() -> protocol.EditorQuery:
    with _report_version_mismatch():
        return msgspec.json.decode(_read_reply().value, type=protocol.EditorQuery)


def answer_query(session: Session, query: protocol.EditorQuery) -> None:
    from leantraj.api.editor import suggest_in_editor

    result = suggest_in_editor(session, query, EditorTransport)
    suggestions = [protocol.EditorSuggestion(s.tactic, s.reason) for s in result.suggestions]
    _write_request(protocol.ShowSuggestions(suggestions, result.notes))


@dataclass(frozen=True)
class EditorTransport:
    """The editor's process cannot be killed, so only Lean's cancellation enforces timeouts."""

    #: A worker at the same goal. It is compiled, while the editor interprets the checker, and it
    #: can elaborate the command again.
    worker: Transport | None

    def send_request[T](
        self,
        request: protocol.GoalRequest[T],
        *,
        timeout: float | None = None,
        on_part: OnPart | None = None,
    ) -> T:
        if self.worker and isinstance(request, protocol.Inspect | protocol.CheckRecursion):
            return self.worker.send_request(request, timeout=timeout)  # type: ignore[return-value]
        _write_request(request)
        with _report_version_mismatch():
            while (reply := _read_reply()).kind == "part":
                if on_part:
                    on_part(reply.value)
            if reply.kind == "failure":
                raise LeantrajError(f"Lean failed: {msgspec.json.decode(reply.value)}")
            return request.decode_result(reply.value)

    def release_memory(self) -> None:
        """Lean frees the memory of a cancelled candidate by itself."""


def _write_request(request: protocol.Request[Any]) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(request) + b"\n")
    sys.stdout.buffer.flush()


def _read_reply() -> protocol.Reply:
    line = sys.stdin.buffer.readline()
    if not line.endswith(b"\n"):
        raise LeantrajError(
            "Lean closed the connection. Only the tactic `traj?` runs this command."
        )
    return msgspec.json.decode(line, type=protocol.Reply)


@contextmanager
def _report_version_mismatch() -> Iterator[None]:
    try:
        yield
    except msgspec.DecodeError as error:
        raise LeantrajError(
            f"The Lean and Python sides of leantraj do not match ({error}). In the project's "
            "directory, run: uv tool install --force --python 3.14 .lake/packages/leantraj"
        ) from None
