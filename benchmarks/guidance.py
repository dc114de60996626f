"""`suggest` and `prove` beside Lean's own automation, on steps and theorems drawn at random.

    python benchmarks/guidance.py results.jsonl --library LIBRARY_CORPUS --project CORPUS PROJECT

The library counts with its held-out modules only. Modules are split in two by a hash: tune on
`--half tune`, report `--half report`. A rerun resumes. Give each of several processes a `--shard`.
"""

import json
import random
import re
import time
import zlib
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import click
from guidance_report import print_report
from statements import run_portfolio

from leantraj.core.errors import LeantrajError
from leantraj.core.holdout import is_held_out
from leantraj.corpus import read_proofs
from leantraj.delta import get_state_key
from leantraj.lean.checker import DEFAULT_TIMEOUT_SECONDS
from leantraj.lean.document import Document
from leantraj.lean.pool import Pool
from leantraj.lean.protocol import TraceTheorem
from leantraj.lean.source import read_source
from leantraj.lean.verifier import verify_candidate
from leantraj.model import load_model
from leantraj.prover.open_goal import open_run
from leantraj.prover.ranking.ranker import is_closing_step
from leantraj.prover.retrieval.sources import build_proof_indexes
from leantraj.prover.search.expansion import GoalExpansion
from leantraj.prover.search.proofs import PROOF_SEARCH, generate_proofs
from leantraj.prover.suggest import BUDGET, expand_goal, select_suggestions
from leantraj.training.ranking.collect import open_library_document

PEERS = ("try?", "grind", "exact?", "simp_all")
MATHLIB_PEERS = ("aesop", "nlinarith", "portfolio")
PROVE_SECONDS, ABLATION_SECONDS = 30, 10
PATH = click.Path(exists=True, path_type=Path)


def draw_cases(proofs, half, steps, theorems, open_steps):
    """(module, line, kind, step index) for each case, in source order."""
    eligible = [
        p for p in proofs if p.complete and zlib.crc32(p.module.encode()) % 2 == (half == "report")
    ]
    eligible.sort(key=lambda proof: (proof.module, proof.line))
    positions = [(p.module, p.line, "step", s.index) for p in eligible for s in p.steps]
    single = [p for p in eligible if sum(step.parent is None for step in p.steps) == 1]
    statements = [(p.module, p.line, "theorem", 0) for p in single]
    later = [
        (p.module, p.line, "open step", s.index)
        for p in eligible
        for s in p.steps
        if s.parent is not None and not is_closing_step(s.state_before, s.state_after)
    ]
    for cases in (positions, statements, later):
        random.Random(0).shuffle(cases)
    return sorted(positions[:steps] + statements[:theorems] + later[:open_steps])


def run_peers(goal, peers, seconds):
    checker, is_closed = replace(goal.checker, timeout_seconds=seconds), {}
    for peer in peers:
        if peer == "portfolio":
            is_closed[peer] = bool(run_portfolio(goal, seconds))
            continue
        # In parentheses a tactic counts as it is, whether or not its "Try this" text works.
        result = checker.run_tactic(f"({peer})")
        is_closed[peer] = (
            result.closes and not verify_candidate(checker, result.tactic).rejection_reason
        )
    return is_closed


def rank_author_step(expansion, step):
    """Where the author's step stands among the open candidates, with its history and without."""

    def find_rank(hide):
        steps = expansion.rank_open_steps(replace(expansion.context, hide_history=hide))
        keys = [get_state_key(each.result.state) for each in steps]
        target = get_state_key(step.state_after)
        return keys.index(target) + 1 if target in keys else None

    return {"author_rank": find_rank(False), "author_rank_hidden": find_rank(True)}


def measure_open_step(goal, step):
    """Only cheap candidates run, and all of them, so that many steps can be afforded."""
    expansion = GoalExpansion(goal.checker, goal.create_context().load_goal(goal.checker))
    expansion.run_cheap_candidates(BUDGET)
    return rank_author_step(expansion, step)


def measure_step(goal, step):
    started = time.monotonic()
    expansion = expand_goal(goal)
    suggestions = select_suggestions(expansion, 5)
    seconds = time.monotonic() - started
    hidden = select_suggestions(expansion, 5, hide_history=True)
    target = get_state_key(step.state_after)

    def find_rank(suggestions):
        hits = (s.closes or get_state_key(s.state_after) == target for s in suggestions)
        return next((number for number, hit in enumerate(hits, 1) if hit), None)

    return rank_author_step(expansion, step) | {
        "place": find_rank(suggestions),
        "place_hidden": find_rank(hidden),
        "closes": any(each.closes for each in suggestions),
        "history": len(goal.location.history),
        "seconds": seconds,
        "author": step.tactic,
        "top": [each.tactic for each in suggestions],
    }


