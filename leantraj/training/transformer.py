"""The papers' encoder-only Transformer, as a masked language model with a tied output."""

from torch import Tensor, nn

MAX_LENGTH = 64
LAYER_COUNT = 4
HEAD_COUNT = 4


class Transformer(nn.Module):
    def __init__(self, vocabulary_size: int, width: int) -> None:
        super().__init__()
        self.tokens = nn.Embedding(vocabulary_size, width)
        self.positions = nn.Embedding(MAX_LENGTH, width)
        for table in (self.tokens, self.positions):
            nn.init.normal_(table.weight, std=0.02)
        layer = nn.TransformerEncoderLayer(
            width,
            HEAD_COUNT,
            2 * width,
            dropout=0,
            activation="gelu",
            batch_first=True,
            norm_first=True,
        )
        self.encoder = nn.TransformerEncoder(
            layer, LAYER_COUNT, nn.LayerNorm(width), enable_nested_tensor=False
        )

    def forward(
        self, tokens: Tensor, positions: Tensor, sequences: Tensor, target_indices: Tensor
    ) -> Tensor:
        """Logits [targets, tokens] at the flat `target_indices`. Other arguments are [rows, 64].

        A row holds several sequences, and a token attends only within its sequence.
        """
        states = self.tokens(tokens) + self.positions(positions)  # [rows, 64, width]
        attention_mask = sequences[:, :, None] != sequences[:, None, :]  # [rows, 64, 64]
        states = self.encoder(
            states, attention_mask.repeat_interleave(HEAD_COUNT, dim=0), is_causal=False
        )
        return states.flatten(0, 1).index_select(0, target_indices) @ self.tokens.weight.T
