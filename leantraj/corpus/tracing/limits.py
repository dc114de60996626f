"""Time and memory limits for Lean processes.

Memory is private memory. Lean maps gigabytes of `.olean` files, which all its processes share.
"""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import psutil

from leantraj._util.processes import GIGABYTE, exceeds_memory, kill_process_tree
from leantraj.core.errors import LeantrajError

_MEMORY_PER_JOB = 2 * GIGABYTE


@dataclass(frozen=True)
class Limits:
    """Resource limits for one module."""

    seconds: float = 1800
    gigabytes: float = 16

    def find_violation(self, pid: int, seconds: float) -> str | None:
        if seconds > self.seconds:
            return f"Lean exceeded the timeout of {self.seconds:g} s. Increase --timeout."
        if exceeds_memory(pid, self.gigabytes):
            return f"Lean exceeded the memory limit of {self.gigabytes:g} GB. Increase --memory."
        return None


def get_default_job_count() -> int:
    cores = os.process_cpu_count()
    return max(1, min(cores or 1, psutil.virtual_memory().available // _MEMORY_PER_JOB))


@contextmanager
def poll_in_background(callback: Callable[[], None], seconds: float = 0.5) -> Iterator[None]:
    """Call `callback` every `seconds`, on another thread, while the block runs."""
    stop_event = threading.Event()

    def poll() -> None:
        while not stop_event.wait(seconds):
            callback()

    thread = threading.Thread(target=poll, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop_event.set()
        thread.join()


@contextmanager
def enforce_process_limits(pid: int, limits: Limits, stop: threading.Event) -> Iterator[None]:
    """Kill the process if it exceeds `limits` or `stop` is set, and then fail with the reason."""
    start = time.monotonic()
    reasons = []

    def callback() -> None:
        violation = limits.find_violation(pid, time.monotonic() - start)
        if reason := "Tracing was interrupted." if stop.is_set() else violation:
            reasons.append(reason)
            kill_process_tree(pid)

    try:
        with poll_in_background(callback):
            yield
    except LeantrajError:
        if not reasons:
            raise
    if reasons:
        raise LeantrajError(reasons[0])
