"""The Python interface. A session keeps Lean warm from one call to the next."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Literal

from leantraj._util.telemetry import import_without_telemetry
from leantraj.api import trace as tracing
from leantraj.core.errors import LeantrajError
from leantraj.core.results import (
    Attempt,
    EditedFile,
    FileResult,
    GolfedProof,
    ProveResult,
    RepairedProof,
    SuggestResult,
    Trace,
    TracedStep,
)
from leantraj.lean.document import Document, Focus
from leantraj.lean.holes import find_first_hole
from leantraj.lean.locate import locate_cursor
from leantraj.lean.pool import DEFAULT_TIMEOUT, Pool
from leantraj.lean.project import find_project_root
from leantraj.lean.protocol import Located
from leantraj.lean.source import MAX_SOURCE_BYTES, read_source
from leantraj.lean.statement import append_hole, cut_at_theorem, locate_final_hole
from leantraj.prover.input_candidates import Given
from leantraj.prover.script.edits import SourceFile

if TYPE_CHECKING:
    from leantraj.api.goal import Goal
    from leantraj.prover.llm.policy import Policy
    from leantraj.prover.open_goal import GoalOptions
    from leantraj.prover.suggest import OnFound

PathLike = str | Path
#: The file that source text without a file is taken to be, in the session's directory.
SCRATCH_FILE = "LeantrajScratch.lean"


class Session:
    """Use it in a `with` block, from one thread at a time. Edits to files are always noticed.

    `folder` is where names and relative paths are looked up. `timeout` bounds, in seconds, the
    time that Lean may take to import a file and to reach a position in it.
    """

    def __init__(
        self, folder: PathLike = ".", *, toolchain: str | None = None, timeout: float | None = None
    ) -> None:
        self.directory = Path(folder).resolve()
        self._has_timeout = timeout is not None
        self._pool = Pool(toolchain, timeout or DEFAULT_TIMEOUT)

    def __enter__(self) -> Session:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._pool.close()

    def trace(
        self,
        name: str,
        *,
        file: PathLike | None = None,
        corpus: PathLike | None = None,
        model: PathLike | None = None,
        rank: bool = True,
        top_level: bool = False,
        vectors: bool = False,
        html: PathLike | None = None,
        golf: bool = False,
        on_step: Callable[[Trace, TracedStep], None] | None = None,
    ) -> Trace:
        """The steps of the theorem `name`, replayed in Lean or read from `corpus`.

        `html` is a file to write them to, as a page that works offline. `golf` adds shortcuts.
        `on_step` is called with each step as soon as it is ranked.
        """
        if file and corpus:
            raise LeantrajError("A proof comes from a file or from a corpus. Give only one.")
        if golf and corpus:
            raise LeantrajError("Shortcuts need the proof's source. Omit the corpus, or --golf.")
        options = tracing.TraceOptions(
            self.directory / model if model else None, rank, top_level, vectors, golf, on_step
        )
        html_path = _check_html_path(self.directory / html) if html else None
        if corpus:
            trace = tracing.trace_from_corpus(
                self._pool, name, self.directory / corpus, self.directory, options
            )
        else:
            path = self.directory / file if file else None
            with _import_in_background():
                trace = tracing.trace_in_lean(self._pool, name, path, self.directory, options)
        if html_path:
            from leantraj.render.html.trace import write_page

            write_page(html_path, trace, options.model)
        return trace

    def goal(
        self,
        *,
        file: PathLike | None = None,
        source: str | None = None,
        line: int | None = None,
        column: int | None = None,
        timeout: float | None = None,
        corpora: Sequence[PathLike] = (),
        model: PathLike | None = None,
    ) -> Goal:
        """Open the goal at `line`, or at the first `sorry`.

        `source` is Lean text that replaces `file`, or is a new file in the session's directory.
        `timeout` is the limit of each candidate, in seconds. `model` is a trained ranker.
        """
        with _import_in_background():
            document = self._open_document(file, source, timeout)
            if line is None:
                hole = find_first_hole(document)
                line, column = hole.line, hole.column
            located, focus = locate_cursor(document, line, column)
        return self._create_goal(located, focus, self._create_options(timeout, corpora, model))

    def open_theorem(
        self, name: str, *, file: PathLike | None = None, timeout: float | None = None
    ) -> Goal:
        """The statement of the theorem `name` as a goal, which sees only what precedes it."""
        document = cut_at_theorem(
            self._pool, name, self.directory / file if file else None, self.directory
        )
        located, focus = locate_final_hole(document, is_strict=False)
        return self._create_goal(located, focus, self._create_options(timeout))

    def open_statement(
        self, statement: str, header: str = "", *, timeout: float | None = None
    ) -> Goal:
        """A theorem's text, with or without its `:= by`, as a goal. `header` has the imports."""
        document = self._open_document(None, append_hole(f"{header}\n{statement}"))
        located, focus = locate_final_hole(document, is_strict=True)
        return self._create_goal(located, focus, self._create_options(timeout))

    def suggest(
        self,
        file: PathLike | None = None,
        line: int | None = None,
        column: int | None = None,
        *,
        source: str | None = None,
        top: int = 5,
        timeout: float | None = None,
        candidates: Iterable[str | Given] | None = None,
        corpora: Sequence[PathLike] = (),
        model: PathLike | None = None,
        policy: Policy | None = None,
        on_found: OnFound | None = None,
    ) -> SuggestResult:
        """Checked, ranked tactics for the goal at `line`: the best `top`, or all `candidates`.

        `policy` is a `LanguageModel` or a callable, whose candidates join those of the rules.
        """
        if policy and candidates is not None:
            raise LeantrajError("Given candidates are ranked alone. Omit them, or the model.")
        goal = self.goal(
            file=file,
            source=source,
            line=line,
            column=column,
            timeout=timeout,
            corpora=corpora,
            model=model,
        )
        return (
            goal.suggest(top, on_found, policy=policy)
            if candidates is None
            else goal.rank(candidates)
        )

    def prove(
        self,
        file: PathLike | None = None,
        line: int | None = None,
        *,
        source: str | None = None,
        timeout: float = 30.0,
        write: bool = False,
        conditional: bool = False,
        corpora: Sequence[PathLike] = (),
        model: PathLike | None = None,
        policy: Policy | None = None,
        on_attempt: Callable[[Attempt], None] | None = None,
    ) -> ProveResult:
        """Search for `timeout` seconds at each `sorry` of `file`, or at those on `line`.

        `write` puts the proofs in the file; with `conditional`, those from admitted lemmas too.
        `source` is as for `goal`, and is never written.
        """
        if write and source is not None:
            raise LeantrajError("Source text is not written. Take the result's `source` instead.")
        target = SourceFile(self.directory / file) if write and file else None
        with _import_in_background():
            document = self._open_document(file, target.original_source if target else source)
        from leantraj.prover.file_prover import FileProver

        prover = FileProver(
            document, timeout, conditional, self._create_options(None, corpora, model), policy
        )
        attempts = []

        def save_proofs() -> None:
            if target:
                target.save(prover.document.source)

        try:
            for attempt in prover.generate_attempts(line):
                attempts.append(attempt)
                if on_attempt:
                    on_attempt(attempt)
                save_proofs()
        finally:
            save_proofs()  # An interrupt may have come between a verification and its write.
        is_written = target is not None and prover.document is not document
        return ProveResult(attempts, prover.document.source, is_written, prover.errors)

    def prove_files(
        self,
        paths: Sequence[PathLike] = (),
        *,
        timeout: float = 30.0,
        write: bool = False,
        conditional: bool = False,
        corpora: Sequence[PathLike] = (),
        model: PathLike | None = None,
        policy: Policy | None = None,
        on_file: Callable[[Path, int, int], None] | None = None,
        on_attempt: Callable[[Attempt], None] | None = None,
    ) -> list[FileResult]:
        """`prove` each file under `paths`, or in the project, that has a `sorry`, in import order.

        `on_file` is called before each, with its index and the number of files. An error in one
        file is among its `errors`, and does not stop the others.
        """
        from leantraj.api.files import prove_files

        prove_file = partial(
            self.prove,
            timeout=timeout,
            write=write,
            conditional=conditional,
            corpora=corpora,
            model=model,
            policy=policy,
        )
        return prove_files(self._pool, self._resolve_paths(paths), prove_file, on_file, on_attempt)

    def repair(
        self,
        paths: PathLike | Sequence[PathLike] = (),
        *,
        source: str | None = None,
        reference: PathLike | None = None,
        timeout: float = 30.0,
        write: bool = False,
        policy: Policy | None = None,
        on_file: Callable[[Path, int, int], None] | None = None,
        on_proof: Callable[[RepairedProof], None] | None = None,
    ) -> list[EditedFile[RepairedProof]]:
        """Repair each broken proof under `paths`, or in the project, in `timeout` seconds.

        There is a result for each file that has an error. `source` stands for the one file in
        `paths`, or is a new file, and always has a result. `reference` is a corpus that was
        extracted while the proofs still worked.
        """
        from leantraj.api.repair import RepairRun, load_reference
        from leantraj.prover.script.repair.repairer import Repairer

        repairer = Repairer(timeout, policy)
        if reference:
            repairer.find_reference = load_reference(self.directory / reference)
        run = RepairRun(self._pool, repairer, self.directory, write, on_file, on_proof)
        paths = [paths] if isinstance(paths, str | Path) else paths
        if source is None:
            return run.repair_paths(self._resolve_paths(paths))
        if len(paths) > 1:
            raise LeantrajError("Source text stands for one file. Give one path, or none.")
        return [run.repair_source((self.directory / [*paths, SCRATCH_FILE][0]).resolve(), source)]

    def golf(
        self,
        name: str | None = None,
        *,
        file: PathLike | None = None,
        source: str | None = None,
        objective: Literal["tokens", "heartbeats"] = "tokens",
        timeout: float = 30.0,
        write: bool = False,
        policy: Policy | None = None,
        on_proof: Callable[[GolfedProof], None] | None = None,
    ) -> EditedFile[GolfedProof]:
        """Shorten or speed up the proof of `name`, or each proof of `file`, in `timeout` seconds.

        `source` is as for `goal`, and is never written.
        """
        from leantraj.api.golf import GolfRun

        file = file or (None if source is None else SCRATCH_FILE)
        run = GolfRun(self._pool, self.directory, objective, timeout, write, policy, on_proof)
        return run.golf_file(name, self.directory / file if file else None, source)

    def _resolve_paths(self, paths: Sequence[PathLike]) -> list[Path]:
        """Without any, it is the project around the session's directory."""
        default = find_project_root(self.directory) or self.directory
        return [self.directory / path for path in paths] or [default]

    def _create_options(
        self, timeout: float | None, corpora: Sequence[PathLike] = (), model: PathLike | None = None
    ) -> GoalOptions:
        from leantraj.prover.open_goal import GoalOptions

        paths = [self.directory / path for path in corpora]
        return GoalOptions(timeout, paths, self.directory / model if model else None)

    def _create_goal(self, located: Located, focus: Focus, options: GoalOptions) -> Goal:
        from leantraj.api.goal import Goal
        from leantraj.prover.open_goal import open_cursor

        return Goal(open_cursor(located, focus, options))

    def _open_document(
        self, file: PathLike | None, source: str | None, candidate_timeout: float | None = None
    ) -> Document:
        if file is None and source is None:
            raise LeantrajError("There is nothing to open. Give a file or source text.")
        path = (self.directory / (file or SCRATCH_FILE)).resolve()
        text = read_source(path) if source is None else source
        if len(text) > MAX_SOURCE_BYTES:
            raise LeantrajError(f"The source is over {MAX_SOURCE_BYTES // 10**6} MB. Split it.")
        document = Document.open(self._pool, self._pool.get_workspace(path), path, text)
        if candidate_timeout and not self._has_timeout:
            return replace(document, tactic_timeout=max(5 * candidate_timeout, 10))
        return document


def _check_html_path(path: Path) -> Path:
    """Checked before Lean starts, so that no other kind of file is overwritten."""
    if not path.parent.is_dir():
        raise LeantrajError(
            f"--html: the directory {path.parent} does not exist. Create it, or choose another "
            f"path."
        )
    if path.is_dir() or (path.exists() and path.suffix.lower() not in (".html", ".htm")):
        raise LeantrajError(
            f"--html: {path} exists and is not an HTML file. Give a name that ends in .html."
        )
    return path


@contextmanager
def _import_in_background() -> Iterator[None]:
    """Load the numerical libraries while this thread waits for Lean."""
    thread = Thread(target=import_without_telemetry, args=["onnxruntime"])
    thread.start()
    try:
        yield
    finally:
        thread.join()
