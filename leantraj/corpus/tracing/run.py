"""Incremental tracing of modules into a corpus."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, redirect_stdout
from importlib.metadata import version

from leantraj._util.terminal import create_progress
from leantraj.core.parallel import run_locally, run_on_ray
from leantraj.corpus.manifest import Diagnostic
from leantraj.corpus.names import is_selected
from leantraj.corpus.shard import Footer
from leantraj.corpus.tracing import lake
from leantraj.corpus.tracing.imports import ImportGraph, build_import_graph, compute_fingerprints
from leantraj.corpus.tracing.job import Job, JobResult, TracerConfig, run_job, run_remote_job
from leantraj.corpus.tracing.leandojo import find_extractor
from leantraj.corpus.tracing.limits import get_default_job_count
from leantraj.corpus.tracing.modules import Modules
from leantraj.corpus.writer import CorpusWriter
from leantraj.lean.build import SOURCE, ensure_worker_program, read_worker_sources
from leantraj.lean.imports import find_module_source
from leantraj.lean.workspace import Workspace


def trace_modules(
    writer: CorpusWriter,
    workspace: Workspace,
    modules: Modules,
    prefixes: Sequence[str],
    config: TracerConfig,
    *,
    is_single_file: bool,
    jobs: int | None,
    ray: str | None,
) -> list[str]:
    """Trace those of `modules` whose shards are missing or stale, and return them."""
    graph = build_import_graph(workspace, modules)
    expected_fingerprints = compute_fingerprints(
        workspace, graph, _get_tracer_identity(workspace, config)
    )
    stale = [name for name in modules if writer.stored.get(name) != expected_fingerprints[name]]
    roots = [*workspace.list_source_roots(), workspace.toolchain.library_source]
    absent = (name for name in writer.stored if name not in modules and is_selected(name, prefixes))
    deleted = [name for name in absent if not find_module_source(name, roots)]
    previous_failures = writer.previous_failures
    writer.manifest.failed = [p for p in previous_failures if not is_selected(p.where, prefixes)]
    if stale or deleted:
        writer.save_manifest()
    for name in deleted:
        writer.remove(name)
    if not stale:
        return []

    def record_failure(name: str, reason: str) -> None:
        writer.remove(name)
        writer.manifest.failed.append(Diagnostic(name, reason))

    lake_modules = {name for name in stale if not _is_library(workspace, graph, name)}
    if is_single_file and lake_modules:
        # It may belong to no library of the project, and then Lake builds only its imports.
        build = lake.build_modules(workspace, graph, graph.imports[stale[0]], config.limits)
        if not (workspace.root and workspace.is_built(stale)):
            build.unbuilt |= lake_modules
    else:
        build = lake.build_modules(workspace, graph, sorted(lake_modules), config.limits)
    sizes = {name: modules[name].stat().st_size + 1 for name in stale}
    for name in filter(build.untraceable.__contains__, stale):
        record_failure(name, build.untraceable[name])
        del sizes[name]
    if config.tracer == "native" and not ray:
        ensure_worker_program(workspace.toolchain)

    # Largest modules first, to minimize the total wall time.
    order = sorted(sizes, key=sizes.__getitem__, reverse=True)
    pending = _create_jobs(
        workspace, config, {name: modules[name] for name in order}, lake_modules, build
    )
    job_results = (
        run_on_ray(run_remote_job, pending, jobs, ray, lambda cause: JobResult(failure=cause))
        if ray
        else run_locally(run_job, pending, jobs or get_default_job_count())
    )
    # Ray reports lost workers on stdout, which is for the result alone.
    with redirect_stdout(sys.stderr), create_progress() as progress, closing(job_results):
        task_id = progress.add_task(f"0/{len(order)} modules, kB", total=sum(sizes.values()) / 1000)
        for completed_count, (job, job_result) in enumerate(job_results, 1):
            if job_result.failure is None:
                footer = Footer(
                    unit=job.module,
                    fingerprint=expected_fingerprints[job.module],
                    errors=job_result.errors,
                )
                writer.write(footer, job_result.proofs)
            else:
                record_failure(job.module, job_result.failure)
            description = f"{completed_count}/{len(order)} modules, kB"
            progress.update(task_id, advance=sizes[job.module] / 1000, description=description)
    return stale


def _create_jobs(
    workspace: Workspace,
    config: TracerConfig,
    modules: Modules,
    lake_modules: set[str],
    build: lake.BuildResult,
) -> Iterator[Job]:
    batched = lake_modules - build.unbuilt
    setups = lake.query_setups(workspace, [name for name in modules if name in batched])
    for name, file in modules.items():
        setup = next(setups) if name in batched else None
        yield Job(workspace, config, name, file, name not in build.unbuilt, setup)


def _is_library(workspace: Workspace, graph: ImportGraph, name: str) -> bool:
    return graph.files[name].is_relative_to(workspace.toolchain.library_source)


def _get_tracer_identity(workspace: Workspace, config: TracerConfig) -> bytes:
    """Changes with any code that could change the rows."""
    if config.tracer == "leandojo":
        return version("leantraj").encode() + find_extractor().read_bytes()
    return repr((version("leantraj"), config.full_replay, read_worker_sources(SOURCE))).encode()
