import numpy as np
import pytest
import torch

from leantraj.model.inputs import compute_bags
from leantraj.training.masked import predict_masked
from leantraj.training.masking import (
    IGNORE_INDEX,
    MASK,
    PAD,
    SPECIAL_TOKENS,
    build_sequence,
    mask_tokens,
    pack_sequences,
)
from leantraj.training.transformer import Transformer

VOCABULARY_SIZE = 1000


def generate_tokens(count, random):
    tokens = random.integers(len(SPECIAL_TOKENS), VOCABULARY_SIZE, (count, 64))
    tokens[:, 0] = SPECIAL_TOKENS.index("[CLS]")
    return np.where(np.arange(64) < random.integers(2, 65, (count, 1)), tokens, PAD)


def test_bert_masking():
    random = np.random.default_rng(0)
    tokens = generate_tokens(3000, random)
    inputs, targets = mask_tokens(tokens, VOCABULARY_SIZE, random)
    is_target = targets != IGNORE_INDEX
    assert is_target[tokens >= len(SPECIAL_TOKENS)].mean() == pytest.approx(0.15, abs=0.005)
    assert not is_target[tokens < len(SPECIAL_TOKENS)].any()
    assert (inputs == tokens)[~is_target].all() and (targets == tokens)[is_target].all()
    assert (inputs[is_target] == MASK).mean() == pytest.approx(0.8, abs=0.01)
    assert (inputs == tokens)[is_target].mean() == pytest.approx(0.1, abs=0.01)


@pytest.mark.parametrize("gradients", [True, False])
def test_packed_logits_match_padded_logits(gradients):
    random = np.random.default_rng(0)
    inputs, targets = mask_tokens(generate_tokens(40, random), VOCABULARY_SIZE, random)
    torch.manual_seed(0)
    network = Transformer(VOCABULARY_SIZE, 16).eval()
    batch, padded = pack_sequences(inputs, targets), torch.as_tensor(inputs)
    with torch.set_grad_enabled(gradients):
        logits, target_ids = predict_masked(network, batch)
        states = network.tokens(padded) + network.positions.weight
        expected = (
            network.encoder(states, src_key_padding_mask=padded == PAD) @ network.tokens.weight.T
        )
    assert len(batch.tokens) < 30
    assert target_ids.tolist() == targets[targets != IGNORE_INDEX].tolist()
    torch.testing.assert_close(logits, expected[targets != IGNORE_INDEX], atol=1e-5, rtol=1e-4)


def test_batch_without_targets_gives_empty_logits():
    tokens = generate_tokens(2, np.random.default_rng(0))
    logits, target_ids = predict_masked(
        Transformer(VOCABULARY_SIZE, 16), pack_sequences(tokens, np.full_like(tokens, IGNORE_INDEX))
    )
    assert len(logits) == len(target_ids) == 0


def test_truncation_keeps_the_tactic_and_the_main_goal():
    context = "".join(f"h{n} : {n} < {n + 1}\n" for n in range(40))
    (tokens,) = compute_bags("surface", f"{context}⊢ P\n\n{context}⊢ Q", "no goals")
    kept = build_sequence(tokens, "simp", surface=True)
    assert len(kept) == 64 and kept[0] == "[CLS]"
    assert kept[-4:] == ["TOK_⊢", "TOK_P", "[SEP]", "TACTIC_simp"]
