"""Replaying one named declaration."""

import shlex
from pathlib import Path

from leantraj.core.errors import LeantrajError
from leantraj.lean import names
from leantraj.lean.document import Document, Focus
from leantraj.lean.names import Declaration
from leantraj.lean.pool import Pool
from leantraj.lean.protocol import TracedTheorem, TraceTheorem
from leantraj.lean.source import read_source
from leantraj.lean.workspace import Workspace


def replay_theorem(
    pool: Pool, name: str, file: Path | None, start: Path
) -> tuple[TracedTheorem, Focus]:
    """Trace `name` in `file`, or wherever it is found from the directory `start`."""
    name = name.removeprefix("_root_.")
    if file is None:
        return _search_workspace(pool, pool.get_workspace(start), name, start)
    read_source(file)
    file = file.resolve()
    workspace = pool.get_workspace(file)
    traced, focus = _trace_declaration(pool, workspace, Declaration(name, file, None))
    if traced.proof is not None:
        return traced, focus
    found = names.choose_declaration(
        name, (Declaration(declared, file, line) for declared, line in traced.names)
    )
    if found is None:
        raise names.create_unknown_name_error(
            name, dict(traced.names), file.name, _format_syntax_error(traced, file)
        )
    return _replay_declaration(pool, workspace, found)


def _trace_declaration(
    pool: Pool, workspace: Workspace, declaration: Declaration
) -> tuple[TracedTheorem, Focus]:
    document = Document.open(pool, workspace, declaration.file, read_source(declaration.file))
    return document.open_proof(TraceTheorem(document.text, declaration.name, declaration.line))


def _format_syntax_error(traced: TracedTheorem, file: Path) -> str:
    error = next((error for error in traced.earlier_errors if error.is_syntax_error), None)
    return f"{file.name} has a {error}. Fix that first. " if error else ""


def _search_workspace(
    pool: Pool, workspace: Workspace, name: str, start: Path
) -> tuple[TracedTheorem, Focus]:
    suffix = name.rpartition(".")[2]
    searched: list[list[names.Source]] = []
    notes: list[str] = []
    for tier in names.generate_search_tiers(workspace, start):
        sources = [source for source in tier if names.may_declare(source, suffix)]
        if result := _search_sources(pool, workspace, name, sources, notes):
            return result
        searched.append(tier)
    # Only elaboration finds a helper, or a generated name, in a file that is not built.
    unbuilt_sources = [source for source in searched[0] if not source.ilean]
    sources = [source for source in unbuilt_sources if names.may_generate(source, suffix)]
    if result := _search_sources(pool, workspace, name, sources, notes):
        return result
    # No source spells out the name of an instance.
    all_sources = [source for tier in searched for source in tier]
    all_declarations = [d for s in all_sources for d in names.list_indexed_declarations(s)]
    if selected := names.choose_declaration(name, all_declarations):
        return _replay_declaration(pool, workspace, selected)
    unbuilt = [word for s in all_sources if not s.ilean for word in names.list_declared_words(s)]
    where = "this project, its dependencies or" if workspace.root else "this directory or"
    known_names = [*unbuilt, *(declaration.name for declaration in all_declarations)]
    raise names.create_unknown_name_error(
        name, known_names, f"{where} Lean's library", "".join(notes[:1])
    )


def _search_sources(
    pool: Pool, workspace: Workspace, name: str, sources: list[names.Source], notes: list[str]
) -> tuple[TracedTheorem, Focus] | None:
    """Replay `name` if one of `sources` declares it. Syntax errors are added to `notes`."""
    suffix = name.rpartition(".")[2]
    found: list[Declaration] = []
    traced_declarations: dict[Declaration, tuple[TracedTheorem, Focus]] = {}
    failure: LeantrajError | None = None
    for source in sources:
        if source.ilean:
            found += names.list_indexed_declarations(source, suffix)
            continue
        requested = Declaration(name, source.file, None)
        try:
            traced, focus = _trace_declaration(pool, workspace, requested)
        except LeantrajError as error:  # A broken file matters only if no other has the name.
            failure = error if names.list_declared_words(source, suffix) else failure
            continue
        if traced.proof is not None:
            traced_declarations[requested] = traced, focus
            found.append(requested)
        found += [Declaration(declared, source.file, line) for declared, line in traced.names]
        notes += filter(None, [_format_syntax_error(traced, source.file)])
    if selected := names.choose_declaration(name, found):
        return traced_declarations.get(selected) or _replay_declaration(pool, workspace, selected)
    if failure:
        raise failure
    return None


def _replay_declaration(
    pool: Pool, workspace: Workspace, found: Declaration
) -> tuple[TracedTheorem, Focus]:
    traced, focus = _trace_declaration(pool, workspace, found)
    if traced.proof is None and traced.origin:
        raise LeantrajError(
            f"{found.name} is generated from {traced.origin} by an attribute "
            f"({found.file}:{found.line}). Run: leantraj trace {shlex.quote(traced.origin)}"
        )
    if traced.proof is None:
        raise LeantrajError(
            f"{found.name} ({found.file}:{found.line}) has no proof of its own. "
            "Give the name of a theorem, a definition or an instance."
        )
    return traced, focus
