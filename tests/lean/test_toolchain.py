"""Choosing a Lean, with shell scripts in place of elan and of other releases."""

import pytest

from leantraj.core.errors import LeantrajError
from leantraj.lean.toolchain import find_toolchain


def write_program(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Makes a toolchain of a version. The one in `on-path` is on PATH."""
    monkeypatch.setenv("ELAN_HOME", str(tmp_path / "elan"))
    monkeypatch.setenv("PATH", str(tmp_path / "on-path" / "bin"))

    def make(version, name="on-path"):
        for program in ("lean", "lake"):
            write_program(tmp_path / name / "bin" / program, f"echo 'Lean (version {version})'")
        return tmp_path / name

    return make


def pin_version(directory, version):
    (directory / "lean-toolchain").write_text(f"leanprover/lean4:v{version}\n")


def install_elan(directory, script):
    write_program(directory / "elan" / "bin" / "elan", "")
    write_program(directory / "elan" / "bin" / "lean", script)


def test_elan_provides_the_pinned_patch(install, tmp_path):
    install("4.33.0")
    pin_version(tmp_path, "4.33.1")
    with pytest.raises(LeantrajError, match="Install elan"):
        find_toolchain(tmp_path)
    install_elan(tmp_path, f"echo {install('4.33.1', 'pinned')}")
    assert find_toolchain(tmp_path).version == "4.33.1"


def test_error_of_elan_is_shown(install, tmp_path):
    pin_version(tmp_path, "4.33.0")
    install_elan(tmp_path, "echo 'error: no route to https://me:secret@mirror/lean' >&2; exit 1")
    with pytest.raises(LeantrajError, match="no route to https://mirror/lean"):
        find_toolchain(tmp_path)


def test_old_pin_is_refused_before_elan_runs(install, tmp_path):
    pin_version(tmp_path, "4.26.0")
    install_elan(tmp_path, f"echo > {tmp_path / 'ran'}")
    with pytest.raises(LeantrajError, match=r"needs Lean 4\.27 or newer"):
        find_toolchain(tmp_path)
    assert not (tmp_path / "ran").exists()


def test_unknown_release_gets_a_notice(install, tmp_path, capsys):
    install("4.99.0")
    assert find_toolchain(tmp_path).version == "4.99.0"
    assert "--self-test" in capsys.readouterr().err
