"""One session that serves an event loop: a call at a time, and each can be cancelled."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from threading import Thread
from typing import Any

from leantraj.api.session import Session
from leantraj.servers.cancellation import CancellableJob, Cancelled

Call = tuple[CancellableJob, Callable[[Session], Any], Future]


class SessionExecutor:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._calls: SimpleQueue[Call | None] = SimpleQueue()

    async def submit[T](self, work: Callable[[Session], T]) -> T:
        job, future = CancellableJob(), Future[T]()
        self._calls.put((job, work, future))
        try:
            return await asyncio.wrap_future(future)
        except asyncio.CancelledError:
            job.cancel()
            raise

    def serve_calls(self, loop: Callable[[], None]) -> None:
        """Run calls until `loop` ends. It gets another thread, as signals reach only this one."""

        def run_loop() -> None:
            try:
                loop()
            finally:
                self._calls.put(None)

        Thread(target=run_loop, daemon=True).start()
        for job, work, future in iter(self._calls.get, None):
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(job.run(self._session, work))
                except Cancelled:
                    future.set_result(None)
                except Exception as error:
                    future.set_exception(error)
