"""Finding and minimizing proofs of goals that are open in Lean."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from math import inf
from typing import NamedTuple

from leantraj.lean.checker import DEFAULT_TIMEOUT_SECONDS
from leantraj.lean.verifier import verify_candidate
from leantraj.prover.open_goal import OpenGoal
from leantraj.prover.script.minimize import minimize_proof
from leantraj.prover.script.tree import ProofTree
from leantraj.prover.search.best_first import BestFirstSearch, SearchLimits
from leantraj.prover.search.config import SearchConfig
from leantraj.prover.search.expansion import Budget
from leantraj.prover.search.lean_checker import LeanGoal, LeanSearchChecker

#: Each further level costs more, so the timeout alone determines how far a search gets.
PROOF_SEARCH = SearchConfig(
    budgets=(
        Budget(total=2500, limit=2500),
        Budget(total=9000, limit=6000, library_search=True, level=1),
        Budget(total=40000, limit=20000, lookahead_count=4, library_search=True, level=2),
        Budget(total=160000, limit=60000, lookahead_count=12, library_search=True, level=3),
        Budget(total=inf, limit=200000, lookahead_count=40, level=4),
    ),
    branch_counts=(4, 8, 12, 24, 64),
    limits=SearchLimits(level_costs=(1.5, 3.5, 3.5, 3.5), max_depth=40),
)
#: Minimizing may take this long, and may end this long after the timeout.
MINIMIZATION_SECONDS, MINIMIZATION_GRACE_SECONDS = 8.0, 2.0
#: The share of a long timeout that one candidate may take.
CANDIDATE_TIMEOUT_SHARE = 0.2


class FoundProof(NamedTuple):
    text: str
    #: The admitted declarations that it depends on.
    required: tuple[str, ...]


def generate_proofs(
    goal: OpenGoal,
    timeout_seconds: float,
    config: SearchConfig = PROOF_SEARCH,
    *,
    prefer_unconditional: bool = True,
    on_search: Callable[[BestFirstSearch[LeanGoal]], None] | None = None,
) -> Iterator[FoundProof]:
    """Proofs of the main goal, each with another first step, until the timeout.

    A proof from admitted lemmas comes only after a search without them.
    """
    deadline = time.monotonic() + timeout_seconds
    main_goal, summary = goal.select_main_goal()
    candidate_timeout = max(DEFAULT_TIMEOUT_SECONDS, CANDIDATE_TIMEOUT_SHARE * timeout_seconds)
    goal = replace(main_goal, checker=replace(main_goal.checker, timeout_seconds=candidate_timeout))
    main_goal = replace(goal, checker=replace(goal.checker, deadline=deadline))

    def is_timed_out() -> bool:
        return time.monotonic() > deadline

    def run_search(allow_admitted: bool) -> Iterator[FoundProof]:
        checker = LeanSearchChecker(config, allow_admitted=allow_admitted)
        search = BestFirstSearch(checker, LeanGoal(main_goal, summary), config.limits, is_timed_out)
        if on_search:
            on_search(search)
        for tree in search.generate_proofs():
            until = min(
                time.monotonic() + MINIMIZATION_SECONDS, deadline + MINIMIZATION_GRACE_SECONDS
            )
            if proof := _check_and_minimize(goal, tree, until):
                yield proof

    for proof in run_search(allow_admitted=True):
        if proof.required and prefer_unconditional:
            prefer_unconditional = False
            yield from run_search(allow_admitted=False)
        yield proof


def find_common_proof(goals: Sequence[OpenGoal], timeout_seconds: float) -> FoundProof | None:
    """One tactic that proves the main goal of each of `goals`."""
    deadline = time.monotonic() + timeout_seconds
    proofs: list[str] = []
    for goal in goals:
        if all(_check_proof(goal, text) != () for text in proofs):
            proof = next(generate_proofs(goal, max(deadline - time.monotonic(), 0.1)), None)
            if proof is None:
                return None
            proofs.append(proof.text)
    alternatives = "".join("\n| " + text.replace("\n", "\n  ") for text in proofs)
    fits_one_line = all("\n" not in text and "|" not in text for text in proofs)
    combined = "solve" + (alternatives.replace("\n", " ") if fits_one_line else alternatives)
    for text in (*proofs, combined):
        results = [_check_proof(goal, text) for goal in goals]
        if None not in results:
            return FoundProof(
                text, tuple(dict.fromkeys(n for names in results for n in names or ()))
            )
    return None


def _check_and_minimize(goal: OpenGoal, tree: ProofTree, deadline: float) -> FoundProof | None:
    """The minimized proof, unless it fails or has more admitted lemmas than the one found."""
    text = minimize_proof(replace(goal.checker, deadline=deadline), tree).format()
    required = _check_proof(goal, text)
    if required == ():
        return FoundProof(text, ())
    original = _check_proof(goal, tree.format())
    if original is None or (required is not None and set(required) <= set(original)):
        return None if required is None else FoundProof(text, required)
    return FoundProof(tree.format(), original)


def _check_proof(goal: OpenGoal, proof: str) -> tuple[str, ...] | None:
    """The admitted declarations that `proof` depends on, or None if it is no proof."""
    checker = replace(
        goal.checker, timeout_seconds=4 * max(goal.checker.timeout_seconds, DEFAULT_TIMEOUT_SECONDS)
    )
    if not checker.run_tactic(proof).closes:
        return None
    check = verify_candidate(checker, proof)
    return check.required if check.is_usable else None
