"""Compare two corpora of one source, on the modules that both hold.

    python benchmarks/compare_corpora.py rows FULL_REPLAY DEFAULT
    python benchmarks/compare_corpora.py states NATIVE LEANDOJO
    python benchmarks/compare_corpora.py replay CORPUS [--sample N] [--seed S] [--root DIR]

`rows` requires equal proofs. `states` classifies the tactics that both corpora record by how their
states differ. Each exits with 1 on a difference that is not by design. `replay` runs a sample of
rows at their positions, and exits with 1 if a `replayable` row does not reproduce `state_after`.
"""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import click

from leantraj import LeantrajError, Session
from leantraj.core.steps import Proof, Step
from leantraj.corpus import read_proofs
from leantraj.corpus.shard import list_shards, read_shard
from leantraj.lean.workspace import Workspace

UNEXPLAINED = "unexplained"
REPRODUCED = "reproduced"


def pair_modules(first: Path, second: Path) -> Iterator[tuple[list[Proof], list[Proof]]]:
    for shard in list_shards(first):
        if (second / shard.name).exists():
            yield list(read_shard(shard)), list(read_shard(second / shard.name))


@click.group()
def main() -> None:
    pass


CORPUS_PATH = click.Path(exists=True, path_type=Path)


@main.command("rows")
@click.argument("first", type=CORPUS_PATH)
@click.argument("second", type=CORPUS_PATH)
def compare_rows(first: Path, second: Path) -> None:
    counts: Counter[str] = Counter()
    for actual, expected in pair_modules(first, second):
        differing = sorted({(proof.module, proof.id) for proof in {*actual} ^ {*expected}})
        counts.update(modules=1, steps=sum(len(p.steps) for p in actual), differing=len(differing))
        for module, name in differing:
            print(module, name)
    print(dict(counts))
    raise SystemExit(bool(counts["differing"]) or not counts["steps"])


def split_entries(state: str) -> list[str]:
    """Tags, targets and one entry for each local, whatever the line breaks."""
    entries = []
    for entry in re.split(r"\n+(?=\S)", state):
        entry = " ".join(entry.split())
        names, colon, kind = entry.partition(" : ")
        is_local = colon and not entry.startswith("⊢")
        entries += [f"{name} : {kind}" for name in names.split()] if is_local else [entry]
    return entries


def classify_difference(actual: str, expected: str) -> str:
    if actual == expected:
        return "equal"
    left, right = split_entries(actual), split_entries(expected)
    if len(left) != len(right):
        return UNEXPLAINED
    kinds = {"layout"}
    for a, b in zip(left, right, strict=True):
        if a != b:
            if b.startswith(f"{a.removesuffix(' := ⋯')} := "):
                kinds.add("value of a local")
            elif len({re.sub(r"\?([mu])\.\d+", r"?\1", entry) for entry in (a, b)}) == 1:
                kinds.add("metavariable number")
            elif a.replace(" ↦", " =>") == b:
                kinds.add("lakefile option")
            else:
                return UNEXPLAINED
    return max(kinds, key=lambda kind: (kind != "layout", kind))


def group_by_position(proofs: list[Proof]) -> dict[tuple, list[Step]]:
    steps_by_position = defaultdict(list)
    for step in (step for proof in proofs for step in proof.steps):
        steps_by_position[step.line, step.column, step.tactic].append(step)
    return steps_by_position


@main.command("states")
@click.argument("native", type=CORPUS_PATH)
@click.argument("leandojo", type=CORPUS_PATH)
def compare_states(native: Path, leandojo: Path) -> None:
    counts: Counter[str] = Counter()
    for proofs, leandojo_proofs in pair_modules(native, leandojo):
        actual, expected = group_by_position(proofs), group_by_position(leandojo_proofs)
        counts["modules with steps"] += bool(actual)
        counts["tactics only in native"] += len(actual.keys() - expected.keys())
        counts["tactics only in LeanDojo"] += len(expected.keys() - actual.keys())
        for position in actual.keys() & expected.keys():
            counts["tactics in both"] += 1
            for field in ("state_before", "state_after"):
                # An arm that serves several goals has a step for each. One must match.
                state = getattr(expected[position][0], field)
                kinds = [
                    classify_difference(getattr(step, field), state) for step in actual[position]
                ]
                kind = min(kinds, key=lambda kind: (kind == UNEXPLAINED, kind))
                counts[f"states: {kind}"] += 1
                if kind == UNEXPLAINED:
                    print(proofs[0].module, position[0], field, position[2].partition("\n")[0][:60])
    for name, count in sorted(counts.items()):
        print(f"{count:8} {name}")
    raise SystemExit(bool(counts[f"states: {UNEXPLAINED}"]) or not counts["tactics in both"])


def replay_step(session: Session, file: Path, step: Step) -> tuple[str, str]:
    """The status of running `step` at its position in `file`, and the error or state."""
    try:
        result = session.suggest(file, step.line, step.column, candidates=[step.tactic])
    except LeantrajError as error:
        return "no goal", str(error)
    if result.rejected:
        return result.rejected[0].status, result.rejected[0].error
    state = result.suggestions[0].state_after
    return (REPRODUCED, "") if state == step.state_after else ("different state", state)


@main.command("replay")
@click.argument("corpus", type=CORPUS_PATH)
@click.option("--sample", "sample_size", default=300)
@click.option("--seed", default=0)
@click.option("--root", type=CORPUS_PATH, help="The source directory. Default: Lean's library.")
def measure_replay(corpus: Path, sample_size: int, seed: int, root: Path | None) -> None:
    source_root = (root or Workspace.find(corpus).toolchain.library_source).resolve()
    rows = [(proof, step) for proof in read_proofs(corpus) for step in proof.steps]
    if not rows or any(step.replayable is None for _, step in rows):
        raise click.UsageError(f"{corpus} must be a native corpus of format 2 or later.")
    print(f"{sum(bool(step.replayable) for _, step in rows)} of {len(rows)} rows are replayable")
    indices = random.Random(seed).sample(range(len(rows)), min(sample_size, len(rows)))
    counts: Counter[tuple[bool | None, str]] = Counter()
    with Session(source_root) as session:
        # In corpus order, so that each file is elaborated once.
        for proof, step in (rows[index] for index in sorted(indices)):
            file = source_root / f"{proof.module.replace('.', '/')}.lean"
            status, detail = replay_step(session, file, step)
            counts[step.replayable, status] += 1
            if step.replayable != (status == REPRODUCED):
                location = f"{proof.module}:{step.line}:{step.column}"
                print(f"{location} replayable={step.replayable} {status}: {step.tactic[:120]!r}")
                if detail:
                    print(f"  actual:   {detail!r}\n  expected: {step.state_after!r}", flush=True)
    for (replayable, status), count in sorted(counts.items()):
        print(f"{count:8} replayable={replayable}, {status}")
    raise SystemExit(any(replayable and status != REPRODUCED for replayable, status in counts))


if __name__ == "__main__":
    main()
