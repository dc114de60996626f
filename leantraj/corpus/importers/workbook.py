"""Tables with a row for each step: the Lean Workbook, and leantraj's own JSON Lines."""

from collections.abc import Iterable, Iterator

from leantraj.core.errors import LeantrajError
from leantraj.core.steps import NO_GOALS, Proof
from leantraj.corpus.importers.goals import assign_parents
from leantraj.corpus.importers.records import Record
from leantraj.corpus.importers.rows import are_linked, get_text_cell, is_exported, read_step
from leantraj.corpus.manifest import Diagnostic


def read_workbook_proofs(records: Iterable[Record], skipped: list[Diagnostic]) -> Iterator[Proof]:
    seen = set()
    for name, rows in _group_rows(records, skipped):
        if name in seen and str(rows[0].fields.get("index")) != "0":
            raise LeantrajError(
                f"{rows[0].location}: the rows of {name} are not together. "
                "Keep each proof's rows next to each other, in the order of its steps."
            )
        seen.add(name)
        if proof := _build_proof(name, rows, skipped):
            yield proof


def _group_rows(
    records: Iterable[Record], skipped: list[Diagnostic]
) -> Iterator[tuple[str, list[Record]]]:
    """Neighbouring rows with one id. In an export, two proofs may share it."""
    current_id = ""
    rows: list[Record] = []
    for record in records:
        try:
            name = get_text_cell(record.fields, "id")
        except ValueError as error:
            skipped.append(Diagnostic(record.location, str(error)))
            continue
        starts_proof = is_exported(record.fields) and str(record.fields["index"]) == "0"
        if rows and (name != current_id or starts_proof):
            yield current_id, rows
            rows = []
        current_id = name
        rows.append(record)
    if rows:
        yield current_id, rows


def _build_proof(name: str, rows: list[Record], skipped: list[Diagnostic]) -> Proof | None:
    steps = []
    for row in rows:
        try:
            steps.append(read_step(row.fields))
        except ValueError as error:
            skipped.append(Diagnostic(f"{row.location} ({name})", str(error)))
    if not steps:
        return None
    first = rows[0].fields
    module = str(first["module"]) if first.get("module") else None
    if is_exported(first) and are_linked(steps):
        complete = len(steps) == len(rows) and str(first.get("complete")).lower() != "false"
        return Proof(id=name, steps=tuple(steps), complete=complete, module=module)
    complete = len(steps) == len(rows) and steps[-1].state_after == NO_GOALS
    return Proof(id=name, steps=assign_parents(steps), complete=complete, module=module)
