"""What a package's lakefile says about its libraries and about Lean's arguments."""

import argparse
import tomllib
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from typing import Any

from leantraj._util.cache import ensure_cached, get_cache_directory
from leantraj.lean.module_names import unquote_module_name

Lakefile = dict[str, Any]


def read_lakefile(package: Path, translate: Callable[[Path], object]) -> Lakefile:
    """The lakefile as TOML. `translate` converts a `lakefile.lean`, once for each version of it."""
    script = package / "lakefile.lean"
    file = script.with_suffix(".toml")
    if script.is_file():
        directory = (
            get_cache_directory() / "lakefiles" / sha256(script.read_bytes()).hexdigest()[:16]
        )
        file = ensure_cached(directory, lambda _: translate(directory / file.name)) / file.name
    return tomllib.loads(file.read_text(encoding="utf-8-sig"))


def parse_lean_arguments(lakefile: Lakefile, module: str) -> argparse.Namespace:
    """The `moreLeanArgs` and `weakLeanArgs` for `module`, which `lake setup-file` omits."""
    targets = [*lakefile.get("lean_lib", []), *lakefile.get("lean_exe", [])]
    owners = [lakefile, *[target for target in targets if _has_module(target, module)][-1:]]
    keys = ("weakLeanArgs", "moreLeanArgs")
    arguments = [value for key in keys for owner in owners for value in owner.get(key, [])]
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    parser.add_argument("-D", action="append", default=[], dest="options")
    parser.add_argument("--load-dynlib", action="append", default=[], dest="dynlibs")
    parser.add_argument("--plugin", action="append", default=[], dest="plugins")
    parser.add_argument("-s", "--tstack", dest="stack_kilobytes")
    return parser.parse_known_args(arguments)[0]


def _has_module(target: Lakefile, module: str) -> bool:
    roots = target.get("roots", [target.get("root", target["name"])])
    globs = [glob.removesuffix(".*").removesuffix(".+") for glob in target.get("globs", [])]
    return any(
        f"{unquote_module_name(module)}.".startswith(f"{unquote_module_name(name)}.")
        for name in roots + globs
    )
