"""Edits of a command's text that leave the comments and layout around them as they are."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from leantraj.lean.protocol import SyntaxNode
from leantraj.prover.script.syntax import ArgumentList
from leantraj.prover.script.wrapping import MAX_LINE_LENGTH, wrap_proof


class Splice(NamedTuple):
    start: int
    stop: int
    text: str = ""


def apply_splices(text: str, splices: Iterable[Splice]) -> str:
    parts, offset = [], 0
    for splice in sorted(splices):
        parts += [text[offset : splice.start], splice.text]
        offset = max(offset, splice.stop)
    return "".join([*parts, text[offset:]])


def shift_offset(offset: int, splices: Iterable[Splice]) -> int:
    """Its position after the splices. An offset inside or at the end of one moves to its end."""
    shift = 0
    for start, stop, text in sorted(splices):
        if start <= offset:
            shift += len(text) - (min(stop, offset) - start)
    return offset + shift


def get_column(text: str, offset: int) -> int:
    return offset - text.rfind("\n", 0, offset) - 1


def extract_block(text: str, start: int, stop: int) -> str:
    """The range as a text of its own, with each line at its column."""
    return " " * get_column(text, start) + text[start:stop]


def get_dedented_text(text: str, start: int, stop: int) -> str:
    """The range, with its first line moved to column 0 and the others by as much as they allow."""
    column, (first, *rest) = get_column(text, start), text[start:stop].split("\n")
    lines = (line[min(column, len(line) - len(line.lstrip())) :] for line in rest)
    return "\n".join([first, *lines])


def replace_node(node: SyntaxNode, text: str) -> Splice:
    return Splice(node.start, node.stop, text)


def delete_items(text: str, arguments: ArgumentList, indexes: Collection[int]) -> list[Splice]:
    """The brackets go with the last item."""
    items = arguments.items
    if len(indexes) == len(items):
        return [Splice(len(text[: arguments.start].rstrip()), arguments.stop)]
    last_kept = max(set(range(len(items))) - set(indexes))
    return [
        _delete_item(text, items[index], items[index + 1])
        if index < last_kept
        else Splice(items[index - 1].stop, items[index].stop)
        for index in indexes
    ]


def _delete_item(text: str, item: SyntaxNode, following: SyntaxNode) -> Splice:
    has_comment = text[item.stop : following.start].strip() != ","
    return Splice(item.start, text.index(",", item.stop) + 1 if has_comment else following.start)


def replace_steps(
    text: str, steps: Sequence[SyntaxNode], first: int, stop: int, replacement: str
) -> list[Splice]:
    """Replace `steps[first:stop]` of one sequence, or insert there if that range is empty.

    The comments between the steps stay. `replacement` starts in column 0, and may be empty.
    """
    if not replacement:
        return list(_delete_steps(text, steps, first, stop))
    column, relocation = _choose_column(text, steps, first, stop, replacement)
    newline = "\n" + " " * column
    block = wrap_proof(replacement, column).replace("\n", newline)
    if first < stop:
        edit = [replace_node(steps[first], block), *_delete_steps(text, steps, first + 1, stop)]
    elif first < len(steps):
        edit = [Splice(steps[first].start, steps[first].start, block + newline)]
    else:
        end = steps[-1].stop
        rest = text[end:].partition("\n")[0]
        end += len(rest) * rest.lstrip().startswith("--")
        edit = [Splice(end, end, newline + block)]
    return relocation + edit


def _choose_column(
    text: str, steps: Sequence[SyntaxNode], first: int, stop: int, replacement: str
) -> tuple[int, list[Splice]]:
    """The column of the sequence. One that follows `by` or `=>` moves to its own line if needed."""
    start = steps[0].start
    column = get_column(text, start)
    before = text[start - column : start]
    kept = [*steps[:first], *steps[stop:]]
    is_one_line = not any("\n" in text[start : step.stop] for step in kept)
    fits = first < stop and "\n" not in replacement and column + len(replacement) <= MAX_LINE_LENGTH
    if fits or not is_one_line or not before.rstrip().endswith(("by", "=>")):
        return column, []
    # The last line of a long statement is indented further than its proof.
    ends_statement = before.rstrip().endswith(":= by") and text.count(":=", 0, start) == 1
    line = text if ends_statement and "=>" not in before else before
    indentation = len(line) - len(line.lstrip(" ·")) + 2
    gap_start = start - (len(before) - len(before.rstrip()))
    return indentation, [Splice(gap_start, start, "\n" + " " * indentation)]


def _delete_steps(
    text: str, steps: Sequence[SyntaxNode], first: int, stop: int
) -> Iterator[Splice]:
    group_start = first
    for index in range(first, stop):
        if index + 1 == stop or text[steps[index].stop : steps[index + 1].start].strip(" \n;"):
            yield _delete_group(text, steps, group_start, index)
            group_start = index + 1


def _delete_group(text: str, steps: Sequence[SyntaxNode], first: int, last: int) -> Splice:
    """`steps[first]` to `steps[last]`, which have no comment between them, and one separator."""
    start, stop = steps[first].start, steps[last].stop
    before, after = text[start - get_column(text, start) : start], text[stop:].partition("\n")[0]
    previous_stop = steps[first - 1].stop if first else None
    next_start = steps[last + 1].start if last + 1 < len(steps) else None
    if not before.strip() and not after.strip():
        return Splice(start - len(before) - 1, stop + len(after))
    if previous_stop and before.rstrip().endswith(";"):
        return Splice(previous_stop, stop)
    if next_start and not text[stop:next_start].strip(" \n;"):
        return Splice(start, next_start)
    if previous_stop and not text[previous_stop:start].strip() and "--" not in after:
        return Splice(previous_stop, stop)
    return Splice(start, stop + len(after) - len(after.lstrip(" ;")))
