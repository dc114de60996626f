"""Edits for cases that were renamed, added or removed, or that bind other variables."""

from collections.abc import Iterator, Sequence

from rapidfuzz import fuzz

from leantraj.lean.checker import Checker
from leantraj.lean.protocol import SyntaxNode
from leantraj.prover.script.repair.failure import PLACEHOLDER, Edit, Failure
from leantraj.prover.script.splices import Splice, get_column, get_dedented_text, replace_node
from leantraj.prover.script.syntax import list_operands, list_tokens

_BINDER_KINDS = ("inductionAltLHS", "caseArg", "renameI", "tacticNext_=>_", "intro", "intros")


def generate_binder_changes(text: str, nodes: Sequence[SyntaxNode]) -> Iterator[list[Splice]]:
    """One variable more or less in each list of names."""
    for node in (node for node in nodes if node.kind in _BINDER_KINDS):
        names = [name for name in list_operands(node) if not name.kind.startswith("tacticSeq")]
        for name in names[node.kind in _BINDER_KINDS[:2] :]:
            yield [Splice(len(text[: name.start].rstrip()), name.stop)]
            yield [Splice(name.start, name.start, "_ ")]
        yield from ([Splice(name.stop, name.stop, " _")] for name in names[-1:])


def generate_case_edits(failure: Failure, checker: Checker) -> Iterator[Edit]:
    """`checker` has the goals before the failing step."""
    text, step = failure.command.text, failure.step
    arms = [node for node in failure.nodes if node.kind == "inductionAlt"]
    labels = [list_operands(n)[0] for n in failure.nodes if n.kind in _BINDER_KINDS[:2]]
    if step and labels:
        alternatives = (node for node in failure.nodes if node.kind == "inductionAlts")
        head = [get_dedented_text(text, step.start, node.start) for node in alternatives]
        tags = [goal.tag for goal in checker.run_tactic(head[0] if head else "skip").goals]
        written = {label: text[label.start : label.stop].rpartition(".")[2] for label in labels}
        stale = [label for label in labels if written[label] not in (*tags, "_")]
        missing = [tag for tag in dict.fromkeys(tags) if tag and tag not in written.values()]
        if len(stale) == len(missing) > 1:
            yield Edit("cases", list(map(replace_node, stale, missing, strict=True)), 0.2)
        for label in stale:
            for rank, tag in enumerate(
                sorted(missing, key=lambda t: -fuzz.ratio(t, written[label]))
            ):
                yield Edit("cases", [replace_node(label, tag)], 0.3 + 0.2 * rank)
        for arm in (arm for arm in arms if any(t in stale for t in list_tokens(arm.children[:1]))):
            yield Edit("cases", [Splice(len(text[: arm.start].rstrip()), arm.stop)], 0.8)
        if arms and missing and not stale:
            yield _add_arms(text, arms, missing)
    for splices in generate_binder_changes(text, failure.nodes):
        yield failure.create_edit("cases", splices)


def _add_arms(text: str, arms: Sequence[SyntaxNode], tags: Sequence[str]) -> Edit:
    newline, stop = "\n" + " " * get_column(text, arms[0].start), arms[-1].stop
    added = "".join(f"{newline}| {tag} => {PLACEHOLDER}" for tag in tags)
    return Edit("cases", [Splice(stop, stop, added)], 0.5)
