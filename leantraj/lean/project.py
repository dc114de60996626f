"""Finding the Lake project that a path belongs to."""

from pathlib import Path

LAKEFILES = ("lakefile.toml", "lakefile.lean")


def find_project_root(start: Path) -> Path | None:
    """The nearest directory with a lakefile. A dependency belongs to the project that uses it."""
    start = start.resolve()
    if ".lake" in start.parts:
        start = Path(*start.parts[: start.parts.index(".lake")])
    directories = (start, *start.parents)
    return next((f for f in directories if any((f / name).is_file() for name in LAKEFILES)), None)
