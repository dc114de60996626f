import tracemalloc

import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from leantraj.core.labels import get_head_word, get_label
from leantraj.core.splits import Split
from leantraj.evaluation.benchmark import RetrievalBenchmark
from leantraj.evaluation.logistic import fit_regression
from leantraj.evaluation.neighbours import Neighbours, VotingConfig, find_neighbours, rank_by_votes
from leantraj.evaluation.retrieval import LabelEncoding, score_retrieval
from leantraj.evaluation.tactic_vectors import score_analogy, score_next_tactic
from leantraj.model.encoder import Encoder, normalize_rows
from tests.training.toy import build_proof


def build_unit_vectors(*degrees):
    return np.array([[np.cos(a), np.sin(a)] for a in np.radians(degrees)], np.float32)


def score_labels(train, train_labels, test, test_labels):
    labels = LabelEncoding(train_labels)
    return score_retrieval(train, labels, test, labels.encode_labels(test_labels))


def test_accuracy_is_by_nearest_step_and_ranks_are_by_centroid():
    # The centroids are at 45°, 20° and 180°.
    scores = score_labels(
        build_unit_vectors(0, 90, 20, 180), "aabc", build_unit_vectors(0, 0, 0, 170), "aczc"
    )
    assert scores.accuracy == 2 / 4
    assert scores.mrr == pytest.approx((1 / 2 + 1 / 3 + 0 + 1) / 4)
    assert (scores.recall_at_1, scores.recall_at_5) == (1 / 4, 3 / 4)


def test_ties_count_against_the_model():
    scores = score_labels(build_unit_vectors(0, 0, 0), "abc", build_unit_vectors(0), "a")
    assert (scores.accuracy, scores.mrr) == (0, pytest.approx(1 / 3))


def test_retrieval_memory_is_bounded():
    vectors = normalize_rows(np.random.default_rng(0).standard_normal((20_000, 8), np.float32))
    labels = [str(number) for number in range(len(vectors))]
    tracemalloc.start()
    scores = score_labels(vectors, labels, vectors[:5000], labels[:5000])
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert scores.mrr == 1
    assert peak < 20_000 * 5000 * 4 / 5


def test_most_frequent_control_and_label_coverage():
    def build_proofs(*tactics):
        return [build_proof("p", ["⊢ P"] * (len(tactics) + 1), tactics)]

    benchmark = RetrievalBenchmark(
        Split(build_proofs("simp", "simp", "rw [h]"), [], build_proofs("simp", "rw [h]", "rw [g]"))
    )
    assert benchmark.compute_label_coverage() == {"text": pytest.approx(2 / 3), "head": 1}
    assert [scores.mrr for scores in benchmark.score_most_frequent().values()] == pytest.approx(
        [1 / 2, 2 / 3]
    )


def test_neighbours_are_the_most_similar_rows():
    rows = sparse.random(400, 900, 0.05, "csr", np.float32, np.random.default_rng(0))
    expected = -np.sort(-(rows[:5] @ rows.T).toarray(), axis=1)[:, :300]
    np.testing.assert_allclose(find_neighbours(rows, rows[:5]).similarities, expected, atol=1e-5)


def test_votes_outrank_frequency():
    labels = LabelEncoding("abbcccd")
    neighbours = {False: Neighbours(np.array([[0, 1, 2]] * 5), np.array([[0.9, 0.8, 0.8]] * 5))}
    targets = labels.encode_labels("abcdz")
    assert list(rank_by_votes(neighbours, VotingConfig(False, 3, 0.01), labels, targets)) == [
        1,
        2,
        3,
        4,
        np.inf,
    ]
    assert list(rank_by_votes(neighbours, VotingConfig(False, 3, 1.0), labels, targets)) == [
        2,
        1,
        3,
        4,
        np.inf,
    ]


def test_regression_matches_scikit_learn():
    random = np.random.default_rng(0)
    rows = sparse.random(300, 40, 0.2, "csr", np.float32, random)
    labels = LabelEncoding(
        [str(n) for n in (rows[:, :4].toarray() + random.random((300, 4))).argmax(1)]
    )
    _, actual = fit_regression(rows, labels, rows, labels.ids, "cpu")
    expected = LogisticRegression(C=actual.inverse_penalty, tol=1e-8, max_iter=2000).fit(
        rows, labels.ids
    )
    np.testing.assert_allclose(actual.weights[:-1], expected.coef_[actual.labels].T, atol=0.05)


def test_analogy_scores_with_and_without_tactic():
    table = np.array([[0, 0], [0, 0], [2, 0], [0, 2]], np.float32)
    weights = {"table": table, "tactics": np.array([[-1, 1]], np.float32)}
    encoder = Encoder("full", ["[UNK]", "TOK_⊢", "TOK_P", "TOK_Q"], weights, 2, None, ["move"])
    result = score_analogy(
        encoder, build_proof("p", ["⊢ P", "⊢ P", "⊢ Q"], ["skip", "move"]).steps, "text"
    )
    assert (result.cosine, result.rank, result.n_states) == (pytest.approx(1), 1, 2)
    assert (result.cosine_without_tactic, result.rank_without_tactic) == (pytest.approx(0.5), 1.5)


def test_unknown_previous_tactic_is_a_miss():
    weights = {"table": build_unit_vectors(0, 90, 0), "tactics": build_unit_vectors(0, 90)}
    encoder = Encoder("none", ["[UNK]", "a", "b"], weights, 2, None, ["a", "b"])
    assert score_next_tactic(encoder, [build_proof("p", ["⊢ P"] * 4, "zab")], "text").mrr == 1 / 2


def test_labels():
    assert [
        get_head_word(t) for t in ("simp only [h]", "(rw[h])", "exact?", "induction' n", "·")
    ] == [*("simp", "rw", "exact?", "induction'", "·")]
    assert get_label("simp [a,\n    b]", "text") == "simp [a, b]"
