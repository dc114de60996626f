import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from leantraj.api.session import Session
from leantraj.lean.install import VERSION
from leantraj.lean.toolchain import find_toolchain

os.environ["LEANTRAJ_KEEP_WARM"] = "0"
# A shell's background job ignores Ctrl-C, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def repository():
    return Path(__file__).parents[1]


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    with Session(tmp_path_factory.mktemp("session")) as opened:
        yield opened


@pytest.fixture
def lean_file(tmp_path):
    def write(source, name="Case.lean"):
        (tmp_path / name).write_bytes(source if isinstance(source, bytes) else source.encode())
        return tmp_path / name

    return write


@pytest.fixture(scope="session")
def toolchain(repository):
    return find_toolchain(repository)


@pytest.fixture
def run_lean(toolchain):
    """Runs plain `lean` on a file."""
    return lambda file: subprocess.run(
        [toolchain.get_program("lean"), file], capture_output=True, text=True
    )


@pytest.fixture
def start():
    """Starts `leantraj` with the given arguments. It is killed at the end of the test."""
    started = []

    def run(*args, **options):
        command = [sys.executable, "-m", "leantraj", *map(str, args)]
        pipe = subprocess.PIPE
        started.append(subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True, **options))
        return started[-1]

    yield run
    for process in started:
        process.kill()
        process.communicate()


@pytest.fixture
def cli(start):
    def run(*args, **options):
        process = start(*args, **options)
        stdout, stderr = process.communicate()
        assert "Traceback" not in stderr, stderr
        return subprocess.CompletedProcess(args, process.returncode, stdout, stderr)

    return run


@pytest.fixture
def make_project(tmp_path):
    """Makes a Lake project whose library `name` has the given modules."""

    def make(modules, name="Demo", lakefile=""):
        root = tmp_path / f"{name} é"
        (root / name).mkdir(parents=True)
        (root / "lean-toolchain").write_text(f"leanprover/lean4:v{VERSION}\n")
        (root / "lakefile.toml").write_text(
            f'name = "{name}"\n{lakefile}\n[[lean_lib]]\nname = "{name}"\n'
        )
        for module, source in modules.items():
            (root / name / f"{module}.lean").write_text(source, encoding="utf-8")
        return root

    return make


@pytest.fixture(scope="session")
def git_url(repository, tmp_path_factory):
    """The working tree, committed or not, as a repository of its own."""
    copy = tmp_path_factory.mktemp("origin") / "leantraj"
    shutil.copytree(
        repository, copy, ignore=shutil.ignore_patterns(".git", ".venv", ".uv", ".lake", ".*_cache")
    )
    author = ["-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=0"]
    for args in (["init", "-b", "main"], ["add", "-A"], [*author, "commit", "-m", "Snapshot"]):
        subprocess.run(["git", *args], cwd=copy, check=True, capture_output=True)
    return copy.as_uri()


class IsolatedEnvironment:
    """An environment with a temporary directory of its own, and so with its own warm processes."""

    def __init__(self, directory):
        self.directory = directory
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        self.env = os.environ | {
            "TMPDIR": str(directory),
            "LEANTRAJ_KEEP_WARM": "120",
            "PATH": path,
        }

    def list_processes(self, word=""):
        """Those that were started in it and have `word` in their command line."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                ours = process.environ().get("TMPDIR") == str(self.directory)
                if ours and word in " ".join(process.cmdline()):
                    found.append(process)
        return found

    def wait_until_exited(self, word=""):
        deadline = time.monotonic() + 60
        while left := self.list_processes(word):
            assert time.monotonic() < deadline, left
            time.sleep(0.05)


@pytest.fixture
def isolated_environment():
    # pytest's own directories are too deep for a socket's path.
    with tempfile.TemporaryDirectory() as directory:
        made = IsolatedEnvironment(Path(directory))
        yield made
        for process in made.list_processes():
            with suppress(psutil.Error):
                process.kill()


class LeanBarrier:
    """A Lean command that, while the lock file exists, reports its process id and waits."""

    def __init__(self, directory):
        self.lock_file, self._pid = directory / "barrier", directory / "waiting"
        self.command = (
            f"#eval show IO Unit from do\n"
            f'  while ← System.FilePath.pathExists "{self.lock_file}" do\n'
            # Lake's compiler passes, so that it is the tracer that waits.
            '    if (← IO.appPath).fileName == "lean" then break\n'
            f'    IO.FS.writeFile "{self._pid}" (toString (← IO.Process.getPID))\n'
            "    IO.sleep 50\n"
        )
        self.lock_file.touch()

    def wait_for_lean(self, client):
        while not (self._pid.exists() and (pid := self._pid.read_text())):
            assert client.poll() is None, client.communicate()
            time.sleep(0.05)
        return int(pid)


@pytest.fixture
def barrier(tmp_path):
    barrier = LeanBarrier(tmp_path)
    yield barrier
    barrier.lock_file.unlink(missing_ok=True)
