"""Lean sources of each kind, and incremental extraction."""

import json
import subprocess

import pytest

from leantraj.core.errors import LeantrajError
from leantraj.corpus import find_proofs, proof_ids, read_proofs
from leantraj.corpus.extract import extract

MODULES = {
    "Base": "def two := 2\ntheorem two_pos : 0 < two := by\n  unfold two\n  decide\n",
    "User": "import Demo.Base\ntheorem user : 0 < two + 1 := by exact Nat.succ_pos two\n",
    "Apart": "theorem apart : (fun n : Nat => n) 1 = 1 := by rfl\ntheorem term : True := trivial\n",
}


def test_extract_retraces_only_changed_modules(make_project, tmp_path):
    root = make_project(MODULES, lakefile="leanOptions = {pp.unicode.fun = true}")
    corpus = tmp_path / "corpus"
    first = extract(root, corpus)
    assert (first.traced, first.proofs, first.steps, first.toolchain) == (3, 3, 4, "4.33.0")
    (user,) = find_proofs(corpus, "user")
    (step,) = user.steps
    assert (user.module, step.line, step.column) == ("Demo.User", 2, 33)
    assert step.lemmas == ("Nat.succ_pos", "two")
    assert find_proofs(corpus, "apart")[0].steps[0].state_before == "⊢ (fun n ↦ n) 1 = 1"
    assert find_proofs(corpus, "term")[0].steps == ()

    second = extract(root, corpus)
    assert (second.traced, second.unchanged, second.steps) == (0, 3, 4)

    (root / "Demo/Base.lean").write_text(MODULES["Base"] + 'notation "II" => two\n')
    (root / "Demo/Apart.lean").touch()
    changed = extract(root, corpus)
    assert (changed.traced, changed.unchanged) == (2, 1)
    assert find_proofs(corpus, "user")[0].steps[0].state_before == "⊢ 0 < II + 1"

    (root / "Demo/Apart.lean").unlink()
    assert extract(root, corpus).traced == 0
    assert proof_ids(corpus).count("apart") == 0


def test_module_error_fails_only_its_importers(make_project, tmp_path, cli):
    broken = MODULES["Base"] + "theorem wrong : 1 = 2 := by\n  skip\n  exact missing\n"
    root = make_project(MODULES | {"Base": broken, "Lost": "import Nowhere\n"})
    process = cli("extract", root, "-o", tmp_path / "corpus", "--json")
    result = json.loads(process.stdout)
    assert process.returncode == 1
    assert [diagnostic["where"] for diagnostic in result["errors"]] == ["Demo.Base:7"]
    assert [diagnostic["where"] for diagnostic in result["failed"]] == ["Demo.Lost", "Demo.User"]
    assert "imports Demo.Base" in process.stderr
    stored = json.loads((tmp_path / "corpus/_manifest.json").read_text())
    assert stored["failed"] == result["failed"]
    proofs = {proof.id: proof.complete for proof in read_proofs(tmp_path / "corpus")}
    assert proofs == {"apart": True, "two_pos": True, "wrong": False}


def test_extract_selects_dependency_modules_from_lean_lakefile(make_project, tmp_path):
    make_project(MODULES)
    root = tmp_path / "user"
    (root / "src").mkdir(parents=True)
    (root / "src/Own.lean").write_text("theorem own : True := by trivial\n")
    (root / "lakefile.lean").write_text(
        'import Lake\nopen Lake DSL\npackage user\nrequire Demo from "../Demo é"\n'
        '@[default_target] lean_lib Own where srcDir := "src"\n',
        encoding="utf-8",
    )
    extract(root, tmp_path / "corpus", modules=["Demo.User", "Own"])
    assert sorted(proof_ids(tmp_path / "corpus")) == ["own", "user"]
    with pytest.raises(LeantrajError, match=r"no module Demo\.Usr"):
        extract(root, tmp_path / "corpus", modules=["Demo.Usr"])


def test_extract_checks_out_git_revision(make_project, tmp_path):
    root = make_project({"Apart": MODULES["Apart"]})

    def run_git(*args):
        identity = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
        return subprocess.check_output(["git", *identity, *args], cwd=root, text=True).strip()

    run_git("init", "--quiet")
    run_git("add", ".")
    run_git("commit", "--quiet", "-m", "first")
    run_git("tag", "v1")
    (root / "Demo/Apart.lean").write_text("theorem later : True := by trivial\n")
    run_git("commit", "--quiet", "-am", "second")

    result = extract(root.as_uri(), tmp_path / "corpus", revision="v1")
    assert result.commit == run_git("rev-parse", "v1")
    assert proof_ids(tmp_path / "corpus") == ["apart", "term"]
    assert not (root / ".lake").exists()
    with pytest.raises(LeantrajError, match="no revision v2"):
        extract(root.as_uri(), tmp_path / "corpus", revision="v2")


def test_extract_builds_imports_of_file_outside_library(make_project, tmp_path):
    file = make_project(MODULES) / "Scratch.lean"
    file.write_text(MODULES["User"])
    assert extract(file, tmp_path / "corpus").traced == 1
    assert proof_ids(tmp_path / "corpus") == ["user"]


def test_extract_reads_standalone_file_with_bom_and_crlf(tmp_path):
    file = tmp_path / "Mes preuves é.lean"
    file.write_text(MODULES["Base"], encoding="utf-8-sig", newline="\r\n")
    extract(file, tmp_path / "corpus")
    (proof,) = read_proofs(tmp_path / "corpus")
    assert [(s.tactic, s.line, s.state_after) for s in proof.steps] == [
        ("unfold two", 3, "⊢ 0 < 2"),
        ("decide", 4, "no goals"),
    ]


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("absent.csv", {}, "does not exist"),
        (".", {}, "no corpus, table or lakefile"),
        (".", {"revision": "v1"}, "--rev requires a URL"),
        ("library", {"modules": ["../bin"]}, "no module"),
    ],
)
def test_invalid_source_creates_no_directory(tmp_path, monkeypatch, source, options, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(LeantrajError, match=message):
        extract(source, "corpus", **options)
    assert not (tmp_path / "corpus").exists()
