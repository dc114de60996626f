"""`golf` on a model's correct attempts, and `repair` and `prove` on problems that it did not solve.

    python benchmarks/drafts.py golf|repair|prove|policy DIRECTORY PROJECT

DIRECTORY is the output of `verification.py`. `golf` takes distinct correct attempts, from each
problem in turn. `repair` takes the attempt that gets furthest, and `policy` gives `prove` all the
attempts as a model's replies. A rerun resumes.
"""

import time
from collections import defaultdict
from itertools import chain, zip_longest
from statistics import median

import click
import msgspec
from attempt_data import PATH, append_row, extract_tactics, format_theorem, read_rows

from leantraj import Session


def list_cases(mode, directory):
    """Each with a key, its attempt and all attempts at its problem."""
    attempts, problems = read_rows(directory / "attempts.jsonl"), defaultdict(list)
    for result in sorted(read_rows(directory / "verify.jsonl"), key=lambda row: row["input"]):
        problems[result["name"]].append(attempts[result["input"]] | {"result": result})
    if mode == "golf":
        groups = (
            {r["result"]["proof"]: r for r in rows if r["result"]["proof"]}
            for rows in problems.values()
        )
        rows = filter(None, chain.from_iterable(zip_longest(*(group.values() for group in groups))))
        return [(row["result"]["input"], row, []) for row in rows]
    return [
        (
            name,
            max(rows, key=lambda row: (row["result"]["failed_step"] or {"index": 0})["index"]),
            rows,
        )
        for name, rows in problems.items()
        if not {row["result"]["status"] for row in rows} & {"proved", "invalid_statement"}
    ]


def measure_case(session, mode, header, row, rows, timeout):
    if mode == "golf":
        source = format_theorem(header, row["statement"], row["result"]["proof"])
        result = session.golf(source=source, timeout=timeout)
        return msgspec.to_builtins(result.proofs[0]) | {"text": result.source.removeprefix(header)}
    if mode == "repair":
        source = format_theorem(header, row["statement"], extract_tactics(row))
        (result,) = session.repair(source=source, timeout=timeout)
        is_solved = bool(result.diff) and not result.errors and "sorry" not in result.source
        return {
            "solved": is_solved,
            "proofs": msgspec.to_builtins(result.proofs),
            "diff": result.diff,
        }

    def replay_attempts(query):
        return [] if query.tactics else [other["proof"] for other in rows]

    source = format_theorem(header, row["statement"], "sorry")
    policy = replay_attempts if mode == "policy" else None
    (attempt,) = session.prove(
        source=source, line=source.count("\n"), timeout=timeout, policy=policy
    ).attempts
    return {"solved": attempt.status == "proved", "proof": attempt.proof}


def print_golf_summary(rows):
    measured = [row for row in rows if row["before"]]
    improved_count = sum(row["status"] == "improved" for row in rows)
    print(f"{len(measured)} of {len(rows)} measured, {improved_count} improved")
    for key in ("tokens", "heartbeats"):
        before, after = (sum(row[side][key] for row in measured) for side in ("before", "after"))
        ratio = median(row["after"][key] / max(row["before"][key], 1) for row in measured)
        print(f"{key}: {before} to {after} = {after / before:.2f}; median ratio {ratio:.2f}")


@click.command(help=__doc__)
@click.argument("mode", type=click.Choice(["golf", "repair", "prove", "policy"]))
@click.argument("directory", type=PATH)
@click.argument("project", type=PATH)
@click.option("--count", default=100)
@click.option("--timeout", default=30.0)
@click.option("--shard", type=(int, int), default=(0, 1), help="Index and count.")
def main(mode, directory, project, count, timeout, shard):
    results, header = directory / f"{mode}.jsonl", (directory / "Header.lean").read_text("utf-8")
    results.touch()
    finished = {row["key"] for row in read_rows(results)}
    with Session(project) as session:
        for key, row, rows in list_cases(mode, directory)[shard[0] : count : shard[1]]:
            if key not in finished:
                started, result = (
                    time.monotonic(),
                    measure_case(session, mode, header, row, rows, timeout),
                )
                append_row(results, {"key": key, **result, "seconds": time.monotonic() - started})
    rows = read_rows(results)
    if mode == "golf":
        print_golf_summary(rows)
    else:
        print(f"{sum(row['solved'] for row in rows)} of {len(rows)} solved")


if __name__ == "__main__":
    main()
