"""Choosing the Lean to run."""

import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from leantraj._util.cache import is_complete
from leantraj._util.credentials import redact_urls
from leantraj._util.terminal import print_notice
from leantraj.core.errors import LeantrajError
from leantraj.lean import install
from leantraj.lean.commands import run_process

_VERSION = re.compile(r"(\d+)\.(\d+)\.(\d+)(?:-[\w.-]+)?")
#: The oldest supported release, and the newest whose changes have been reviewed.
MIN_VERSION, MAX_KNOWN_VERSION = (4, 27), (4, 37)


@dataclass(frozen=True)
class Toolchain:
    prefix: Path
    version: str
    commit: str

    @classmethod
    def from_prefix(cls, prefix: Path) -> Toolchain:
        lean = shutil.which("lean", path=prefix / "bin")
        banner = run_process([lean, "--version"]).stdout if lean else ""
        version, commit = _VERSION.search(banner), re.search(r"\b[0-9a-f]{12,40}\b", banner)
        if version is None:
            raise LeantrajError(
                f"There is no working Lean in {prefix}. Give the directory that holds bin/lean."
            )
        return cls(prefix.resolve(), version[0], commit[0] if commit else "")

    @property
    def library_source(self) -> Path:
        """The directory with the sources of `Init`, `Std` and `Lean`."""
        return self.prefix / "src" / "lean"

    @property
    def library_build(self) -> Path:
        return self.prefix / "lib" / "lean"

    def get_program(self, name: str) -> Path:
        return self.prefix / "bin" / name

    def get_environment(self) -> dict[str, str]:
        """The process environment in which this toolchain's programs find only each other."""
        inherited = ("LEAN_PATH", "LEAN_SRC_PATH", "LEAN_SYSROOT", "LEAN_GITHASH", "LAKE_HOME")
        env = {key: value for key, value in os.environ.items() if key not in inherited}
        return env | {"PATH": os.pathsep.join([str(self.prefix / "bin"), *os.get_exec_path()])}


def read_pin(directory: Path) -> str | None:
    """What the nearest `lean-toolchain` file at or above `directory` asks for."""
    for parent in (directory, *directory.parents):
        if (file := parent / "lean-toolchain").is_file():
            return file.read_text(encoding="utf-8-sig", errors="replace").strip() or None
    return None


def parse_version(text: str | None) -> tuple[int, ...] | None:
    """The major, minor and patch number in a version or a toolchain's name."""
    match = _VERSION.search(text or "")
    return tuple(map(int, match.groups())) if match else None


def is_pinned(toolchain: Toolchain, pin: str | None) -> bool:
    match = _VERSION.search(pin or "")
    return match is not None and match[0] == toolchain.version


def find_toolchain(directory: Path, override: str | None = None) -> Toolchain:
    """The Lean for the files in `directory`: the user's own if it suits them, else ours."""
    if override and Path(override).is_dir():
        toolchain = Toolchain.from_prefix(Path(override))
    else:
        pin = override or read_pin(directory)
        _require_supported(pin)
        toolchain = _resolve_pin(directory, pin, override)
    _require_supported(toolchain.version)
    if (parse_version(toolchain.version) or ())[:2] > MAX_KNOWN_VERSION:
        print_notice(
            f"Lean {toolchain.version} is newer than {_format_version(MAX_KNOWN_VERSION)}, the "
            f"newest "
            "that this leantraj knows. `leantraj doctor --self-test` shows whether it works."
        )
    return toolchain


def is_lean_installed() -> bool:
    return bool(_find_elan_proxy() or shutil.which("lake")) or is_complete(
        install.get_managed_prefix()
    )


def _require_supported(name: str | None) -> None:
    if (version := parse_version(name)) and version[:2] < MIN_VERSION:
        raise LeantrajError(
            f"leantraj needs Lean {_format_version(MIN_VERSION)} or newer, and this is {name}. "
            f"Update the project's lean-toolchain, or try --toolchain {install.VERSION}."
        )


def _format_version(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version))


def _resolve_pin(directory: Path, pin: str | None, override: str | None) -> Toolchain:
    proxy, on_path = _find_elan_proxy(), _find_standalone_toolchain()
    if on_path and (pin is None or is_pinned(on_path, pin)):
        return on_path
    if proxy and (by_elan := _ask_elan(proxy, directory, pin, override)):
        return by_elan
    if on_path and _can_substitute(on_path.version, pin):
        toolchain = on_path
    elif _can_substitute(install.VERSION, pin):
        toolchain = Toolchain.from_prefix(install.install_lean())
    else:
        available = on_path.version if on_path else install.VERSION
        raise LeantrajError(
            f"{'--toolchain' if override else 'This project'} asks for {pin}, and the Lean at hand "
            f"is {available}. Install elan (https://github.com/leanprover/elan), which fetches any "
            f"version, or try this one with --toolchain {available}."
        )
    if pin and not is_pinned(toolchain, pin):
        print_notice(f"Using Lean {toolchain.version} in place of {pin}.")
    return toolchain


def _can_substitute(version: str, pin: str | None) -> bool:
    """An earlier patch is no substitute, since patches fix soundness bugs in the kernel."""
    available, required = parse_version(version) or (), parse_version(pin)
    return pin is None or bool(required and available[:2] == required[:2] and available >= required)


def _get_elan_home() -> Path:
    return Path(os.environ.get("ELAN_HOME") or Path.home() / ".elan")


def _find_elan_proxy() -> str | None:
    """The `lean` beside `elan`, which runs the toolchain that a directory pins."""
    elan = shutil.which("elan") or shutil.which("elan", path=_get_elan_home() / "bin")
    return elan and shutil.which("lean", path=Path(elan).parent)


def _find_standalone_toolchain() -> Toolchain | None:
    lake = shutil.which("lake")
    lean = lake and shutil.which("lean", path=Path(lake).parent)
    if not lean or shutil.which("elan", path=Path(lean).parent):
        return None
    return Toolchain.from_prefix(Path(lean).resolve().parent.parent)


def _ask_elan(
    proxy: str, directory: Path, pin: str | None, override: str | None
) -> Toolchain | None:
    """None if nothing is pinned and elan has no default toolchain."""
    env = {key: value for key, value in os.environ.items() if key != "ELAN_TOOLCHAIN" or not pin}
    env |= {"ELAN_TOOLCHAIN": override} if override else {}
    name = (pin or "").replace("/", "--").replace(":", "---")
    if "---" in name and not (_get_elan_home() / "toolchains" / name).exists():
        print_notice(f"Asking elan for {pin}. A download takes a few minutes.")
    result = run_process([proxy, "--print-prefix"], cwd=directory, env=env)
    message = redact_urls(result.stderr.strip())
    if result.returncode and pin:
        raise LeantrajError(
            f"elan could not provide {pin}:\n{message}\nRun `elan toolchain install {pin}`."
        )
    if message:
        print_notice(f"elan: {message}")
    return None if result.returncode else Toolchain.from_prefix(Path(result.stdout.strip()))
