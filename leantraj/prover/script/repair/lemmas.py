"""Edits that give `simp` a lemma that it has lost, or take away one that it has gained."""

import re
from collections.abc import Iterator, Sequence

from leantraj.lean.checker import Checker
from leantraj.lean.protocol import SyntaxNode
from leantraj.prover.retrieval.templates import split_items
from leantraj.prover.script.repair.failure import Edit, Failure
from leantraj.prover.script.splices import Splice
from leantraj.prover.script.syntax import ArgumentList

MAX_ADDED_LEMMAS, MAX_EXCLUDED_LEMMAS = 24, 16
_SIMP_KINDS = ("simp", "simpAll", "dsimp", "grind", "simpaArgsRest", "simpaUsingBangArgsRest")
_BARE_SIMP = re.compile(r"simp(?:_all)?\b(?! only)")


def list_exclusions(checker: Checker, tactic: str) -> list[str]:
    """`-lemma` for each lemma of the simp set that `tactic` uses."""
    if not (match := _BARE_SIMP.match(tactic)):
        return []
    suggestion = checker.run_tactic(f"{match[0]}?{tactic[match.end() :]}").tactic
    items = split_items(" ".join(suggestion.partition("only [")[2].rpartition("]")[0].split()))
    names = (item.strip() for item in items)
    return [f"-{name}" for name in names if name and name not in tactic][:MAX_EXCLUDED_LEMMAS]


def generate_lemma_edits(failure: Failure, index: int, items: Sequence[str]) -> Iterator[Edit]:
    """One of `items` added to a list of the step `index`, the earlier ones at a lower cost."""
    assert failure.block is not None
    text = failure.command.text
    for node in failure.command.list_own_nodes(failure.block.steps[index]):
        if insertion := _find_insertion(text, node):
            for rank, item in enumerate(dict.fromkeys(items)):
                splice = insertion._replace(text=insertion.text.format(item))
                yield failure.create_edit("simp set", [splice], 0.8 + 0.01 * rank, index)


def get_added_item(edit: Edit) -> str:
    return edit.splices[0].text.strip(" ,[]")


def _find_insertion(text: str, node: SyntaxNode) -> Splice | None:
    """Where the node takes a further item. The text of the splice is a template."""
    arguments = ArgumentList(text, node)
    if arguments.items:
        return Splice(arguments.items[-1].stop, arguments.items[-1].stop, ", {}")
    has_list = arguments.stop or any(text[child.start] == "[" for child in node.children)
    if node.kind not in _SIMP_KINDS or has_list:
        return None
    tail = (c.start for c in node.children if text.startswith(("at ", "using"), c.start))
    position = len(text[: next(tail, node.stop)].rstrip())
    return Splice(position, position, " [{}]")
