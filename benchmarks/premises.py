"""Recall of premise selection, beside Lean's MePo selector on the same goals.

    python benchmarks/premises.py results.jsonl CORPUS PROJECT

A goal is the start of a random proof. Its labels are the theorems that the proof's tactics name.
Modules are split as in `guidance.py`. A rerun resumes.
"""

import json
import random
import re
import zlib
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from statistics import fmean, stdev

import click

from leantraj.corpus import read_proofs
from leantraj.lean.document import Document
from leantraj.lean.imports import find_module_source
from leantraj.lean.pool import Pool
from leantraj.lean.protocol import TraceTheorem
from leantraj.lean.source import read_source
from leantraj.prover.open_goal import open_run
from leantraj.prover.ranking.models import load_default_models
from leantraj.prover.retrieval.sources import build_proof_indexes

K = 32
PATH = click.Path(exists=True, path_type=Path)
#: Two tactics that report names in their error. They share the last import's line.
PROBES = (
    " public meta import Lean.LibrarySuggestions.MePo public meta import Lean.Elab.Tactic.Basic"
    ' elab "report_mepo" : tactic => do { let goal ← Lean.Elab.Tactic.getMainGoal;'
    f" let found ← Lean.LibrarySuggestions.mepoSelector true 0.6 2.4 goal "
    f"{{ maxSuggestions := {K} }};"
    ' throwError (" ".intercalate (found.toList.map (toString ·.name))) }'
    ' elab "report_theorems" names:str* : tactic => do { let env ← Lean.getEnv;'
    " let names := names.toList.map (·.getString);"
    ' throwError (" ".intercalate (names.filter (Lean.wasOriginallyTheorem env ·.toName))) }'
)


def add_probes(source):
    """`source` must be a `module`."""
    header = list(re.finditer(r"^(public )?(meta )?import \S+", source.partition("/-!")[0], re.M))
    return source[: header[-1].end()] + PROBES + source[header[-1].end() :]


def measure_recalls(document, proof, with_mepo):
    traced, focus = document.open_proof(TraceTheorem(document.text, "", proof.line))
    goal = open_run(focus, traced.runs[0], build_proof_indexes(focus))
    checker = replace(goal.checker, timeout_seconds=60)
    named = " ".join(json.dumps(n, ensure_ascii=False) for step in proof.steps for n in step.lemmas)
    labels = set(checker.run_tactic(f"report_theorems {named}", explain=True).error.split())
    if not labels:
        return {}
    selections = {}
    for name, models in (("leantraj", goal.models), ("unadapted", load_default_models())):
        context = replace(goal, models=models).create_context().load_goal(checker)
        selections[name] = list(dict.fromkeys(premise.full_name for premise, _ in context.premises))
    recalls = {name: labels & set(names[:K]) for name, names in selections.items()}
    recalls["before scoring"] = labels & set(selections["leantraj"])
    if with_mepo:
        recalls["MePo"] = labels & set(
            checker.run_tactic("report_mepo", explain=True).error.split()
        )
    return {name: len(found) / len(labels) for name, found in recalls.items()}


@click.command(help=__doc__)
@click.argument("results", type=click.Path(path_type=Path))
@click.argument("corpus", type=PATH)
@click.argument("project", type=PATH)
@click.option("--half", type=click.Choice(["tune", "report"]), default="report")
@click.option("--goals", default=100)
@click.option("--mepo/--no-mepo", default=True)
def main(results, corpus, project, half, goals, mepo):
    results.touch()
    finished = {json.loads(line)["id"] for line in results.read_text().splitlines()}
    proofs = [
        proof
        for proof in read_proofs(corpus)
        if proof.complete and zlib.crc32(proof.module.encode()) % 2 == (half == "report")
    ]
    drawn = sorted(random.Random(0).sample(proofs, goals), key=lambda p: (p.module, p.line))
    for module, group in groupby((p for p in drawn if p.id not in finished), lambda p: p.module):
        pool = Pool()
        workspace = pool.get_workspace(project)
        file = find_module_source(module, workspace.list_source_roots())
        document = Document.open(pool, workspace, file, add_probes(read_source(file)))
        for proof in group:
            row = {"id": proof.id, "recalls": measure_recalls(document, proof, mepo)}
            with results.open("a") as stream:
                print(json.dumps(row), file=stream)
        pool.close()
    rows = [
        row for line in results.read_text().splitlines() if (row := json.loads(line)["recalls"])
    ]
    for name in rows[0]:
        values = [row[name] for row in rows]
        margin = 1.96 * stdev(values) / len(values) ** 0.5
        print(f"{name:16}recall@{K} {fmean(values):.1%} ± {margin:.1%} on {len(values)} goals")


if __name__ == "__main__":
    main()
