"""A copy of a project in the cache, for a `--toolchain` that did not make its build."""

import shutil
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path

from leantraj._util.cache import get_cache_directory
from leantraj.lean.toolchain import Toolchain


def is_built_by_other_toolchain(packages: Iterable[Path], toolchain: Toolchain) -> bool:
    """Whether one of `packages` has compiled modules, and `toolchain` wrote none of them.

    Lake prunes nothing, so a current build may also hold stale files of an earlier toolchain.
    """

    def is_by_toolchain(olean: Path) -> bool:
        with olean.open("rb") as file:  # An .olean's header holds the commit that wrote it.
            return toolchain.commit.encode() in file.read(128)

    builds = (list((package / ".lake" / "build").rglob("*.olean")) for package in packages)
    return any(oleans and not any(map(is_by_toolchain, oleans)) for oleans in builds)


def get_copy_path(path: Path, root: Path, toolchain: Toolchain) -> Path:
    """Where `path` is copied to. Relative paths between packages stay as they are."""
    digest = sha256(repr((root, toolchain)).encode()).hexdigest()[:16]
    return get_cache_directory() / "build-copies" / digest / path.relative_to(path.anchor)


def update_copy(package: Path, copy: Path, *, is_dependency: bool) -> None:
    """Bring `copy` up to date with `package`, without hidden files.

    Lake reads the revision of a dependency from its `.git`, so that is copied too.
    """

    def list_ignored(_directory: str, names: list[str]) -> list[str]:
        hidden = [n for n in names if n.startswith(".") and not (is_dependency and n == ".git")]
        return [*hidden, "node_modules"]

    def copy_if_changed(source: str, target: str) -> None:
        old, new = Path(target), Path(source).stat()
        if not old.exists() or old.stat().st_mtime_ns != new.st_mtime_ns:
            old.unlink(missing_ok=True)
            shutil.copy2(source, target)

    for file in copy.rglob("*.lean"):
        relative = file.relative_to(copy)
        if ".lake" not in relative.parts and not (package / relative).exists():
            file.unlink()
    shutil.copytree(
        package,
        copy,
        ignore=list_ignored,
        copy_function=copy_if_changed,
        ignore_dangling_symlinks=True,
        dirs_exist_ok=True,
    )
