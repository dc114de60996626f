"""Finding the file that declares a name: in the project, its dependencies, then Lean's library.

Lean's own records decide: the `.ilean` file of a built module, or else the worker. The text of a
source file only tells which files are worth asking about.
"""

import os
import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

import msgspec

from leantraj.core.errors import LeantrajError
from leantraj.lean.workspace import LAKEFILES, Workspace

#: Mathlib's attributes that declare a theorem under a name that the source does not have.
_TRANSLATIONS = (b"to_additive", b"to_dual")
_PRIVATE = re.compile(r"^_private\..*?\.0\.")


class Declaration(NamedTuple):
    name: str
    file: Path
    line: int | None


class Source(NamedTuple):
    file: Path
    #: The `.ilean` file, if there is one that is no older than the source.
    ilean: Path | None


class _Reference(msgspec.Struct):
    definition: list[int | str] | None = None


class _Index(msgspec.Struct):
    references: dict[str, _Reference]


def matches_name(full_name: str, name: str) -> bool:
    return full_name == name or full_name.endswith(f".{name}")


def choose_declaration(name: str, found: Iterable[Declaration]) -> Declaration | None:
    """The declaration that `name` means: the one with that full name, or the only one."""
    found = sorted({d for d in found if matches_name(d.name, name)}, key=lambda d: (d.name, d.file))
    found = [d for d in found if d.name == name] or found
    if len(found) > 1:
        listed = "".join(f"\n  {d.name}  ({d.file})" for d in found[:12])
        more = f"\n  and {len(found) - 12} more" if len(found) > 12 else ""
        raise LeantrajError(f"{name} is ambiguous:{listed}{more}\nGive its full name, or --file.")
    return found[0] if found else None


def create_unknown_name_error(
    name: str, known_names: Iterable[str], where: str, note: str = ""
) -> LeantrajError:
    """The error for a name that is not among `known`, with those that are most similar to it."""
    parts = name.count(".") + 1
    by_suffix: dict[str, str] = {}
    for full in known_names:
        by_suffix.setdefault(".".join(full.split(".")[-parts:]).lower(), full)
    similar_names = [by_suffix[key] for key in get_close_matches(name.lower(), by_suffix, 4, 0.7)]
    remedy = "Check the spelling, or give --file."
    if similar_names:  # A name can end in a question mark, so none follows the last.
        remedy = f"Did you mean {', '.join(similar_names)} instead?"
    return LeantrajError(f"There is no theorem {name} in {where}. {note}{remedy}")


def generate_search_tiers(workspace: Workspace, start: Path) -> Iterator[list[Source]]:
    """The sources to search, nearest first. Outside a project, the directory's own files lead."""
    roots = workspace.list_source_roots()
    builds = workspace.list_build_roots()

    def create_source(file: Path, roots: list[Path], builds: list[Path]) -> Source:
        relatives = [file.relative_to(r).with_suffix(".ilean") for r in roots if r in file.parents]
        indexes = (build / relative for relative in relatives for build in builds)
        index = next((index for index in indexes if index.is_file()), None)
        is_current = index is not None and index.stat().st_mtime >= file.stat().st_mtime
        return Source(file, index if is_current else None)

    def list_sources(package: Path) -> list[Source]:
        package_builds = [
            build for build in builds if workspace.get_build_path(package) in build.parents
        ]
        package_roots = [root for root in roots if root.is_relative_to(package)]
        return [
            create_source(file, package_roots, package_builds) for file in _list_lean_files(package)
        ]

    if workspace.root is None:
        yield [Source(file, None) for file in sorted(start.glob("*.lean"))]
    else:
        yield list_sources(workspace.root)
        yield [
            source
            for package in workspace.dependencies.values()
            for source in list_sources(package)
        ]
    library, built = workspace.toolchain.library_source, workspace.toolchain.library_build
    for directories in (("Init", "Std"), ("Lean",)):
        files = (
            file for directory in directories for file in _list_lean_files(library / directory)
        )
        yield [Source(f, built / f.relative_to(library).with_suffix(".ilean")) for f in files]


def _list_lean_files(directory: Path) -> Iterator[Path]:
    """The Lean files below `directory`, without hidden directories and other projects."""
    for parent, directories, files in os.walk(directory):
        if parent != str(directory) and {*LAKEFILES, "pyvenv.cfg"} & set(files):
            directories.clear()
            continue
        directories[:] = sorted(name for name in directories if not name.startswith("."))
        names = (name for name in sorted(files) if name.endswith(".lean"))
        yield from filter(Path.is_file, (Path(parent, n) for n in names if n not in LAKEFILES))


def list_indexed_declarations(source: Source, containing: str = "") -> Iterator[Declaration]:
    """The constants that a built module declares."""
    if source.ilean is None or not source.ilean.is_file():
        return
    try:
        references = msgspec.json.decode(source.ilean.read_bytes(), type=_Index).references
    except msgspec.DecodeError:
        raise LeantrajError(f"{source.ilean} is damaged. Delete it and run `lake build`.") from None
    for key, reference in references.items():
        if reference.definition and containing in key:
            constant = msgspec.json.decode(key).get("c") if key.startswith("{") else {"n": key[2:]}
            if constant:
                line = int(reference.definition[0]) + 1
                yield Declaration(_PRIVATE.sub("", constant["n"]), source.file, line)


def list_declared_words(source: Source, suffix: str = "") -> list[str]:
    """The words in a file that follow a declaring keyword and have this suffix."""
    return _find_declared_words(source.file.read_bytes(), suffix)


def may_declare(source: Source, suffix: str) -> bool:
    """Whether a name with `suffix` follows a keyword, or may be a translation in a built module."""
    text = source.file.read_bytes()
    if _find_declared_words(text, suffix):
        return True
    if source.ilean and any(attribute in text for attribute in _TRANSLATIONS):
        return source.ilean.is_file() and suffix.encode() in source.ilean.read_bytes()
    return False


def may_generate(source: Source, suffix: str) -> bool:
    """Whether a helper, a custom command or a translation may declare a name with `suffix`."""
    text = source.file.read_bytes()
    return any(word in text for word in (suffix.encode(), *_TRANSLATIONS))


def _find_declared_words(text: bytes, suffix: str) -> list[str]:
    if suffix.encode() not in text:
        return []
    pattern = r"\b(?:theorem|lemma|def|abbrev|instance|opaque)\s+((?:«[^»]*»|[^\s(\[{⦃:«])+)"
    words = (word.rstrip(".") for word in re.findall(pattern, text.decode(errors="replace")))
    return [word for word in words if not suffix or matches_name(word, suffix)]
