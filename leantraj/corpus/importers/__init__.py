"""Importers that convert external step data to `Proof` records."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from leantraj.core.errors import LeantrajError
from leantraj.core.steps import Proof
from leantraj.corpus.importers.benchmark import read_benchmark_proofs
from leantraj.corpus.importers.records import (
    COLUMNS,
    READERS,
    create_missing_columns_error,
    read_records,
)
from leantraj.corpus.importers.traced_repo import is_traced_repo, read_traced_repo_proofs
from leantraj.corpus.importers.workbook import read_workbook_proofs
from leantraj.corpus.manifest import Diagnostic
from leantraj.corpus.names import is_selected

_BENCHMARK_METADATA_FILES = {"metadata.json", "corpus.jsonl"}


def list_data_files(path: Path) -> list[Path]:
    """The tables that `path` is or holds."""
    if not path.exists():
        raise LeantrajError(f"{path} does not exist. Check the path.")
    if not path.is_dir():
        return [path]
    # LeanDojo Benchmark splits the same theorems twice, in `random` and in `novel_premises`.
    directory = path / "random" if (path / "random").is_dir() else path
    files = sorted(
        file
        for file in directory.iterdir()
        if file.suffix.lower() in READERS
        and file.name not in _BENCHMARK_METADATA_FILES
        and not file.name.startswith(".")
    )
    if not files:
        raise LeantrajError(
            f"{path} holds no corpus, table or lakefile. "
            "Check the path, or see `leantraj extract --help`."
        )
    return files


def import_proofs(
    paths: Sequence[Path], skipped: list[Diagnostic], modules: Sequence[str] = ()
) -> Iterator[Proof]:
    """The proofs in tables, directories of tables or repositories that LeanDojo has traced.

    Invalid rows are added to `skipped`. With `modules`, only those and their submodules are read.
    """
    proofs = (proof for path in paths for proof in _read_path_proofs(path, skipped, modules))
    proof = None
    for proof in (p for p in proofs if is_selected(p.module or "", modules)):
        yield proof
    if proof is None and modules:
        source = paths[0] if len(paths) == 1 else "The data set"
        raise LeantrajError(f"{source} has no proofs in {', '.join(modules)}. Check --module.")


def _read_path_proofs(
    path: Path, skipped: list[Diagnostic], modules: Sequence[str]
) -> Iterator[Proof]:
    if is_traced_repo(path):
        return read_traced_repo_proofs(path, skipped, modules)
    return (proof for file in list_data_files(path) for proof in _read_file_proofs(file, skipped))


def _read_file_proofs(file: Path, skipped: list[Diagnostic]) -> Iterator[Proof]:
    initial_skip_count = len(skipped)
    records = read_records(file, skipped)
    proof = None
    if first := next(records, None):
        reader = read_benchmark_proofs if "traced_tactics" in first.fields else read_workbook_proofs
        for proof in reader(chain([first], records), skipped):
            yield proof
        if (
            proof is None
            and reader is read_workbook_proofs
            and not first.fields.keys() >= {*COLUMNS}
        ):
            raise create_missing_columns_error(str(file), first.fields)
    if proof is None:
        cause = "".join(
            f" ({p.where}: {p.reason})"
            for p in skipped[initial_skip_count : initial_skip_count + 1]
        )
        raise LeantrajError(
            f"{file} has no usable rows{cause}. Give a table with a row for each step, "
            "or a JSON array of LeanDojo's theorems."
        )
