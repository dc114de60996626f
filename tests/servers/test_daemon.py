"""The process that keeps Lean warm between commands."""

import json
import os
import pty
import signal
import stat
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

SERVER, WORKER = "leantraj.servers.daemon.server", "leantraj-worker"
GOAL = "theorem small (n : Nat) : n + 0 = n := by\n  sorry\n"
TRACE = ("trace", "small", "--no-rank")


@pytest.fixture
def daemon_cli(cli, isolated_environment, tmp_path):
    def run(*args, cwd=tmp_path, **changes):
        return cli(*args, cwd=cwd, env=isolated_environment.env | changes)

    return run


def test_commands_share_one_lean_and_print_what_they_print_cold(
    daemon_cli, isolated_environment, lean_file
):
    lean_file(GOAL)
    given = lean_file("rfl\nexact [h]\n", "given.txt")
    suggest = ("suggest", "--file", "Case.lean", "--line")
    commands = [TRACE, (*suggest, 2, "--candidates", given), (*suggest, 99)]
    cold = [daemon_cli(*each, LEANTRAJ_KEEP_WARM="0") for each in commands]
    assert isolated_environment.list_processes() == []
    assert "unfinished" in cold[0].stderr and cold[2].returncode == 1
    workers = set()
    for command, expected in zip(commands, cold, strict=True):
        assert vars(daemon_cli(*command)) == vars(expected)
        workers.update(isolated_environment.list_processes(WORKER))
    assert len(workers) == 1
    (server,) = isolated_environment.list_processes(SERVER)
    assert server.net_connections("inet") == []
    (socket,) = isolated_environment.directory.glob("*/*.socket")
    assert stat.S_IMODE(socket.parent.stat().st_mode) == 0o700
    assert json.loads(daemon_cli("stop", "--json").stdout) == {"stopped": 1, "busy": 0}
    isolated_environment.wait_until_exited()


def test_daemon_reloads_modified_files(daemon_cli, make_project):
    def use(number):
        return f"import Demo.Middle\nexample : limit = {number} := by\n  sorry\n"

    def accepted():
        where = ("--file", "Use.lean", "--line", 3)
        done = daemon_cli("suggest", *where, "--candidates", given, "--json", cwd=root / "Demo")
        return bool(json.loads(done.stdout)["suggestions"]), "Building" in done.stderr

    root = make_project({"Base": "def limit := 1\n", "Middle": "import Demo.Base\n", "Use": use(1)})
    given = root / "given.txt"
    given.write_text("rfl\n")
    assert accepted() == (True, True)
    (root / "Demo" / "Use.lean").write_text(use(2))
    assert accepted() == (False, False)
    (root / "Demo" / "Base.lean").write_text("def limit := 2\n")
    assert accepted() == (True, True)


def test_daemon_exits_when_idle_and_restarts_after_kill(
    daemon_cli, isolated_environment, lean_file
):
    lean_file(GOAL)
    first = daemon_cli(*TRACE)
    isolated_environment.list_processes(SERVER)[0].kill()
    isolated_environment.wait_until_exited()
    assert daemon_cli(*TRACE, LEANTRAJ_KEEP_WARM="0.2").stdout == first.stdout != ""
    isolated_environment.wait_until_exited()
    assert list(isolated_environment.directory.glob("*/*.socket")) == []


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_interrupted_command_stops_lean(
    start, daemon_cli, isolated_environment, lean_file, barrier, tmp_path, ending
):
    lean_file(barrier.command + GOAL)
    lean_file(GOAL, "Other.lean")
    command = start(*TRACE, "--file", "Case.lean", cwd=tmp_path, env=isolated_environment.env)
    busy = barrier.wait_for_lean(command)
    assert "Open goal" in daemon_cli(*TRACE, "--file", "Other.lean").stdout
    command.send_signal(ending)
    assert "Traceback" not in command.communicate()[1] and command.returncode != 0
    assert not psutil.pid_exists(busy)
    barrier.lock_file.unlink()
    assert "Open goal" in daemon_cli(*TRACE, "--file", "Case.lean").stdout


def test_daemon_streams_to_a_terminal_and_survives_a_closed_pipe(
    daemon_cli, isolated_environment, lean_file, tmp_path
):
    lean_file(GOAL)
    command = [sys.executable, "-m", "leantraj", "suggest", "--file", "Case.lean", "--line", "2"]
    env = isolated_environment.env | {"TERM": "xterm"}
    reading, writing = os.pipe()
    os.close(reading)
    cut = subprocess.run(command, cwd=tmp_path, env=env, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert cut.stderr == b""
    screen, terminal = pty.openpty()
    process = subprocess.Popen(command, cwd=tmp_path, env=env, stdout=terminal, stderr=terminal)
    os.close(terminal)
    shown = b""
    with os.fdopen(screen, "rb", buffering=0) as stream, suppress(OSError):
        while chunk := stream.read(4096):
            shown += chunk
    assert process.wait() == 0
    assert b"work so far" in shown and b"closes the goal" in shown
    piped = daemon_cli(*command[3:]).stdout
    assert piped.startswith("n : Nat") and "\x1b" not in piped


def test_socket_directory_with_open_permissions_is_not_used(
    daemon_cli, isolated_environment, lean_file
):
    lean_file(GOAL)
    directory = isolated_environment.directory / f"leantraj-{os.getuid()}"
    directory.mkdir()
    directory.chmod(0o777)
    done = daemon_cli(*TRACE)
    assert "Open goal" in done.stdout and "accessible to other users" in done.stderr
    assert list(directory.iterdir()) == isolated_environment.list_processes() == []


def test_bad_idle_time_is_refused(daemon_cli):
    done = daemon_cli(*TRACE, LEANTRAJ_KEEP_WARM="yes")
    assert done.returncode == 1 and "Set it to seconds" in done.stderr
