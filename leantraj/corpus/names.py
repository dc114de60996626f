"""Module names."""

from collections.abc import Sequence
from pathlib import PurePath


def is_selected(module: str, prefixes: Sequence[str]) -> bool:
    """Whether `module` is one of `prefixes` or lies below one. Choosing none chooses all."""
    return not prefixes or any(f"{module}.".startswith(f"{name}.") for name in prefixes)


def path_to_module_name(relative: PurePath) -> str:
    """`A.B` for `A/B.lean`."""
    return ".".join(relative.with_suffix("").parts)
