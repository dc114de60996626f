"""Running `repair` and `golf` on a session, and printing their results."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from leantraj._util.terminal import print_json, print_notice
from leantraj.api.session import Session
from leantraj.core.errors import LeantrajError
from leantraj.core.results import EditedFile
from leantraj.render.edits import format_count, print_diff, print_golfed_proof, print_repaired_proof
from leantraj.servers.daemon.messages import GolfCommand, RepairCommand


def report_file(file: Path, index: int, file_count: int) -> None:
    print_notice(f"[{index + 1}/{file_count}] {os.path.relpath(file)}")


def run_repair(session: Session, command: RepairCommand) -> None:
    files = session.repair(
        command.paths,
        reference=command.reference,
        timeout=command.timeout,
        write=command.write,
        policy=command.policy,
        on_file=report_file,
        on_proof=print_repaired_proof,
    )
    if command.as_json:
        print_json({"files": [file.omit_source() for file in files]})
    else:
        print_diff("".join(file.diff for file in files))
    statuses = [proof.status for file in files for proof in file.proofs]
    repaired_count, problems = statuses.count("repaired"), _list_errors(files)
    if repaired_count < len(statuses):
        problems.append(
            f"{format_count(len(statuses) - repaired_count, 'proof')} must be fixed by hand."
        )
    if repaired_count and not command.write:
        problems.append(f"Add --write to repair {format_count(repaired_count, 'proof')}.")
    for file in (file for file in files if file.written):
        print_notice(f"Wrote {os.path.relpath(file.file)}.")
    if problems:
        raise LeantrajError("\n".join(problems))
    if not statuses:
        print_notice("No proof is broken.")


def run_golf(session: Session, command: GolfCommand) -> None:
    result = session.golf(
        command.name,
        file=command.file,
        objective=command.objective,
        timeout=command.timeout,
        write=command.write,
        policy=command.policy,
        on_proof=print_golfed_proof,
    )
    if command.as_json:
        print_json(result.omit_source())
    else:
        print_diff(result.diff)
    improved_count = sum(proof.status == "improved" for proof in result.proofs)
    action = (
        f" Wrote {os.path.relpath(result.file)}."
        if result.written
        else " Add --write to apply this."
    )
    summary = f"Improved {improved_count} of {format_count(len(result.proofs), 'proof')}."
    print_notice(summary + action * bool(improved_count))
    if errors := _list_errors([result]):
        raise LeantrajError("\n".join(errors))


def _list_errors(files: Sequence[EditedFile[Any]]) -> list[str]:
    return [f"{os.path.relpath(file.file)}: {error}" for file in files for error in file.errors]
