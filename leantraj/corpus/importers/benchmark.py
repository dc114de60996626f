"""LeanDojo Benchmark's format: a record for each theorem."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec
from msgspec import Struct, structs

from leantraj.core.steps import Proof, Step
from leantraj.corpus.importers.blocks import convert_to_steps, normalize_state
from leantraj.corpus.importers.nesting import nest_tactics
from leantraj.corpus.importers.records import Record
from leantraj.corpus.importers.rows import are_linked, is_exported, read_step
from leantraj.corpus.manifest import Diagnostic

_PACKAGE = re.compile(r"^(?:(?:\.lake/packages|lake-packages)/[^/]+/)?(?:src/lean/)?")


class _Premise(Struct):
    full_name: str | None = None


class _Theorem(Struct):
    full_name: str
    traced_tactics: list[dict[str, Any]]
    file_path: str | None = None
    start: tuple[int, int] | None = None
    complete: bool = True


def parse_module_name(file_path: str) -> str:
    """`Mathlib.Order.Basic` for `.lake/packages/mathlib/Mathlib/Order/Basic.lean`."""
    return _PACKAGE.sub("", file_path.replace("\\", "/")).removesuffix(".lean").replace("/", ".")


def read_benchmark_proofs(records: Iterable[Record], skipped: list[Diagnostic]) -> Iterator[Proof]:
    for record in records:
        try:
            theorem = msgspec.convert(record.fields, _Theorem, strict=False)
        except msgspec.ValidationError as error:
            skipped.append(Diagnostic(record.location, str(error)))
            continue
        steps = []
        for number, fields in enumerate(theorem.traced_tactics, 1):
            try:
                steps.append(_read_traced_tactic(fields))
            except ValueError as error:
                location = f"{record.location} ({theorem.full_name}), tactic {number}"
                skipped.append(Diagnostic(location, str(error)))
        is_export = all(map(is_exported, theorem.traced_tactics)) and are_linked(steps)
        yield Proof(
            id=theorem.full_name,
            steps=tuple(steps) if is_export else convert_to_steps(nest_tactics(steps)),
            complete=theorem.complete and len(steps) == len(theorem.traced_tactics),
            module=parse_module_name(theorem.file_path) if theorem.file_path else None,
            line=theorem.start[0] if theorem.start else None,
        )


def _read_traced_tactic(fields: dict[str, Any]) -> Step:
    _, premises = msgspec.convert(
        fields.get("annotated_tactic") or ("", []), tuple[str, list[_Premise]]
    )
    lemmas = tuple(premise.full_name.strip() for premise in premises if premise.full_name)
    step = structs.replace(read_step(fields), lemmas=lemmas)
    if is_exported(fields):
        return step
    return structs.replace(
        step,
        state_before=normalize_state(step.state_before),
        state_after=normalize_state(step.state_after),
    )
