"""Candidates per second in a warm session, beside the tactic mode of leanprover-community/repl.

    python benchmarks/candidate_rate.py FILE REPL_PROGRAM

Goals are drawn at random from FILE's steps. The candidates for each are distinct: its author's
tactic, some common ones, and others from the file. Both sides get the same ones, goal by goal, and
opening a goal is not timed. CPU seconds count this process and Lean.
"""

import json
import os
import random
import re
import subprocess
import time
from collections.abc import Callable
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Any

import click
import psutil

from leantraj import Goal, LeantrajError, Session
from leantraj.lean.workspace import Workspace

COMMON = ["rfl", "simp", "simp_all", "omega", "constructor", "intro x", "assumption", "split"]


class Repl:
    def __init__(self, program: Path, workspace: Workspace) -> None:
        pipe = subprocess.PIPE
        # Some failing candidates make repl panic, and printing each backtrace would slow it.
        env = workspace.get_environment() | {"LEAN_BACKTRACE": "0"}
        self.process = subprocess.Popen(
            [program],
            cwd=workspace.root,
            env=env,
            stdin=pipe,
            stdout=pipe,
            stderr=subprocess.DEVNULL,
        )

    def send_request(self, **request: object) -> dict[str, Any]:
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(json.dumps(request, ensure_ascii=False).encode() + b"\n\n")
        self.process.stdin.flush()
        return json.loads(b"".join(takewhile(bytes.strip, self.process.stdout)))

    def steps(self, source: str) -> list[dict[str, Any]]:
        """Sent a paragraph at a time, as a state knows only what earlier requests declared."""
        steps, state, lines, text = [], {}, 0, ""
        for paragraph in re.split(r"(?<=\n\n)(?=\S)", source):
            text += paragraph
            reply = self.send_request(cmd="\n" * lines + text, allTactics=True, **state)
            if _has_succeeded(reply) and "import " in source[: source.index(text) + len(text)]:
                steps += reply.get("tactics", [])
                state, lines, text = {"env": reply["env"]}, lines + text.count("\n"), ""
        return steps

    def is_accepted(self, state: int, tactic: str) -> bool:
        reply = self.send_request(tactic=tactic, proofState=state)
        return "goals" in reply and _has_succeeded(reply)


def _has_succeeded(reply: dict[str, Any]) -> bool:
    return all(message["severity"] != "error" for message in reply.get("messages", []))


def measure_cpu_seconds() -> float:
    children = psutil.Process().children(recursive=True)
    ended = os.times().children_user + os.times().children_system
    return time.process_time() + ended + sum(sum(child.cpu_times()[:2]) for child in children)


def check_with_repl(repl: Repl, state: int, tactics: list[str]) -> set[int | None]:
    return {index for index, tactic in enumerate(tactics) if repl.is_accepted(state, tactic)}


def check_with_leantraj(goal: Goal, tactics: list[str]) -> set[int | None]:
    return {each.input for each in goal.rank(tactics).suggestions}


def check_with_run(goal: Goal, tactics: list[str]) -> set[int | None]:
    return {i for i, tactic in enumerate(tactics) if goal.run(tactic).status in ("open", "proved")}


def check_with_run_all(goal: Goal, tactics: list[str]) -> set[int | None]:
    return {i for i, result in enumerate(goal.run_all(tactics)) if result.goal}


CHECKS = {
    "Goal.run": check_with_run,
    "Goal.run_all": check_with_run_all,
    "Goal.rank": check_with_leantraj,
}


def time_call(check: Callable[[], set[int | None]]) -> tuple[set[int | None], float, float]:
    """The accepted candidates, wall seconds and CPU seconds."""
    cpu, wall = measure_cpu_seconds(), time.monotonic()
    return check(), time.monotonic() - wall, measure_cpu_seconds() - cpu


@click.command(help=__doc__)
@click.argument("file", type=click.Path(exists=True, resolve_path=True, path_type=Path))
@click.argument("repl_program", type=click.Path(exists=True, resolve_path=True, path_type=Path))
@click.option("--goals", default=40)
@click.option("--candidates", default=32, help="For each goal.")
def main(file: Path, repl_program: Path, goals: int, candidates: int) -> None:
    repl, generator = Repl(repl_program, Workspace.find(file)), random.Random(0)
    runs = []
    steps = [step for step in repl.steps(file.read_text("utf-8")) if "\n" not in step["tactic"]]
    written = sorted({step["tactic"] for step in steps})
    generator.shuffle(steps)
    with Session(file.parent) as session:
        for step in steps:
            try:
                goal = session.goal(file=file, **step["pos"])
            except LeantrajError:
                continue
            if goal.state.split() != step["goals"].split():
                continue
            others = generator.sample(written, min(candidates, len(written)))
            tactics = list(dict.fromkeys([step["tactic"], *COMMON, *others]))[:candidates]
            repl_run = time_call(partial(check_with_repl, repl, step["proofState"], tactics))
            # Each gets the goal opened anew, so that none uses the caches of another.
            checks = (
                partial(c, session.goal(file=file, **step["pos"]), tactics) for c in CHECKS.values()
            )
            runs.append((len(tactics), repl_run, *map(time_call, checks)))
            if len(runs) > goals:
                break
    repl.process.kill()
    print_results(runs[1:])  # Each side's first call loads what it needs.


def print_results(runs: list[Any]) -> None:
    sizes, *sides = zip(*runs, strict=True)
    same = sum(repl_run[0] == leantraj_run[0] for _, repl_run, leantraj_run, *_ in runs)
    print(f"{len(sizes)} goals, {sum(sizes)} candidates; both accept the same at {same} goals")
    for name, side in zip(("repl", *CHECKS), sides, strict=True):
        accepted, wall, cpu = zip(*side, strict=True)
        print(
            f"  {name:12} {sum(map(len, accepted))} accepted, "
            f"{sum(sizes) / sum(wall):.0f} a second, "
            f"{sum(sizes) / sum(cpu):.0f} a CPU second"
        )


if __name__ == "__main__":
    main()
