"""The sections that `analyze` and `reproduce` share."""

from collections.abc import Mapping, Sequence

from msgspec import structs

from leantraj.analysis.corpus import AS_WRITTEN, PatternExample, Statistics
from leantraj.analysis.geometry import LENGTH_RANGES, METRICS, GeometrySummary
from leantraj.analysis.report import Plot, Script, Section, Table, format_mean
from leantraj.model.patterns import PATTERNS
from leantraj.render.html.shell import COLOURS

SYMBOLS = ("L", "step", "D", "R", "κ", "τ")
METRIC_NAMES = (
    "path length L",
    "mean step",
    "span D",
    "displacement ratio R",
    "curvature κ",
    "torsion τ",
)
_MAX_BAR_WIDTH = 30
_BINS = ((1, 1), (2, 2), (3, 3), (4, 4), (5, 7), (8, 15), (16, 31))


def build_statistics_section(statistics: Statistics, published: Sequence[str] = ()) -> Section:
    rows = [
        ["proofs", f"{statistics.proofs:,}"],
        ["steps", f"{statistics.steps:,}"],
        ["mean proof length", format_mean(statistics.mean_length)],
        ["median proof length", f"{statistics.median_length:g}"],
        ["one-step proofs", f"{statistics.one_step_share:.1%}"],
        ["distinct tactics", f"{statistics.distinct_tactics:,}"],
        ["distinct head words", f"{statistics.distinct_heads:,}"],
    ]
    for row, value in zip(rows, published, strict=False):
        row.append(value)
    lengths = statistics.lengths
    bins = [*_BINS, (_BINS[-1][1] + 1, max(lengths))]
    counts = [
        sum(count for length, count in lengths.items() if low <= length <= high)
        for low, high in bins
    ]
    bars = [
        [
            f"{low}–{high}" if low < high else str(low),
            f"{count:,}",
            "█" * round(_MAX_BAR_WIDTH * count / max(counts)),
        ]
        for (low, high), count in zip(bins, counts, strict=True)
        if count
    ]
    histogram = Plot(
        [
            {
                "type": "bar",
                "x": [*lengths],
                "y": [*lengths.values()],
                "marker": {"color": COLOURS[0]},
            }
        ],
        {
            "height": 280,
            "xaxis": {"title": {"text": "steps"}},
            "yaxis": {"title": {"text": "proofs"}, "type": "log", "dtick": 1},
        },
        "Proofs by their number of steps.",
    )
    columns = ["", "this corpus", *["the papers' corpus"] * bool(published)]
    return Section(
        "The corpus", [Table(columns, rows), Table(["steps", "proofs", ""], bars), histogram]
    )


def build_geometry_section(
    title: str, geometry: Mapping[str, Sequence[GeometrySummary]]
) -> Section:
    written = geometry[AS_WRITTEN]
    overall = [
        [
            name,
            f"{written[0].overall[metric].n:,}",
            *(
                format_mean(*(getattr(summary.overall[metric], part) for summary in written))
                for part in ("mean", "median", "sd")
            ),
        ]
        for name, metric in zip(METRIC_NAMES, METRICS, strict=True)
    ]
    by_length = [
        [length, f"{written[0].by_length[length]['span'].n:,}", *_format_means(written, length)]
        for length in LENGTH_RANGES
    ]
    # With one column for each control, this table fits the width of a terminal.
    controls = zip(
        METRIC_NAMES, *(_format_means(summary, "5+") for summary in geometry.values()), strict=True
    )
    return Section(
        title,
        [
            Table(["", "proofs", "mean", "median", "SD"], overall),
            Table(["steps", "proofs", *SYMBOLS], by_length, "Means by proof length."),
            Table(
                ["5+ steps", *geometry],
                list(controls),
                "Controls; ± is the standard deviation over seeds. A metric that shuffling does "
                "not change is independent of step order. One that random steps do not change "
                "is independent of the proofs.",
            ),
        ],
    )


def build_patterns_section(examples: Mapping[str, PatternExample], proof_count: int) -> Section:
    rows = [
        [
            name,
            f"{example.count:,}",
            *(format_mean(x, digits=2) for x in structs.astuple(example.metrics)),
        ]
        if (example := examples.get(name))
        else [name, "0", *"–" * len(SYMBOLS)]
        for name in PATTERNS
    ]
    unmatched_count = proof_count - sum(example.count for example in examples.values())
    caption = (
        f"Metrics are those of each pattern's typical proof. {unmatched_count:,} proofs "
        "fit no pattern."
    )
    parts: list[str | Table | Script] = [Table(["pattern", "proofs", *SYMBOLS], rows, caption)]
    for name, example in examples.items():
        first_lines = [
            f"{first} …" if rest else first
            for first, _, rest in (tactic.partition("\n") for tactic in example.tactics)
        ]
        parts += [
            f"{name.capitalize()}, in {example.proof}: {example.reason}.",
            Script(first_lines),
        ]
    return Section("Patterns", parts)


def _format_means(summaries: Sequence[GeometrySummary], length: str) -> list[str]:
    return [
        format_mean(*(summary.by_length[length][metric].mean for summary in summaries))
        for metric in METRICS
    ]
