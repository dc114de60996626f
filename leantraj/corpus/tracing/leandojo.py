"""Tracing with LeanDojo's own extractor, in a scratch directory that has the layout it expects."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import metadata
from pathlib import Path

from leantraj._util.processes import OwnedProcess
from leantraj.core.errors import LeantrajError
from leantraj.core.steps import Proof
from leantraj.corpus.importers.traced_file import read_traced_file_proofs
from leantraj.lean.source import read_source
from leantraj.lean.tracer import Guard
from leantraj.lean.workspace import Workspace


def find_extractor() -> Path:
    """Found without importing the package, which would need DeepSpeed and a GitHub token."""
    package = "lean-dojo-v2"
    with suppress(metadata.PackageNotFoundError):
        for file in metadata.files(package) or ():
            if file.name == "ExtractData.lean":
                return Path(file.locate())
    raise LeantrajError(
        f"--tracer leandojo needs {package}, which is not installed. "
        f"Run: pip install --no-deps {package}"
    )


def trace_with_leandojo(
    workspace: Workspace, module: str, file: Path, built: bool, guard: Guard
) -> list[Proof]:
    with run_extractor(workspace, module, file, built, guard) as (trace, copy):
        return read_traced_file_proofs(trace, copy, module)


@contextmanager
def run_extractor(
    workspace: Workspace, module: str, file: Path, built: bool, guard: Guard
) -> Iterator[tuple[Path, Path]]:
    """The extractor's `*.ast.json`, and the copy of `file` that it describes."""
    with tempfile.TemporaryDirectory(prefix="leantraj-") as temporary_directory:
        directory, relative = Path(temporary_directory), Path(f"{module.replace('.', '/')}.lean")
        copy, build_directory = directory / relative, directory / ".lake" / "build"
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(read_source(file).replace("\r\n", "\n").encode())
        # The extractor looks for the module's own .olean, of which only the directory must exist.
        (build_directory / "lib" / "lean" / module.partition(".")[0]).mkdir(parents=True)
        (directory / ".lake" / "packages").mkdir()
        (directory / ".lake" / "packages" / "lean4").symlink_to(workspace.toolchain.prefix)
        env = workspace.get_environment()
        env["LEAN_PATH"] += f"{os.pathsep}{build_directory / 'lib' / 'lean'}"

        def run_lean(error_prefix: str, *args: str | Path) -> None:
            with tempfile.TemporaryFile() as log:
                command = [workspace.toolchain.get_program("lean"), *args]
                with (
                    OwnedProcess(
                        command, cwd=directory, env=env, stdout=log, stderr=log
                    ) as process,
                    guard(process.pid),
                ):
                    process.wait()
                if process.returncode:
                    log.seek(0)
                    output = log.read(300).decode(errors="replace").strip()
                    raise LeantrajError(f"{error_prefix}: {output}\nTry the native tracer.")

        if not built:
            run_lean(
                "LeanDojo cannot tell failed tactics apart, and this file has errors", relative
            )
        run_lean("LeanDojo's extractor failed", "--run", find_extractor(), relative)
        yield build_directory / "ir" / relative.with_suffix(".ast.json"), copy
