"""`leantraj reproduce`, as a function."""

import warnings
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from pathlib import Path

import msgspec

from leantraj._util.atomic import open_atomic
from leantraj._util.terminal import create_progress
from leantraj.analysis import views
from leantraj.analysis.corpus import compute_statistics
from leantraj.analysis.report import render_report
from leantraj.core.errors import LeantrajError, require_extra
from leantraj.core.splits import SEEDS, split_proofs
from leantraj.core.steps import Proof
from leantraj.corpus.load import read_corpora
from leantraj.reproduce import published
from leantraj.reproduce.choices import CHOICES
from leantraj.reproduce.experiments import EXPERIMENTS, ExperimentResult, Job, run_experiment
from leantraj.reproduce.results import TITLES, Reproduction
from leantraj.training.run import compute_fingerprint

HTML_REPORT, JSON_REPORT = "report.html", "report.json"
#: Caches finished experiments, and marks a directory as a report.
_RUNS_DIRECTORY = ".leantraj-runs"
#: A few of the Workbook's rows cannot be used.
_MAX_SKIPPED_ROWS = 20


def reproduce(
    corpus: Path | None,
    output: Path,
    *,
    seeds: Sequence[int] = SEEDS,
    top_level: bool = False,
    epochs: int | None = None,
    jobs: int = 1,
    device: str = "auto",
) -> Reproduction:
    """Run every experiment on `corpus`, or on the Lean Workbook, and write a report in `output`.

    A repeated call runs only the unfinished experiments.
    """
    require_extra("train")
    require_extra("umap")
    if (
        output.exists()
        and not (output / _RUNS_DIRECTORY).is_dir()
        and (output.is_file() or any(output.iterdir()))
    ):
        raise LeantrajError(
            f"{output} exists and is not a report. Choose a new or empty directory."
        )
    proofs = read_corpora([corpus] if corpus else _download_workbook(), top_level)
    seeds = list(dict.fromkeys(seeds))
    for seed in seeds:
        split_proofs(proofs, seed)
    if not any(proof.complete for proof in proofs):
        raise LeantrajError(f"{corpus} has no complete proof to measure. Use another corpus.")
    runs = (
        output / _RUNS_DIRECTORY / compute_fingerprint([version("leantraj"), epochs, *proofs])[:16]
    )
    runs.mkdir(parents=True, exist_ok=True)
    planned_jobs = [
        Job(
            experiment,
            seed,
            epochs,
            device,
            runs / f"{experiment.name}-{seed}.checkpoint",
            seed == seeds[0],
        )
        for experiment in EXPERIMENTS
        for seed in seeds
    ]
    with create_progress() as progress:
        task = progress.add_task("Experiments", total=len(planned_jobs))
        pending = [job for job in planned_jobs if not _get_result_path(job).exists()]
        progress.advance(task, len(planned_jobs) - len(pending))
        for _ in _run_jobs(pending, proofs, jobs):
            progress.advance(task)
        results: dict[str, list[ExperimentResult]] = {
            experiment.name: [] for experiment in EXPERIMENTS
        }
        views_by_title = {}
        for job in planned_jobs:
            result = msgspec.json.decode(_get_result_path(job).read_bytes(), type=ExperimentResult)
            if result.view:
                views_by_title[TITLES[str(job.experiment.kind)]] = result.view
            results[job.experiment.name].append(msgspec.structs.replace(result, view=None))
        name = corpus.resolve().name if corpus else published.WORKBOOK
        report = Reproduction(
            name, _is_workbook(proofs), seeds, epochs, compute_statistics(proofs), results, CHOICES
        )
        with open_atomic(output / JSON_REPORT) as file:
            file.write(msgspec.json.encode(report))
        progress.add_task("Drawing the views", total=None)
        page = render_report(
            f"Both papers, run on {name}",
            [*report.build_sections(), views.build_views_section(views_by_title)],
        )
        with open_atomic(output / HTML_REPORT) as file:
            file.write(page.encode())
    return report


def _download_workbook() -> list[Path]:
    from leantraj.corpus.remote import download

    return download(published.WORKBOOK, published.WORKBOOK_REVISION)[0]


def _is_workbook(proofs: Sequence[Proof]) -> bool:
    lost = published.STEPS - sum(len(proof.steps) for proof in proofs)
    return 0 <= lost <= _MAX_SKIPPED_ROWS and all(p.id.startswith("lean_workbook") for p in proofs)


def _get_result_path(job: Job) -> Path:
    return job.checkpoint.with_suffix(".viewed.json" if job.with_view else ".json")


def _run_jobs(planned_jobs: Sequence[Job], proofs: Sequence[Proof], jobs: int) -> Iterator[None]:
    from joblib import Parallel, delayed

    # msgpack transfers the proofs to a worker much faster than pickle.
    packed = msgspec.msgpack.encode(proofs)
    parallel = Parallel(jobs, return_as="generator_unordered", batch_size=1)
    with warnings.catch_warnings():
        # joblib restarts a worker whose memory use has grown. No result is lost.
        warnings.filterwarnings("ignore", "A worker stopped while some jobs")
        yield from parallel(delayed(_run_job)(job, packed) for job in planned_jobs)


def _run_job(job: Job, proofs: bytes) -> None:
    result = run_experiment(job, msgspec.msgpack.decode(proofs, type=list[Proof]))
    with open_atomic(_get_result_path(job)) as file:
        file.write(msgspec.json.encode(result))
    job.checkpoint.unlink(missing_ok=True)
