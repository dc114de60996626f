"""`prove` beside Lean's own automation on small developments whose lemmas build on each other.

    python benchmarks/developments.py benchmarks/developments/report/*.lean

Each lemma may use the statements before it, for leantraj and its peers alike. The files are
model-written.
"""

import tempfile
import time
from pathlib import Path

import click
from guidance import PEERS, PROVE_SECONDS, run_peers
from guidance_report import generate_theorem_rows

from leantraj.api.session import Session
from leantraj.prover.search.proofs import generate_proofs


@click.command(help=__doc__)
@click.argument("files", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--quick", is_flag=True, help="Leave out the peers.")
@click.option("--mathlib", type=click.Path(exists=True), help="A built project with Mathlib.")
@click.option("--header", type=click.Path(exists=True, path_type=Path), help="Imports to prepend.")
@click.option("--timeout", default=PROVE_SECONDS)
def main(files, quick, mathlib, header, timeout):
    rows, peer_names = [], ["portfolio"] if mathlib else PEERS
    with Session(mathlib or tempfile.gettempdir()) as session:
        for file in files:
            source = "".join(path.read_text("utf-8") for path in (header, file) if path)
            for number, line in enumerate(source.split("\n"), 1):
                if line.endswith("sorry"):
                    goal, started = (
                        session.goal(source=source, line=number).open_goal,
                        time.monotonic(),
                    )
                    proof = next(generate_proofs(goal, timeout, prefer_unconditional=False), None)
                    seconds = time.monotonic() - started
                    peers = run_peers(goal, () if quick else peer_names, timeout)
                    rows.append({"proved": bool(proof), "peers": peers})
                    print(
                        goal.location.name,
                        f"{seconds:.1f} s",
                        peers,
                        proof and proof[0],
                        flush=True,
                    )
    for label, value in generate_theorem_rows(rows):
        print(f"  {label:32}{value}")


if __name__ == "__main__":
    main()
