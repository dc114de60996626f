"""Tracing every proof of a file."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from mmap import ACCESS_READ, mmap
from pathlib import Path

import msgspec

from leantraj.core.errors import LeantrajError
from leantraj.core.steps import Proof
from leantraj.lean.protocol import Diagnostic, DocumentText, TraceBuiltModule, TraceModule
from leantraj.lean.source import read_source
from leantraj.lean.worker import Worker
from leantraj.lean.workspace import Setup, Workspace

#: Watches the process with a given id while it works.
Guard = Callable[[int], AbstractContextManager[object]]


class ModuleTrace(msgspec.Struct):
    #: The declarations that have steps.
    proofs: list[Proof]
    errors: list[Diagnostic]
    #: The other named declarations.
    stepless: list[Proof]
    shortcuts: bool


def trace_module(
    workspace: Workspace,
    file: Path,
    timeout: float | None = None,
    *,
    setup: Setup | None = None,
    built: bool = False,
    guard: Guard = nullcontext,
    memory_gigabytes: float | None = None,
) -> ModuleTrace:
    """Replay `file`. With `built`, its compiled module is up to date, which allows shortcuts."""
    file = file.resolve()
    source, module = read_source(file), workspace.get_module_name(file)
    setup = setup or workspace.load_setup(file)
    ilean = _find_sorry_free_ilean(workspace, module) if built else None

    text = DocumentText(str(file), source)

    def collect_proofs(request: TraceModule | TraceBuiltModule) -> ModuleTrace:
        trace = ModuleTrace([], [], [], shortcuts=isinstance(request, TraceBuiltModule))

        def store_proof(part: msgspec.Raw) -> None:
            proof = msgspec.structs.replace(msgspec.json.decode(part, type=Proof), module=module)
            (trace.proofs if proof.steps else trace.stepless).append(proof)

        trace.errors = worker.send_request(request, timeout=timeout, on_part=store_proof)
        return trace

    with Worker(workspace, setup, memory_gigabytes) as worker, guard(worker.process.pid):
        worker.load_imports(file, source, setup, timeout)
        try:
            return collect_proofs(
                TraceBuiltModule(text, str(ilean)) if ilean else TraceModule(text)
            )
        except LeantrajError:
            if not (ilean and worker.is_alive):
                raise
            return collect_proofs(TraceModule(text))


def _find_sorry_free_ilean(workspace: Workspace, module: str) -> Path | None:
    """The built module's `.ilean`, unless a declaration there may rest on `sorry`."""
    files = (root / f"{module.replace('.', '/')}.ilean" for root in workspace.list_build_roots())
    ilean = next(filter(Path.is_file, files), None)
    if ilean is None or not ilean.with_suffix(".olean").is_file():
        return None
    for part in filter(Path.is_file, map(ilean.with_suffix, (".olean", ".olean.private"))):
        # A compiled module spells out the name of each constant that it uses.
        with part.open("rb") as file, mmap(file.fileno(), 0, access=ACCESS_READ) as compiled:
            if compiled.find(b"sorryAx") >= 0:
                return None
    return ilean
