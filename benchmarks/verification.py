"""The throughput of `verify`, beside a pool of leanprover-community/repl processes.

    python benchmarks/verification.py OUTPUT_DIRECTORY ATTEMPTS PROJECT HEADER [--repl PROGRAM]

ATTEMPTS has `name`, `formal_statement` and `raw`. Without `--repl`, it runs `verify` and records
each step for `path_value.py`. With it, each process imports the header once, gets an attempt as one
command, and is restarted after a timeout. repl gets the code that leantraj extracts from the raw
text, with the first line indented, and the verdicts that differ are listed. A rerun resumes.
"""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import click
from attempt_data import (
    PATH,
    append_row,
    extract_tactics,
    format_theorem,
    read_header,
    read_rows,
    select_attempts,
)
from candidate_rate import Repl

import leantraj
from leantraj.lean.workspace import Workspace
from leantraj.prover import attempts as checking


def record_steps(path):
    """Each attempt's tactics, and the state after each one that succeeds."""
    check_attempt, parse_draft, local = (
        checking.AttemptChecker.check_attempt,
        checking.parse_draft,
        threading.local(),
    )

    def keep_draft(*arguments):
        local.draft = parse_draft(*arguments)
        return local.draft

    def check_and_record(self, raw_text, timeout_seconds):
        verdict = check_attempt(self, raw_text, timeout_seconds)
        tactics, checker, states = (
            list(map(local.draft.get_text, local.draft.steps)),
            self._checker,
            [],
        )
        for tactic in tactics:
            result = self._results.get((checker.path, tactic))
            if not result or result.status != "ok":
                break
            checker = checker.apply_tactic(result.tactic)
            states.append(result.state)
        if not hasattr(self, "root"):
            self.root = self._checker.run_tactic("skip").state
        row = {
            "statement": self._statement,
            "root": self.root,
            "tactics": tactics,
            "states": states,
        }
        append_row(path, row | {"proved": verdict.status == "proved"})
        return verdict

    checking.parse_draft, checking.AttemptChecker.check_attempt = keep_draft, check_and_record


def run_repl_pool(rows, results, program, workspace, header, timeout, jobs):
    local, processes = threading.local(), []

    def check_row(index):
        if not hasattr(local, "repl") or local.repl.process.poll() is not None:
            local.repl = Repl(program, workspace)
            processes.append(local.repl.process)
            local.environment = local.repl.send_request(cmd=header)["env"]
        code = format_theorem("", rows[index]["statement"], extract_tactics(rows[index]))
        timer, started = threading.Timer(timeout, local.repl.process.kill), time.monotonic()
        timer.start()
        status, error = "timeout", ""
        with suppress(json.JSONDecodeError):
            reply = local.repl.send_request(cmd=code, env=local.environment)
            messages = reply.get("messages", [])
            errors = [
                m["data"] for m in messages if m["severity"] == "error" or "sorry" in m["data"]
            ]
            status, error = ("failed", errors[0][:300]) if errors else ("proved", "")
        timer.cancel()
        if status == "timeout":
            local.repl.process.wait()
        append_row(
            results,
            {
                "input": index,
                "status": status,
                "error": error,
                "seconds": time.monotonic() - started,
            },
        )

    results.touch()
    finished = {row["input"] for row in read_rows(results)}
    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(check_row, [index for index in range(len(rows)) if index not in finished]))
    for process in processes:
        process.kill()


def print_differences(directory):
    ours = {row["input"]: row for row in read_rows(directory / "verify.jsonl")}
    for row in read_rows(directory / "repl.jsonl"):
        other = ours[row["input"]]
        if (row["status"] == "proved") != (other["status"] == "proved"):
            print(
                row["input"],
                other["name"],
                f"repl: {row['status']} {row['error'][:80]!r};",
                f"verify: {other['status']} {(other['error'] or '')[:80]!r}",
            )


@click.command(help=__doc__)
@click.argument("directory", type=click.Path(path_type=Path))
@click.argument("attempts", type=PATH)
@click.argument("project", type=PATH)
@click.argument("header", type=PATH)
@click.option("--repl", "program", type=PATH)
@click.option("--half", default=1)
@click.option("--problems", default=50)
@click.option("--timeout", default=10.0)
@click.option("--jobs", default=2)
def main(directory, attempts, project, header, program, half, problems, timeout, jobs):
    directory.mkdir(exist_ok=True)
    rows, started = select_attempts(attempts, half, problems), time.monotonic()
    if program:
        workspace = Workspace.find(project)
        run_repl_pool(
            rows, directory / "repl.jsonl", program, workspace, read_header(header), timeout, jobs
        )
        print_differences(directory)
    else:
        source, full_header = directory / "attempts.jsonl", directory / "Header.lean"
        source.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
        full_header.write_text(read_header(header), encoding="utf-8")
        record_steps(directory / "steps.jsonl")
        output = directory / "verify.jsonl"
        print(
            leantraj.verify(
                source, output, header=full_header, project=project, timeout=timeout, jobs=jobs
            )
        )
    print(f"{len(rows)} attempts; this run took {time.monotonic() - started:.0f} s")


if __name__ == "__main__":
    main()
