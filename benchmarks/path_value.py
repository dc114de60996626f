"""Does a value function over the path so far save Lean checks among a model's samples?

    python benchmarks/path_value.py DIRECTORY/steps.jsonl

The input is from `verification.py`. A problem's attempts form a tree of steps, and a check runs one
step. A policy picks the next step among those whose parent has succeeded, until one ends a proof.
The learned policies are logistic regressions of whether a step is on a correct attempt. A problem
is scored by a model that was fitted on the other folds, and no weights are kept.
"""

import heapq
import random
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise
from math import log1p

import click
import numpy as np
from attempt_data import PATH, read_rows
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from leantraj.core.labels import get_head_word
from leantraj.delta import parse_state
from leantraj.model import geometry
from leantraj.prover.ranking.models import load_default_models
from leantraj.prover.ranking.policy_value import StepHistory

FOLD_COUNT = 5


@dataclass(eq=False)
class Node:
    """A step, with the states and the tactics that lead to it."""

    states: list[str]
    tactics: list[str]
    order: int
    #: For each attempt that has it, how many steps that has left.
    remaining: list[int] = field(default_factory=list)
    children: dict[str, Node] = field(default_factory=dict)
    is_on_proof: bool = False
    ends_proof: bool = False


def build_tree(rows):
    """The root's children, and all steps that a search can reach."""
    roots, nodes = {}, []
    for row in rows:
        level, states = roots, [row["root"], *row["states"]]
        for index, tactic in enumerate(row["tactics"][: len(states)]):
            if tactic not in level:
                level[tactic] = Node(states[: index + 1], row["tactics"][: index + 1], len(nodes))
                nodes.append(level[tactic])
            node = level[tactic]
            node.remaining.append(len(row["tactics"]) - index)
            node.is_on_proof |= row["proved"]
            node.ends_proof |= row["proved"] and index + 1 == len(row["tactics"])
            level = node.children
    return list(roots.values()), nodes


def count_checks(roots, scores):
    queue, checks = [(-scores[node], node.order, node) for node in roots], 0
    heapq.heapify(queue)
    while queue:
        node, checks = heapq.heappop(queue)[2], checks + 1
        if node.ends_proof:
            return checks
        for child in node.children.values():
            heapq.heappush(queue, (-scores[child], child.order, child))
    raise ValueError("The problem has no correct attempt.")


def compute_state_features(node):
    models, state = load_default_models(), node.states[-1]
    hidden = StepHistory((), models.embed_steps([]), is_hidden=True)
    goals = parse_state(state)
    estimate = models.predict_next_steps([(state, hidden)])[0].log_remaining_steps
    sizes = [len(goals), len(goals[0].tokens), len(goals[0].locals)] if goals else [0, 0, 0]
    counts = [*sizes, len(node.tactics[-1]), len(node.remaining), min(node.remaining)]
    return [estimate, *map(log1p, counts)]


def compute_path_features(node):
    """The estimate given the history, the depth, the progress, the detours, and the geometry."""
    models, heads = load_default_models(), tuple(map(get_head_word, node.tactics[:-1]))
    vectors = models.embed_steps(pairwise(node.states))
    goals = [(state, StepHistory(heads[:i], vectors[:i])) for i, state in enumerate(node.states)]
    estimates = [p.log_remaining_steps for p in models.predict_next_steps(goals)]
    detours = sum(after > before for before, after in pairwise(estimates))
    metrics = geometry.compute_metrics(models.encoder.embed(pairwise(node.states)))
    shape = [metrics.mean_step, metrics.displacement_ratio, metrics.curvature, metrics.torsion]
    progress = [estimates[-1], log1p(len(heads)), estimates[0] - estimates[-1], log1p(detours)]
    return [*progress, *(value or 0.0 for value in shape)]


def score_by_folds(trees, features):
    scores = {}
    for fold in range(FOLD_COUNT):
        training = [
            n for i, (_, nodes) in enumerate(trees) if i % FOLD_COUNT != fold for n in nodes
        ]
        model = make_pipeline(StandardScaler(), LogisticRegression())
        model.fit([features[node] for node in training], [node.is_on_proof for node in training])
        tested = [node for _, nodes in trees[fold::FOLD_COUNT] for node in nodes]
        scores |= zip(tested, model.decision_function([features[n] for n in tested]), strict=True)
    return scores


def list_policies(trees):
    nodes = [node for _, tree_nodes in trees for node in tree_nodes]
    state = {node: compute_state_features(node) for node in nodes}
    path = {node: compute_path_features(node) for node in nodes}
    shuffled = dict(
        zip(nodes, random.Random(0).sample(list(path.values()), len(nodes)), strict=True)
    )
    yield "the model's own order", {node: -node.order for node in nodes}
    yield "state alone", score_by_folds(trees, state)
    yield "fewest steps left", {node: -min(node.remaining) for node in nodes}
    yield "state and path", score_by_folds(trees, {n: state[n] + path[n] for n in nodes})
    yield (
        "state and shuffled path",
        score_by_folds(trees, {n: state[n] + shuffled[n] for n in nodes}),
    )
    # Short, straight and flat paths come first, as section 8 of the paper proposes.
    yield "geometric scores", {n: path[n][5] - path[n][4] - path[n][6] - path[n][7] for n in nodes}


def format_ratio(counts, baseline):
    """Of the totals, with a 95% bootstrap interval over the problems."""
    samples = np.random.default_rng(0).integers(len(counts), size=(5000, len(counts)))
    low, high = np.quantile(counts[samples].sum(1) / baseline[samples].sum(1), [0.025, 0.975])
    return f"{counts.sum() / baseline.sum():.2f} ({low:.2f} to {high:.2f})"


@click.command(help=__doc__)
@click.argument("steps", type=PATH)
def main(steps):
    problems = defaultdict(list)
    for row in read_rows(steps):
        problems[row["statement"]].append(row)
    trees = [build_tree(rows) for rows in problems.values() if any(row["proved"] for row in rows)]
    print(f"{len(trees)} of {len(problems)} problems have a correct attempt")
    counts = {
        name: np.array([count_checks(roots, scores) for roots, _ in trees])
        for name, scores in list_policies(trees)
    }
    for name, values in counts.items():
        solved = [int((values <= budget).sum()) for budget in (2, 4, 8, 16)]
        ratios = [format_ratio(values, baseline) for baseline in list(counts.values())[:2]]
        print(f"{name:24} {values.sum()} checks; to the order and to the state: {ratios};", solved)


if __name__ == "__main__":
    main()
