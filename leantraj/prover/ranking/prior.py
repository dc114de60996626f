"""Ordering candidates, before any has run, by their probability of helping for their cost."""

from collections.abc import Sequence
from math import log1p

import numpy as np

from leantraj.core.labels import get_head_word
from leantraj.prover.context import GoalContext
from leantraj.prover.retrieval import templates
from leantraj.prover.retrieval.words import compute_similarity, compute_word_share, list_arguments
from leantraj.prover.rules.rule import Candidate

_GOAL_HEADS = ("Eq", "Iff", "∀", "And", "Or", "Exists", "LE.le", "LT.lt", "False", "Not")
#: The log-probability of a head word, template or lemma that a network has no output for.
_UNSEEN = -12.0
#: In heartbeats: the cost of a candidate besides its run, and that of a run that was not measured.
OVERHEAD, UNKNOWN_COST = 8.0, 150.0


def compute_candidate_features(context: GoalContext, candidates: Sequence[Candidate]) -> np.ndarray:
    """A row for each candidate: its evidence, and the goal's shape. Its tags are not among them."""
    models, prediction, local_map = context.models, context.prediction, context.locals
    kinds = {name: "h" if local.is_proof else "x" for name, local in local_map.items()}
    premise_logits = {premise.name: logit for premise, logit in reversed(context.premises)}
    definitions = {definition.name: definition for definition in context.goal.definitions}
    mentions = context.proof_indexes.file.mentions
    goal_features = _compute_goal_features(context)
    last_tactic = "".join(context.location.written[-1:]) if context.history else ""

    def compute_row(candidate: Candidate) -> list[float]:
        tactic, guess_kind = candidate.tactic, templates.guess_name_kinds(candidate.tactic)
        template = templates.abstract_tactic(
            tactic, lambda name: "n" if guess_kind(name) == "n" else kinds.get(name)
        )
        head = get_head_word(tactic)
        head_index = models.head_indices.get(head)
        template_index = models.template_indices.get(template)
        names = list_arguments(tactic)
        used_locals = [local_map[name] for name in names if name in local_map]
        logits = [premise_logits[name] for name in names if name in premise_logits]
        unfolded = [definitions[name] for name in names if name in definitions]
        constants = [name for name in names if name not in local_map and len(name) > 3]
        constant_text = " ".join(constants)
        similar = [(compute_similarity(tactic, t.tactic), t) for t in context.continuations]
        return [
            max((share**2 * t.continuation for share, t in similar), default=0),
            max((share**2 * t.continuation * t.similarity for share, t in similar), default=0),
            max((t.continuation for _, t in similar if get_head_word(t.tactic) == head), default=0),
            compute_similarity(tactic, last_tactic),
            any(local.name in context.new_locals for local in used_locals),
            *(compute_word_share(constant_text, words) for words in context.last_word_diff),
            min(logits, default=_UNSEEN),
            prediction.heads[head_index] if head_index else _UNSEEN,
            prediction.templates[template_index] if template_index else _UNSEEN,
            log1p(candidate.rank),
            candidate.similarity,
            _UNSEEN if candidate.premise_logit is None else candidate.premise_logit,
            max(logits, default=_UNSEEN),
            log1p(len(logits)),
            len(candidate.tags),
            log1p(len(tactic)),
            log1p(len(constants)),
            compute_word_share(constant_text, context.target_words),
            compute_word_share(constant_text, context.words),
            min((log1p(mentions[name.rpartition(".")[2]]) for name in constants), default=0),
            " at " in tactic,
            "<;>" in tactic,
            "←" in tactic,
            bool(used_locals),
            any(local.is_in_target for local in used_locals),
            any(local.is_recursive for local in used_locals),
            any(local.head == "Eq" for local in used_locals),
            any(local.head == "∀" for local in used_locals),
            any(local.name.startswith("ih") for local in used_locals),
            bool(unfolded),
            any(definition.is_in_file for definition in unfolded),
            any(definition.is_in_target for definition in unfolded),
            any(definition.kind == "recursive" for definition in unfolded),
            *goal_features,
        ]

    return np.array([compute_row(candidate) for candidate in candidates], np.float32)


def _compute_goal_features(context: GoalContext) -> list[float]:
    goal, tokenized = context.goal, context.tokenized_goals
    return [
        *(goal.head == head for head in _GOAL_HEADS),
        log1p(sum(len(main.tokens) for main in tokenized[:1])),
        log1p(sum(local.is_hypothesis for main in tokenized[:1] for local in main.locals)),
        len(tokenized) > 1,
        any(definition.is_in_file for definition in goal.definitions),
        bool(goal.conditions or goal.scrutinees),
        context.prediction.log_remaining_steps,
        max((tactic.continuation for tactic in context.continuations), default=0),
        bool(context.history),
    ]


def estimate_cost(context: GoalContext, candidate: Candidate) -> float:
    return OVERHEAD + context.models.tables.tag_costs.get(candidate.tags[0], UNKNOWN_COST)


def order_candidates(context: GoalContext, candidates: Sequence[Candidate]) -> list[Candidate]:
    rows = compute_candidate_features(context, candidates)
    tags = context.models.encode_tags([candidate.tags for candidate in candidates])
    logits = context.models.compute_logits("prior", rows, tags)
    costs = np.array([estimate_cost(context, candidate) for candidate in candidates])
    priorities = -np.logaddexp(0, -logits) - 0.8 * np.log(costs)
    return [candidates[index] for index in np.argsort(-priorities, kind="stable")]
