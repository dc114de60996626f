import json

import numpy as np
import pytest
import torch
from click.testing import CliRunner

from leantraj.cli.main import main
from leantraj.core.errors import LeantrajError
from leantraj.core.holdout import is_held_out
from leantraj.core.labels import get_head_word
from leantraj.core.splits import list_state_pairs, list_steps, split_proofs
from leantraj.delta import delta
from leantraj.evaluation.benchmark import RetrievalBenchmark
from leantraj.evaluation.evaluate import evaluate
from leantraj.model import load_model
from leantraj.model.encoder import Encoder
from leantraj.training.examples import encode_bags, list_capped_steps
from leantraj.training.loop import train_network
from leantraj.training.run import TrainingRun
from leantraj.training.settings import create_settings
from leantraj.training.train import fit_encoder, train
from tests.training.toy import generate_toy_proofs, write_table

PROOFS = generate_toy_proofs()
DATA = split_proofs(PROOFS, 9000)
SMALL_SETTINGS = {"dimension": 16, "batch_size": 32}


@pytest.fixture(scope="module")
def table_path(tmp_path_factory):
    return write_table(tmp_path_factory.mktemp("corpus") / "toy.jsonl", PROOFS)


@pytest.fixture(scope="module")
def operator_path(table_path):
    output = table_path.with_name("operator")
    options = ["--epochs", "8", "--batch-size", "32", "--hold-out", "--json"]
    invocation = CliRunner().invoke(main, ["train", str(table_path), "-o", str(output), *options])
    assert json.loads(invocation.stdout)["kind"] == "operator", invocation.output
    return output


def test_operator_outperforms_controls(table_path, operator_path):
    result = evaluate(table_path, operator_path, "head")
    assert result.accuracy == result.mrr == 1
    assert result.controls["untrained table"].accuracy < 1
    assert result.controls["most frequent tactic"].mrr < 0.8
    assert (result.n_train, result.n_test) == tuple(len(list_steps(p)) for p in DATA[::2])


def test_operator_separates_head_words_by_cosine(operator_path):
    steps = list_steps(DATA.test)
    vectors = load_model(operator_path).embed(list_state_pairs(steps))
    heads = np.array([get_head_word(step.tactic) for step in steps])
    cosines, is_same = np.abs(vectors @ vectors.T), heads[:, None] == heads
    assert np.median(cosines[~is_same]) + 0.2 < np.median(cosines[is_same])


def test_label_frequencies_break_ties():
    constant_encoder = Encoder("full", ["[UNK]"], {"table": np.ones((1, 4), np.float32)}, 4)
    benchmark = RetrievalBenchmark(DATA, ["head"])
    assert (
        benchmark.score_with_frequencies(constant_encoder)
        == benchmark.score_most_frequent()
        != benchmark.score_encoder(constant_encoder)
    )


def test_model_records_training_proofs_and_held_out_modules(operator_path):
    model = load_model(operator_path)
    held_out = sorted({p.module for p in PROOFS if is_held_out(p.module)})
    assert held_out and model.manifest.held_out_modules == held_out
    seen = {p.id for p in DATA.train + DATA.validation if p.module not in held_out}
    assert {p.id for p in PROOFS if model.trained_on(p.id)} == seen


def test_eval_scores_only_unseen_proofs(table_path, operator_path, tmp_path):
    model = load_model(operator_path)
    seen, unseen = [p for p in PROOFS if model.trained_on(p.id)], generate_toy_proofs(5, "fresh")
    mixed = write_table(tmp_path / "mixed.jsonl", seen[:7] + unseen)
    result = evaluate(mixed, operator_path, reference=table_path, controls=False)
    assert (result.n_test, result.n_seen_proofs) == (len(list_steps(unseen)), 7)
    with pytest.raises(LeantrajError, match="has seen all 7"):
        evaluate(write_table(mixed, seen[:7]), operator_path, reference=table_path)


@pytest.mark.parametrize("kind", ["delta-transformer", "surface-transformer"])
def test_transformer_masked_loss_decreases(kind):
    history = fit_encoder(
        TrainingRun(DATA, create_settings(kind, epochs=8, learning_rate=0.02, **SMALL_SETTINGS))
    ).history
    assert history[-1]["masked_loss"] < history[0]["masked_loss"] - 0.3


def test_train_network_restores_best_epoch():
    network, losses, seen = torch.nn.Linear(1, 1), iter([3.0, 1.0, 2.0]), []

    def compute_validation_scores():
        seen.append(network.bias.item())
        return {"loss": next(losses)}

    run = TrainingRun(DATA, create_settings("delta-transformer", epochs=3))
    train_network(
        run,
        network,
        1,
        lambda *_: network(torch.ones(1)).sum(),
        compute_validation_scores,
        lambda h: h["loss"],
    )
    assert network.bias.item() == seen[1] != seen[2]


@pytest.mark.parametrize("kind", ["delta-sgns", "cbow-delta"])
def test_word2vec_learns_tactic_vectors(kind, table_path, tmp_path):
    train([table_path], tmp_path / "model", create_settings(kind, label="head", dimension=16))
    result = evaluate(table_path, tmp_path / "model", "head")
    assert result.by_tactic_vectors.mrr > result.controls["most frequent tactic"].mrr + 0.1
    assert result.analogy.n_states > 1


def test_sequence_model_scores_bigrams_and_rejects_embed(table_path, tmp_path):
    model = train([table_path], tmp_path / "m", create_settings("sequence-sgns", dimension=16))
    invocation = CliRunner().invoke(
        main, ["eval", str(table_path), "--model", str(tmp_path / "m"), "--json"]
    )
    assert json.loads(invocation.stdout)["n_test"] == sum(len(p.steps) - 1 for p in DATA.test)
    with pytest.raises(LeantrajError, match="cannot embed"):
        model.embed([("⊢ P", "no goals")])


