"""Work on a session that another thread can cancel, as Ctrl-C would."""

import os
import signal
import threading
from collections.abc import Callable

from leantraj.api.session import Session


class Cancelled(BaseException):
    """Like `KeyboardInterrupt`, it passes every `except Exception`."""


class CancellableJob:
    """One use of a session. `run` belongs to the main thread, as signals do."""

    def __init__(self) -> None:
        self._is_running = self._is_cancelled = False

    def run[T](self, session: Session, work: Callable[[Session], T]) -> T:
        if os.name == "posix":
            signal.signal(signal.SIGUSR1, self._raise_if_cancelled)
        if self._is_cancelled:
            raise Cancelled
        try:
            self._is_running = True
            try:
                self._raise_if_cancelled()
                return work(session)
            finally:
                self._is_running = False
        except Cancelled:
            # It may have stopped anywhere, so no Lean process can be trusted to be idle.
            session.close()
            raise

    def cancel(self) -> None:
        self._is_cancelled = True
        if self._is_running and os.name == "posix":
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGUSR1)

    def _raise_if_cancelled(self, *_: object) -> None:
        if self._is_running and self._is_cancelled:
            self._is_running = False
            raise Cancelled
