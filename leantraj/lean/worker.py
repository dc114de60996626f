"""One Lean process, which imports once and then answers requests."""

import queue
import secrets
import subprocess
import tempfile
import threading
import time
import weakref
from collections.abc import Callable
from math import inf
from pathlib import Path
from typing import IO, Any

import msgspec

from leantraj._util.processes import OwnedProcess, exceeds_memory
from leantraj.core.errors import LeantrajError
from leantraj.lean.build import ensure_worker_program
from leantraj.lean.commands import MEMORY_VARIABLE, POLL_INTERVAL_SECONDS, get_memory_limit
from leantraj.lean.protocol import DocumentText, Load, Reply, Request
from leantraj.lean.workspace import Setup, Workspace

#: conda-forge's Lean allocates through glibc, whose default cache of 7 blocks a size is far too
#: small for it. This saves a sixth of the time.
TUNING = {"GLIBC_TUNABLES": "glibc.malloc.tcache_count=2000"}
_REPLY_DECODER = msgspec.json.Decoder(Reply)

#: Receives a part of a result. If it returns a number of seconds, the timeout restarts with that.
type OnPart = Callable[[msgspec.Raw], float | None]


class LeanCrash(LeantrajError):
    """The process ended in the middle of a request."""


class LeanTimeout(LeantrajError):
    """A request exceeded its time limit, and the process was killed."""


class _TimeLimit:
    def __init__(self, seconds: float | None) -> None:
        self.seconds = inf if seconds is None else seconds
        self.deadline = time.monotonic() + self.seconds

    def __lt__(self, other: _TimeLimit) -> bool:
        return self.deadline < other.deadline


class Worker:
    def __init__(
        self,
        workspace: Workspace,
        setup: Setup | None = None,
        memory_gigabytes: float | None = None,
    ) -> None:
        self.workspace = workspace
        stack = (setup or {}).get("stackKilobytes")
        self._memory_gigabytes = memory_gigabytes or get_memory_limit()
        self._next_memory_check = time.monotonic() + POLL_INTERVAL_SECONDS
        #: The line that the current request last reported.
        self._line: int | None = None
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        marker = secrets.token_hex(8)
        self.process = OwnedProcess(
            [ensure_worker_program(workspace.toolchain), workspace.toolchain.prefix, marker],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            cwd=workspace.root,
            env=TUNING
            | workspace.get_environment()
            | ({"LEAN_STACK_SIZE_KB": stack} if stack else {}),
        )
        self._replies: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        arguments = (self.process.stdout, marker.encode(), self._replies)
        threading.Thread(target=_read_replies, args=arguments, daemon=True).start()
        self.close = weakref.finalize(self, _shutdown_worker, self.process, self._log)

    def __enter__(self) -> Worker:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def is_alive(self) -> bool:
        return self.process.poll() is None

    def load_imports(
        self, file: Path, source: str, setup: Setup, timeout: float | None = None
    ) -> None:
        """Import what `source` imports."""
        options = [
            (name, str(value).lower() if isinstance(value, bool) else str(value))
            for name, value in setup.get("options", {}).items()
        ]
        request = Load(DocumentText(str(file), source), setup, options)
        if errors := self.send_request(request, timeout=timeout):
            self.close()
            raise LeantrajError(
                f"Lean cannot load the imports of {file.name}: {errors[0]}\n"
                "Check the import lines, and that the file is in a Lake project that provides them."
            )

    def send_request[T](
        self,
        request: Request[T],
        *,
        timeout: float | None = None,
        tactic_timeout: float | None = None,
        on_part: OnPart | None = None,
    ) -> T:
        """Send a request and wait for its result. Any exception meanwhile kills the process.

        `tactic_timeout` limits each tactic whose position the worker reports.
        """
        request_limit = limit = _TimeLimit(timeout)
        self._line = None
        try:
            self._write_request(request)
            while (reply := self._receive_reply(limit)).kind in ("part", "position"):
                if reply.kind == "position":
                    self._line, is_tactic = msgspec.json.decode(reply.value)
                    limit = min(request_limit, _TimeLimit(tactic_timeout if is_tactic else None))
                elif on_part and (seconds := on_part(reply.value)) is not None:
                    request_limit = limit = _TimeLimit(seconds)
        except BaseException:
            self.close()
            raise
        if reply.kind == "missing":
            raise LeantrajError(
                f"This feature does not build with Lean {self.workspace.toolchain.version}."
                " `leantraj doctor` shows why. Try --toolchain 4.33.0."
            )
        if reply.kind == "failure":
            message = msgspec.json.decode(reply.value)
            raise LeantrajError(
                f"Lean failed: {message}\nCheck that `lake build` accepts the file."
            )
        return request.decode_result(reply.value)

    def _write_request(self, request: Request[Any]) -> None:
        assert self.process.stdin is not None
        try:
            self.process.stdin.write(msgspec.json.encode(request) + b"\n")
            self.process.stdin.flush()
        except BrokenPipeError, ValueError:
            raise self._create_crash_error() from None

    def _receive_reply(self, limit: _TimeLimit) -> Reply:
        location = f" on line {self._line}" if self._line else ""
        while True:
            if time.monotonic() > self._next_memory_check:
                self._next_memory_check = time.monotonic() + POLL_INTERVAL_SECONDS
                if exceeds_memory(self.process.pid, self._memory_gigabytes):
                    raise LeanCrash(
                        f"Lean exceeded the memory limit of {self._memory_gigabytes:g} GB"
                        f"{location}. Look for a tactic that does not terminate, or raise "
                        f"{MEMORY_VARIABLE}."
                    )
            if time.monotonic() > limit.deadline and self._replies.empty():
                raise LeanTimeout(
                    f"Lean exceeded the time limit of {limit.seconds:.0f} s{location}. Look "
                    "for a tactic that does not terminate, or allow more with --timeout."
                )
            try:
                line = self._replies.get(timeout=POLL_INTERVAL_SECONDS)
            except queue.Empty:
                if not self.is_alive:  # A child of the worker may hold its output open.
                    self.process.close()
                continue
            if line is None:
                raise self._create_crash_error()
            return _REPLY_DECODER.decode(line)

    def _create_crash_error(self) -> LeanCrash:
        status, last_line = self.process.wait(), ""
        if not self._log.closed:
            self._log.seek(0)
            last_line = self._log.read().decode(errors="replace").strip().rpartition("\n")[2][:200]
        return LeanCrash(
            f"Lean crashed with status {status}{f': {last_line}' if last_line else ''}. "
            "Check that plain `lean` accepts the file and that there is enough memory."
        )


def _read_replies(
    stream: IO[bytes], marker: bytes, replies: queue.SimpleQueue[bytes | None]
) -> None:
    with stream:
        for line in stream:
            if marker in line and line.endswith(b"\n"):
                replies.put(line.rpartition(marker)[2])
    replies.put(None)


def _shutdown_worker(process: OwnedProcess, log: IO[bytes]) -> None:
    process.close()
    log.close()
    if process.stdin:
        process.stdin.raw.close()  # type: ignore[attr-defined]
