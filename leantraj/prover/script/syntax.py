"""Queries on the syntax tree that Lean supplies for a command."""

from collections.abc import Callable, Iterable, Iterator

from leantraj.lean.protocol import SyntaxNode

SEQUENCE_KINDS = ("tacticSeq1Indented", "tacticSeqBracketed")
_TOKEN_KINDS = ("atom", "ident")


def walk_nodes(
    nodes: Iterable[SyntaxNode], is_pruned: Callable[[SyntaxNode], bool] = lambda _node: False
) -> Iterator[SyntaxNode]:
    """Each node before its children. Pruned nodes are omitted with all that they contain."""
    pending = list(nodes)[::-1]
    while pending:
        if not is_pruned(node := pending.pop()):
            yield node
            pending += reversed(node.children)


def list_tokens(nodes: Iterable[SyntaxNode]) -> list[SyntaxNode]:
    return [node for node in walk_nodes(nodes) if node.kind in _TOKEN_KINDS]


def list_operands(node: SyntaxNode) -> list[SyntaxNode]:
    """The children without keywords and punctuation: a sequence's tactics, or a list's items."""
    return [child for child in node.children if child.kind != "atom"]


def list_ancestors(nodes: Iterable[SyntaxNode], start: int, stop: int) -> list[SyntaxNode]:
    """The nodes that contain the range, the innermost first."""
    return list(walk_nodes(nodes, lambda node: node.start > start or node.stop < stop))[::-1]


class ArgumentList:
    """The items between the square brackets of a tactic such as `simp` or `rw`."""

    def __init__(self, text: str, node: SyntaxNode) -> None:
        atoms = {text[c.start : c.stop]: c for c in node.children if c.kind == "atom"}
        is_list = "[" in atoms and "]" in atoms and not node.kind.startswith("term")
        self.start, self.stop = (atoms["["].start, atoms["]"].stop) if is_list else (0, 0)
        self.items = [item for item in list_operands(node) if self.start < item.start < self.stop]
        #: Whether the brackets are a syntax of their own, which cannot be omitted.
        self.is_required = node.kind == "rwRuleSeq"


def list_argument_lists(text: str, nodes: Iterable[SyntaxNode]) -> list[ArgumentList]:
    return [arguments for node in nodes if (arguments := ArgumentList(text, node)).items]
