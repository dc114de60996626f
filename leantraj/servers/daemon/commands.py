"""Running a command on a session and printing its result, in the daemon or in the client."""

import sys
from pathlib import Path

from leantraj._util.terminal import print_json, print_notice
from leantraj.api.session import Session
from leantraj.core.errors import LeantrajError
from leantraj.core.results import Attempt
from leantraj.render.live import show_live_candidates
from leantraj.servers.daemon import messages


def run_command(session: Session, command: messages.Command) -> None:
    match command:
        case messages.TraceCommand():
            _run_trace(session, command)
        case messages.SuggestCommand():
            _run_suggest(session, command)
        case messages.ProveCommand():
            _run_prove(session, command)
        case messages.ProveFilesCommand():
            _run_prove_files(session, command)
        case messages.RepairCommand():
            from leantraj.servers.daemon.edit_commands import run_repair

            run_repair(session, command)
        case messages.GolfCommand():
            from leantraj.servers.daemon.edit_commands import run_golf

            run_golf(session, command)
        case messages.EditorCommand():
            from leantraj.servers.editor import answer_query

            answer_query(session, command.query)


def _run_trace(session: Session, command: messages.TraceCommand) -> None:
    from leantraj.render.trace import print_conclusion, print_step

    # A pipe that closes early, as with `head`, must not keep the page from being written.
    is_streamed = not command.as_json and (not command.html or sys.stdout.isatty())
    trace = session.trace(
        command.name,
        file=command.file,
        corpus=command.corpus,
        model=command.model,
        rank=command.rank,
        top_level=command.top_level,
        vectors=command.vectors,
        html=command.html,
        golf=command.golf,
        on_step=print_step if is_streamed else None,
    )
    if command.as_json:
        print_json(trace)
    else:
        for step in () if is_streamed else trace.steps:
            print_step(trace, step)
        print_conclusion(trace)
    for note in trace.notes:
        print_notice(note)
    if command.html:
        print_notice(f"Wrote {command.html}.")


def _run_suggest(session: Session, command: messages.SuggestCommand) -> None:
    with show_live_candidates() as on_found:
        result = session.suggest(
            command.file,
            command.line,
            command.column,
            top=command.top,
            timeout=command.timeout,
            candidates=command.candidates,
            corpora=command.corpora,
            model=command.model,
            policy=command.policy,
            on_found=on_found,
        )
    if command.as_json:
        print_json(result)
    else:
        from leantraj.render.terminal import print_suggest_result

        print_suggest_result(result)
    for note in result.notes:
        print_notice(note)


def _run_prove(session: Session, command: messages.ProveCommand) -> None:
    from leantraj.render.terminal import print_attempt

    result = session.prove(
        command.file,
        command.line,
        timeout=command.timeout,
        write=command.write,
        conditional=command.conditional,
        corpora=command.corpora,
        model=command.model,
        policy=command.policy,
        on_attempt=None if command.as_json else print_attempt,
    )
    if command.as_json:
        print_json(
            {"attempts": result.attempts, "written": result.written, "errors": result.errors}
        )
    if not result.attempts and not result.errors:
        print_notice(f"{Path(command.file).name} has no `sorry`.")
    if result.written:
        print_notice(f"Wrote {command.file}.")
    _report_omissions(command, result.attempts, result.errors)


def _run_prove_files(session: Session, command: messages.ProveFilesCommand) -> None:
    from leantraj.render.terminal import print_attempt, print_prove_summary
    from leantraj.servers.daemon.edit_commands import report_file

    results = session.prove_files(
        command.paths,
        timeout=command.timeout,
        write=command.write,
        conditional=command.conditional,
        corpora=command.corpora,
        model=command.model,
        policy=command.policy,
        on_file=report_file,
        on_attempt=None if command.as_json else print_attempt,
    )
    if command.as_json:
        print_json({"files": results})
    else:
        print_prove_summary(results)
    attempts = [attempt for result in results for attempt in result.attempts]
    _report_omissions(command, attempts, [error for result in results for error in result.errors])


def _report_omissions(
    command: messages.ProveCommand | messages.ProveFilesCommand,
    attempts: list[Attempt],
    errors: list[str],
) -> None:
    if command.write and not command.conditional and any(a.admitted for a in attempts):
        print_notice("Conditional proofs were not written. Add --conditional to write them.")
    if errors:
        raise LeantrajError("\n".join(errors))
