"""The `Trace` of a proof: its deltas, vectors, metrics and their controls."""

from msgspec import structs

from leantraj.core.results import Neighbour, Trace, TracedStep
from leantraj.core.splits import list_state_pairs
from leantraj.core.steps import Proof
from leantraj.delta import delta
from leantraj.delta.changes import diff_states
from leantraj.model import Model, geometry
from leantraj.model.patterns import classify_pattern

NEIGHBOUR_COUNT = 3


def build_trace(proof: Proof, model: Model, *, vectors: bool = False) -> Trace:
    pairs = list_state_pairs(proof.steps)
    path = model.embed(pairs)
    steps = [
        TracedStep(
            **structs.asdict(step),
            diff=tuple(diff_states(step.state_before, step.state_after)),
            delta=delta(step.state_before, step.state_after),
            size=size,
            turn=turn,
            vector=vector.tolist() if vectors else None,
        )
        for step, vector, size, turn in zip(
            proof.steps,
            path,
            geometry.compute_step_sizes(path),
            geometry.compute_turn_angles(path),
            strict=True,
        )
    ]
    neighbours = model.nearest(path, NEIGHBOUR_COUNT + 1) if len(steps) > 1 else []
    is_novel = bool(model.manifest.typical_novel) and model.encoder.is_mostly_oov(pairs)
    return Trace(
        theorem=proof.id,
        complete=proof.complete,
        pattern=classify_pattern(proof, path) if steps else None,
        metrics=geometry.compute_metrics(path),
        typical=model.typical(len(steps), novel=is_novel),
        random=model.compute_random_metrics(len(steps)),
        steps=steps,
        model=model.name,
        nearest=[Neighbour(*pair) for pair in neighbours if pair[0] != proof.id][:NEIGHBOUR_COUNT],
        module=proof.module,
        line=proof.line,
    )
