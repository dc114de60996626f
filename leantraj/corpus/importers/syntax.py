"""The declarations in the syntax trees that LeanDojo stores."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import msgspec

_COMMAND = "Lean.Parser.Command."
_SORRY = {"Lean.Parser.Term.sorry", "Lean.Parser.Tactic.tacticSorry"}
_ANONYMOUS = {f"{_COMMAND}example", f"{_COMMAND}instance"}


@dataclass
class Declaration:
    #: None for an `example`, or an instance that Lean names.
    name: str | None
    #: In bytes. A declaration reaches to the start of the next.
    start: int
    has_sorry: bool = False
    #: Offsets at which LeanDojo records a fragment of a step as a tactic.
    fragment_offsets: set[int] = field(default_factory=set)


def list_declarations(commands: Iterable[msgspec.Raw]) -> list[Declaration]:
    declarations: list[Declaration] = []
    #: One entry for each name that an `end` must pop; None for a section's.
    scopes: list[str | None] = []
    for command in commands:
        root = msgspec.json.decode(command)
        kind = _get_kind(root)
        if kind == f"{_COMMAND}namespace":
            scopes += _get_name(root).split(".")
        elif kind == f"{_COMMAND}section":
            scopes += [None] * len(_get_name(root).split("."))
        elif kind == f"{_COMMAND}end":
            del scopes[-len(_get_name(root).split(".")) :]
        else:
            declarations += _list_command_declarations(root, [scope for scope in scopes if scope])
    return declarations


def _list_command_declarations(command: Any, namespace: list[str]) -> list[Declaration]:
    declarations = [Declaration(None, _get_start_offset(command))]
    for node in _walk_syntax(command):
        kind = _get_kind(node)
        if kind == f"{_COMMAND}declId":
            name = ".".join([*namespace, _get_name(node)]).rpartition("_root_.")[2]
            declarations.append(Declaration(name, _get_start_offset(node)))
        elif kind in _ANONYMOUS:
            declarations.append(Declaration(None, _get_start_offset(node)))
        elif kind in _SORRY:
            declarations[-1].has_sorry = True
        elif kind == "Lean.Parser.Tactic.rwRule":
            declarations[-1].fragment_offsets.add(_get_start_offset(node))
        elif kind == "Lean.Parser.Tactic.inductionAlts":
            declarations[-1].fragment_offsets.update(
                _iterate_token_offsets(node["node"]["args"][1])
            )
    return [declaration for declaration in declarations if declaration.start >= 0]


def _walk_syntax(syntax: Any) -> Iterator[dict[str, Any]]:
    pending = [syntax]
    while pending:
        if isinstance(node := pending.pop(), dict):
            yield node
            pending += reversed(node["node"]["args"]) if "node" in node else ()


def _get_kind(syntax: Any) -> str | None:
    return syntax["node"]["kind"] if "node" in syntax else None


def _get_name(syntax: Any) -> str:
    return next((node["ident"]["val"] for node in _walk_syntax(syntax) if "ident" in node), "")


def _get_start_offset(syntax: Any) -> int:
    return next(_iterate_token_offsets(syntax), -1)


def _iterate_token_offsets(syntax: Any) -> Iterator[int]:
    """The offset of each token."""
    tokens = (node.get("atom") or node.get("ident") for node in _walk_syntax(syntax))
    source_infos = (token["info"] for token in tokens if token)
    starts = (
        source_info["original"]["pos"] for source_info in source_infos if "original" in source_info
    )
    return (start["byteIdx"] if isinstance(start, dict) else start for start in starts)
