"""`leantraj mcp`, through the SDK's client."""

import asyncio
import sys
from types import SimpleNamespace

import psutil
import pytest
from mcp import Client, StdioServerParameters

WORKER = "leantraj-worker"
USE = """\
import Demo.Base
theorem both (p : Prop) (h : p) : p ∧ limit = 1 := by
  constructor
  · exact h
  · sorry
"""


@pytest.fixture
def run_mcp_session(isolated_environment):
    """Runs `use_client(client)` against a new server, and checks that no process outlives that."""

    def run(use_client, directory):
        async def main():
            args = ["-m", "leantraj", "mcp", "--project", str(directory)]
            server = StdioServerParameters(
                command=sys.executable, args=args, env=isolated_environment.env
            )
            async with Client(server) as client:
                await use_client(client)

        asyncio.run(main())
        isolated_environment.wait_until_exited()

    return run


async def call_tool(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.structured_content


def test_tools_share_one_lean_and_notice_edits(run_mcp_session, make_project, isolated_environment):
    root = make_project({"Base": "def limit := 1\n", "Use": USE})
    location = {"file": "Demo/Use.lean"}

    async def closes(client):
        return bool(
            (await call_tool(client, "rank", candidates=["rfl"], **location))["suggestions"]
        )

    async def use_client(client):
        tools = (await client.list_tools()).tools
        assert {each.name for each in tools} == {
            "trace",
            "suggest",
            "rank",
            "prove",
            "repair",
            "golf",
            "verify",
            "more",
        }
        assert [tool.name for tool in tools if tool.annotations.read_only_hint] == ["more"]
        trace = await call_tool(client, "trace", name="both", **location)
        assert [step["tactic"] for step in trace["steps"]] == ["constructor", "exact h"]
        workers = isolated_environment.list_processes(WORKER)
        suggest_result = await call_tool(client, "suggest", line=5, top=1, **location)
        assert [each["closes"] for each in suggest_result["suggestions"]] == [True]
        (attempt,) = (await call_tool(client, "prove", **location))["attempts"]
        assert attempt["status"] == "proved"
        broken = "import Demo.Base\nexample : limit = 1 := by\n  skip\n  rfl\n  rfl\n"
        (repaired,) = (await call_tool(client, "repair", source=broken, **location))["files"]
        assert repaired["diff"].endswith("\n   rfl\n-  rfl\n")
        golfed = await call_tool(client, "golf", source=broken.removesuffix("  rfl\n"), **location)
        assert "\n-  skip\n" in golfed["diff"]
        given = {"candidates": ["rfl", "exact h", "sorry"], "priors": [0.5, 0.2, 0.3]}
        ranked = await call_tool(client, "rank", line=3, after=["constructor"], **given, **location)
        assert [each["input"] for each in ranked["suggestions"]] == [1]
        assert [each["status"] for each in ranked["rejected"]] == ["error", "refused"]
        assert isolated_environment.list_processes(WORKER) == workers != []
        statement = {"statement": "example : limit = 1 := by", "header": "import Demo.Base"}
        page = await call_tool(client, "verify", proofs=["rfl", *["sorry"] * 60], **statement)
        rest = await call_tool(client, "more", cursor=page["more"]["cursor"], max_characters=99999)
        statuses = [result["status"] for result in page["results"] + rest["results"]]
        assert statuses == ["proved", *["refused"] * 60]
        assert (root / "Demo" / "Use.lean").read_text("utf-8") == USE
        assert await closes(client)
        (root / "Demo" / "Use.lean").write_text(USE.replace("= 1", "= 2"), encoding="utf-8")
        assert not await closes(client)
        (root / "Demo" / "Base.lean").write_text("def limit := 2\n")
        assert await closes(client)

    run_mcp_session(use_client, root)


def test_server_survives_invalid_input_and_cancellation(run_mcp_session, barrier, tmp_path):
    source = "example : 1 = 1 := by\n  sorry\n"
    mistakes = [
        ("suggest", {}, "Give a file or source"),
        ("suggest", {"file": "Missing.lean"}, "There is no file"),
        ("suggest", {"source": source, "line": 0}, "line"),
        ("suggest", {"source": source, "after": ["nonsense"]}, "`nonsense` in `after` fails"),
        ("rank", {"source": source, "candidates": ["rfl"], "priors": []}, "one prior for each"),
    ]

    async def use_client(client):
        for tool, arguments, words in mistakes:
            result = await client.call_tool(tool, arguments)
            assert result.is_error and words in result.content[0].text
        stuck = asyncio.create_task(call_tool(client, "prove", source=barrier.command + source))
        waiting = SimpleNamespace(poll=lambda: stuck.done() or None, communicate=stuck.result)
        busy = await asyncio.to_thread(barrier.wait_for_lean, waiting)
        stuck.cancel()
        assert (await call_tool(client, "rank", source=source, candidates=["rfl"]))["suggestions"]
        assert not psutil.pid_exists(busy)

    run_mcp_session(use_client, tmp_path)
    assert list(tmp_path.glob("*.lean")) == []


def test_memory_is_flat_after_2000_calls(run_mcp_session, isolated_environment, tmp_path):
    sizes = []

    async def use_client(client):
        for number in range(1, 2001):
            source = f"example (h : {number} < n) : {number} < n := by\n  sorry\n"
            suggest_result = await call_tool(
                client, "rank", source=source, candidates=["exact h", "exact n"]
            )
            assert len(suggest_result["suggestions"]) == len(suggest_result["rejected"]) == 1
            if number % 500 == 0:
                processes = isolated_environment.list_processes()
                assert len(processes) == 3  # The server, its worker and that one's watchdog.
                sizes.append(
                    sum(m.rss - m.shared for m in map(psutil.Process.memory_info, processes))
                )

    run_mcp_session(use_client, tmp_path)
    assert sizes[-1] < 1.1 * sizes[0], sizes