def is_complete_with(document, traced, proof):
    """Whether the declaration is complete with `proof` in the place of its author's."""
    first, lines = traced.proof.steps[0], document.source.replace("\r\n", "\n").split("\n")
    start = "\n".join([*lines[: first.line - 1], lines[first.line - 1][: first.column]])
    source = start + proof.replace("\n", "\n" + " " * first.column) + "\n"
    edited = replace(document, source=source)
    again = edited.send_request(TraceTheorem(edited.text, "", first.line))
    return again.proof is not None and again.proof.complete


def is_by_block(document, traced):
    """Whether the declaration is a theorem with one tactic block for a body."""
    first, lines = traced.proof.steps[0], document.source.split("\n")
    head = "\n".join(
        [*lines[traced.proof.line - 1 : first.line - 1], lines[first.line - 1][: first.column]]
    )
    return bool(re.search(r"\b(theorem|lemma)\b.*:=\s*by\s*$", head, re.DOTALL))


def measure_theorem(goal, document, traced, ablate, timeout):
    def run_search(seconds, hide):
        started = time.monotonic()
        proof = next(generate_proofs(goal, seconds, replace(PROOF_SEARCH, hide_history=hide)), None)
        spent = time.monotonic() - started
        proved = bool(proof) and not proof[1] and is_complete_with(document, traced, proof[0])
        return proved, spent, proof and proof[0]

    proved, seconds, text = run_search(timeout, False)
    row = {"proved": proved, "seconds": seconds, "proof": text, "author": traced.source}
    if ablate:
        row["early"] = proved and seconds <= ABLATION_SECONDS + 1
        row["early_hidden"] = run_search(ABLATION_SECONDS, True)[0]
    return row


def measure_case(document, case, peers, ablate, timeout):
    _, line, kind, index = case
    traced, focus = document.open_proof(TraceTheorem(document.text, "", line))
    if kind == "theorem" and not is_by_block(document, traced):
        return {"skipped": True}
    goal = open_run(focus, traced.runs[index], build_proof_indexes(focus))
    if kind == "open step":
        return measure_open_step(goal, traced.proof.steps[index])
    if kind == "step":
        row = measure_step(goal, traced.proof.steps[index])
    else:
        row = measure_theorem(goal, document, traced, ablate, timeout)
    seconds = DEFAULT_TIMEOUT_SECONDS if kind == "step" else timeout
    return row | {"name": traced.proof.id, "peers": run_peers(goal, peers, seconds)}


@click.command(help=__doc__)
@click.argument("results", type=click.Path(path_type=Path))
@click.option("--library", type=PATH, help="A corpus of Init and Std.")
@click.option("--project", "projects", type=(PATH, PATH), multiple=True)
@click.option("--half", type=click.Choice(["tune", "report"]), default="report")
@click.option("--steps", default=125, help="From each source.")
@click.option("--theorems", default=60, help="From each source, before those with a term body go.")
@click.option("--open-steps", default=0, help="More steps with a history, for the ablation alone.")
@click.option("--shard", type=(int, int), default=(0, 1), help="Index and count.")
@click.option("--peer", "peers", multiple=True, type=click.Choice(PEERS + MATHLIB_PEERS))
@click.option("--timeout", default=PROVE_SECONDS, help="For each theorem.")
@click.option("--ablate", is_flag=True, help="Also search with the history hidden.")
def main(
    results, library, projects, half, steps, theorems, open_steps, shard, peers, ablate, timeout
):
    results.touch()
    model = load_model()
    finished = {
        (r["source"], *r["case"]) for r in map(json.loads, results.read_text().splitlines())
    }
    sources = [(root.resolve().name, corpus, root) for corpus, root in projects]
    for name, corpus, root in [
        *sources,
        *([("library", library, results.parent)] if library else []),
    ]:
        proofs = [p for p in read_proofs(corpus) if name != "library" or is_held_out(p.module)]
        proofs = [p for p in proofs if not model.trained_on(p.id)]
        drawn = draw_cases(proofs, half, steps, theorems, open_steps)
        cases = [c for c in drawn if (name, *c) not in finished]
        for module, group in groupby(cases, key=lambda case: case[0]):
            if zlib.crc32(module.encode()) // 2 % shard[1] != shard[0]:
                continue
            pool = Pool()
            module_cases = list(group)
            if name == "library":
                document, _ = open_library_document(pool, module, module_cases[0][1])
            else:
                workspace = pool.get_workspace(root)
                files = (
                    r / f"{module.replace('.', '/')}.lean" for r in workspace.list_source_roots()
                )
                file = next(filter(Path.exists, files))
                document = Document.open(pool, workspace, file, read_source(file))
            for case in module_cases:
                try:
                    row = measure_case(document, case, peers, ablate, timeout)
                except LeantrajError as error:  # It counts against leantraj and for no peer.
                    row = {"error": str(error), "peers": {}}
                with results.open("a") as stream:
                    print(json.dumps({"source": name, "case": case, **row}), file=stream)
            pool.close()
    print_report(list(map(json.loads, results.read_text().splitlines())))


if __name__ == "__main__":
    main()
