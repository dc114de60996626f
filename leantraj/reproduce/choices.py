"""Each setting that the papers leave open, with leantraj's choice."""

from leantraj.training.settings import create_settings

_TRANSFORMER = create_settings("delta-transformer")

CHOICES = {
    "Label": "The whole tactic text, which the count of distinct tactics implies, and also its "
    "head word. Word2vec models are trained for each; Transformers see the whole text.",
    "Split": "By a hash of the seed and the proof's id, so each seed has another split.",
    "Anonymising": "Locals are numbered in each goal, as _h if the type reads as a proposition and "
    "else as _x. Bound variables are _b by depth. Case tags are dropped.",
    "Several goals": "Each token counts as often as in the goal that has it most.",
    "Hypothesis markers": "They follow the number of all locals, so closing a goal removes some.",
    "Numerals": "Leading zeros, and trailing zeros of a fraction, are dropped.",
    "Step vector": "The mean of the table's rows, scaled to length 1. Unknown tokens are left out.",
    "Similarity": "Cosine. Ties count against the model, and an unseen label is a miss.",
    "Word2vec optimiser": "SGD on the summed loss of a batch, with a rate falling linearly from "
    "0.03 to 0. Groups of 8 pairs share their negatives. Pairs whose score passes ±6 are skipped, "
    "in place of the paper's clipping at norm 5.",
    "Word2vec tables": "Tactics and delta tokens have separate tables. Negatives come from the "
    "side that is predicted, by frequency to the power 3/4. Nothing is subsampled.",
    "Sequence baseline": "A tactic's input vector ranks output vectors. An unknown one is a miss.",
    "Analogy": "Ranked among the distinct states that test steps end in. An unknown tactic has a "
    "zero vector. With typed edits alone there are no state vectors, and no figure.",
    "Transformer": "Pre-norm, GELU, no dropout, embeddings from N(0, 0.02²), no output bias. The "
    "vocabulary is every training token.",
    "Transformer optimiser": f"{_TRANSFORMER.epochs} epochs, batches of {_TRANSFORMER.batch_size}, "
    f"peak rate {_TRANSFORMER.learning_rate:g}, 6% linear warm-up and then linear decay, weight "
    "decay 0.01, clipping at norm 1, no cap per tactic. Products are in bfloat16 on CPUs that "
    "have it.",
    "Masking": "Each token is a target with probability 15%, the tactic token too, resampled in "
    "each "
    "epoch. The validation masks are fixed, and the epoch with the least loss on them is kept.",
    "Truncation": "A sequence over 64 tokens is left-truncated, so it keeps the tactic token, "
    "the typed markers, and the end of the main goal. A step vector pools all tokens.",
    "Geometry": "Over all complete proofs, whatever their split. Curvature and torsion average the "
    "local values that are defined, with tolerance 1e-6.",
    "Patterns": "The paper gives examples and no rule. leantraj's rules read each step's effect.",
    "UMAP": "About 2,000 steps, 15 neighbours, min_dist 0.4, and the first seed's models.",
}
