"""What leantraj finds on this machine. It installs and builds nothing by default."""

from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from msgspec import Struct

from leantraj._util.cache import get_cache_directory, is_complete
from leantraj.core.errors import EXTRA_MODULES, LeantrajError
from leantraj.lean import build, install
from leantraj.lean.toolchain import find_toolchain, is_lean_installed, read_pin
from leantraj.lean.workspace import find_project_root


class DoctorReport(Struct, kw_only=True):
    leantraj: str
    cache: str
    project: str | None
    pin: str | None
    lean: str | None = None
    #: The toolchain's directory. Its `bin` has `lean` and `lake`.
    prefix: str | None = None
    tracer: str = "not built yet; the first command that needs it builds it"
    model: str | None = None
    self_test: str = "not run; --self-test runs it"
    extras: dict[str, bool]
    problems: list[str] = []


def diagnose_installation(
    directory: Path = Path(),
    toolchain: str | None = None,
    *,
    prepare: bool = False,
    self_test: bool = False,
) -> DoctorReport:
    """With `prepare`, Lean is installed and the tracer built where they are missing.

    `self_test` prepares, and then traces, checks and proves examples with that Lean.
    """
    directory = directory.resolve()
    root = find_project_root(directory)
    report = DoctorReport(
        leantraj=version("leantraj"),
        cache=str(get_cache_directory()),
        project=str(root) if root else None,
        pin=read_pin(root or directory),
        extras={extra: all(map(find_spec, modules)) for extra, modules in EXTRA_MODULES.items()},
    )
    try:
        _inspect_lean(report, root or directory, toolchain, prepare or self_test, self_test)
    except LeantrajError as error:
        report.problems.append(str(error))
    try:
        from leantraj.prover.ranking.models import load_default_models

        report.model = load_default_models().encoder.name
    except LeantrajError as error:
        report.problems.append(str(error))
    return report


def _inspect_lean(
    report: DoctorReport, directory: Path, toolchain: str | None, prepare: bool, self_test: bool
) -> None:
    if not (prepare or toolchain or is_lean_installed()):
        report.lean = f"none yet; the first command that needs it installs {install.VERSION}"
        return
    resolved = find_toolchain(directory, toolchain)
    report.lean, report.prefix = resolved.version, str(resolved.prefix)
    if prepare:
        build.ensure_worker_program(resolved)
    worker = build.get_worker_directory(resolved)
    if is_complete(worker):
        report.tracer = str(worker)
    for log in build.list_failure_logs(worker):
        report.problems.append(
            f"{log.stem} does not build with this Lean and is disabled: see {log}"
        )
    if self_test:
        from leantraj.api.self_test import run_self_test

        failures = list(run_self_test(resolved))
        report.self_test = "failed" if failures else "passed"
        report.problems += failures
