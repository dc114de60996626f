"""The report section of `leantraj eval`."""

from leantraj.analysis.report import Section, Table, format_mean
from leantraj.evaluation.evaluate import Evaluation
from leantraj.evaluation.retrieval import Scores


def build_evaluation_section(result: Evaluation) -> Section:
    methods: dict[str, Scores] = {"the model": result}
    if result.with_frequencies:
        methods["with label frequencies"] = result.with_frequencies
    if result.by_tactic_vectors:
        methods["by its tactic vectors"] = result.by_tactic_vectors
    rows = [
        [name, *(format_mean(getattr(scores, field)) for field in Scores.__struct_fields__)]
        for name, scores in (methods | result.controls).items()
    ]
    caption = (
        f"{result.n_test:,} test steps against {result.n_train:,} training steps, "
        f"which have {result.labels_seen:.1%} of the test labels."
    )
    if result.n_seen_proofs:
        caption += f" Excluded: {result.n_seen_proofs:,} test proofs that the model has seen."
    parts: list[str | Table] = [Table(["", "accuracy", "R@1", "R@5", "R@10", "MRR"], rows, caption)]
    if analogy := result.analogy:
        parts.append(
            f"Analogy: cosine {analogy.cosine:.3f}, mean rank {analogy.rank:.1f} of "
            f"{analogy.n_states:,} states. Without the tactic's vector: "
            f"{analogy.cosine_without_tactic:.3f} and {analogy.rank_without_tactic:.1f}."
        )
    return Section(f"{result.model} ({result.kind}), retrieval by tactic {result.label}", parts)
