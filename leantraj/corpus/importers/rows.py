"""One record as a step."""

from typing import Any

import msgspec

from leantraj.core.steps import NO_GOALS, Step

SORRY = ("sorry", "admit")
_TEXT_COLUMNS = ("tactic", "state_before", "state_after")


def get_text_cell(fields: dict[str, Any], name: str) -> str:
    """A cell that must hold text. Raises `ValueError` with the reason if it does not."""
    value = fields.get(name)
    if not isinstance(value, str | int) or not (cell := str(value).strip()):
        raise ValueError(f"{name} is empty or not text")
    return cell.replace("\r\n", "\n")


def is_exported(fields: dict[str, Any]) -> bool:
    """Whether leantraj wrote the record, so that it needs no interpreting."""
    return "index" in fields and "depth" in fields


def read_step(fields: dict[str, Any]) -> Step:
    """Raises `ValueError` with the reason if the record is no step."""
    tactic, before, after = (get_text_cell(fields, name) for name in _TEXT_COLUMNS)
    if is_exported(fields):
        non_empty = {name: value for name, value in fields.items() if value not in ("", None)}
        if isinstance(non_empty.get("lemmas"), str):
            del non_empty["lemmas"]
        texts = {"tactic": tactic, "state_before": before, "state_after": after}
        return msgspec.convert({"parent": None} | non_empty | texts, Step, strict=False)
    # Text pasted from a web page has no-break spaces, which Lean neither reads nor prints.
    tactic, before, after = (cell.replace("\xa0", " ") for cell in (tactic, before, after))
    if "⊢" not in before:
        raise ValueError("state_before has no ⊢")
    if "⊢" not in after and after != NO_GOALS:
        raise ValueError(f'state_after has no ⊢ and is not "{NO_GOALS}"')
    if tactic in SORRY:
        raise ValueError(f"{tactic} is not a step")
    return Step(index=0, parent=None, tactic=tactic, state_before=before, state_after=after)


def are_linked(steps: list[Step]) -> bool:
    """Whether exported steps are all there, and in order."""
    return all(
        step.index == i and (step.parent is None or 0 <= step.parent < len(steps))
        for i, step in enumerate(steps)
    )
