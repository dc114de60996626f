"""Writing, reading, tokenizing and embedding a million steps.

    python benchmarks/corpus_scale.py CORPUS OUT [--steps N] [--model M]

CORPUS is repeated until there are N steps. Each repetition ends every goal in a name of its own,
so that no state is served from a cache. Rates are for each quarter, in steps per second.
"""

import os
import time
from collections import deque
from collections.abc import Callable, Iterator
from itertools import count, islice, pairwise, starmap
from pathlib import Path

import click
from msgspec.structs import replace

from leantraj._util.processes import GIGABYTE, list_process_tree, measure_private_gigabytes
from leantraj.core.steps import Proof
from leantraj.corpus import find_proofs, read_proofs
from leantraj.corpus.manifest import Manifest
from leantraj.corpus.tracing.limits import poll_in_background
from leantraj.corpus.writer import open_writer
from leantraj.delta import delta
from leantraj.model import load_model


def repeat_proofs(corpus: Path, steps: int) -> Iterator[Proof]:
    for repetition in count():
        for proof in read_proofs(corpus):
            if steps <= 0:
                return
            steps -= len(proof.steps)
            marker = f"⊢ C{repetition} "
            changed = (
                replace(
                    step,
                    state_before=step.state_before.replace("⊢ ", marker),
                    state_after=step.state_after.replace("⊢ ", marker),
                )
                for step in proof.steps
            )
            yield replace(proof, id=f"{proof.id}_{repetition}", steps=tuple(changed))


def read_timed_states(
    corpus: Path, quarter: int, timestamps: list[float]
) -> Iterator[tuple[str, str]]:
    """The corpus's states. The time is added to `timestamps` after each quarter of them."""
    steps = (step for proof in read_proofs(corpus) for step in proof.steps)
    for step_count, step in enumerate(steps, 1):
        if step_count % quarter == 0:
            timestamps.append(time.monotonic())
        yield step.state_before, step.state_after


@click.command()
@click.argument("corpus", type=click.Path(exists=True, path_type=Path))
@click.argument("out", type=click.Path(path_type=Path))
@click.option("--steps", default=1_000_000)
@click.option("--model", type=click.Path(exists=True, path_type=Path))
def main(corpus: Path, out: Path, steps: int, model: Path | None) -> None:
    embed = load_model(model).embed
    peaks = [0]
    with poll_in_background(
        lambda: peaks.append(
            GIGABYTE * sum(map(measure_private_gigabytes, list_process_tree(os.getpid())))
        )
    ):
        start, proofs = time.process_time(), repeat_proofs(corpus, steps)
        with open_writer(out, Manifest(source="repeated")) as writer:
            writer.replace_all(iter(lambda: list(islice(proofs, 5000)), []))
            total = writer.finish().steps
        print(f"{total} steps made and written at {total / (time.process_time() - start):.0f}/s")

        stages: dict[str, Callable[[Iterator[tuple[str, str]]], object]] = {
            "read": lambda pairs: deque(pairs, 0),
            "read and tokenize": lambda pairs: deque(starmap(delta, pairs), 0),
            "read and embed": embed,
        }
        for stage, consume in stages.items():
            timestamps = [time.monotonic()]
            consume(read_timed_states(out, total // 4, timestamps))
            rates = (f"{total // 4 / (end - start):9.0f}" for start, end in pairwise(timestamps))
            print(f"{stage:18}", *rates, flush=True)
    start = time.process_time()
    name = next(read_proofs(corpus)).id + "_0"
    assert find_proofs(out, name)
    print(f"finding one proof: {time.process_time() - start:.2f} s")
    print(f"peak private memory of all processes: {max(peaks) / 1e9:.2f} GB")


if __name__ == "__main__":
    main()
