"""A Lake project with its toolchain, or a toolchain alone for files outside any project."""

import os
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any

import msgspec

from leantraj._util.cache import ensure_cached, get_cache_directory
from leantraj._util.credentials import redact_urls
from leantraj._util.terminal import print_notice
from leantraj.core.errors import LeantrajError
from leantraj.lean import build_copy
from leantraj.lean.commands import run_process
from leantraj.lean.imports import find_mathlib_imports, list_imports
from leantraj.lean.lakefile import Lakefile, parse_lean_arguments, read_lakefile
from leantraj.lean.module_names import quote_module_name, unquote_module_name
from leantraj.lean.project import LAKEFILES, find_project_root
from leantraj.lean.toolchain import Toolchain, find_toolchain, is_pinned, parse_version, read_pin

CONFIG_FILES = (*LAKEFILES, "lake-manifest.json", "lean-toolchain")

#: What `lake setup-file` prints: `name`, `options`, `importArts`, `dynlibs`, `plugins` and more.
Setup = dict[str, Any]


@dataclass(frozen=True)
class Workspace:
    root: Path | None
    toolchain: Toolchain
    #: Whether the user chose the toolchain in place of the project's pin.
    is_overridden: bool = False
    #: Whether the user asked for a build that may include Mathlib.
    may_build_mathlib: bool = False

    @classmethod
    def find(cls, start: Path, toolchain: str | None = None) -> Workspace:
        """The project around the file or directory `start`."""
        root, start = find_project_root(start), start.resolve()
        directory = root or (start if start.is_dir() else start.parent)
        resolved = find_toolchain(directory, toolchain)
        if root and not (root / "lake-manifest.json").exists():
            cls(root, resolved).run_lake(
                "env"
            )  # Lake resolves the dependencies and writes the manifest.
        return cls(root, resolved, bool(toolchain) and not is_pinned(resolved, read_pin(directory)))

    @cached_property
    def dependencies(self) -> dict[str, Path]:
        """The directory of each package in the manifest, by name."""
        if self.root is None or not (file := self.root / "lake-manifest.json").is_file():
            return {}
        try:
            manifest = msgspec.json.decode(file.read_text(encoding="utf-8-sig"))
            store = self.root / manifest.get("packagesDir", ".lake/packages")
            return {
                package["name"]: (
                    self.root / package["dir"]
                    if package["type"] == "path"
                    else store / package["name"].strip("«»")
                ).resolve()
                for package in manifest["packages"]
            }
        except (ValueError, KeyError) as error:
            raise LeantrajError(f"{file} is damaged ({error}). Run `lake update`.") from None

    @property
    def packages(self) -> list[Path]:
        return [self.root, *self.dependencies.values()] if self.root else []

    @cached_property
    def uses_build_copy(self) -> bool:
        """Whether Lake runs in a copy, since the user chose a Lean that did not make the build."""
        if not (
            self.is_overridden
            and build_copy.is_built_by_other_toolchain(self.packages, self.toolchain)
        ):
            return False
        if any((package / "Mathlib").is_dir() for package in self.packages):
            raise LeantrajError(
                f"Lean {self.toolchain.version} did not build this project, and would have to "
                "compile Mathlib. Omit --toolchain, and install elan to get the pinned Lean."
            )
        return True

    def get_build_path(self, path: Path) -> Path:
        """`path`, or its counterpart in the copy that Lake runs in."""
        if self.root and self.uses_build_copy and any(map(path.is_relative_to, self.packages)):
            return build_copy.get_copy_path(path, self.root, self.toolchain)
        return path

    def run_lake(
        self, *args: str | Path, stdin: str = "", is_limited: bool = True
    ) -> subprocess.CompletedProcess[str]:
        """Run Lake on the project. It never rewrites `lean-toolchain`."""
        assert self.root is not None
        if self.uses_build_copy:
            for package in filter(Path.is_dir, self.packages):
                build_copy.update_copy(
                    package, self.get_build_path(package), is_dependency=package != self.root
                )
        command = [self.toolchain.get_program("lake"), "--keep-toolchain", *args]
        env = self.toolchain.get_environment()
        return run_process(
            command, cwd=self.get_build_path(self.root), env=env, stdin=stdin, is_limited=is_limited
        )

    @cached_property
    def _search_paths(self) -> dict[str, str]:
        """What `lake env` gives, kept for as long as the project's configuration is the same."""
        if self.root is None:
            return {}
        files = [package / name for package in self.packages for name in CONFIG_FILES]
        stamps = [(file, file.stat().st_mtime_ns) for file in files if file.exists()]
        digest = sha256(repr((self.toolchain, self.uses_build_copy, stamps)).encode()).hexdigest()[
            :16
        ]

        def query_lake(directory: Path) -> None:
            result = self.run_lake("env")
            if result.returncode:
                raise self._create_lake_error("Lake cannot load this project", result)
            pairs = (line.split("=", 1) for line in result.stdout.splitlines() if "=" in line)
            paths = {key: value for key, value in pairs if key in ("LEAN_PATH", "LEAN_SRC_PATH")}
            (directory / "paths.json").write_bytes(msgspec.json.encode(paths))

        directory = ensure_cached(get_cache_directory() / "projects" / digest, query_lake)
        return msgspec.json.decode((directory / "paths.json").read_bytes())

    def _list_search_path(self, variable: str) -> list[Path]:
        assert self.root is not None
        entries = filter(None, self._search_paths.get(variable, "").split(os.pathsep))
        directories = dict.fromkeys(
            (self.get_build_path(self.root) / entry).resolve() for entry in entries
        )
        return [
            directory
            for directory in directories
            if not directory.is_relative_to(self.toolchain.prefix)
        ]

    def list_source_roots(self) -> list[Path]:
        """The directories that module names are relative to, without the toolchain's own."""
        if self.root is None:
            return []
        anchor = Path(self.root.anchor)
        base = (
            build_copy.get_copy_path(anchor, self.root, self.toolchain)
            if self.uses_build_copy
            else anchor
        )
        return [
            anchor / directory.relative_to(base)
            for directory in self._list_search_path("LEAN_SRC_PATH")
        ]

    def list_build_roots(self) -> list[Path]:
        """The directories with compiled modules, the toolchain's last."""
        return [
            *(self._list_search_path("LEAN_PATH") if self.root else []),
            self.toolchain.library_build,
        ]

    def get_environment(self) -> dict[str, str]:
        """The process environment in which Lean finds the project's modules."""
        search_path = os.pathsep.join(map(str, self.list_build_roots()))
        return self.toolchain.get_environment() | {"LEAN_PATH": search_path}

    def get_module_name(self, file: Path) -> str:
        roots = [self.toolchain.library_source, *self.list_source_roots()]
        enclosing = [root for root in roots if file.is_relative_to(root)]
        root = max(enclosing, key=lambda root: len(root.parts), default=file.parent)
        return ".".join(file.relative_to(root).with_suffix("").parts)

    def load_setup(self, file: Path, header: dict[str, Any] | None = None) -> Setup:
        """How Lake would compile `file`, after building what it imports.

        `header`, from the worker, stands in for the imports that the file has on disk.
        """
        file = file.resolve()
        if self.root is None or file.is_relative_to(self.toolchain.library_source):
            empty: Setup = {"options": {}, "importArts": {}, "dynlibs": [], "plugins": []}
            name = quote_module_name(self.get_module_name(file))
            return {"name": name, "isModule": False, **empty}
        args: list[str | Path] = [
            "setup-file",
            self.get_build_path(file),
            *(["-"] if header else []),
        ]
        stdin = f"{msgspec.json.encode(header).decode()}\n" if header else ""
        result = self.run_lake(*args, "--no-build", stdin=stdin)
        if result.returncode:
            imports = (
                [unquote_module_name(item["module"]) for item in header["imports"]]
                if header
                else list_imports(self.toolchain, [file])[0]
            )
            self.authorize_build(imports, f"the imports of {file.name}")
            result = self.run_lake(*args, stdin=stdin)
        if result.returncode:
            raise self._create_lake_error(f"Lake cannot build the imports of {file.name}", result)
        return self.add_lean_arguments(file, msgspec.json.decode(result.stdout.splitlines()[-1]))

    def read_lakefile(self, package: Path) -> Lakefile:
        def translate_config(output: Path) -> None:
            result = self.run_lake(
                "--dir", self.get_build_path(package), "translate-config", "toml", output
            )
            if result.returncode:
                raise self._create_lake_error(f"Lake cannot read the lakefile of {package}", result)

        return read_lakefile(package, translate_config)

    def add_lean_arguments(self, file: Path, setup: Setup) -> Setup:
        """`setup` with what the lakefile passes to Lean on its command line."""
        enclosing = [package for package in self.packages if file.is_relative_to(package)]
        package = max(enclosing, key=lambda path: len(path.parts), default=self.root)
        if package is None or not any((package / name).is_file() for name in LAKEFILES):
            return setup
        arguments = parse_lean_arguments(self.read_lakefile(package), setup["name"])
        options = dict(option.partition("=")[::2] for option in arguments.options)
        return setup | {
            "options": options | setup["options"],
            "dynlibs": setup["dynlibs"] + arguments.dynlibs,
            "plugins": setup["plugins"] + arguments.plugins,
            "stackKilobytes": arguments.stack_kilobytes,
        }

    def authorize_build(self, modules: Sequence[str], description: str) -> None:
        """Announce a build of `modules`. Fail if it would compile Mathlib or overwrite a build."""
        assert self.root is not None
        mathlib = find_mathlib_imports(self.toolchain, modules, self.list_source_roots())
        if not self.is_built(mathlib):
            if not self.may_build_mathlib:
                raise LeantrajError(
                    f"Mathlib is not built for Lean {self.toolchain.version}, or is out of date, "
                    f"and compiling it takes hours. In {self.root}, run `lake exe cache get` "
                    "(with a Lean from elan), and then `lake build`."
                )
            print_notice(
                "Mathlib is not built, so Lake now compiles it, which takes hours. To download it "
                f"instead, stop and run `lake exe cache get` in {self.root}."
            )
        pin = read_pin(self.root)
        is_substitute = pin and parse_version(pin) and not is_pinned(self.toolchain, pin)
        if (
            is_substitute
            and not self.uses_build_copy
            and build_copy.is_built_by_other_toolchain(self.packages, self.toolchain)
        ):
            raise LeantrajError(
                f"Another Lean built {self.root}, and Lean {self.toolchain.version} would "
                f"overwrite that build. Install elan to get {pin}, or pass --toolchain "
                f"{self.toolchain.version} to build in a copy."
            )
        print_notice(f"Building {description}.")

    def is_built(self, modules: Sequence[str]) -> bool:
        targets = [f"+{quote_module_name(module)}" for module in modules]
        return not modules or not self.run_lake("build", "--no-build", *targets).returncode

    def _create_lake_error(
        self, description: str, result: subprocess.CompletedProcess[str]
    ) -> LeantrajError:
        lines = [
            line
            for line in redact_urls(result.stderr).splitlines()
            if not line.startswith("trace:")
        ]
        output = "\n".join(f"  {line[:200]}" for line in lines[-12:])
        return LeantrajError(
            f"{description}:\n{output}\nFix that until `lake build` passes in {self.root}."
        )