@pytest.mark.parametrize(("ablation", "prefix"), [("tokens", "TOK_"), ("typed", "Δ_")])
def test_ablation_restricts_vocabulary(ablation, prefix):
    encoder = fit_encoder(
        TrainingRun(DATA, create_settings("cbow-delta", ablation=ablation, epochs=1))
    ).encoder
    words = set(encoder.vocabulary[1:]) - {"Δ_EMPTY"}
    assert words and all(word.startswith(prefix) for word in words)


@pytest.mark.parametrize("kind", ["operator", "delta-transformer", "delta-sgns", "sequence-sgns"])
def test_resumed_run_matches_uninterrupted_run(kind, tmp_path, monkeypatch):
    monkeypatch.setattr("leantraj.training.operator.export_onnx", lambda *_: b"")
    settings = create_settings(kind, epochs=3, **SMALL_SETTINGS)
    trained = []

    def raise_interrupt(completed_epochs):
        if completed_epochs >= 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fit_encoder(TrainingRun(DATA, settings, "cpu", tmp_path / "checkpoint", raise_interrupt))
    resumed = fit_encoder(
        TrainingRun(DATA, settings, "cpu", tmp_path / "checkpoint", trained.append)
    )
    uninterrupted = fit_encoder(TrainingRun(DATA, settings, "cpu"))
    assert min(trained) == 2
    assert resumed.history == uninterrupted.history
    np.testing.assert_equal(resumed.encoder.weights, uninterrupted.encoder.weights)
    other = fit_encoder(
        TrainingRun(
            DATA,
            create_settings(kind, epochs=3, seed=1, **SMALL_SETTINGS),
            "cpu",
            tmp_path / "checkpoint",
        )
    )
    assert not np.array_equal(
        other.encoder.weights["table"], uninterrupted.encoder.weights["table"]
    )


def test_damaged_checkpoint_is_ignored(tmp_path):
    (tmp_path / "checkpoint").write_bytes(b"half a file")
    run = TrainingRun(
        DATA, create_settings("cbow-delta", epochs=2), checkpoint=tmp_path / "checkpoint"
    )
    assert len(fit_encoder(run).history) == 2


def test_transformer_vector_is_normalized_mean_of_delta_rows():
    encoder = fit_encoder(
        TrainingRun(DATA, create_settings("delta-transformer", epochs=0, **SMALL_SETTINGS))
    ).encoder
    pair = list_state_pairs(DATA.train[0].steps)[0]
    mean = encoder.weights["table"][[encoder.vocabulary.index(t) for t in delta(*pair)]].mean(
        axis=0
    )
    np.testing.assert_allclose(encoder.embed([pair])[0], mean / np.linalg.norm(mean), atol=1e-6)


def test_cap_limits_steps_per_label():
    steps = list_capped_steps(PROOFS, create_settings("delta-sgns", cap=50, label="head"))
    heads = [get_head_word(step.tactic) for step in steps]
    assert heads.count("have") == 50
    assert heads.count("ring") == sum(step.tactic == "ring" for step in list_steps(PROOFS)) < 50


def test_encode_bags_drops_rare_tokens_and_fills_empty_bags():
    words, bags = encode_bags(
        [["x"], ["b", "a"], [], ["a", "b", "y", "a"], ["z"]], min_count=2, max_size=9
    )
    assert words == ["[UNK]", "a", "b"]
    assert [list(bag) for bag in np.split(bags.rows, bags.starts[1:-1])] == [
        [0],
        [2, 1],
        [0],
        [1, 2, 1],
        [0],
    ]
    assert list(bags.select_bags(np.array([3, 0])).rows) == [1, 2, 1, 0]
    filtered = bags.filter_rows(bags.rows == 1)
    assert (list(filtered.rows), list(filtered.starts)) == ([1, 1, 1], [0, 0, 1, 1, 3, 3])


def test_split_assignment_is_independent_of_other_proofs():
    many = split_proofs(generate_toy_proofs(2000), 9000)
    assert [len(part) / 2000 for part in many] == pytest.approx([0.8, 0.1, 0.1], abs=0.02)
    assert [p for p in many.test if p in PROOFS] == DATA.test != split_proofs(PROOFS, 1).test


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("{small} -o {new}", "too small to split"),
        ("{table} -o {directory}", "is not a model"),
        ("{table} -o {small}", "is not a model"),
        ("{new} -o {new}", "does not exist"),
        ("{table} -o {new} --ablation typed", "Omit --ablation"),
        ("{table} -o {new} --dimension 30", "multiple of 4"),
    ],
)
def test_train_rejects_invalid_input_without_writing(arguments, message, table_path, tmp_path):
    small_corpus = write_table(tmp_path / "small.jsonl", PROOFS[:2])
    content = small_corpus.read_bytes()
    paths = {
        "small": small_corpus,
        "new": tmp_path / "new",
        "table": table_path,
        "directory": tmp_path,
    }
    invocation = CliRunner().invoke(
        main, ["train", *(a.format(**paths) for a in arguments.split())]
    )
    assert invocation.exit_code == 1 and message in invocation.stderr
    assert list(tmp_path.iterdir()) == [small_corpus] and small_corpus.read_bytes() == content


def test_train_rejects_corpus_over_max_steps(table_path, tmp_path, monkeypatch):
    monkeypatch.setattr("leantraj.corpus.load.MAX_STEPS", 100)
    with pytest.raises(LeantrajError, match="up to 100 steps"):
        train([table_path], tmp_path / "model")
