"""Adding the import of a lemma or a tactic that a file used to get through its other imports."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice

from leantraj.core.errors import LeantrajError
from leantraj.lean import names
from leantraj.lean.document import Document
from leantraj.lean.pool import Pool
from leantraj.lean.protocol import CheckModule, CommandStatus, HashDeclarations
from leantraj.prover.script.command import OpenCommand
from leantraj.prover.script.repair.failure import Failure
from leantraj.prover.script.repair.names import list_full_names, list_unknown_names

#: Each import that is tried costs a check of the whole file.
MAX_MODULES_PER_NAME, MAX_TRIED_MODULES = 2, 6
_HEADER = re.compile(
    r"^(?:(?:public |meta )*import [^\n]*\n)+|^module\n(?!\s*(?:public |meta )*import)", re.M
)


def add_missing_imports(
    pool: Pool, document: Document, broken: Sequence[CommandStatus]
) -> Document:
    """Each new import repairs a command, breaks none, and changes no statement or definition."""
    modules = list(islice(_generate_modules(document, broken), MAX_TRIED_MODULES))
    if not modules:
        return document
    hashes = dict(document.send_request(HashDeclarations(document.text)))
    failing = _list_failing(document)
    for module in modules:
        header = _HEADER.search(document.source)
        stop = header.end() if header else 0
        source = f"{document.source[:stop]}import {module}\n{document.source[stop:]}"
        with suppress(LeantrajError):  # The module may not build, or may import this one.
            opened = Document.open(pool, document.imports.workspace, document.file, source)
            edited = replace(opened, tactic_timeout=document.tactic_timeout)
            if (remaining := _list_failing(edited)) < failing:
                current = dict(edited.send_request(HashDeclarations(edited.text)))
                if all(current.get(name, [])[: len(old)] == old for name, old in hashes.items()):
                    document, failing = edited, remaining
    return document


def _list_failing(document: Document) -> set[int]:
    """Each command with an error, by its distance from the end, which no new import changes."""
    size = len(document.source.encode())
    return {size - status.offset for status in document.send_request(CheckModule(document.text))}


def _generate_modules(document: Document, broken: Sequence[CommandStatus]) -> Iterator[str]:
    workspace, searched, proposed = document.imports.workspace, set[str](), {document.module}
    proposed.update(document.imports.sources)
    sources: list[names.Source] = []
    for status in broken:
        for word, is_provider in _list_missing_words(document, status):
            if word in searched:
                continue
            searched.add(word)
            if not sources:
                tiers = list(names.generate_search_tiers(workspace, document.file.parent))
                sources = [source for tier in tiers[workspace.root is None : -1] for source in tier]
            providers = (workspace.get_module_name(s.file) for s in sources if is_provider(s))
            new = (
                name for name in providers if name not in proposed and not name.startswith("Init")
            )
            for module in islice(new, MAX_MODULES_PER_NAME):
                proposed.add(module)
                yield module


def _list_missing_words(
    document: Document, status: CommandStatus
) -> Iterator[tuple[str, Callable[[names.Source], bool]]]:
    """Those at a command's first error, each with a test of whether a file may declare it."""
    if not (status.has_unknown_name or status.errors[0].is_syntax_error):
        return
    command = OpenCommand.open(document, status.offset)
    if not command.outline.errors:
        return
    failure = Failure.find_first(command)
    if failure.error.kind == "syntax":
        words = command.text[: failure.error.start + 1].split()[-2:]
        words[-1:] = [words[-1] + re.split(r"\s", command.text[failure.error.start + 1 :])[0]]
        for word in (word for word in reversed(words) if len(word) > 2):
            pattern = re.compile(
                rb'\b(?:syntax|macro|elab)\b[^\n]*" ?%s ?"' % re.escape(word.encode())
            )
            yield word, partial(_declares_syntax, word.encode(), pattern)
    for node in list_unknown_names(failure):
        yield command.get_text(node), partial(_declares_constant, list_full_names(failure, node))


def _declares_syntax(word: bytes, pattern: re.Pattern[bytes], source: names.Source) -> bool:
    text = source.file.read_bytes()
    return word in text and bool(pattern.search(text))


def _declares_constant(full_names: set[str], source: names.Source) -> bool:
    """For a module that is not built, the text decides, so the name must be a distinctive one."""
    *namespaces, suffix = min(full_names, key=len).split(".")
    if not (source.ilean or "_" in suffix) or not names.may_declare(source, suffix):
        return False
    if source.ilean:
        return any(d.name in full_names for d in names.list_indexed_declarations(source, suffix))
    return all(namespace.encode() in source.file.read_bytes() for namespace in namespaces)
