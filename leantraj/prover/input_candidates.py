"""The user's own candidates, one a line: bare, a JSON string, or `{"tactic", "prior"}`."""

import json
from collections.abc import Iterable, Sequence
from math import inf, isfinite, log
from textwrap import dedent
from typing import IO

import msgspec

from leantraj.core.errors import LeantrajError

MAX_CANDIDATES = 10_000
MAX_BYTES = 20_000_000


class Given(msgspec.Struct, frozen=True):
    tactic: str
    #: A probability or weight. A negative value is read as `log_prior`.
    prior: float | None = None
    #: The natural logarithm of a probability. It takes precedence over `prior`.
    log_prior: float | None = None

    @property
    def text(self) -> str:
        return dedent(self.tactic.replace("\r\n", "\n")).strip()


def compute_log_priors(candidates: Sequence[Given]) -> list[float | None]:
    """A `prior` of 0 is a probability, unless the other priors are all log-probabilities."""
    signs = {item.prior > 0 for item in candidates if item.prior and isfinite(item.prior)}

    def compute_log_prior(candidate: Given) -> float | None:
        value = candidate.log_prior
        if value is None and (value := candidate.prior) is not None:
            if value > 0:
                value = log(value)
            elif value == 0 and signs != {False}:
                value = -inf
        return value if value is not None and value < inf else None  # NaN compares false.

    return list(map(compute_log_prior, candidates))


def normalize_candidates(candidates: Iterable[str | Given]) -> list[Given]:
    inputs = [Given(item) if isinstance(item, str) else item for item in candidates]
    if len(inputs) > MAX_CANDIDATES:
        raise LeantrajError(f"There are over {MAX_CANDIDATES} candidates. Send them in batches.")
    return inputs


def read_candidates(stream: IO[bytes]) -> list[Given]:
    """Blank lines are no candidates, and take no `input` index."""
    data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise LeantrajError(
            f"The candidates are over {MAX_BYTES // 10**6} MB. Send them in batches."
        )
    try:
        lines = data.decode("utf-8-sig").replace("\r\n", "\n").split("\n")
    except UnicodeDecodeError:
        raise LeantrajError("The candidates are not UTF-8. Save them as UTF-8.") from None
    return normalize_candidates(
        _parse_line(n, line.strip()) for n, line in enumerate(lines, 1) if line.strip()
    )


def _parse_line(line_number: int, line: str) -> str | Given:
    # No tactic starts with a quote, but one may start with a brace: `{ simp }`.
    if not line.removeprefix("{").lstrip().startswith('"'):
        return line
    try:
        # Unlike msgspec, the standard parser reads the `-Infinity` that Python writes.
        return msgspec.convert(json.loads(line), type=str | Given)
    except (ValueError, msgspec.ValidationError) as error:
        raise LeantrajError(
            f'Line {line_number} of the candidates is bad JSON ({error}). Write a tactic, "a '
            f'tactic" '
            'or {"tactic": "a tactic", "prior": 0.5}.'
        ) from None
