"""The user's own earlier proofs, searched by the words that they share with a goal."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from heapq import nlargest
from math import log, sqrt
from typing import NamedTuple

from leantraj.lean.protocol import IndexedProof
from leantraj.prover.retrieval.analogy import apply_renaming, infer_renaming
from leantraj.prover.retrieval.words import compute_similarity, extract_words, list_arguments


class RetrievedTactic(NamedTuple):
    tactic: str
    #: The similarity of its proof's statement to this goal, from 0 to about 1.
    similarity: float
    #: The similarity of the tactics before it to the last ones here, from 0 to 1.
    continuation: float
    #: Whether its names were changed as the theorem's name is.
    by_analogy: bool = False


def compute_continuation_scores(tactics: Sequence[str], written: Sequence[str]) -> Iterator[float]:
    """For each tactic, the similarity of the two before it to the end of `written`."""

    def compare_at(index: int, distance: int) -> float:
        if distance > min(index, len(written)):
            return float(index == len(written))
        return compute_similarity(tactics[index - distance], written[-distance])

    return (
        0.7 * compare_at(index, 1) + 0.3 * compare_at(index, 2) for index in range(len(tactics))
    )


class ProofIndex:
    """An inverted index of proofs by word. Later ones weigh more, as authors repeat themselves."""

    def __init__(self, indexed_proofs: Iterable[IndexedProof] = ()) -> None:
        self._proofs = list(indexed_proofs)
        self._postings: dict[str, list[int]] = defaultdict(list)
        #: How many proofs name each lemma, by the last part of its name.
        self.mentions: Counter[str] = Counter()
        #: How many proofs back each lemma was last named.
        self.last_mention: dict[str, int] = {}
        word_sets = [
            extract_words(item.statement) | extract_words(item.name) for item in self._proofs
        ]
        for proof_index, proof in enumerate(self._proofs):
            for word in word_sets[proof_index]:
                self._postings[word].append(proof_index)
            names = {n.rpartition(".")[2] for t in proof.tactics for n in list_arguments(t)}
            self.mentions.update(names)
            self.last_mention.update(dict.fromkeys(names, len(self._proofs) - proof_index))
        self._weights = {
            word: log(1 + len(self._proofs) / len(indices)) ** 2
            for word, indices in self._postings.items()
        }
        self._norms = [
            sqrt(sum(self._weights[word] for word in sorted(word_set))) or 1.0
            for word_set in word_sets
        ]

    def retrieve_tactics(
        self, query: frozenset[str], proof_count: int, name: str, written: Sequence[str]
    ) -> Iterator[RetrievedTactic]:
        """The tactics of the most similar proofs, for the theorem `name` after `written`."""
        total = len(self._proofs)
        shared: dict[int, float] = defaultdict(float)
        matched_words = sorted(word for word in query if word in self._weights)
        for word in matched_words:
            for proof_index in self._postings[word]:
                shared[proof_index] += self._weights[word]
        norm = sqrt(sum(self._weights[word] for word in matched_words)) or 1.0
        scores = {
            proof_index: shared[proof_index] / (norm * self._norms[proof_index])
            + 0.3 / (total - proof_index)
            for proof_index in sorted({*shared, *range(max(total - 3, 0), total)})
        }
        for proof_index in nlargest(proof_count, scores, key=scores.__getitem__):
            proof, similarity = self._proofs[proof_index], scores[proof_index]
            tactics, changes = proof.tactics, infer_renaming(proof.name, name)
            renamed = [apply_renaming(tactic, changes) for tactic in tactics]
            continuation = map(
                max,
                compute_continuation_scores(tactics, written),
                compute_continuation_scores(renamed, written),
                strict=True,
            )
            for tactic, changed, score in zip(tactics, renamed, continuation, strict=True):
                if changed != tactic:
                    yield RetrievedTactic(changed, similarity, score, by_analogy=True)
                yield RetrievedTactic(tactic, similarity, score)


class ProofIndexes(NamedTuple):
    #: The proofs before the cursor.
    file: ProofIndex
    #: Those of the project's imported modules, and of the user's corpora.
    project: ProofIndex
