"""`prove` beside a portfolio of tactics on standalone statements, such as miniF2F's.

    python benchmarks/statements.py results.jsonl statements.jsonl PROJECT HEADER --split valid

Each row of the statements has `name`, `statement` (ending in `:= by`) and `split`. PROJECT is a
built project with Mathlib, and HEADER a Lean file with the imports. A rerun resumes. Give each of
several processes a `--shard`, and set LEANTRAJ_THREADS so that they share the cores.
"""

import json
import time
import zlib
from dataclasses import replace
from pathlib import Path

import click
import psutil

from leantraj._util.processes import list_process_tree, measure_private_gigabytes
from leantraj.api.session import Session
from leantraj.core.errors import LeantrajError
from leantraj.lean.verifier import verify_candidate
from leantraj.prover.forward import screening
from leantraj.prover.rules import registry

#: The cheap ones come first, since all of them share the timeout.
PORTFOLIO = (
    "omega", "decide", "norm_num", "linarith", "positivity", "field_simp; ring", "simp_all",
    "grind", "nlinarith", "aesop", "exact?", "try?",
)  # fmt: skip
PATH = click.Path(exists=True, path_type=Path)


def run_portfolio(goal, seconds):
    """The first tactic of the portfolio that proves the main goal, or None."""
    deadline = time.monotonic() + seconds
    checker = replace(goal.checker, timeout_seconds=seconds / 2, deadline=deadline)
    for tactic in PORTFOLIO:
        # In parentheses a tactic counts as it is, whether or not its "Try this" text works.
        result = checker.run_tactic(f"({tactic})")
        if result.closes and not verify_candidate(checker, result.tactic).rejection_reason:
            return tactic
    return None


def disable_component(name):
    """Switch off a module of direct rules or of forward facts, by the last part of its name."""
    registry.DIRECT_RULE_MODULES = [
        module for module in registry.DIRECT_RULE_MODULES if not module.__name__.endswith(name)
    ]
    screening.FACT_GENERATORS = [
        item for item in screening.FACT_GENERATORS if not item.__module__.endswith(name)
    ]


def measure_statement(session, source, seconds, is_portfolio):
    try:
        goal = session.goal(source=source).open_goal
    except LeantrajError as error:
        return {"elaborates": False, "proof": None, "error": str(error)}
    started = time.monotonic()
    if is_portfolio:
        proof = run_portfolio(goal, seconds)
    else:
        (attempt,) = session.prove(source=source, line=source.count("\n"), timeout=seconds).attempts
        proof = attempt.proof if attempt.status == "proved" else None
    gigabytes = sum(map(measure_private_gigabytes, list_process_tree(psutil.Process().pid)))
    elapsed = time.monotonic() - started
    return {"elaborates": True, "proof": proof, "seconds": elapsed, "gigabytes": gigabytes}


@click.command(help=__doc__)
@click.argument("results", type=click.Path(path_type=Path))
@click.argument("statements", type=PATH)
@click.argument("project", type=PATH)
@click.argument("header", type=PATH)
@click.option("--split", default="valid")
@click.option("--open", "namespaces", default="Real Nat Topology Rat", help="Opened namespaces.")
@click.option("--timeout", default=20.0)
@click.option("--portfolio", is_flag=True, help="Run the portfolio instead of `prove`.")
@click.option("--without", multiple=True, help="A component to switch off, such as `inequalities`.")
@click.option("--shard", type=(int, int), default=(0, 1), help="Index and count.")
def main(
    results, statements, project, header, split, namespaces, timeout, portfolio, without, shard
):
    def read_rows(path):
        return list(map(json.loads, path.read_text(encoding="utf-8").splitlines()))

    results.touch()
    for name in without:
        disable_component(name)
    finished = {row["name"] for row in read_rows(results)}
    preamble = f"{header.read_text(encoding='utf-8')}\nopen {namespaces}\n"
    rows = [row for row in read_rows(statements) if row["split"] == split]
    rows.sort(key=lambda row: zlib.crc32(row["name"].encode()))
    with Session(project) as session:
        for row in rows[shard[0] :: shard[1]]:
            if row["name"] not in finished:
                source = f"{preamble}{row['statement'].rstrip()}\n  sorry\n"
                result = measure_statement(session, source, timeout, portfolio)
                with results.open("a") as stream:
                    print(json.dumps({"name": row["name"], **result}), file=stream)
    rows = read_rows(results)
    print(
        f"{sum(bool(row['proof']) for row in rows)} proved of {len(rows)}; "
        f"{sum(row['elaborates'] for row in rows)} elaborate; "
        f"at most {max(row.get('gigabytes', 0) for row in rows):.1f} GB after a statement"
    )


if __name__ == "__main__":
    main()
