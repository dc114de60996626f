"""Scoring the premises that Lean selected, by how likely a proof is to use them."""

import re
from math import log1p
from typing import TYPE_CHECKING

import numpy as np

from leantraj.core.goal import Premise
from leantraj.prover.retrieval.tactics import NameUsage
from leantraj.prover.retrieval.words import compute_word_share, extract_words

if TYPE_CHECKING:
    from leantraj.prover.context import GoalContext

_PROJECTIONS = re.compile(r"(\.(symm|mpr?|trans|\d))+$")


def rank_premises(context: GoalContext) -> list[tuple[Premise, float]]:
    logits = context.models.compute_logits("premise", compute_premise_features(context))
    scored = zip(context.unranked_premises, map(float, logits), strict=True)
    return sorted(scored, key=lambda pair: -pair[1])


def compute_premise_features(context: GoalContext) -> np.ndarray:
    file_index, project_index = context.proof_indexes
    name_words = extract_words(context.location.name or "")
    # The last part of a name does not depend on the open namespaces. The most used name wins.
    usage = {
        _PROJECTIONS.sub("", name).rpartition(".")[2]: value
        for name, value in sorted(context.name_usage.items(), key=lambda item: item[1])
    }

    def compute_row(premise: Premise) -> list[float]:
        suffix = premise.full_name.rpartition(".")[2]
        total_weight, similarity, continuation = usage.get(suffix, NameUsage())
        return [
            log1p(3 * total_weight),
            similarity,
            continuation,
            *(compute_word_share(suffix, words) for words in context.last_word_diff),
            premise.location in context.new_locals,
            *(premise.use == use for use in ("apply", "rewrite", "reverse", "about")),
            premise.location == "",
            log1p(premise.matched_count),
            log1p(premise.shared_count),
            log1p(premise.foreign_count),
            premise.shared_count / (premise.shared_count + premise.foreign_count + 0.5),
            min(premise.hypothesis_count, 3),
            log1p(premise.bucket_size),
            premise.is_in_file,
            premise.is_in_file / (1 + premise.age) ** 0.5,
            premise.is_in_file * log1p(premise.age),
            min(premise.module_proximity, 4),
            premise.is_simp,
            premise.name == suffix,
            len(suffix) / 20,
            log1p(context.models.tables.usage_counts.get(premise.full_name, 0)),
            log1p(file_index.mentions[suffix] + 0.3 * project_index.mentions[suffix]),
            1 / file_index.last_mention.get(suffix, 1000) ** 0.5,
            any(suffix in tactic for tactic in context.location.written),
            compute_word_share(suffix, context.target_words),
            compute_word_share(suffix, context.words),
            compute_word_share(suffix, name_words),
            len(extract_words(suffix) & name_words) / (len(name_words) + 1),
            4 * premise.relevance,
        ]

    return np.array([compute_row(premise) for premise in context.unranked_premises], np.float32)
