"""`leantraj extract`: resolving a source and writing its corpus."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from msgspec import structs

from leantraj._util.credentials import redact_urls
from leantraj.core.errors import LeantrajError
from leantraj.corpus import identity, remote
from leantraj.corpus.importers import list_data_files
from leantraj.corpus.importers.traced_repo import is_traced_repo
from leantraj.corpus.manifest import Manifest, Source, is_corpus
from leantraj.corpus.premises import write_premises
from leantraj.corpus.shard import Footer
from leantraj.corpus.tables import import_tables
from leantraj.corpus.tracing.job import TracerConfig
from leantraj.corpus.tracing.limits import Limits
from leantraj.corpus.tracing.modules import Modules, list_library_modules, list_project_modules
from leantraj.corpus.tracing.run import trace_modules
from leantraj.corpus.writer import check_output_directory, open_writer
from leantraj.lean.workspace import Workspace, find_project_root

LIBRARY = "library"


class Extraction(Manifest, kw_only=True):
    """The corpus's manifest, and how many modules this run had to trace."""

    traced: int = 0
    unchanged: int = 0


@dataclass
class _ResolvedSource:
    name: str
    #: Lean to trace, or else `data` to read.
    lean: Path | None = None
    data: list[Path] = field(default_factory=list)
    commit: str | None = None
    is_library: bool = False
    #: None for a source that its name identifies: a URL, a data set or the library.
    path: Path | None = None


def extract(
    source: Path | str,
    output: Path | str,
    *,
    modules: Sequence[str] = (),
    revision: str | None = None,
    tracer: Literal["native", "leandojo"] | None = None,
    jobs: int | None = None,
    ray: str | None = None,
    timeout: float = Limits.seconds,
    memory: float = Limits.gigabytes,
    full_replay: bool = False,
    premises: bool = False,
    toolchain: str | None = None,
) -> Extraction:
    """Make or update the corpus of `source` in the directory `output`.

    Modules that fail and rows that cannot be used are listed in the result, and raise nothing.
    """
    output = Path(output)
    check_output_directory(output)
    with _resolve_source(source, revision, retrace=tracer is not None) as resolved:
        manifest = Manifest(source=resolved.name, location=resolved.name, commit=resolved.commit)
        if resolved.path:
            manifest.location = identity.get_relative_location(resolved.path, output)
            manifest.digest = identity.compute_digest(resolved.path)
        files: Modules = {}

        def is_same_source(stored: Source, footers: list[Footer]) -> bool:
            if resolved.path is None:
                return stored.location is None
            return identity.is_same_source(resolved.path, files, stored, footers)

        if resolved.lean is None:
            if premises:
                raise LeantrajError("--premises needs Lean sources. Omit it for step data.")
            with open_writer(output, manifest, is_same_source) as writer:
                import_tables(writer, resolved.data, modules)
                return Extraction(**structs.asdict(writer.finish()))
        workspace = Workspace.find(resolved.lean, toolchain)
        if resolved.is_library:
            workspace = Workspace(None, workspace.toolchain)
            manifest.commit = workspace.toolchain.commit
        elif workspace.list_source_roots():
            # Lake's first run writes the manifest, which names the dependencies.
            workspace = replace(workspace, may_build_mathlib=resolved.path is None)
        files = _select_modules(workspace, resolved, modules)
        config = TracerConfig(tracer or "native", full_replay, Limits(timeout, memory))
        manifest.tracer, manifest.toolchain = config.tracer, workspace.toolchain.version
        with open_writer(output, manifest, is_same_source) as writer:
            is_single_file = resolved.lean.is_file()
            stale_modules = trace_modules(
                writer,
                workspace,
                files,
                modules,
                config,
                is_single_file=is_single_file,
                jobs=jobs,
                ray=ray,
            )
            if premises:
                traced_files = {name: file for name, file in files.items() if name in writer.stored}
                write_premises(output, writer.manifest.source_id, workspace, traced_files)
            fields = structs.asdict(writer.finish())
        traced = sum(name in writer.stored for name in stale_modules)
        return Extraction(**fields, traced=traced, unchanged=len(files) - len(stale_modules))


def _select_modules(
    workspace: Workspace, source: _ResolvedSource, prefixes: Sequence[str]
) -> Modules:
    assert source.lean is not None
    if source.is_library:
        return list_library_modules(workspace, prefixes)
    if source.lean.is_dir():
        return list_project_modules(workspace, prefixes)
    if prefixes:
        raise LeantrajError("--module selects a project's modules. Omit it for a single file.")
    return {workspace.get_module_name(source.lean): source.lean}


@contextmanager
def _resolve_source(
    source: Path | str, revision: str | None, retrace: bool
) -> Iterator[_ResolvedSource]:
    text, path = str(source), Path(source)
    if not path.exists() and (name := remote.parse_hub_name(text)):
        files, commit = remote.download(name, revision)
        yield _ResolvedSource(name, data=files, commit=commit)
    elif remote.is_git_url(text):
        name = redact_urls(text)
        with remote.checkout_repository(text, revision) as directory:
            if not identity.is_project(directory):
                raise LeantrajError(
                    f"{name} has no lakefile in its root. Clone it, and give the project's "
                    f"directory."
                )
            yield _ResolvedSource(name, directory, commit=remote.get_commit(directory))
    elif redact_urls(text) != text and not path.exists():
        raise LeantrajError(
            f"{redact_urls(text)} is not a supported git URL. Use https://, ssh:// or file://."
        )
    elif revision:
        raise LeantrajError("--rev requires a URL. For a local repository, pass file:///its/path.")
    # The keyword takes precedence over a directory of that name, which may be the corpus itself.
    elif source == LIBRARY:
        yield _ResolvedSource(LIBRARY, Path.cwd(), is_library=True)
    else:
        yield _resolve_local_source(path, retrace)


def _resolve_local_source(input_path: Path, retrace: bool) -> _ResolvedSource:
    path = input_path.resolve()
    if is_corpus(path):
        raise LeantrajError(
            f"{input_path} is a corpus already. Use it as it is, or `leantraj export`."
        )
    if is_traced_repo(path) and not retrace:
        return _ResolvedSource(path.name, data=[path], commit=remote.get_commit(path), path=path)
    if identity.is_project(path) or (path.suffix == ".lean" and path.is_file()):
        commit = remote.get_commit(path if path.is_dir() else path.parent)
        return _ResolvedSource(path.name, path, commit=commit, path=path)
    if path.is_dir() and any(path.glob("*.lean")):
        root = find_project_root(path)
        hint = f"Give {root} and choose with --module" if root else "Give one .lean file"
        raise LeantrajError(f"{input_path} has Lean files but no lakefile. {hint}.")
    list_data_files(input_path)
    return _ResolvedSource(path.name, data=[input_path], path=path)
