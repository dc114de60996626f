"""Edits of the lemma lists and applications in a step."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from leantraj.lean.protocol import SyntaxNode
from leantraj.prover.script.repair.failure import PLACEHOLDER, Edit, Failure
from leantraj.prover.script.splices import Splice, delete_items, replace_node
from leantraj.prover.script.syntax import list_ancestors, list_argument_lists, list_operands

_TERM_KINDS = ("app", "ident", "paren", "proj", "anonymousCtor", "fun", "subst", "dotIdent")
_CONVERSIONS = (".symm", ".mp", ".mpr", ".1", ".2")


def generate_list_changes(text: str, nodes: Sequence[SyntaxNode]) -> Iterator[list[Splice]]:
    """Each list without one item, and each rewrite in the other direction."""
    for arguments in list_argument_lists(text, nodes):
        for index, item in enumerate(arguments.items):
            if len(arguments.items) > 1 or not arguments.is_required:
                yield delete_items(text, arguments, [index])
            written = text[item.start : item.stop]
            if arguments.is_required or written.startswith("←"):
                flipped = written[1:].lstrip() if written.startswith("←") else f"← {written}"
                yield [replace_node(item, flipped)]


def generate_argument_edits(failure: Failure) -> Iterator[Edit]:
    text, error = failure.command.text, failure.error
    for splices in generate_list_changes(text, failure.nodes):
        yield failure.create_edit("arguments", splices)
    nodes = [node for node in failure.nodes if node.start < error.stop and error.start < node.stop]
    heads = {node.children[0] for node in nodes if node.kind == "app"}
    lists = list_argument_lists(text, failure.nodes)
    for node in sorted(nodes, key=lambda node: node.stop - node.start)[:24]:
        is_item = any(a.start < node.start < a.stop for a in lists)
        for splices in _change_term(text, node, is_head=node in heads, is_item=is_item):
            yield failure.create_edit("arguments", splices)


def _change_term(
    text: str, node: SyntaxNode, *, is_head: bool, is_item: bool
) -> Iterator[list[Splice]]:
    written = text[node.start : node.stop]
    if node.kind == "app":
        yield from _change_application(text, node)
    if node.kind == "explicit":
        yield [replace_node(node, written[1:])]
    if node.kind in ("ident", "proj"):
        stem, dot, field = written.rpartition(".")
        for conversion in ("", *_CONVERSIONS) if dot + field in _CONVERSIONS else _CONVERSIONS[:3]:
            base = stem if dot + field in _CONVERSIONS else written
            yield [replace_node(node, base + conversion)]
    if node.kind == "ident" and not is_head and not is_item:
        is_argument = not text[: node.start].endswith(("exact ", ":= ", "=> ", "using ", "("))
        for suffix in (" _", " .."):
            yield [replace_node(node, f"({written}{suffix})" if is_argument else written + suffix)]
    if node.kind == "app" and not is_item:
        yield [replace_node(node, f"({written}).symm")]


def _change_application(text: str, node: SyntaxNode) -> Iterator[list[Splice]]:
    """Arguments become implicit or explicit, and change their order."""
    function, *arguments = parts = list_operands(node)
    for first, count in ((i, n) for n in (1, 2, 3) for i in range(len(arguments) - n + 1)):
        yield [Splice(parts[first].stop, parts[first + count].stop)]
    yield [Splice(function.stop, node.stop)]
    yield [Splice(function.stop, node.stop, " ..")]
    for part in parts:
        yield from ([Splice(part.stop, part.stop, " _" * count)] for count in (1, 2))
    for left, right in pairwise(arguments):
        texts = [text[part.start : part.stop] for part in (right, left)]
        yield list(map(replace_node, (left, right), texts, strict=True))


def generate_term_edits(failure: Failure) -> Iterator[Edit]:
    """A term around the error, matched up to simplification or left to the search."""
    command, error = failure.command, failure.error
    ancestors = list_ancestors(command.outline.nodes, error.start, error.stop)
    terms = [node for node in ancestors if node.kind in _TERM_KINDS and node in failure.nodes]
    for depth, node in enumerate(terms[:3]):
        written, before = command.get_text(node), command.text[: node.start].rstrip()
        if before.endswith(("exact", "apply", "[", ".", "←", "using")):
            continue
        template = "by {}" if before.endswith((":=", "=>", "(", "⟨", ",")) else "(by {})"
        for tactic in (f"simpa using {written}", f"exact_mod_cast {written}", f"apply {written}"):
            yield failure.create_edit("term", [replace_node(node, template.format(tactic))], 1.5)
        yield Edit("term", [replace_node(node, template.format(PLACEHOLDER))], 1.2 + 0.3 * depth)
