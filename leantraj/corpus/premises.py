"""The declarations that a corpus's steps could see, as two tables in its `_premises` directory."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from leantraj._util.atomic import open_atomic
from leantraj._util.terminal import create_progress, print_notice
from leantraj.core.errors import LeantrajError
from leantraj.corpus.tracing.imports import build_import_graph
from leantraj.corpus.tracing.modules import Modules
from leantraj.lean.document import Document
from leantraj.lean.module_names import quote_module_name, unquote_module_name
from leantraj.lean.pool import Pool
from leantraj.lean.protocol import ListDeclarations, ModuleDeclarations
from leantraj.lean.source import read_source
from leantraj.lean.workspace import Workspace

#: Arrow ignores a directory whose name starts with an underscore when it reads the steps.
DIRECTORY = "_premises"
TIMEOUT_SECONDS = 7200
_SCHEMA = pa.schema(
    [
        *((name, pa.string()) for name in ("name", "kind", "type", "module")),
        ("line", pa.int32()),
        ("end_line", pa.int32()),
        ("is_private", pa.bool_()),
    ]
)


def write_premises(corpus: Path, source_id: int, workspace: Workspace, modules: Modules) -> None:
    """Replace this source's tables by those of `modules` and of all that they import."""
    directory, imports = corpus / DIRECTORY, []
    directory.mkdir(exist_ok=True)
    with (
        open_atomic(directory / f"declarations-{source_id}.parquet") as stream,
        pq.ParquetWriter(stream, _SCHEMA, compression="zstd") as writer,
    ):
        for listing in _generate_listings(workspace, modules):
            module = unquote_module_name(listing.module)
            rows = [row | {"module": module} for row in msgspec.to_builtins(listing.declarations)]
            writer.write_table(pa.Table.from_pylist(rows, _SCHEMA))
            imports.append(
                {"module": module, "imports": list(map(unquote_module_name, listing.imports))}
            )
    with open_atomic(directory / f"imports-{source_id}.parquet") as stream:
        pq.write_table(pa.Table.from_pylist(imports), stream)


def read_lemma_types(corpus: Path) -> dict[str, str]:
    """The type of each declaration by its name, or nothing for a corpus without premises."""
    files = sorted((corpus / DIRECTORY).glob("declarations-*.parquet"))
    tables = (pq.read_table(file, columns=["name", "type"]).to_pydict() for file in files)
    return {n: text for t in tables for n, text in zip(t["name"], t["type"], strict=True)}


def _generate_listings(workspace: Workspace, modules: Modules) -> Iterator[ModuleDeclarations]:
    """Importers come first, since their environments cover the modules that they import."""
    order = [m for m in build_import_graph(workspace, modules).sort_topologically() if m in modules]
    listed: dict[str, None] = {}
    pool = Pool(timeout=TIMEOUT_SECONDS)
    try:
        with create_progress() as progress:
            for module in progress.track(order[::-1], description="Listing declarations"):
                try:
                    if quote_module_name(module) not in listed:
                        for listing in _list_module(pool, workspace, modules[module], listed):
                            listed[listing.module] = None
                            yield listing
                except LeantrajError as error:
                    print_notice(f"The premises of {module} are missing. {error}")
    finally:
        pool.close()


def _list_module(
    pool: Pool, workspace: Workspace, file: Path, listed: dict[str, None]
) -> Iterator[ModuleDeclarations]:
    document = Document.open(pool, workspace, file, read_source(file))
    own = document.send_request(ListDeclarations(document.text, None))
    own.module = quote_module_name(workspace.get_module_name(file))
    yield own
    if missing := [name for name in own.imports if name not in listed]:
        # A `module` sees neither the positions nor the private declarations of its imports.
        source = "".join(f"import {name}\n" for name in missing)
        scratch = (workspace.root or Path(tempfile.gettempdir())) / "LeantrajImports.lean"
        document, parts = Document.open(pool, workspace, scratch, source), list[msgspec.Raw]()
        request = ListDeclarations(document.text, list(listed))
        document.imports.get_worker().send_request(
            request, timeout=TIMEOUT_SECONDS, on_part=parts.append
        )
        yield from (msgspec.json.decode(part, type=ModuleDeclarations) for part in parts)
