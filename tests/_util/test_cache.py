import subprocess
import sys

from leantraj._util.cache import ensure_cached, is_complete

BUILD = """
import sys, time
from pathlib import Path
from leantraj._util.cache import ensure_cached

def build(directory):
    (directory / "half").write_text("")
    print("building", flush=True)
    time.sleep(float(sys.argv[2]))
    (directory / "whole").write_text("")

assert (ensure_cached(Path(sys.argv[1]), build) / "whole").exists()
"""


def install(directory, seconds):
    command = [sys.executable, "-c", BUILD, directory, str(seconds)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def test_interrupted_install_restarts(tmp_path):
    with install(tmp_path / "lean", 600) as process:
        process.stdout.readline()
        process.kill()
    assert not is_complete(tmp_path / "lean")
    directory = ensure_cached(tmp_path / "lean", lambda directory: (directory / "new").touch())
    assert [file.name for file in directory.glob("[!.]*")] == ["new"]


def test_concurrent_installs_build_once(tmp_path):
    processes = [install(tmp_path / "lean", 0.5) for _ in range(3)]
    assert sorted(process.communicate()[0] for process in processes) == ["", "", "building\n"]
    assert [process.returncode for process in processes] == [0, 0, 0]
