"""Check the proofs of a `statements.py` run with plain `lean` and Mathlib's standard linters.

    python benchmarks/linting.py results.jsonl statements.jsonl PROJECT HEADER

A message counts against a proof if it is on one of the proof's own lines.
"""

import json
import subprocess
from pathlib import Path
from textwrap import indent

import click

from leantraj.lean.workspace import Workspace

PATH = click.Path(exists=True, path_type=Path)


@click.command(help=__doc__)
@click.argument("results", type=PATH)
@click.argument("statements", type=PATH)
@click.argument("project", type=PATH)
@click.argument("header", type=PATH)
@click.option("--open", "namespaces", default="Real Nat Topology Rat", help="Opened namespaces.")
def main(results, statements, project, header, namespaces):
    rows, statement_rows = (
        map(json.loads, p.read_text("utf-8").splitlines()) for p in (results, statements)
    )
    texts = {row["name"]: row["statement"].rstrip() for row in statement_rows}
    source = f"{header.read_text('utf-8')}\nopen {namespaces}\n"
    source += "set_option linter.mathlibStandardSet true\n"
    owners = {}
    for row in (row for row in rows if row["proof"]):
        source += f"\n{texts[row['name']]}\n"
        first_line = source.count("\n") + 1
        source += indent(row["proof"], "  ") + "\n"
        owners |= dict.fromkeys(range(first_line, source.count("\n") + 1), row["name"])
    workspace = Workspace.find(project)
    command = [workspace.toolchain.get_program("lean"), "--json", "--stdin", "-DautoImplicit=false"]
    output = subprocess.run(
        command,
        input=source,
        env=workspace.get_environment(),
        capture_output=True,
        encoding="utf-8",
    ).stdout
    messages = list(map(json.loads, output.splitlines()))
    flagged = {
        owners[message["pos"]["line"]]: message["data"].partition("\n")[0]
        for message in messages
        if message["severity"] != "information" and message["pos"]["line"] in owners
    }
    for name, text in flagged.items():
        print(f"{name}: {text}")
    error_count = sum(message["severity"] == "error" for message in messages)
    print(
        f"{len(flagged)} of {len(set(owners.values()))} proofs have a message; {error_count} errors"
    )


if __name__ == "__main__":
    main()
