"""The results of `repair` and `golf`: a report on stderr, and a diff on stdout."""

import sys
from collections import Counter
from collections.abc import Sequence

from rich.text import Text

from leantraj._util.terminal import escape_controls, get_console
from leantraj.core.results import GolfedProof, RepairedProof, Usage

_STYLES = {"repaired": "green", "improved": "green", "unrepaired": "red", "skipped": "yellow"}
_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}


def print_diff(diff: str) -> None:
    """In a pipe it is the patch, byte for byte."""
    if not sys.stdout.isatty():
        sys.stdout.flush()
        sys.stdout.buffer.write(diff.encode())
        sys.stdout.buffer.flush()
        return
    for line in diff.replace("\r\n", "\n").split("\n")[:-1]:
        text = Text(escape_controls(line), _DIFF_STYLES.get(line[:1], ""))
        get_console().print(text, soft_wrap=True)


def _print_report(proof: RepairedProof | GolfedProof, summary: str, details: Sequence[str]) -> None:
    location = f"line {proof.line}" + (f", {proof.theorem}" if proof.theorem else "")
    text = Text.assemble(
        (escape_controls(f"{location}: "), "bold"),
        (proof.status, _STYLES.get(proof.status, "")),
        summary,
        (f" ({proof.seconds:.1f} s)", "dim"),
    )
    for detail in filter(None, [*details, proof.note, _format_usage(proof.usage)]):
        text.append(escape_controls(f"\n  {detail}"), "dim")
    get_console(stderr=True).print(text, soft_wrap=True)


def _format_usage(usage: Usage | None) -> str:
    return f"model requests: {usage.requests}, tokens: {usage.tokens:,}" if usage else ""


def format_count(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def print_repaired_proof(proof: RepairedProof) -> None:
    kinds = ", ".join(f"{kind}{f' ×{n}' * (n > 1)}" for kind, n in Counter(proof.edits).items())
    is_repaired = proof.status == "repaired"
    details = [
        "" if is_repaired else proof.error,
        proof.reason,
        f"It leaves its recorded path on line {proof.diverges_at}." * bool(proof.diverges_at),
        f"It depends on {', '.join(proof.admitted)}." * bool(proof.admitted),
    ]
    summary = f", {format_count(proof.changed_lines, 'line')}: {kinds}" * is_repaired
    _print_report(proof, summary, details)


def print_golfed_proof(proof: GolfedProof) -> None:
    before, after, summary = proof.before, proof.after, ""
    if before and after and before != after:
        summary = (
            f", {before.tokens} → {after.tokens} tokens, "
            f"{before.heartbeats:,} → {after.heartbeats:,} heartbeats"
        )
    _print_report(proof, summary, [])
