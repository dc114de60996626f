"""`traj?` through the language server, in a project that is set up as the docs say."""

import re
import subprocess

import pytest

from tests.servers.language_server import Editor

OLDER = "leanprover/lean4:v4.32.0\n"
PROOFS = """\
def double : Nat → Nat
  | 0 => 0
  | n + 1 => double n + 2

theorem double_even (n : Nat) : double n % 2 = 0 := by
  induction n with
  | zero => rfl
  | succ n ih => unfold double; omega

theorem double_eq (n : Nat) : double n = n + n := by
  induction n with
  | zero => rfl
  | succ 𝓃 ih =>
    rw [double]; traj?
"""
SMALL = "import Leantraj\nexample (p q : Prop) (h : p) (k : q) : p ∧ q := by\n"


@pytest.fixture(scope="module")
def project(repository, git_url, toolchain, tmp_path_factory):
    root = tmp_path_factory.mktemp("editor") / "a user's projét"
    root.mkdir()
    manual = (repository / "docs" / "integrations.md").read_text("utf-8")
    require = re.search(r"```toml\n(.*?)```", manual, re.S)[1]
    require = re.sub(r'git = ".*"', f'git = "{git_url}"', require)
    (root / "lakefile.toml").write_text(f'name = "user"\n[[lean_lib]]\nname = "Main"\n{require}')
    (root / "lean-toolchain").write_text(OLDER)
    (root / "Main.lean").write_text("import Leantraj\n")
    for args in (["update", "leantraj"], ["build", "Main"]):
        command = [toolchain.get_program("lake"), *args]
        done = subprocess.run(
            command, cwd=root, env=toolchain.get_environment(), capture_output=True, text=True
        )
        assert done.returncode == 0 and "warning" not in done.stdout + done.stderr, done
    return root


@pytest.fixture
def open_editor(project, toolchain, isolated_environment):
    def run(**changes):
        env = isolated_environment.env | changes
        return Editor(toolchain.get_program("lake"), project / "Main.lean", env)

    return run


def test_older_toolchain_stays(project):
    assert (project / "lean-toolchain").read_text() == OLDER


@pytest.mark.parametrize("header", ["import Leantraj\n", "module\nimport Leantraj\n"])
def test_actions_are_the_suggestions_and_they_apply(open_editor, project, toolchain, header):
    from leantraj import Session

    source = header + PROOFS
    with Session(project, toolchain=str(toolchain.prefix)) as session:
        expected = session.suggest("Main.lean", source=source.replace("traj?", "sorry"))
    with open_editor() as editor:
        editor.type(source)
        assert editor.messages(worst=1) == []
        assert "Ranked without" not in "".join(editor.messages())
        actions = editor.actions()
        tactics = [each.tactic for each in expected.suggestions]
        assert [title for title, _ in actions] == [f"Try this: {each}" for each in tactics]
        assert len(actions) > 1 and expected.suggestions[0].closes
        closed, went_on = editor.applied(actions[0][1]), editor.applied(actions[1][1])
        editor.type(closed)
        assert editor.messages() == []
        editor.type(went_on + "    all_goals sorry\n")
        assert editor.messages(worst=1) == []


def test_tactic_never_offers_the_theorem_itself_or_an_admitted_lemma_as_sound(open_editor):
    false = "(n : Nat) : n + 1 = n := by"
    with open_editor() as editor:
        editor.type(f"import Leantraj\ntheorem first {false} traj?\ntheorem second {false} traj?\n")
        first, second = (each for each in editor.messages() if "sorry" not in each)
    assert "closes the goal" not in first
    assert "closes the goal; rests on the admitted first" in second


def test_tactic_answers_inside_a_combinator_and_outside_any_theorem(open_editor):
    with open_editor() as editor:
        editor.type(SMALL + "  constructor <;> traj?\n")
        answers = [each for each in editor.messages() if "closes the goal" in each]
        assert len(answers) == 2 and "Ranked without" not in "".join(answers)
        editor.type("import Leantraj\n#check (by traj? : 1 = 1)\n")
        assert any("closes the goal" in m and "Ranked without" in m for m in editor.messages())


def test_search_offers_a_whole_proof_that_applies(open_editor):
    source = (
        PROOFS.partition("theorem")[0] + "example (n : Nat) : double n = n + n := by\n  traj!\n"
    )
    with open_editor() as editor:
        editor.type("import Leantraj\n" + source)
        assert editor.messages(worst=1) == []
        ((_, edit),) = editor.actions("traj!")
        editor.type(editor.applied(edit))
        assert editor.messages() == []


def test_edit_cancels_the_tactic(open_editor, isolated_environment, barrier):
    source = SMALL.replace("example", f"{barrier.command}example")
    with open_editor(LEANTRAJ_KEEP_WARM="0") as editor:
        editor.type(source + "  traj?\n")
        barrier.wait_for_lean(editor.process)
        editor.type(source + "  exact ⟨h, k⟩\n")
        assert editor.messages() == []
        isolated_environment.wait_until_exited("leantraj editor")
        isolated_environment.wait_until_exited("leantraj-worker")


def test_missing_executable_reports_the_install_command(open_editor, toolchain, project, tmp_path):
    with open_editor(PATH=f"{toolchain.prefix}/bin:/usr/bin:/bin", HOME=str(tmp_path)) as editor:
        editor.type(SMALL + "  traj?\n")
        (message,) = editor.messages(worst=1)
        package = re.search(r"uv tool install --python 3\.14 (\S+)", message)[1]
        assert (project / package / "pyproject.toml").is_file()
        editor.type(SMALL + '  set_option leantraj.program "/usr/bin/false" in traj?\n')
        assert "/usr/bin/false" in editor.messages(worst=1)[0]


def test_commands_treat_the_tactic_as_sorry(project, toolchain, cli):
    (project / "Open.lean").write_text("import Leantraj\n" + PROOFS, encoding="utf-8")
    done = cli("trace", "double_eq", "--no-rank", "--toolchain", toolchain.prefix, cwd=project)
    assert done.returncode == 0 and "Open goal" in done.stdout and "`sorry`" in done.stderr
