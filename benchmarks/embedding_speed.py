"""What a model costs to use: loading, delta tokens and embedding, and scoring 100,000 steps.

    python benchmarks/embedding_speed.py CORPUS [--model M]

Times are CPU seconds. The stages get different proofs, so that none is served from a cache.
"""

import random
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from statistics import median

import click
import numpy as np

from leantraj.core.splits import list_state_pairs, list_steps
from leantraj.corpus.load import read_corpora
from leantraj.delta import delta
from leantraj.evaluation.retrieval import LabelEncoding, score_retrieval
from leantraj.model import load_model
from leantraj.model.encoder import normalize_rows

LOAD_SCRIPT = """import sys, time
start = time.process_time()
from leantraj.model import load_model
model = load_model(sys.argv[1] or None)
loaded = time.process_time()
model.embed([("P", "Q")])
print(f"import and load {loaded - start:.2f} s, first vector {time.process_time() - loaded:.2f} s")
"""


def measure_cpu_seconds(function: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    function(*arguments)
    return time.process_time() - start


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True, path_type=Path))
@click.option("--model", "path", type=click.Path(exists=True, path_type=Path))
def main(corpus: Path, path: Path | None) -> None:
    subprocess.run([sys.executable, "-c", LOAD_SCRIPT, path or ""], check=True)
    model, proofs = load_model(path), read_corpora([corpus])
    random.Random(0).shuffle(proofs)
    first, second = (list_state_pairs(list_steps(proofs[start::2]))[:10_000] for start in (0, 1))
    elapsed = measure_cpu_seconds(lambda: [delta(*pair) for pair in first])
    print(f"delta tokens: {len(first) / elapsed:,.0f} steps a second")
    model.embed([("P", "Q")])
    times = [
        measure_cpu_seconds(model.embed, second[start : start + 100])
        for start in range(0, len(second), 100)
    ]
    print(f"embedding 100 steps: median {1000 * median(times):.0f} ms")
    print(f"embedding: {len(second) / sum(times):,.0f} steps a second")

    generator = np.random.default_rng(0)
    vectors = normalize_rows(generator.standard_normal((100_000, model.dimension), np.float32))
    names = [str(number) for number in generator.integers(40_000, size=len(vectors))]
    labels = LabelEncoding(names[:90_000])
    tracemalloc.start()
    elapsed = measure_cpu_seconds(
        score_retrieval,
        vectors[:90_000],
        labels,
        vectors[90_000:],
        labels.encode_labels(names[90_000:]),
    )
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    print(
        f"scoring 10,000 random vectors against 90,000: {elapsed:.1f} s, {peak:.0f} MB at the peak"
    )


if __name__ == "__main__":
    main()
