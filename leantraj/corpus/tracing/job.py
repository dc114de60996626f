"""The work for one module, which is the same in a thread and on a Ray node."""

import threading
from dataclasses import dataclass, field
from functools import partial
from math import inf
from pathlib import Path

import msgspec

from leantraj._util.credentials import redact_urls
from leantraj.core.errors import LeantrajError
from leantraj.core.steps import Proof
from leantraj.corpus.manifest import Diagnostic
from leantraj.corpus.tracing.leandojo import trace_with_leandojo
from leantraj.corpus.tracing.limits import Limits, enforce_process_limits
from leantraj.lean.tracer import trace_module
from leantraj.lean.workspace import Workspace


@dataclass(frozen=True)
class TracerConfig:
    """How the modules of one run are traced."""

    tracer: str = "native"
    full_replay: bool = False
    limits: Limits = field(default_factory=Limits)


@dataclass(frozen=True)
class Job:
    workspace: Workspace
    config: TracerConfig
    module: str
    file: Path
    #: Whether the module's `.olean` is up to date.
    built: bool
    #: Lake's setup as JSON. With none, the job asks for it.
    setup: str | None = None


@dataclass
class JobResult:
    proofs: list[Proof] = field(default_factory=list)
    errors: list[Diagnostic] = field(default_factory=list)
    failure: str | None = None


def run_job(job: Job, stop: threading.Event) -> JobResult:
    workspace = job.workspace
    guard = partial(enforce_process_limits, limits=job.config.limits, stop=stop)
    try:
        setup = (
            workspace.add_lean_arguments(job.file, msgspec.json.decode(job.setup))
            if job.setup
            else workspace.load_setup(job.file)
        )
        if job.config.tracer == "leandojo":
            return JobResult(trace_with_leandojo(workspace, job.module, job.file, job.built, guard))
        built = job.built and not job.config.full_replay
        trace = trace_module(
            workspace, job.file, setup=setup, built=built, guard=guard, memory_gigabytes=inf
        )
    except (LeantrajError, PermissionError, FileNotFoundError) as error:
        return JobResult(failure=redact_urls(str(error)))
    errors = [
        Diagnostic(f"{job.module}:{error.line}", redact_urls(error.message))
        for error in trace.errors
    ]
    return JobResult(sorted(trace.proofs + trace.stepless, key=lambda p: p.line or 0), errors)


def run_remote_job(job: Job) -> JobResult:
    return run_job(job, threading.Event())
