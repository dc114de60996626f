"""Steps as sparse tf-idf rows: the same inputs as an encoder's, with no learned weights."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from leantraj.model.encoder import UNKNOWN

Bags = Sequence[Sequence[Sequence[str]]]


def compute_tfidf(train: Bags, *others: Bags) -> list[dict[bool, sparse.csr_matrix]]:
    """Unit rows for each set of steps, with a column for each token of each bag in `train`.

    Under the key True, each bag is normalized first, so that all bags have equal weight.
    """
    vectorizers = [
        TfidfVectorizer(
            analyzer=_create_analyzer(field), norm=None, sublinear_tf=True, dtype=np.float32
        )
        for field in range(len(train[0]))
    ]
    sets = [[vectorizer.fit_transform(train) for vectorizer in vectorizers]]
    sets += [[vectorizer.transform(steps) for vectorizer in vectorizers] for steps in others]
    return [
        {
            False: normalize(sparse.hstack(parts, "csr")),
            True: normalize(sparse.hstack([normalize(part) for part in parts], "csr")),
        }
        for parts in sets
    ]


def _create_analyzer(field: int) -> Callable[[Sequence[Sequence[str]]], Sequence[str]]:
    return lambda step: step[field] or [UNKNOWN]
