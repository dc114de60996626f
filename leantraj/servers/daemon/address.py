"""Where a daemon listens. Commands share one only if it would answer as they do alone."""

import os
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path

from leantraj.core.errors import LeantrajError

PACKAGE = Path(__file__).parents[2]
KEEP_WARM = "LEANTRAJ_KEEP_WARM"
#: It identifies the message format, so that `stop` never contacts a daemon with another one.
SOCKET_SUFFIX = ".socket"
#: The variables that choose a Lean, configure it, or move the cache.
_SIGNIFICANT_VARIABLES = ("PATH", "HOME", "XDG_CACHE_HOME", "LEAN", "LAKE", "ELAN")


def get_private_directory() -> Path:
    """Whoever can write here can run code as the user, so nobody else may."""
    directory = Path(tempfile.gettempdir()) / f"leantraj-{os.getuid()}"
    directory.mkdir(mode=0o700, exist_ok=True)
    status = directory.lstat()
    if not stat.S_ISDIR(status.st_mode) or status.st_uid != os.getuid() or status.st_mode & 0o077:
        raise LeantrajError(
            f"{directory} is accessible to other users, so no daemon is started. Remove it."
        )
    return directory


def compute_address(*identity: object) -> Path:
    variables = sorted(
        item
        for item in os.environ.items()
        if item[0].startswith(_SIGNIFICANT_VARIABLES) and item[0] != KEEP_WARM
    )
    key = repr((identity, variables, sys.executable, sorted(_list_installed_files())))
    return get_private_directory() / f"{sha256(key.encode()).hexdigest()[:16]}{SOCKET_SUFFIX}"


def _list_installed_files() -> Iterator[tuple[str, int]]:
    """An upgrade of the code or the models gets a new daemon."""
    for directory, children, names in os.walk(PACKAGE):
        children[:] = [child for child in children if child != "__pycache__"]
        for name in names:
            yield f"{directory}/{name}", Path(directory, name).lstat().st_mtime_ns


@contextmanager
def try_lock(address: Path) -> Iterator[bool]:
    """Whether the caller has `address` to itself: to start its daemon, use it or stop it."""
    import fcntl

    with address.with_suffix(".lock").open("w") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            is_free = True
        except BlockingIOError:
            is_free = False
        yield is_free
