"""The seconds of a ranked trace, by the number of steps.

python benchmarks/trace_length.py 30 60 120 600
"""

import tempfile
import time
from pathlib import Path

import click
from candidate_rate import measure_cpu_seconds

from leantraj import Session


def write_rewrites(count):
    """The state keeps its size."""
    steps = "  rw [Nat.add_comm]\n" * (count - 1)
    return f"theorem long (a b : Nat) (h : a + b < 5) : a + b < 6 := by\n{steps}  omega\n"


def write_facts(count):
    """Each second step adds a hypothesis."""
    steps = "".join(f"  have h{i} : {i} ≤ n + {i} := by omega\n" for i in range(count // 2))
    return f"theorem long (n : Nat) : 0 < n + 1 := by\n{steps}  omega\n"


@click.command(help=__doc__)
@click.argument("counts", nargs=-1, type=int)
@click.option("--growing", is_flag=True, help="A proof whose context grows with each step.")
def main(counts, growing):
    with tempfile.TemporaryDirectory() as directory, Session(directory) as session:
        file = Path(directory) / "Long.lean"
        write_proof = write_facts if growing else write_rewrites
        for index, count in enumerate((4, *counts)):
            file.write_text(write_proof(count), encoding="utf-8")
            wall, cpu = time.monotonic(), measure_cpu_seconds()
            session.trace("long", file=file)
            wall, cpu = time.monotonic() - wall, measure_cpu_seconds() - cpu
            if index:
                print(f"{count} steps: {wall:.1f} s ({cpu:.1f} CPU)", flush=True)


if __name__ == "__main__":
    main()
