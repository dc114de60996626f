"""All rules, and the candidates that they generate for a goal."""

from leantraj.prover.context import GoalContext
from leantraj.prover.rules import automation, lemmas, retrieved, splits, structure
from leantraj.prover.rules.mathlib import automation as finishing
from leantraj.prover.rules.mathlib import (
    closed_forms,
    enumeration,
    equations,
    idioms,
    induction,
    inequalities,
    normalization,
    witnesses,
)
from leantraj.prover.rules.rule import Candidate, Rule

#: Of the rules that generate one tactic, the first determines its rank and measured cost.
RULE_MODULES = (automation, structure, splits, lemmas, retrieved)
#: The direct rules run in this order within each cost class, and no network selects among them.
DIRECT_RULE_MODULES = (
    finishing, normalization, idioms, induction, witnesses, equations, inequalities, enumeration,
    closed_forms,
)  # fmt: skip


def list_direct_rules(level: int) -> list[Rule]:
    return [rule for module in DIRECT_RULE_MODULES for rule in module.RULES if rule.level <= level]


def generate_candidates(context: GoalContext) -> list[Candidate]:
    """Each tactic of the ranked rules once, with the evidence of every rule that generated it."""
    merged: dict[str, Candidate] = {}
    for rule in (rule for module in RULE_MODULES for rule in module.RULES):
        for candidate in rule.propose(context):
            earlier = merged.get(candidate.tactic)
            merged[candidate.tactic] = earlier.merge(candidate) if earlier else candidate
    return list(merged.values())
