"""From a theorem's name to its trace."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import structs

from leantraj.api.trace_findings import add_costs, add_shortcuts
from leantraj.core.errors import LeantrajError
from leantraj.core.steps import Proof
from leantraj.lean import names
from leantraj.lean.document import Focus
from leantraj.lean.locate import format_earlier_errors
from leantraj.lean.pool import Pool
from leantraj.lean.protocol import TracedTheorem
from leantraj.lean.theorem import replay_theorem

if TYPE_CHECKING:
    from leantraj.core.results import Trace, TracedStep


@dataclass(frozen=True)
class TraceOptions:
    model: Path | None
    rank: bool
    top_level: bool
    vectors: bool
    golf: bool = False
    #: Called with each step as soon as it is complete.
    on_step: Callable[[Trace, TracedStep], None] | None = None


def trace_in_lean(
    pool: Pool, name: str, file: Path | None, start: Path, options: TraceOptions
) -> Trace:
    traced, focus = replay_theorem(pool, name, file, start)
    assert traced.proof is not None
    document = focus.document
    trace = _create_trace(structs.replace(traced.proof, module=document.module), options)
    trace.file, trace.source, trace.open_goal = str(document.file), traced.source, traced.open_goal
    if trace.theorem != name and not names.matches_name(trace.theorem, name):
        trace.notes.append(f"{name} is declared by or generated from {trace.theorem}.")
    if traced.errors:
        trace.notes.append(f"The proof is unfinished: {traced.errors[0]}")
    elif not trace.complete:
        trace.notes.append("The proof is unfinished: it has a `sorry`.")
    trace.notes += format_earlier_errors(traced.earlier_errors)
    heartbeats = _select_steps(traced, traced.heartbeats, options)
    add_costs(trace, heartbeats, _select_steps(traced, traced.unused, options))
    if options.rank:
        _rank_steps(trace, traced, focus, options)
    else:
        _report_steps(trace, options)
    if options.golf:
        add_shortcuts(trace, document, traced.offset)
    return trace


def trace_from_corpus(
    pool: Pool, name: str, corpus: Path, start: Path, options: TraceOptions
) -> Trace:
    from leantraj.corpus import find_proofs, proof_ids

    proofs = {
        names.Declaration(proof.id, Path(proof.module or corpus), None): proof
        for proof in find_proofs(corpus, name)
    }
    selected = names.choose_declaration(name, proofs)
    if selected is None:
        raise names.create_unknown_name_error(name, proof_ids(corpus), str(corpus))
    trace = _create_trace(proofs[selected], options)
    if not trace.complete:
        trace.notes.append("The proof is unfinished.")
    if options.rank and trace.steps:
        _rank_stored_steps(trace, proofs[selected], pool, start, options)
    else:
        _report_steps(trace, options)
    return trace


def _create_trace(proof: Proof, options: TraceOptions) -> Trace:
    from leantraj.api.trajectory import build_trace
    from leantraj.model import load_model

    selected_proof = proof.top_level() if options.top_level else proof
    trace = build_trace(selected_proof, load_model(options.model), vectors=options.vectors)
    if proof.complete and not proof.steps:
        trace.notes.append(f"{proof.id} is proved by a term, so it has no steps.")
    return trace


def _rank_steps(trace: Trace, traced: TracedTheorem, focus: Focus, options: TraceOptions) -> None:
    from leantraj.api.trace_ranking import add_rankings

    runs = _select_steps(traced, traced.runs, options)
    add_rankings(trace, focus, runs, traced.open_run, options.on_step)


def _select_steps[T](traced: TracedTheorem, values: list[T], options: TraceOptions) -> list[T]:
    """Of a value for each step, those of the steps that are shown."""
    assert traced.proof is not None
    pairs = zip(traced.proof.steps, values, strict=True)
    return [value for step, value in pairs if not (options.top_level and step.depth)]


def _report_steps(trace: Trace, options: TraceOptions) -> None:
    if options.on_step:
        for step in trace.steps:
            options.on_step(trace, step)


def _rank_stored_steps(
    trace: Trace, proof: Proof, pool: Pool, start: Path, options: TraceOptions
) -> None:
    """Alternatives have to run in Lean, so this needs the proof's source to be available."""
    try:
        traced, focus = replay_theorem(pool, proof.id, None, start)
    except LeantrajError:
        traced = None
    replayed_steps = traced.proof.steps if traced and traced.proof else ()
    if traced and [step.tactic for step in replayed_steps] == [step.tactic for step in proof.steps]:
        _rank_steps(trace, traced, focus, options)
    else:
        _report_steps(trace, options)
        trace.notes.append(
            "There are no rankings, as this proof's source was not found. "
            "Run inside the project that it came from, or give --no-rank."
        )
