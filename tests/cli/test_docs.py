"""The manual's examples run, and its reference is current."""

import doctest
import shutil
import subprocess
import sys

import pytest

import leantraj
from leantraj.cli.reference import generate_reference


def test_python_examples(repository, cli, tmp_path, monkeypatch):
    shutil.copytree(repository / "lean_project", tmp_path / "lean_project")
    (tmp_path / "lakefile.toml").write_text(
        'name = "examples"\n[[lean_lib]]\nname = "Foo"\nsrcDir = "lean_project"\n'
    )
    monkeypatch.chdir(tmp_path)
    assert cli("extract", "lean_project/Foo.lean", "-o", "corpus").returncode == 0
    page = repository / "docs" / "python.md"
    failed, attempted = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert failed == 0 < attempted
    assert all(f"`{name}`" in page.read_text("utf-8") for name in leantraj.__all__)


def test_command_reference_is_current(repository):
    written = (repository / "docs" / "reference" / "cli.md").read_text("utf-8")
    assert written == generate_reference(), (
        "Run: python -m leantraj.cli.reference > docs/reference/cli.md"
    )


def test_every_public_name_loads_and_none_before_it_is_used():
    assert [getattr(leantraj, name).__name__ for name in leantraj.__all__] == leantraj.__all__
    with pytest.raises(AttributeError):
        leantraj.missing  # noqa: B018
    code = "import sys, leantraj.cli.main; print({'numpy', 'rich', 'mcp'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_bash_completes_commands_and_options(isolated_environment):
    script = """eval "$(leantraj completion bash)"
        COMP_WORDS=(leantraj su); COMP_CWORD=1; _leantraj_completion leantraj
        COMP_WORDS=(leantraj trace --ht); COMP_CWORD=2; _leantraj_completion leantraj
        echo "${COMPREPLY[@]}" """
    shown = subprocess.check_output(["bash", "-c", script], env=isolated_environment.env, text=True)
    assert shown.split() == ["suggest", "--html"]
