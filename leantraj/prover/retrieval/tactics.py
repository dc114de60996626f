"""The earlier tactics that are relevant at a goal, and the names that they use."""

from collections.abc import Mapping
from itertools import chain
from typing import NamedTuple

from leantraj.lean.protocol import GoalLocation
from leantraj.prover.retrieval.proof_index import (
    ProofIndexes,
    RetrievedTactic,
    compute_continuation_scores,
)
from leantraj.prover.retrieval.words import extract_words, list_arguments

FILE_PROOF_COUNT, PROJECT_PROOF_COUNT = 12, 8

type TacticsBySource = Mapping[str, list[RetrievedTactic]]


class NameUsage(NamedTuple):
    total_weight: float = 0.0
    max_similarity: float = 0.0
    max_continuation: float = 0.0


def retrieve_tactics(
    location: GoalLocation, goal_words: frozenset[str], indexes: ProofIndexes, hide_history: bool
) -> dict[str, list[RetrievedTactic]]:
    """The tactics of this proof, the file and the project, the most promising first."""
    name, written = location.name or "", location.written
    query = goal_words | extract_words(name.rpartition(".")[2])
    scored = zip(written, compute_continuation_scores(written, written), strict=True)
    sources = {
        "proof": [RetrievedTactic(tactic, 1.0, score) for tactic, score in scored][::-1],
        "file": list(indexes.file.retrieve_tactics(query, FILE_PROOF_COUNT, name, written)),
        "project": list(
            indexes.project.retrieve_tactics(query, PROJECT_PROOF_COUNT, name, written)
        ),
    }
    for source, tactics in sources.items():
        tactics = [t._replace(continuation=0.0) for t in tactics] if hide_history else tactics
        sources[source] = sorted(tactics, key=lambda t: -t.similarity * (1 + t.continuation))
    return sources


def select_continuations(sources: TacticsBySource) -> list[RetrievedTactic]:
    """The tactics that came next where earlier proofs had the same last steps as this one."""
    tactics = (t for t in chain.from_iterable(sources.values()) if t.continuation > 0.2)
    return sorted(tactics, key=lambda t: -t.continuation * (0.5 + t.similarity))[:6]


def compute_name_usage(sources: TacticsBySource) -> dict[str, NameUsage]:
    usage: dict[str, NameUsage] = {}
    for tactic in chain.from_iterable(sources.values()):
        for name in list_arguments(tactic.tactic):
            if len(name) > 3:
                total, similarity, continuation = usage.get(name, NameUsage())
                usage[name] = NameUsage(
                    total + tactic.similarity**2 * (1 + tactic.continuation),
                    max(similarity, tactic.similarity),
                    max(continuation, tactic.continuation),
                )
    return usage
