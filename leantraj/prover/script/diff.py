"""The difference between two texts of a file, by lines."""

import re
from difflib import SequenceMatcher, unified_diff


def _split_lines(text: str) -> list[str]:
    """Each with its end. Unlike `str.splitlines`, only LF ends a line."""
    return re.findall(r".*\n|.+", text)


def count_changed_lines(old: str, new: str) -> int:
    """A replaced line counts once. Changes of indentation do not count."""
    before, after = ([line.strip() for line in text.split("\n")] for text in (old, new))
    changes = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    return sum(max(b - a, d - c) for tag, a, b, c, d in changes if tag != "equal")


def restore_line_ends(original: str, edited: str) -> str:
    """`edited`, which has LF, with the line ends of `original`. New lines get its usual one."""
    crlf_count, line_count = original.count("\r\n"), original.count("\n")
    if crlf_count in (0, line_count):
        return edited.replace("\n", "\r\n") if crlf_count else edited
    old, new = _split_lines(original), _split_lines(edited)
    is_mostly_crlf = 2 * crlf_count > line_count
    lines = [line.replace("\n", "\r\n") if is_mostly_crlf else line for line in new]
    matcher = SequenceMatcher(
        None, [line.replace("\r\n", "\n") for line in old], new, autojunk=False
    )
    for old_start, new_start, size in matcher.get_matching_blocks():
        lines[new_start : new_start + size] = old[old_start : old_start + size]
    return "".join(lines)


def format_diff(old: str, new: str, path: str) -> str:
    """A unified diff that `git apply` and `patch -p1` accept."""
    lines = unified_diff(_split_lines(old), _split_lines(new), f"a/{path}", f"b/{path}")
    marker = "\n\\ No newline at end of file\n"
    return "".join(line if line.endswith("\n") else line + marker for line in lines)
