"""LeanDojo's own extractor, run for real, as a check on the native tracer."""

import re
import shutil
from contextlib import nullcontext
from pathlib import Path

from msgspec.structs import replace

from leantraj.corpus import read_proofs
from leantraj.corpus.extract import extract
from leantraj.corpus.manifest import read_manifest
from leantraj.corpus.tracing.leandojo import run_extractor
from leantraj.lean.workspace import Workspace

SHAPES = Path(__file__).with_name("Shapes.lean")


def normalize_step(step):
    """LeanDojo prints the proof of a `have`, counts an arm's pattern as a lemma, and has no
    `replayable`."""
    before, after = (
        re.sub(r" :=.*(\n .*)*", "", state) for state in (step.state_before, step.state_after)
    )
    lemmas = () if "=>" in step.tactic else step.lemmas
    return replace(step, state_before=before, state_after=after, lemmas=lemmas, replayable=None)


def extract_proofs(source, corpus, **options):
    assert extract(source, corpus, **options).failed == []
    stored = read_proofs(corpus, stepless=True)
    return [replace(proof, steps=tuple(map(normalize_step, proof.steps))) for proof in stored]


def test_tracers_agree_without_modifying_project(make_project, tmp_path):
    root = make_project({"Shapes": SHAPES.read_text(encoding="utf-8")})
    native = extract_proofs(root, tmp_path / "native")
    files = {path: path.stat().st_mtime_ns for path in root.rglob("*")}
    assert extract_proofs(root, tmp_path / "leandojo", tracer="leandojo") == native
    assert sum(len(proof.steps) for proof in native) == 29
    assert {path: path.stat().st_mtime_ns for path in root.rglob("*")} == files


def test_extract_imports_leandojo_traced_repository(tmp_path):
    module, root = "Init.Data.Nat.Lcm", tmp_path / "traced"
    workspace = Workspace.find(tmp_path)
    relative = Path(*module.split(".")).with_suffix(".lean")
    file = workspace.toolchain.library_source / relative
    with run_extractor(workspace, module, file, True, nullcontext) as (_, copy):
        shutil.copytree(copy.parents[3], root, ignore=shutil.ignore_patterns("packages"))
    (root / "Cut.lean").touch()
    (root / ".lake/build/ir/Cut.ast.json").write_text('{"tactics": [')

    imported = extract_proofs(root, tmp_path / "theirs")
    assert [problem.where for problem in read_manifest(tmp_path / "theirs").skipped] == ["Cut"]
    assert sum(len(proof.steps) for proof in imported) > 50
    assert imported == extract_proofs("library", tmp_path / "ours", modules=[module])
