import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import astuple

from leantraj.api.trajectory import build_trace
from leantraj.core.errors import LeantrajError
from leantraj.core.holdout import is_held_out
from leantraj.core.results import Metrics
from leantraj.core.splits import list_state_pairs
from leantraj.model import load_model
from leantraj.model.geometry import compute_metrics
from leantraj.model.model import DEFAULT
from leantraj.model.storage import read_model_files, write_model_files
from tests.training.toy import build_proof, generate_toy_proofs

VERSION_1_DIRECTORY = Path(__file__).with_name("version-1")
PAIRS = json.loads((VERSION_1_DIRECTORY / "pairs.json").read_text("utf-8"))


@pytest.fixture
def model_copy(tmp_path):
    return shutil.copytree(VERSION_1_DIRECTORY / "operator", tmp_path / "model")


@pytest.mark.parametrize("directory", sorted(VERSION_1_DIRECTORY.parent.glob("version-*/*/")))
def test_stored_model_of_each_format_gives_recorded_vectors(directory):
    expected = json.loads(directory.with_name("vectors.json").read_text())[directory.name]
    np.testing.assert_allclose(load_model(directory).embed(PAIRS), expected, atol=1e-4)


def test_parallel_embedding_matches_serial(monkeypatch):
    model, pairs = load_model(), PAIRS * 5
    serial = model.embed(pairs)
    monkeypatch.setattr("leantraj.model.parallel.CHUNK_SIZE", 4)
    np.testing.assert_allclose(model.embed(iter(pairs)), serial, atol=1e-6)


def test_embed_returns_unit_rows_independent_of_batch():
    model = load_model()
    pairs = [*PAIRS, ("", ""), ("⊢ 未知", "⊢ 未知 未知")]
    vectors = model.embed(iter(pairs * 40))
    assert vectors.dtype == np.float32
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    np.testing.assert_allclose(vectors[-len(pairs) :], vectors[: len(pairs)], atol=1e-6)
    assert model.embed([]).shape == (0, model.dimension)


def test_default_model_separates_intro_from_rewrite():
    vectors = load_model().embed(
        [
            ("p q : Prop\n⊢ p → q", "p q : Prop\nh : p\n⊢ q"),
            ("n : Nat\n⊢ 0 < n → n ≠ 0", "n : Nat\npos : 0 < n\n⊢ n ≠ 0"),
            ("n : Nat\n⊢ 0 + n ≠ 0", "n : Nat\n⊢ n ≠ 0"),
        ]
    )
    intro, other_intro, rewrite = vectors
    assert intro @ other_intro > 0.5 > 0.2 > abs(other_intro @ rewrite)


def test_default_model_size_and_held_out_modules():
    held_out = load_model().manifest.held_out_modules
    assert held_out and all(map(is_held_out, held_out))
    assert sum(file.stat().st_size for file in DEFAULT.iterdir()) < 10e6


def test_inference_imports_no_training_dependency():
    script = (
        "import sys; from leantraj.model import load_model; import leantraj.model.patterns\n"
        "model = load_model(); z = model.embed([('⊢ P', 'no goals')])\n"
        "model.project(z), model.nearest(z, 1)\n"
        "print({'torch', 'sklearn', 'scipy', 'umap', 'onnx'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-X", "utf8", "-c", script]).strip() == b"set()"


def test_nearest_finds_training_proof():
    model = load_model(VERSION_1_DIRECTORY / "operator")
    proof = next(p for p in generate_toy_proofs(60) if model.trained_on(p.id) and len(p.steps) > 3)
    vectors = model.embed(list_state_pairs(proof.steps))
    distances = dict(model.nearest(vectors, 1000))
    assert distances[proof.id] < 0.02 and max(distances.values()) > 0.5
    assert list(distances.values()) == sorted(distances.values())
    assert dict(model.nearest(vectors[::-1], 1000))[proof.id] > 0.3


def test_project_maps_step_near_same_head_word():
    model = load_model(VERSION_1_DIRECTORY / "operator")
    steps = generate_toy_proofs(3)[2].steps
    for step, position in zip(
        steps, model.project(model.embed(list_state_pairs(steps))), strict=True
    ):
        closest = np.linalg.norm(model.map.points - position, axis=1).argmin()
        assert step.tactic.startswith(model.map.heads[closest])


