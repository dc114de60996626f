"""Child processes that never outlive the call, or the object, that started them."""

import os
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

GIGABYTE = 10**9


class OwnedProcess(subprocess.Popen[Any]):
    """A process group that is killed by `close`, or when this process dies, even by SIGKILL."""

    def __init__(self, command: Sequence[str | Path], **options: Any) -> None:
        super().__init__(command, start_new_session=True, **options)
        self._watchdog = None
        if os.name == "posix":
            # `read` returns when the write end of its pipe, which only this process has, closes.
            self._watchdog = subprocess.Popen(
                ["/bin/sh", "-c", f"read _; kill -9 -{self.pid}"],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )

    def close(self) -> None:
        if self.poll() is None:
            kill_process_tree(self.pid)
        if self._watchdog:
            self._watchdog.communicate(b"\n")
            self._watchdog = None
        self.wait()

    def __exit__(self, *exception: Any) -> None:
        self.close()
        super().__exit__(*exception)


def list_process_tree(pid: int) -> list[psutil.Process]:
    """The process `pid` and its descendants, or nothing if it has ended."""
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        return [process, *process.children(recursive=True)]
    return []


def kill_process_tree(pid: int) -> None:
    for process in list_process_tree(pid):
        with suppress(psutil.Error):
            process.kill()


def measure_private_gigabytes(process: psutil.Process) -> float:
    """Memory without mapped files. Lean maps gigabytes of `.olean` files, which are shared."""
    with suppress(psutil.Error):
        memory = process.memory_info()
        if psutil.LINUX:
            return (memory.rss - memory.shared) / GIGABYTE
        with suppress(psutil.AccessDenied):  # macOS requires privileges for the exact figure.
            return process.memory_full_info().uss / GIGABYTE
        return memory.rss / GIGABYTE
    return 0.0


def exceeds_memory(pid: int, limit_gigabytes: float) -> bool:
    return any(measure_private_gigabytes(p) > limit_gigabytes for p in list_process_tree(pid))
