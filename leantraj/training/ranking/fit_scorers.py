"""Fitting the three scorers: which lemmas matter, which candidates to run, which steps to show."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from leantraj.delta import get_state_key
from leantraj.lean.protocol import TacticResult
from leantraj.prover.context import GoalContext
from leantraj.prover.ranking import prior, ranker
from leantraj.prover.ranking.models import RankingModels
from leantraj.prover.ranking.premises import compute_premise_features
from leantraj.prover.ranking.ranker import ScoredCandidate
from leantraj.prover.rules.rule import Candidate
from leantraj.training.ranking.collect import Module, Record
from leantraj.training.ranking.networks import Scorer, save_scorer

#: The rows of one goal, and which of them are positive.
Group = tuple[np.ndarray, Sequence[bool]]


def _generate_contexts(
    modules: Sequence[Module], models: RankingModels
) -> Iterator[tuple[GoalContext, Record]]:
    return (pair for module in modules for pair in module.generate_contexts(models))


def generate_premise_groups(modules: Sequence[Module], models: RankingModels) -> Iterator[Group]:
    for context, record in _generate_contexts(modules, models):
        if premises := record.goal.premises:
            rows = compute_premise_features(context)
            yield rows, [item.full_name in record.used for item in premises]


def measure_tag_costs(modules: Sequence[Module]) -> dict[str, float]:
    heartbeats = defaultdict(list)
    for module in modules:
        for record in module.records:
            for candidate, result in record.results:
                for tag in candidate.tags:
                    heartbeats[tag].append(result.heartbeats)
    return {
        name: round(fmean(item), 1) for name, item in sorted(heartbeats.items()) if len(item) >= 20
    }


def _reaches_author_state(record: Record, result: TacticResult) -> bool:
    return result.status == "ok" and get_state_key(result.state) == get_state_key(
        record.step.state_after
    )


def _prepend_tags(
    models: RankingModels, candidates: Sequence[Candidate], rows: np.ndarray
) -> np.ndarray:
    return np.hstack([models.encode_tags([candidate.tags for candidate in candidates]), rows])


def _compute_ranker_rows(context: GoalContext, steps: Sequence[ScoredCandidate]) -> np.ndarray:
    candidates = [step.candidate for step in steps]
    return _prepend_tags(context.models, candidates, ranker.compute_step_features(context, steps))


def generate_prior_groups(modules: Sequence[Module], models: RankingModels) -> Iterator[Group]:
    for context, record in _generate_contexts(modules, models):
        if record.results and record.is_random:
            candidates = [candidate for candidate, _ in record.results]
            rows = _prepend_tags(
                models, candidates, prior.compute_candidate_features(context, candidates)
            )
            yield rows, [v.closes or _reaches_author_state(record, v) for _, v in record.results]


def generate_ranker_groups(modules: Sequence[Module], models: RankingModels) -> Iterator[Group]:
    """Goals that no candidate and no author closed at once count, with and without their history.

    A step is sometimes shown without its tags, as the user's own candidates have none.
    """
    for context, record in _generate_contexts(modules, models):
        steps = [ScoredCandidate(*pair) for pair in record.results if pair[1].status == "ok"]
        leaders = ranker.select_distinct_steps(context, steps)
        labels = [_reaches_author_state(record, step.result) for step in leaders]
        if any(labels):
            for hidden in (False, True):
                yield _compute_ranker_rows(replace(context, hide_history=hidden), leaders), labels
            bare = [
                ScoredCandidate(Candidate(o.result.tactic, ("input",)), o.result) for o in leaders
            ]
            yield _compute_ranker_rows(context, bare), labels


def fit_scorer(groups: Sequence[Group], file: Path, *, epochs: int, tag_count: int = 0) -> None:
    torch.manual_seed(0)
    network = Scorer(torch.cat([torch.from_numpy(rows) for rows, _ in groups]), hidden=32)
    optimize_scorer(network, groups, epochs, 4e-3)
    save_scorer(network, tag_count, file)


def optimize_scorer(
    network: Scorer, groups: Sequence[Group], epochs: int, learning_rate: float
) -> None:
    """Positive rows should lead their goal's list, and the scores should be calibrated log-odds."""
    torch.manual_seed(0)
    tensors = [(torch.from_numpy(rows), torch.tensor(labels)) for rows, labels in groups]
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.1)
    batches = [b for _ in range(epochs) for b in torch.randperm(len(tensors)).split(16)]
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, learning_rate, total_steps=len(batches)
    )
    for batch in batches:
        rows, labels = zip(*(tensors[index] for index in batch), strict=True)
        logits = network.compute_member_logits(torch.cat(rows))  # [rows, members]
        targets = torch.cat(labels).float()[:, None].expand_as(logits)
        loss = 5 * binary_cross_entropy_with_logits(logits, targets)
        for group, positives in zip(logits.split([len(r) for r in rows]), labels, strict=True):
            if positives.any():
                loss = loss + (group.logsumexp(0) - group[positives]).mean() / len(batch)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
