"""Running Lean's programs under the default time and memory limits."""

import os
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from leantraj._util.processes import OwnedProcess, exceeds_memory
from leantraj.core.errors import LeantrajError

MEMORY_VARIABLE = "LEANTRAJ_MEMORY_GB"
DEFAULT_MEMORY_GIGABYTES = 8.0
#: For a command that may build a project's imports or download a toolchain.
DEFAULT_TIMEOUT_SECONDS = 7200.0
POLL_INTERVAL_SECONDS = 0.25


def get_memory_limit() -> float:
    """The private memory, in gigabytes, that one Lean process may use."""
    value = os.environ.get(MEMORY_VARIABLE) or DEFAULT_MEMORY_GIGABYTES
    with suppress(ValueError):
        if float(value) > 0:
            return float(value)
    raise LeantrajError(
        f"{MEMORY_VARIABLE} is {value!r}. Set it to a positive number, or unset it."
    )


def run_process(
    command: Sequence[str | Path],
    *,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    stdin: str = "",
    is_limited: bool = True,
) -> subprocess.CompletedProcess[str]:
    """Run `command` and capture its output. Without `is_limited`, the caller enforces limits."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    deadline, memory_limit = time.monotonic() + DEFAULT_TIMEOUT_SECONDS, get_memory_limit()
    name = Path(command[0]).name
    with OwnedProcess(
        command, cwd=cwd, env=env, encoding="utf-8", errors="replace", **pipes
    ) as process:
        unsent: str | None = stdin
        while True:
            with suppress(subprocess.TimeoutExpired):
                stdout, stderr = process.communicate(unsent, POLL_INTERVAL_SECONDS)
                return subprocess.CompletedProcess(command, process.returncode, stdout, stderr)
            unsent = None
            if is_limited and time.monotonic() > deadline:
                raise LeantrajError(
                    f"`{name}` exceeded the time limit of {DEFAULT_TIMEOUT_SECONDS:g} s. "
                    "Run `lake build` yourself, and then run this command again."
                )
            if is_limited and exceeds_memory(process.pid, memory_limit):
                raise LeantrajError(
                    f"`{name}` exceeded the memory limit of {memory_limit:g} GB. Look for a "
                    f"tactic that does not terminate, or raise {MEMORY_VARIABLE}."
                )
