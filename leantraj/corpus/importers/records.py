"""Parquet, JSON, JSON Lines and CSV files as streams of records."""

import csv
import mmap
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from leantraj.core.errors import LeantrajError
from leantraj.corpus.manifest import Diagnostic

COLUMNS = ("id", "tactic", "state_before", "state_after")
MAX_CELL_CHARACTERS = 16_000_000
_MAX_TITLE_ROWS = 50
_ARRAY_START = re.compile(rb"(?:\xef\xbb\xbf)?(?=\s*\[)")

#: A position in a file, and the mapping or exception read there.
Rows = Iterator[tuple[str, Any]]


class Record(NamedTuple):
    location: str
    fields: dict[str, Any]


def read_records(file: Path, skipped: list[Diagnostic]) -> Iterator[Record]:
    """The rows that are not empty, with column names in lower case."""
    reader = READERS.get(file.suffix.lower())
    if reader is None:
        raise LeantrajError(
            f"{file} has an unsupported table format. Save it as one of: {', '.join(READERS)}"
        )
    try:
        for position, row in reader(file):
            location = f"{file.name} {position}"
            if not isinstance(row, dict):
                reason = str(row) if isinstance(row, Exception) else "not an object"
                skipped.append(Diagnostic(location, reason))
            elif any(str(value).strip() for value in row.values() if value is not None):
                yield Record(
                    location, {_normalize_column_name(name): value for name, value in row.items()}
                )
    except UnicodeDecodeError:
        raise LeantrajError(
            f'{file} is not UTF-8 text. Save it as UTF-8 (in a spreadsheet, "CSV UTF-8").'
        ) from None
    except (pa.ArrowException, msgspec.DecodeError, csv.Error, RecursionError) as error:
        raise LeantrajError(
            f"{file} cannot be read: {error}. Repair it, or download or export it again."
        ) from None


def create_missing_columns_error(location: str, names: Iterable[str]) -> LeantrajError:
    names = list(names)
    if "formal_statement" in names and "state_before" not in names:
        return LeantrajError(
            f"{location} has statements but no proof states, like the Lean Workbook's "
            "lean_workbook.json. Use the Workbook's wkbk_1009.parquet, which has the steps."
        )
    missing = ", ".join(name for name in COLUMNS if name not in names)
    return LeantrajError(
        f"{location} has no column {missing} (found: {', '.join(names)[:200]}). "
        f"Name the columns {', '.join(COLUMNS)}."
    )


@lru_cache(maxsize=256)
def _normalize_column_name(name: str) -> str:
    return "_".join(name.lower().split())


def _read_parquet(file: Path) -> Rows:
    with pq.ParquetFile(file) as table:
        rows = (row for batch in table.iter_batches(2048) for row in batch.to_pylist())
        for number, row in enumerate(rows, 1):
            yield f"row {number}", row


def _read_json(file: Path) -> Rows:
    """An array of objects or an object a line: both occur with both suffixes."""
    with file.open("rb") as binary:
        start = _ARRAY_START.match(binary.read(4096))
        if start:
            # Mapping the file keeps all but the current item out of private memory.
            mapped = memoryview(mmap.mmap(binary.fileno(), 0, access=mmap.ACCESS_READ))
            items = msgspec.json.decode(mapped[start.end() :], type=list[msgspec.Raw])
            for number, item in enumerate(items, 1):
                yield f"item {number}", msgspec.json.decode(item)
            return
    with file.open(encoding="utf-8-sig") as lines:
        for number, line in enumerate(lines, 1):
            if line.strip():
                try:
                    yield f"line {number}", msgspec.json.decode(line)
                except msgspec.DecodeError as error:
                    yield f"line {number}", error


def _read_csv(file: Path) -> Rows:
    csv.field_size_limit(MAX_CELL_CHARACTERS)
    with file.open(encoding="utf-8-sig") as lines:
        header_line, delimiter, header = _find_header(file, lines)
        rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
        line = header_line + 1
        try:
            for cells in rows:
                if any(cell.strip() for cell in cells[len(header) :]):
                    yield f"line {line}", ValueError("more cells than the header has")
                elif [_normalize_column_name(cell) for cell in cells if len(cell) < 99] != header:
                    yield f"line {line}", dict(zip(header, cells, strict=False))
                line = header_line + rows.line_num + 1
        except csv.Error as error:
            raise csv.Error(f"{error} in the row that starts on line {line}") from None


def _find_header(file: Path, lines: Iterator[str]) -> tuple[int, str, list[str]]:
    """The line, delimiter and names of the first row that has the required columns."""
    best_match: list[str] = []
    for number, line in zip(range(1, _MAX_TITLE_ROWS + 1), lines, strict=False):
        for delimiter in ",;\t|":
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            names = [_normalize_column_name(cell) for cell in cells]
            if set(COLUMNS) <= set(names):
                if duplicates := [name for name in COLUMNS if names.count(name) > 1]:
                    raise LeantrajError(f"{file} has two columns {duplicates[0]}. Remove one.")
                return number, delimiter, names
            best_match = max(
                best_match, names, key=lambda row: (len({*row} & {*COLUMNS}), bool(row))
            )
    raise create_missing_columns_error(str(file), best_match)


READERS: dict[str, Callable[[Path], Rows]] = {
    ".parquet": _read_parquet,
    ".jsonl": _read_json,
    ".ndjson": _read_json,
    ".json": _read_json,
    ".csv": _read_csv,
    ".tsv": _read_csv,
}
