"""`leantraj verify`: a stream of attempts, checked in batches and appended to a results file."""

import os
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from hashlib import sha256
from itertools import batched, groupby
from math import comb
from pathlib import Path
from statistics import fmean
from typing import BinaryIO

import msgspec
from filelock import FileLock, Timeout

from leantraj._util.terminal import create_progress
from leantraj.api.verify_batch import (
    AttemptRow,
    Batch,
    BatchChecker,
    InputRow,
    check_remote_batch,
)
from leantraj.core.errors import LeantrajError
from leantraj.core.parallel import run_locally, run_on_ray
from leantraj.core.results import VerifiedAttempt, VerifySummary
from leantraj.lean.source import read_source

MAX_BATCH_SIZE, MAX_ROW_BYTES = 32, 2_000_000


def verify(
    attempts: Path | str,
    output: Path | str,
    *,
    header: Path | str | None = None,
    project: Path | str = ".",
    timeout: float = 60.0,
    jobs: int | None = None,
    ray: str | None = None,
    toolchain: str | None = None,
) -> VerifySummary:
    """Check each row of the JSON Lines file `attempts`, and append its result to `output`.

    Rows that have a result there are not checked again. `header` is a Lean file with the imports
    for rows that have no `header` of their own, and `project` provides those imports.
    """
    attempts, output = Path(attempts), Path(output)
    if not attempts.is_file():
        raise LeantrajError(f"There is no file {attempts}. Check the path.")
    if output.exists() and output.samefile(attempts):
        raise LeantrajError(f"{output} is the input. Pass -o another file.")
    default_header = read_source(Path(header)) if header else ""
    output.parent.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(output.with_name(f".{output.name}.lock")).acquire(timeout=0)
    except Timeout:
        raise LeantrajError(f"Another process is writing {output}. Wait for it to end.") from None
    with lock:
        finished = {result.input: result.digest for result in _read_results(output)}
        row_count = _count_rows(_read_rows(attempts, default_header), finished, output)
        rows = (row for row in _read_rows(attempts, default_header) if row.index not in finished)
        batches = _create_batches(
            rows, partial(Batch, Path(project).resolve(), toolchain, timeout, default_header)
        )
        with (
            output.open("ab") as stream,
            create_progress() as progress,
            closing(_check_batches(batches, jobs, ray)) as results,
        ):
            task = progress.add_task("Verifying", total=row_count, completed=len(finished))
            for batch_results in results:
                stream.write(msgspec.json.Encoder().encode_lines(batch_results))
                stream.flush()
                progress.advance(task, len(batch_results))
        return summarize_results(_read_results(output))


def summarize_results(results: Iterable[VerifiedAttempt]) -> VerifySummary:
    """pass@k is the unbiased estimate, for each power of 2 that every problem has attempts for."""
    statuses, totals, proved = Counter[str](), Counter[str](), Counter[str]()
    for result in results:
        statuses[result.status] += 1
        if result.name is not None:
            totals[result.name] += 1
            proved[result.name] += result.status == "proved"
    least = min(totals.values(), default=0)
    pass_at_k = {
        k: fmean(1 - comb(n - proved[name], k) / comb(n, k) for name, n in totals.items())
        for k in sorted({*(2**power for power in range(least.bit_length())), least} - {0})
    }
    return VerifySummary(statuses.total(), len(totals), len(+proved), dict(statuses), pass_at_k)


def _read_rows(path: Path, default_header: str) -> Iterator[InputRow]:
    with path.open("rb") as stream:
        lines = (pair for pair in enumerate(_read_lines(stream), 1) if pair[1].strip())
        for index, (line_number, line) in enumerate(lines):
            line = line.removeprefix(b"\xef\xbb\xbf").strip()
            try:
                if len(line) >= MAX_ROW_BYTES:
                    raise ValueError(f"it has over {MAX_ROW_BYTES:,} bytes")
                attempt = msgspec.json.decode(line, type=AttemptRow)
                digest = sha256(
                    msgspec.json.encode([attempt, attempt.header or default_header])
                ).hexdigest()[:12]
                yield InputRow(index, digest, attempt)
            except (ValueError, msgspec.DecodeError) as error:
                message = (
                    f"Line {line_number} is malformed: {error}. Each line must be a UTF-8 JSON "
                    "object with the strings `name`, `statement` and `proof`."
                )
                yield InputRow(index, sha256(line).hexdigest()[:12], error=message)


def _read_lines(stream: BinaryIO) -> Iterator[bytes]:
    """Each line, cut to a little over the limit."""
    while line := stream.readline(2 * MAX_ROW_BYTES):
        rest = line
        while rest and not rest.endswith(b"\n"):
            rest = stream.readline(MAX_ROW_BYTES)
        yield line


def _read_results(path: Path) -> Iterator[VerifiedAttempt]:
    """A last line that a killed run left unfinished is removed."""
    if not path.exists():
        return
    with path.open("r+b") as stream:
        for line_number, line in enumerate(iter(stream.readline, b""), 1):
            if not line.endswith(b"\n") and b'{"input":'.startswith(line[:9]):
                stream.truncate(stream.tell() - len(line))
                return
            try:
                yield msgspec.json.decode(line, type=VerifiedAttempt)
            except msgspec.DecodeError:
                raise LeantrajError(
                    f"Line {line_number} of {path} is not a result of `verify`. Pass -o a new file."
                ) from None


def _count_rows(rows: Iterable[InputRow], finished: dict[int, str], output: Path) -> int:
    """Fails unless every stored result is for the row that now has its index."""
    row_count = matched_count = 0
    for row in rows:
        row_count += 1
        matched_count += finished.get(row.index) == row.digest
    if matched_count < len(finished):
        raise LeantrajError(
            f"{output} has results for other attempts or another header. Pass -o a new file."
        )
    return row_count


def _create_batches(
    rows: Iterable[InputRow], create_batch: Callable[[tuple[InputRow, ...]], Batch]
) -> Iterator[Batch]:
    """Neighbouring rows with one header and statement share a goal."""
    for _, group in groupby(rows, lambda r: r.attempt and (r.attempt.header, r.attempt.statement)):
        yield from map(create_batch, batched(group, MAX_BATCH_SIZE, strict=False))


def _check_batches(
    batches: Iterable[Batch], jobs: int | None, ray: str | None
) -> Generator[list[VerifiedAttempt]]:
    def raise_failure(cause: str) -> list[VerifiedAttempt]:
        raise LeantrajError(f"{cause} Run the same command again to resume.")

    with closing(BatchChecker()) as checker:
        pairs = (
            run_on_ray(check_remote_batch, batches, jobs, ray, raise_failure)
            if ray
            else run_locally(checker.check_batch, batches, jobs or os.process_cpu_count() or 1)
        )
        with closing(pairs):
            try:
                yield from (results for _, results in pairs)
            finally:
                checker.close()  # Threads that wait for Lean end only once it has.
