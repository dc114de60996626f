"""Importing third-party libraries with their telemetry disabled."""

import os
from importlib import import_module
from types import ModuleType
from typing import Literal

#: Each library reads its variable when it is initialized, and child processes inherit it.
_OPT_OUT_VARIABLES = {
    "onnxruntime": ("ORT_DISABLE_TELEMETRY", "1"),
    "ray": ("RAY_USAGE_STATS_ENABLED", "0"),
    "huggingface_hub": ("HF_HUB_DISABLE_TELEMETRY", "1"),
}


def import_without_telemetry(name: Literal["onnxruntime", "ray", "huggingface_hub"]) -> ModuleType:
    """Import the library `name`. An opt-out variable that the user has set is kept."""
    os.environ.setdefault(*_OPT_OUT_VARIABLES[name])
    return import_module(name)
