"""The tools that `leantraj mcp` serves. Their docstrings are what an agent reads."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.metadata import version
from typing import Annotated, Any, Literal

import msgspec
from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from leantraj.api.session import Session
from leantraj.core.errors import LeantrajError
from leantraj.prover.input_candidates import Given
from leantraj.servers.mcp.executor import SessionExecutor
from leantraj.servers.mcp.pages import DEFAULT_MAX_CHARACTERS, ResultPages

INSTRUCTIONS = (
    "Tools for Lean 4 proofs. Lean has checked every tactic that they return. They run the code in "
    "their input, and do not edit a file themselves: paste what you choose. Files are read afresh "
    "at each call. The first call with a set of imports is the slow one. A long answer has a "
    "cursor under `more` or `abbreviated`, for the tool `more`."
)

File = Annotated[
    str | None, Field(description="A Lean file, absolute or from the server's directory.")
]
Source = Annotated[
    str | None, Field(description="Lean text with its imports. It stands in for `file`, if given.")
]
Line = Annotated[int | None, Field(ge=1, description="From 1. Default: the first `sorry`.")]
Column = Annotated[int | None, Field(ge=0, description="In code points, from 0.")]
After = Annotated[
    Sequence[str], Field(description="Tactics to run first, to go on from an earlier result.")
]
Seconds = Annotated[float, Field(gt=0, le=86_400)]


def serve_mcp(session: Session) -> None:
    executor, pages = SessionExecutor(session), ResultPages()
    server = MCPServer(
        "leantraj", instructions=INSTRUCTIONS, version=version("leantraj"), log_level="WARNING"
    )
    # Lean runs the code in a tool's input, and that code can do anything.
    annotations = ToolAnnotations(read_only_hint=False, destructive_hint=True, open_world_hint=True)
    tool = server.tool(annotations=annotations)

    async def run_tool(work: Callable[[Session], object]) -> dict[str, Any]:
        try:
            return pages.create_first_page(msgspec.to_builtins(await executor.submit(work)))
        except (LeantrajError, OSError) as error:
            raise ToolError(str(error)) from None

    @tool
    async def trace(
        name: str,
        file: File = None,
        rank: bool = False,
        top_level: bool = False,
        golf: bool = False,
    ) -> dict[str, Any]:
        """Replay the theorem `name`: each step with its goals before and after, and the geometry.

        It is found in `file`, or in the project, its dependencies or Lean's library. `rank` adds
        the alternatives to each step, which is slow. `top_level` leaves out nested steps.
        `golf` adds verified shortcuts.
        """
        return await run_tool(
            lambda s: s.trace(name, file=file, rank=rank, top_level=top_level, golf=golf)
        )

    @tool
    async def suggest(
        file: File = None,
        source: Source = None,
        line: Line = None,
        column: Column = None,
        after: After = (),
        top: Annotated[int, Field(ge=1, le=1000)] = 5,
    ) -> dict[str, Any]:
        """The best `top` next tactics for the goal at a line, each with the goals that it leaves.

        `closes` means that the main goal is closed; `uses_sorry`, that an admitted lemma is used.
        """

        def work(session: Session) -> object:
            goal = session.goal(file=file, source=source, line=line, column=column)
            return goal.apply_tactics(after).suggest(top)

        return await run_tool(work)

    @tool
    async def rank(
        candidates: list[str],
        file: File = None,
        source: Source = None,
        line: Line = None,
        column: Column = None,
        after: After = (),
        priors: list[float] | None = None,
        log_priors: list[float] | None = None,
        timeout: Seconds | None = None,
    ) -> dict[str, Any]:
        """Check and rank your own tactics, sequences or whole proofs for the goal at a line.

        Each comes back once with its `input` index: in `suggestions`, or in `rejected` with Lean's
        error. Give `priors` or `log_priors` to weight them. Each gets `timeout` seconds, or 5.
        """
        absent = [None] * len(candidates)
        if any(
            values is not None and len(values) != len(candidates) for values in (priors, log_priors)
        ):
            raise ToolError("There is not one prior for each candidate. Give as many, or none.")
        inputs = list(map(Given, candidates, priors or absent, log_priors or absent, strict=True))

        def work(session: Session) -> object:
            goal = session.goal(file=file, source=source, line=line, column=column, timeout=timeout)
            return goal.apply_tactics(after).rank(inputs)

        return await run_tool(work)

    @tool
    async def prove(
        file: File = None,
        source: Source = None,
        line: Annotated[int | None, Field(ge=1, description="Default: every `sorry`.")] = None,
        timeout: Seconds = 30.0,
    ) -> dict[str, Any]:
        """Search `timeout` seconds for a proof of each `sorry`. The file is not changed.

        A `conditional` proof rests on the admitted lemmas that it lists.
        """

        def work(session: Session) -> object:
            result = session.prove(file, line, source=source, timeout=timeout)
            return {"attempts": result.attempts, "errors": result.errors}

        return await run_tool(work)

    @tool
    async def verify(
        statement: str, proofs: list[str], header: str = "", timeout: Seconds = 60.0
    ) -> dict[str, Any]:
        """Check whole proofs of `statement`, a theorem up to `:= by`. `header` has the imports.

        Each gets a `status`, and if it fails, Lean's `error` and the `failed_step`.
        """

        def work(session: Session) -> object:
            from leantraj.prover.attempts import AttemptChecker

            goal = session.open_statement(statement, header).open_goal
            checker = AttemptChecker(goal.checker, statement)
            return {"results": [checker.check_attempt(proof, timeout) for proof in proofs]}

        return await run_tool(work)

    @tool
    async def repair(
        file: File = None,
        source: Source = None,
        reference: Annotated[
            str | None, Field(description="A corpus from before the update.")
        ] = None,
        timeout: Seconds = 30.0,
    ) -> dict[str, Any]:
        """A diff that repairs the broken proofs of a file or a draft. No file is changed.

        `file` may be a directory, and is the project by default. Each proof gets `timeout` seconds.
        """

        def work(session: Session) -> object:
            files = session.repair(file or (), source=source, reference=reference, timeout=timeout)
            return {"files": [result.omit_source() for result in files]}

        return await run_tool(work)

    @tool
    async def golf(
        name: str | None = None,
        file: File = None,
        source: Source = None,
        objective: Literal["tokens", "heartbeats"] = "tokens",
        timeout: Seconds = 30.0,
    ) -> dict[str, Any]:
        """A diff that makes the proof of `name`, or each proof of a file, shorter or faster.

        No file is changed. Each proof gets `timeout` seconds.
        """

        def work(session: Session) -> object:
            result = session.golf(
                name, file=file, source=source, objective=objective, timeout=timeout
            )
            return result.omit_source()

        return await run_tool(work)

    @server.tool(annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False))
    def more(
        cursor: str, max_characters: Annotated[int, Field(ge=1000)] = DEFAULT_MAX_CHARACTERS
    ) -> dict[str, Any]:
        """The rest of a long answer. For an `abbreviated` one, raise `max_characters`."""
        try:
            return pages.get_page(cursor, max_characters)
        except LeantrajError as error:
            raise ToolError(str(error)) from None

    def run() -> None:
        with suppress(BrokenPipeError):  # The client has disconnected.
            server.run()

    executor.serve_calls(run)
