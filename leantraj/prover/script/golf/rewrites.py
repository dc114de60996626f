"""Candidate rewrites of a correct proof that follow from its syntax alone."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from leantraj.lean.protocol import SyntaxNode
from leantraj.prover.rules.rule import format_tactic
from leantraj.prover.script.command import Block, OpenCommand
from leantraj.prover.script.splices import Splice, delete_items, replace_node, replace_steps
from leantraj.prover.script.syntax import (
    SEQUENCE_KINDS,
    list_argument_lists,
    list_operands,
    walk_nodes,
)

#: Those that are not imported fail to parse. The cheap and the most specific ones come first.
TERMINAL_TACTICS = (
    "rfl", "omega", "simp", "norm_num", "decide", "linarith", "ring", "positivity", "simp_all",
    "grind", "nlinarith", "aesop",
)  # fmt: skip
MAX_POOLED_LEMMAS = 8


class Rewrite(NamedTuple):
    block: Block
    #: The steps that it changes are `block.steps[first:stop]`.
    first: int
    stop: int
    splices: list[Splice]
    #: About how often a rewrite of its kind works.
    probability: float
    #: Whether it tries a tactic that the author did not use.
    is_speculative: bool = False
    #: The text in the place of its steps, unless it changes only a part of one.
    replacement: str | None = None


def rewrite_steps(
    command: OpenCommand, block: Block, first: int, stop: int, text: str, probability: float
) -> Rewrite:
    splices = replace_steps(command.text, block.steps, first, stop, text)
    return Rewrite(block, first, stop, splices, probability, replacement=text)


def generate_rewrites(command: OpenCommand, block: Block, index: int) -> Iterator[Rewrite]:
    """Those that start at the step `index`."""
    yield from _generate_deletions(command, block, index)
    yield from _generate_terminals(command, block, index)
    nodes = command.list_own_nodes(block.steps[index])
    is_last = index + 1 == len(block.steps)
    for splices, probability in _generate_simplifications(command, nodes, is_last=is_last):
        yield Rewrite(block, index, index + 1, splices, probability)
    if not is_last and (merged := _merge_steps(command, *block.steps[index : index + 2])):
        yield rewrite_steps(command, block, index, index + 2, merged, 0.7)


def _generate_deletions(command: OpenCommand, block: Block, index: int) -> Iterator[Rewrite]:
    count, run = len(block.steps), block.runs[index]
    is_unused = run is not None and command.get_run(run).is_unused
    stops = {count - 1: 0.2, count - 2: 0.1, index + 2: 0.05, index + 1: 1.0 if is_unused else 0.25}
    for stop, probability in stops.items():
        if index < stop <= count and stop - index < count:
            yield rewrite_steps(command, block, index, stop, "", probability)


def _generate_terminals(command: OpenCommand, block: Block, index: int) -> Iterator[Rewrite]:
    """One tactic for all that follows, alone or with the lemmas that the author used there."""
    text, run = command.text, block.runs[index]
    if run is None or command.get_run(run).goal_count != 1:
        return
    lists = list_argument_lists(text, walk_nodes(block.steps[index:]))
    items = (item for arguments in lists for item in arguments.items)
    names = (command.get_text(item).removeprefix("←").strip() for item in items)
    lemmas = list(dict.fromkeys(name for name in names if " " not in name))
    heads = ("simp", "simp_all", "grind") if 0 < len(lemmas) <= MAX_POOLED_LEMMAS else ()
    for tactic in [*TERMINAL_TACTICS, *(format_tactic(head, lemmas) for head in heads)]:
        rewrite = rewrite_steps(command, block, index, len(block.steps), tactic, 0.06)
        yield rewrite._replace(is_speculative=True)


def _generate_simplifications(
    command: OpenCommand, nodes: Sequence[SyntaxNode], *, is_last: bool
) -> Iterator[tuple[list[Splice], float]]:
    text = command.text
    for arguments in list_argument_lists(text, nodes):
        count = len(arguments.items)
        for size in {count, (count + 1) // 2, (count + 3) // 4, 1} - {
            count * arguments.is_required
        }:
            for start in range(0, count, size):
                indexes = range(start, min(start + size, count))
                probability = 0.1 if arguments.is_required else 0.3
                yield delete_items(text, arguments, indexes), probability
    chains = [node for node in nodes if node.kind == "tactic_<;>_"]
    for node in chains:
        left, right = list_operands(node)
        chain_stop = max(chain.stop for chain in chains if chain.start == node.start)
        yield [Splice(left.stop, chain_stop)], 0.6
        yield [Splice(left.stop, node.stop)], 0.4
        yield [Splice(node.start, right.start)], 0.2
    for node in nodes:
        written = command.get_text(node)
        if node.kind == "atom" and written == "only" and is_last:
            yield [Splice(node.start - 1, node.stop)], 0.6
        elif node.kind == "tacticTry_" and "\n" not in written:
            yield [Splice(node.start, node.children[1].start)], 0.4
        elif node.kind == "byTactic" and (term := _get_exact_term(node)):
            yield [replace_node(node, command.get_text(term))], 0.9


def _get_exact_term(block: SyntaxNode) -> SyntaxNode | None:
    """The term of `by exact term`."""
    sequence = block.children[-1]
    steps = list_operands(sequence) if sequence.kind in SEQUENCE_KINDS else []
    return steps[0].children[-1] if [step.kind for step in steps] == ["exact"] else None


def _merge_steps(command: OpenCommand, first: SyntaxNode, second: SyntaxNode) -> str | None:
    left, right = command.get_text(first), command.get_text(second)
    if "\n" in left + right:
        return None
    left_tail, right_tail = (text.rpartition("]")[2] for text in (left, right))
    match first.kind, second.kind:
        case "intro", "intro":
            return left + right.removeprefix("intro")
        case "rwSeq", "rwSeq" if left_tail == right_tail:
            return f"{left.rpartition(']')[0]}, {right.partition('[')[2]}"
        case "rwSeq", "assumption" | "exact" if second.children[-1].kind in ("atom", "ident"):
            return f"rwa{left.removeprefix('rw')}"
        case "simp", "exact":
            return f"simpa{left.removeprefix('simp').partition(' at ')[0]} using {right[6:]}"
        case "apply", "exact":
            is_atomic = second.children[-1].kind in ("ident", "paren", "anonymousCtor", "proj")
            return f"exact {left[6:]} {right[6:] if is_atomic else f'({right[6:]})'}"
    return None
