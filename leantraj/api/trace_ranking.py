"""Adding to a trace what `suggest` gives before each step, and the rank of the author's step."""

from collections.abc import Callable, Sequence

from msgspec import structs

from leantraj._util.terminal import create_progress
from leantraj.core.goal import GoalSummary
from leantraj.core.results import AuthorRank, Suggestion, Trace, TracedStep
from leantraj.delta import get_state_key
from leantraj.lean.document import Focus
from leantraj.lean.protocol import TacticResult
from leantraj.prover.open_goal import open_run
from leantraj.prover.ranking.ranker import ScoredCandidate, is_closing_step, score_candidates
from leantraj.prover.ranking.suggestions import compute_score, round_score
from leantraj.prover.retrieval.sources import build_proof_indexes
from leantraj.prover.rules.rule import Candidate
from leantraj.prover.search.expansion import GoalExpansion
from leantraj.prover.suggest import DEFAULT_TOP, expand_goal, select_suggestions, suggest_tactics


def add_rankings(
    trace: Trace,
    focus: Focus,
    runs: Sequence[int],
    unfinished_run: int | None,
    on_step: Callable[[Trace, TracedStep], None] | None,
) -> None:
    """`runs` holds the run of each of the trace's steps."""
    indexes = build_proof_indexes(focus)
    with create_progress(is_hidden=on_step is not None) as progress:
        for index, run in enumerate(progress.track(runs, description="Ranking")):
            goal, step = open_run(focus, run, indexes), trace.steps[index]
            trace.notes += [note for note in goal.notes if note not in trace.notes]
            if not goal.is_solved:
                expansion = expand_goal(goal)
                ranking = select_suggestions(expansion, DEFAULT_TOP)
                author = _rank_author_step(step, ranking, expansion)
                trace.steps[index] = structs.replace(step, ranking=ranking, author=author)
            if on_step:
                on_step(trace, trace.steps[index])
    if unfinished_run is not None:
        trace.next = suggest_tactics(open_run(focus, unfinished_run, indexes)).suggestions


def _rank_author_step(
    step: TracedStep, ranking: list[Suggestion], expansion: GoalExpansion
) -> AuthorRank:
    closes = is_closing_step(step.state_before, step.state_after)
    effect = get_state_key(step.state_after)
    for rank, suggestion in enumerate(ranking, 1):
        if (closes and suggestion.closes) or get_state_key(suggestion.state_after) == effect:
            return AuthorRank(rank, suggestion.score, proposed=True)
    if closes:
        return AuthorRank(1, 1.0, proposed=False)
    others = expansion.rank_open_steps()
    author = next((other for other in others if get_state_key(other.result.state) == effect), None)
    is_proposed = author is not None
    if author is None:
        waiting = step.state_before.split("\n\n")[1:]
        goals = (
            GoalSummary(text=t, is_new=t not in waiting) for t in step.state_after.split("\n\n")
        )
        result = TacticResult("ok", step.tactic, goals=tuple(goals))
        author = ScoredCandidate(Candidate(step.tactic, ("input",)), result)
        score_candidates(expansion.context, [author])
    better_count = sum(o.logit > author.logit for o in others) + any(s.closes for s in ranking)
    rank = 1 + (max(better_count, len(ranking)) if is_proposed else better_count)
    return AuthorRank(rank, round_score(compute_score(author.logit)), is_proposed)
