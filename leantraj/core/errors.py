"""Errors that users are meant to read."""

import shlex
import sys
from importlib.util import find_spec

EXTRA_MODULES = {
    "train": ("torch", "onnxscript", "sklearn"),
    "umap": ("umap",),
    "ray": ("ray",),
    "mcp": ("mcp",),
    "llm": ("openai",),
}


class LeantrajError(Exception):
    """A failure whose message gives the cause and then the next action."""


def require_extra(extra: str, *modules: str) -> None:
    """Fail with the install command unless `modules`, or all those of `extra`, are installed."""
    for module in modules or EXTRA_MODULES[extra]:
        if find_spec(module) is None:
            command = f'pip install ".[{extra}]"'
            if find_spec("pip") is None:
                command = f"uv {command} --python {shlex.quote(sys.executable)}"
            raise LeantrajError(
                f"This needs {module}, which is not installed. "
                f"In your clone of leantraj, run: {command}"
            )
