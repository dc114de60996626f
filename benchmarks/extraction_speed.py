"""Tracing a built project, beside plain `lean` and LeanDojo's extractor on the same files.

    python benchmarks/extraction_speed.py PROJECT|library OUT --module PREFIX --sample N

Modules are drawn at random from those that are built and within the size range. The corpora are
left in OUT/native and OUT/leandojo, for `compare_corpora.py`.
"""

import os
import random
import resource
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path

import click
import msgspec

from leantraj._util.processes import GIGABYTE, list_process_tree, measure_private_gigabytes
from leantraj.corpus import read_proofs
from leantraj.corpus.extract import LIBRARY, extract
from leantraj.corpus.tracing.leandojo import run_extractor
from leantraj.corpus.tracing.limits import poll_in_background
from leantraj.corpus.tracing.modules import list_library_modules, list_project_modules
from leantraj.lean.build import ensure_worker_program
from leantraj.lean.worker import TUNING
from leantraj.lean.workspace import Workspace

#: Profiled, or looked at, while the shortcuts were written.
TUNED_ON = {
    "Init.Data.List.Lemmas",
    "Init.Data.List.Sublist",
    "Init.Data.Nat.Gcd",
    "Init.Data.Nat.Lcm",
    "Init.Data.Array.Find",
    "Init.Data.Int.DivMod.Lemmas",
    "Std.Data.DHashMap.Basic",
    "Std.Data.HashMap.Lemmas",
    "Init.Data.Nat.Dvd",
    "Init.Data.List.Perm",
    "Init.Data.Int.Pow",
    "Init.Data.Option.Attach",
    "Std.Sat.CNF.Relabel",
    "Mathlib.Algebra.Group.Basic",
    "Mathlib.Algebra.Ring.Parity",
    "Mathlib.Data.Set.Image",
    "Mathlib.Order.Hom.Basic",
    "Mathlib.Order.Lattice",
    "Batteries.Data.List.Perm",
    "Batteries.Data.Fin.Lemmas",
}

#: The floor for a tracer: imports, definitions and statements, with no proof, kernel or linter.
NO_PROOFS = (
    "-Ddebug.proofAsSorry=true",
    "-Ddebug.skipKernelTC=true",
    "-DElab.async=false",
    "-Dlinter.all=false",
    "-Dwarn.sorry=false",
    "-DmaxErrors=0",
)


def measure_resources(
    workload: Callable[[], object], with_python: bool = False
) -> tuple[float, float]:
    """CPU seconds of the child processes of `workload`, and the peak private gigabytes of one."""

    def get_cpu_seconds() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return children.ru_utime + children.ru_stime + with_python * time.process_time()

    peaks, sampling = [0], [0.0]

    def sample() -> None:
        peaks.extend(
            GIGABYTE * measure_private_gigabytes(p) for p in list_process_tree(os.getpid())[1:]
        )
        sampling[0] = time.thread_time()

    start = get_cpu_seconds()
    with poll_in_background(sample, 0.1):
        workload()
    return get_cpu_seconds() - start - with_python * sampling[0], max(peaks) / 1e9


@click.command()
@click.argument("source")
@click.argument("out", type=click.Path(path_type=Path))
@click.option("--module", "prefixes", multiple=True)
@click.option("--sample", default=10)
@click.option(
    "--kilobytes", type=(int, int), default=(5, 100), help="The smallest and largest file to draw."
)
@click.option("--seed", default=0)
@click.option(
    "--dense", type=click.Path(exists=True), help="A corpus, to draw only modules with ten steps."
)
@click.option("--leandojo/--no-leandojo", default=True)
def main(
    source: str,
    out: Path,
    prefixes: tuple[str, ...],
    sample: int,
    kilobytes: tuple[int, int],
    seed: int,
    dense: str | None,
    leandojo: bool,
) -> None:
    out.mkdir(parents=True)
    workspace = Workspace.find(out if source == LIBRARY else Path(source))
    files = (list_library_modules if source == LIBRARY else list_project_modules)(
        workspace, prefixes
    )
    steps = Counter(p.module for p in (read_proofs(dense) if dense else ()) for _ in p.steps)
    eligible = [
        name
        for name, file in sorted(files.items())
        if name not in TUNED_ON
        and (not dense or steps[name] >= 10)
        and kilobytes[0] <= file.stat().st_size / 1000 <= kilobytes[1]
        # --module would bring those below it along.
        and not file.with_suffix("").is_dir()
        and any(
            (r / f"{name.replace('.', '/')}.olean").exists() for r in workspace.list_build_roots()
        )
    ]
    names = random.Random(seed).sample(eligible, sample)
    setups = {name: msgspec.json.encode(workspace.load_setup(files[name])) for name in names}
    ensure_worker_program(workspace.toolchain)

    def run_plain_lean(*options: str) -> None:
        for name in names:
            with tempfile.NamedTemporaryFile(buffering=0) as setup:
                setup.write(setups[name])
                command = [
                    workspace.toolchain.get_program("lean"),
                    files[name],
                    "--setup",
                    setup.name,
                ]
                env = (TUNING if options else {}) | workspace.get_environment()
                subprocess.run(
                    [*command, *options], env=env, check=not options, stdout=subprocess.DEVNULL
                )

    def run_extraction(tracer: str) -> None:
        result = extract(source, out / tracer, modules=names, tracer=tracer, jobs=1)
        print(f"{tracer}: {result.steps} steps, {result.failed=}, {result.errors=}")

    def run_leandojo_startup() -> None:
        (out / "Empty.lean").touch()
        with run_extractor(workspace, "Empty", out / "Empty.lean", True, nullcontext):
            pass

    results = {
        "plain lean": measure_resources(run_plain_lean),
        "no proofs": measure_resources(lambda: run_plain_lean(*NO_PROOFS)),
        "leantraj": measure_resources(lambda: run_extraction("native"), with_python=True),
    }
    if leandojo:
        results["LeanDojo"] = measure_resources(lambda: run_extraction("leandojo"))
        results["its start-up"] = sample * measure_resources(run_leandojo_startup)[0], 0
    print(f"{sample} of {len(eligible)} modules: {' '.join(sorted(names))}")
    for name, (seconds, gigabytes) in results.items():
        print(f"{name:14}{seconds:8.1f} CPU s{gigabytes:7.2f} GB")


if __name__ == "__main__":
    main()
