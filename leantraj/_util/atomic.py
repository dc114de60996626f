"""Files that appear whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

PARTIAL = ".partial"


def get_partial_path(path: Path) -> Path:
    """A hidden neighbour of `path`, which readers of the directory pass over."""
    return path.with_name(f".{path.name}.{os.getpid()}{PARTIAL}")


@contextmanager
def open_atomic(path: Path) -> Iterator[BinaryIO]:
    """A new file that takes the place of `path` if the block ends normally."""
    partial = get_partial_path(path)
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