def test_typical_metrics_scale_with_step_count():
    model = load_model(VERSION_1_DIRECTORY / "operator")
    assert model.typical(0) == model.typical(1) == Metrics()
    assert (model.typical(2).displacement_ratio, model.typical(2).curvature) == (1, None)
    assert model.typical(3).curvature and model.typical(3).torsion is None
    assert model.typical(201).path_length == pytest.approx(200 * model.typical(201).mean_step)


def test_trace_uses_typical_novel_for_out_of_vocabulary_proof():
    model = load_model(VERSION_1_DIRECTORY / "operator")
    assert model.typical(3, novel=True) == model.typical(3)
    known = next(p for p in generate_toy_proofs(60) if model.trained_on(p.id) and len(p.steps) == 3)
    novel = build_proof("p", ["⊢ Unseen", "⊢ Unseen 1", "⊢ Unseen 2", "no goals"], ["simp"] * 3)
    model = load_model(VERSION_1_DIRECTORY.with_name("version-3") / "operator")
    model.manifest.typical_novel = {3: Metrics(span=0.125)}
    assert build_trace(known, model).typical == model.typical(3) != Metrics(span=0.125)
    assert build_trace(novel, model).typical == Metrics(span=0.125)


def test_random_metrics_match_independent_simulation():
    model = load_model(VERSION_1_DIRECTORY / "operator")
    proofs = [proof for proof in generate_toy_proofs(60) if model.trained_on(proof.id)]
    vectors = np.concatenate(model.encoder.embed_proofs(proofs))
    paths = vectors[np.random.default_rng(0).integers(len(vectors), size=(300, 5))]
    expected = np.nanmedian(
        np.array([astuple(compute_metrics(path)) for path in paths], float), axis=0
    )
    proof = next(proof for proof in proofs if len(proof.steps) == 5)
    actual = build_trace(proof, model).random
    assert astuple(actual) == pytest.approx(expected, rel=0.1)
    assert actual == load_model(VERSION_1_DIRECTORY / "operator").compute_random_metrics(5)


def test_random_metrics_are_null_only_where_undefined():
    model = load_model()
    counts = [
        6 - astuple(model.compute_random_metrics(n)).count(None) for n in (0, 1, 2, 3, 4, 900)
    ]
    assert counts == [0, 0, 4, 5, 6, 6]
    # This model stored only some columns of its sample of steps.
    partial = load_model(VERSION_1_DIRECTORY.with_name("version-3") / "operator")
    assert partial.compute_random_metrics(5) == Metrics()


@pytest.mark.parametrize(
    "name", sorted(file.name for file in (VERSION_1_DIRECTORY / "operator").iterdir())
)
def test_load_error_names_damaged_or_missing_file(model_copy, name):
    (model_copy / name).write_bytes((model_copy / name).read_bytes()[:-9])
    with pytest.raises(LeantrajError, match=f"damaged.*{name}"):
        load_model(model_copy)
    (model_copy / name).unlink()
    with pytest.raises(LeantrajError, match=name):
        load_model(model_copy)


def test_load_rejects_newer_format(model_copy):
    (model_copy / "model.json").write_text('{"format": "leantraj-model", "version": 99}')
    with pytest.raises(LeantrajError, match="Upgrade leantraj"):
        load_model(model_copy)


def test_overwrite_preserves_other_files(model_copy):
    (model_copy / "notes.txt").write_text("mine")
    write_model_files(model_copy, *read_model_files(VERSION_1_DIRECTORY / "delta-transformer"))
    assert load_model(model_copy).manifest.kind == "delta-transformer"
    assert (model_copy / "notes.txt").read_text() == "mine" and not (
        model_copy / "network.onnx"
    ).exists()


def test_failed_write_preserves_old_model(model_copy):
    manifest, files = read_model_files(VERSION_1_DIRECTORY / "delta-transformer")
    with pytest.raises(OSError):
        write_model_files(model_copy, manifest, files | {"no/such/directory": b""})
    assert load_model(model_copy).manifest.kind == "operator"
    assert list(model_copy.parent.iterdir()) == [model_copy]


def test_write_rejects_model_json_of_other_format(tmp_path):
    (tmp_path / "model.json").write_text('{"format": "layers-model", "version": 1}')
    with pytest.raises(LeantrajError, match="is not a model"):
        write_model_files(tmp_path, *read_model_files(VERSION_1_DIRECTORY / "operator"))
