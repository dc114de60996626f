"""Several sessions, for running independent problems in parallel."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

from leantraj.api.session import PathLike, Session


class SessionPool:
    """`size` threads, one a core by default, each with a session and so a Lean of its own."""

    def __init__(
        self, folder: PathLike = ".", size: int | None = None, *, toolchain: str | None = None
    ) -> None:
        self._size = size or os.process_cpu_count() or 1
        self._executor = ThreadPoolExecutor(self._size)
        self._sessions: dict[int, Session] = {}
        self._directory, self._toolchain = folder, toolchain

    def __enter__(self) -> SessionPool:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def map[T, R](self, function: Callable[[Session, T], R], items: Iterable[T]) -> Iterator[R]:
        """`function(session, item)` for each item, in order. A goal belongs to its session."""

        def call_function(item: T) -> R:
            thread_id = threading.get_ident()
            if thread_id not in self._sessions:
                self._sessions[thread_id] = Session(self._directory, toolchain=self._toolchain)
            return function(self._sessions[thread_id], item)

        return self._executor.map(call_function, items, buffersize=4 * self._size)

    def close(self) -> None:
        """Waits for the calls that are running, and drops the others."""
        self._executor.shutdown(cancel_futures=True)
        for session in self._sessions.values():
            session.close()
