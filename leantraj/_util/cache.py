"""The user's cache, whose directories appear whole or not at all."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

import platformdirs

_COMPLETE = ".complete"


def get_cache_directory() -> Path:
    """`LEANTRAJ_CACHE`, or the platform's cache directory."""
    return Path(
        os.environ.get("LEANTRAJ_CACHE") or platformdirs.user_cache_dir("leantraj")
    ).resolve()


def is_complete(directory: Path) -> bool:
    return (directory / _COMPLETE).exists()


def ensure_cached(directory: Path, build: Callable[[Path], object]) -> Path:
    """Fill `directory` by `build` unless that has succeeded before.

    A lock keeps concurrent callers apart, and what an interrupted one left is thrown away.
    """
    if not is_complete(directory):
        from filelock import FileLock

        directory.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{directory}.lock"):
            if not is_complete(directory):
                shutil.rmtree(directory, ignore_errors=True)
                directory.mkdir()
                build(directory)
                (directory / _COMPLETE).touch()
    return directory
