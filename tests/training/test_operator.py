from random import Random

import numpy as np
import pytest
import torch

from leantraj.core.splits import Split, list_state_pairs, list_steps, split_proofs
from leantraj.model.effect import effect
from leantraj.model.encoder import build_index, get_token_rows
from leantraj.training.examples import build_ragged
from leantraj.training.operator import OperatorTrainer
from leantraj.training.run import TrainingRun
from leantraj.training.settings import create_settings
from leantraj.training.train import fit_encoder
from tests.training.toy import build_proof, generate_toy_proofs

DATA = split_proofs(generate_toy_proofs(), 9000)


def test_exported_encoder_matches_torch_network():
    torch.manual_seed(0)
    trainer = OperatorTrainer(DATA.train, list_steps(DATA.train), 16).eval()
    pairs = [*list_state_pairs(list_steps(DATA.test)), ("⊢ Unseen token", "no goals"), ("", "")]
    rows = build_index(trainer.vocabulary)
    bags = build_ragged([get_token_rows(rows, bag) for pair in pairs for bag in effect(*pair)])
    with torch.no_grad():
        expected = trainer.network(trainer.table.sum_rows(bags).unflatten(0, (len(pairs), -1)))
    np.testing.assert_allclose(trainer.export_encoder(16).embed(pairs), expected, atol=0.02)


def test_steps_of_large_module_have_lower_weight():
    proofs = [
        build_proof(
            f"p{index}", [f"⊢ P{index}", "no goals"], ["simp"], "Large" if index else "Small"
        )
        for index in range(401)
    ]
    weights = OperatorTrainer(proofs, list_steps(proofs), 8).step_weights
    assert float(weights[0] / weights[1]) == pytest.approx(2)
    assert float(weights.mean()) == pytest.approx(1)


@pytest.mark.parametrize("template", ["simp", "tactic{}"])
def test_degenerate_labels_give_unit_vectors(template):
    """One head word in all, or more head words than the vector has dimensions."""
    random = Random(0)
    goals = [random.choice(["", "⊢ P", f"n : Nat\n⊢ f{index} n = n"]) for index in range(12)]
    proofs = [
        build_proof(f"p{index}", [goal, "no goals"], [template.format(index)])
        for index, goal in enumerate(goals)
    ]
    run = TrainingRun(
        Split(proofs[1:], proofs[:1], []), create_settings("operator", epochs=1, dimension=4)
    )
    vectors = fit_encoder(run).encoder.embed(list_state_pairs(list_steps(proofs)))
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
