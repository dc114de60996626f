"""Edits for a name that no longer exists: replacing it, or doing without it."""

import re
from collections.abc import Iterator, Sequence

from leantraj.lean.protocol import SyntaxNode
from leantraj.prover.script.repair.failure import Edit, Failure
from leantraj.prover.script.repair.name_index import NameIndex, expand_namespaces, rank_replacements
from leantraj.prover.script.splices import Splice, delete_items, replace_node
from leantraj.prover.script.syntax import list_argument_lists

#: These end a name, and apply a further lemma to it.
_PROJECTIONS = re.compile(r"(\.(symm|mpr?|[12]|left|right|trans|le|ne'?|elim))*$")
_EXPLICIT_HEAD = re.compile(r"\b(?:rw|(simp\w*) only) *$")


def _list_spellings(written: str, full_name: str, namespaces: Sequence[str]) -> list[str]:
    """Its shortest form if the author's name has no namespace, and then its full name."""
    scopes = (scope for scope in expand_namespaces(namespaces) if full_name.startswith(f"{scope}."))
    short = full_name.removeprefix(f"{next(scopes, '')}.")
    return [full_name] if "." in written else list(dict.fromkeys([short, full_name]))


def list_unknown_names(failure: Failure) -> list[SyntaxNode]:
    names = [node for node in failure.nodes if node.kind == "ident"]
    errors = (error for error in failure.command.outline.errors if error.kind == "unknown_name")
    groups = ([n for n in names if n.start < e.stop and e.start < n.stop] for e in errors)
    return list(dict.fromkeys(group[-1] for group in groups if group))


def list_full_names(failure: Failure, node: SyntaxNode) -> set[str]:
    """The constants that an identifier could mean."""
    name, outline = (
        _PROJECTIONS.sub("", failure.command.get_text(node), count=1),
        failure.command.outline,
    )
    return {f"{scope}.{name}".lstrip(".") for scope in expand_namespaces(outline.namespaces)}


def generate_renames(
    failure: Failure, local_names: Sequence[str], premises: Sequence[str], known: dict[str, str]
) -> Iterator[Edit]:
    """`known` has the replacements that repaired earlier proofs."""
    command, unknown = failure.command, list_unknown_names(failure)
    if not unknown:
        return
    indexes, namespaces = NameIndex.list_visible(command), command.outline.namespaces

    def list_texts(node: SyntaxNode) -> list[str]:
        text = command.get_text(node)
        name = _PROJECTIONS.sub("", text, count=1)
        receiver, _, field = name.rpartition(".")
        is_field = command.text[node.start - 1] == "." or receiver.split(".")[0] in local_names
        is_field |= any(node.start < error.start < node.stop for error in command.outline.errors)
        ranked = rank_replacements(field if is_field else name, indexes, namespaces, premises)
        if is_field:
            texts = [f"{receiver}.{other.rpartition('.')[2]}".lstrip(".") for other in ranked]
        else:
            texts = [
                s for n in [*ranked, *premises[:12]] for s in _list_spellings(name, n, namespaces)
            ]
            texts += list(local_names[::-1][:6]) * (len(name) < 6 and not receiver)
        candidates = [known.get(text, text), *(other + text[len(name) :] for other in texts)]
        return [candidate for candidate in dict.fromkeys(candidates) if candidate != text]

    options = {node: texts for node in unknown if (texts := list_texts(node))}
    best = {node: texts[0] for node, texts in options.items()}
    for node, texts in options.items():
        for rank, text in enumerate(texts):
            splices = [replace_node(*item) for item in (best | {node: text}).items()]
            yield failure.create_edit("rename", splices, 0.3 + 0.04 * rank)
            if rank < 3:  # The step may have another error, in its arguments or in a later name.
                yield Edit("rename", splices, 0.6 + 0.2 * rank)
    yield from _generate_omissions(failure, unknown)


def _generate_omissions(failure: Failure, unknown: Sequence[SyntaxNode]) -> Iterator[Edit]:
    """A lemma that is gone was often made a part of the simp set, or was made needless by it."""
    text = failure.command.text
    for arguments in list_argument_lists(text, failure.nodes):
        items = enumerate(arguments.items)
        stale = [i for i, item in items if any(item.start <= n.start < item.stop for n in unknown)]
        if not stale:
            continue
        splices = delete_items(text, arguments, stale)
        if not (arguments.is_required and len(stale) == len(arguments.items)):
            yield failure.create_edit("omitted lemma", splices, 0.4)
            yield Edit("omitted lemma", splices, 1.0)
        if head := _EXPLICIT_HEAD.search(text, max(arguments.start - 20, 0), arguments.start):
            splice = Splice(head.start(), head.start() + len(head[0].rstrip()), head[1] or "simp")
            yield failure.create_edit("omitted lemma", [splice, *splices], 0.9)
