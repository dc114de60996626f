"""The untrained control: the papers' delta tokens with a random row each."""

from collections.abc import Iterable
from itertools import chain

import numpy as np

from leantraj.model.encoder import UNKNOWN, Encoder

_DIMENSION = 256


def create_untrained_encoder(deltas: Iterable[Iterable[str]], seed: int) -> Encoder:
    words = list(dict.fromkeys(chain([UNKNOWN], chain.from_iterable(deltas))))
    table = np.random.default_rng(seed).standard_normal((len(words), _DIMENSION), np.float32)
    return Encoder("full", words, {"table": table}, _DIMENSION)
