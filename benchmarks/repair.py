"""`repair` on a project whose proofs are broken, or `prove` from nothing on the same proofs.

    python benchmarks/repair.py results.jsonl PROJECT [PATH]...

No file is changed. A declaration with an error in its statement or definition is counted apart,
since no proof can repair it. A rerun resumes: it leaves the proofs that have a result as they are.
"""

import zlib
from collections import Counter
from pathlib import Path
from statistics import median

import click
import msgspec
from attempt_data import append_row, read_rows

from leantraj import Session
from leantraj.prover.script.repair import repairer, search
from leantraj.prover.script.repair.repairer import Repairer

OBSTACLE = "in a statement or a definition"


def select_proofs(is_selected):
    generate_repairs = Repairer.generate_repairs

    def generate_selected(self, pool, document, broken):
        self._broken_names.update(name for status in broken for name in status.names)
        return generate_repairs(
            self, pool, document, [s for s in broken if is_selected(document, s)]
        )

    Repairer.generate_repairs = generate_selected


def print_summary(rows):
    proofs = [row for row in rows if OBSTACLE not in row["reason"]]
    repaired = [row for row in proofs if row["status"] == "repaired"]
    print(f"{len(rows) - len(proofs)} broken statements or definitions")
    print(f"{len(repaired)} of {len(proofs)} broken proofs repaired")
    if repaired:
        print(f"median changed lines: {median(row['changed_lines'] for row in repaired)}")
        print(f"median seconds: {median(row['seconds'] for row in repaired):.1f}")
        print(dict(Counter(kind for row in repaired for kind in set(row["edits"])).most_common()))


@click.command(help=__doc__)
@click.argument("results", type=click.Path(path_type=Path))
@click.argument("project", type=click.Path(exists=True, path_type=Path))
@click.argument("paths", nargs=-1)
@click.option("--timeout", default=30.0)
@click.option("--reference", type=click.Path(exists=True, resolve_path=True))
@click.option("--from-nothing", is_flag=True, help="Discard each broken proof, and search.")
@click.option("--sample", default=1, help="Take one in this many proofs, by a hash of their names.")
def main(results, project, paths, timeout, reference, from_nothing, sample):
    def is_selected(document, status):
        current["file"] = document.module
        name = next(iter(status.names), str(status.line))
        is_drawn = zlib.crc32(name.encode()) % sample == 0
        return is_drawn and (document.module, status.line) not in finished

    def store_result(proof):
        append_row(results, current | msgspec.to_builtins(proof))

    results.touch()
    finished, current = {(row["file"], row["line"]) for row in read_rows(results)}, {}
    select_proofs(is_selected)
    if from_nothing:
        search.EDITING_SHARE = 0.0
        repairer.add_missing_imports = lambda _pool, document, _broken: document
    with Session(project) as session:
        files = session.repair(paths, timeout=timeout, reference=reference, on_proof=store_result)
    with results.with_suffix(".diff").open("a") as stream:
        stream.writelines(file.diff for file in files)
    for file in (file for file in files if file.errors):
        print(f"{file.file}: {file.errors[0]}")
    print_summary(read_rows(results))


if __name__ == "__main__":
    main()
