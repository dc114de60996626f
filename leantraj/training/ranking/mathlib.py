"""Rebuilds the scorers for Mathlib: `python -m leantraj.training.ranking.mathlib --help`."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from textwrap import indent

import click
from msgspec import structs

from leantraj.core.steps import Proof
from leantraj.corpus import read_proofs
from leantraj.lean import names
from leantraj.lean.document import Document
from leantraj.lean.pool import Pool
from leantraj.lean.protocol import TraceTheorem
from leantraj.lean.source import read_source
from leantraj.lean.workspace import Workspace
from leantraj.prover.ranking.models import MATHLIB_DIRECTORY, load_default_models
from leantraj.training.ranking.adapt import adapt_scorers
from leantraj.training.ranking.collect import OpenedProofs, collect_records

_SOURCE = click.Path(exists=True, resolve_path=True, path_type=Path)


def locate_sample(sample: Path, workspace: Workspace) -> dict[Path, list[Proof]]:
    """The sample's Mathlib proofs whose theorems a built module still declares, by its file."""
    assert workspace.root is not None
    proofs = {p.id: p for p in read_proofs(sample) if (p.module or "").startswith("Mathlib.")}
    tiers = names.generate_search_tiers(workspace, workspace.root)
    files = defaultdict(list)
    for source in [*next(tiers), *next(tiers)]:
        for name, file, line in names.list_indexed_declarations(source):
            if name in proofs and proofs[name].steps and "Mathlib" in file.parts:
                files[file].append(structs.replace(proofs[name], line=line))
    return files


@click.command()
@click.argument("leandojo", type=_SOURCE)
@click.argument("project", type=_SOURCE)
@click.option("-o", "--output", type=click.Path(path_type=Path), default=MATHLIB_DIRECTORY)
@click.option("--work", type=click.Path(path_type=Path), default=Path(".lake", "mathlib-ranking"))
@click.option("--modules", "module_count", default=60, show_default=True)
def rebuild_scorers(
    leandojo: Path, project: Path, output: Path, work: Path, module_count: int
) -> None:
    """Adapt the scorers to LeanDojo's Mathlib proofs, replayed in the Mathlib of PROJECT.

    The modules with the most such proofs are used. Only the sample's own tactics are labels.
    """
    workspace = Workspace.find(project)
    located = sorted(locate_sample(leandojo, workspace).items(), key=lambda item: -len(item[1]))
    files = {workspace.get_module_name(file): file for file, _ in located[:module_count]}

    def open_documents(pool: Pool, module: str, proofs: Sequence[Proof]) -> OpenedProofs:
        source = read_source(files[module])
        document, opened = Document.open(pool, workspace, files[module], source), []
        for proof in proofs:
            traced = document.send_request(TraceTheorem(document.text, proof.id))
            if traced.body:
                tactics = "\n".join(step.tactic for step in proof.steps if step.depth == 0)
                text = f"{source[: traced.body[0]]}:= by\n{indent(tactics, '  ')}\n"
                opened.append((replace(document, source=text), proof.line))
        return opened, True

    modules = dict(zip(files, (proofs for _, proofs in located), strict=False))
    models = load_default_models()
    records = collect_records(modules, work, models, 10**6, True, open_documents)
    output.mkdir(parents=True, exist_ok=True)
    click.echo(f"{adapt_scorers(records, models, output, [leandojo.name]).goals} goals")


if __name__ == "__main__":
    rebuild_scorers()
