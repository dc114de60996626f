"""One request to a policy about one goal, and its replies as drafts."""

import time
from math import inf

from leantraj.delta import parse_state
from leantraj.lean.checker import Checker
from leantraj.lean.protocol import LimitedTactic
from leantraj.prover.context import GoalContext
from leantraj.prover.input_candidates import compute_log_priors
from leantraj.prover.llm.policy import PolicyRunner
from leantraj.prover.llm.prompts import Query
from leantraj.prover.rules.mathlib.base import has_mathlib
from leantraj.prover.script.draft import Draft, parse_draft

PREMISE_COUNT, MAX_PREMISE_CHARACTERS = 8, 300


class PolicyRequest:
    """It is sent when it is created."""

    def __init__(self, runner: PolicyRunner, checker: Checker, context: GoalContext) -> None:
        self._runner, self._checker, location = runner, checker, context.location
        premises = _describe_premises(checker, context)
        query = Query(
            location.state, premises, location.written, location.name, has_mathlib(context)
        )
        self._future = runner.submit_query(query)

    @property
    def is_finished(self) -> bool:
        return self._future.done()

    def wait_for_drafts(self) -> list[Draft]:
        """The distinct replies that have a tactic, the most probable or else the shortest first."""
        deadline = self._checker.deadline
        try:
            samples = self._future.result(None if deadline == inf else deadline - time.monotonic())
        except TimeoutError:
            self._runner.add_note("The model did not reply in time. Allow more with --timeout.")
            return []
        scored = zip(samples, compute_log_priors(samples), strict=True)
        ordered = sorted(scored, key=lambda pair: -(pair[1] or 0.0))
        texts = dict.fromkeys(sample.tactic for sample, _ in ordered)
        drafts = [draft for text in texts if (draft := parse_draft(self._checker, text)).steps]
        if self._runner.is_sampled and all(sample.log_prior is None for sample in samples):
            drafts.sort(key=lambda draft: len(draft.steps))
        if texts and not drafts:
            self._runner.add_note("A reply of the model had no Lean tactic. Check --llm-format.")
        return drafts


def _describe_premises(checker: Checker, context: GoalContext) -> tuple[str, ...]:
    """The best lemmas with their statements, which Lean prints as the types of hypotheses."""
    names, (local_name,) = context.lemmas[:PREMISE_COUNT], context.create_fresh_names(["h"])
    results = checker.run_tactics([LimitedTactic(f"have {local_name} := @{n}") for n in names])
    types = (parse_state(r.state)[0].locals[-1].type if r.status == "ok" else "" for r in results)
    return tuple(
        f"{name} : {text}" if 0 < len(text) <= MAX_PREMISE_CHARACTERS else name
        for name, text in zip(names, types, strict=True)
    )
