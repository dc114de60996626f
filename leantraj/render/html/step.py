"""What the page shows of the selected step."""

from collections.abc import Sequence

from markupsafe import Markup

from leantraj.core.results import Suggestion, Trace, TracedStep
from leantraj.render.formatting import (
    abbreviate_text,
    format_cost,
    format_movement,
    format_number,
    list_added_words,
    list_markers,
)
from leantraj.render.html import shell
from leantraj.render.html.difference import highlight_differences

_ARTICLE = Markup("""<article id="step-{number}" hidden>
<h2>Step {number} of {count} <code>{tactic}</code></h2>
<div class="states">
<div><h3>Before</h3><pre>{before}</pre></div>
<div><h3>After</h3><pre>{after}</pre></div>
</div>
<p class="delta">{delta} <span class="muted">{movement}</span></p>
{cost}
{ranking}
</article>""")


def render_step(trace: Trace, step: TracedStep) -> Markup:
    before, after = highlight_differences(step.state_before, step.state_after)
    tokens = [Markup("<ins>{}</ins>").format(word) for word in list_added_words(step)]
    tokens += [Markup("<code>{}</code>").format(marker) for marker in list_markers(step)]
    return _ARTICLE.format(
        number=step.index + 1,
        count=len(trace.steps),
        cost=_render_cost(trace, step),
        tactic=abbreviate_text(step.tactic),
        before=before,
        after=after,
        delta=Markup(" ").join(tokens),
        movement="" if step.size is None else format_movement(step),
        ranking=render_alternatives(step.ranking, step) if step.ranking is not None else "",
    )


def _render_cost(trace: Trace, step: TracedStep) -> Markup:
    if step.heartbeats is None:
        return Markup()
    remark = " The proof does not depend on this step." * step.unused
    return Markup('<p class="delta">{}.<strong>{}</strong></p>').format(
        format_cost(trace, step), remark
    )


def render_alternatives(ranking: Sequence[Suggestion], step: TracedStep | None = None) -> Markup:
    """With `step`, the author's tactic is marked among them, or added below."""
    author = step.author if step else None
    author_rank = author.place if author and author.proposed else None
    rows = [
        _create_row(
            rank,
            suggestion.score,
            suggestion.tactic,
            suggestion.reason,
            "same effect as the author's step" * (rank == author_rank),
        )
        for rank, suggestion in enumerate(ranking, 1)
    ]
    if step and author and (author_rank is None or author_rank > len(ranking)):
        label = "the author's step" + ", not proposed" * (author_rank is None)
        rows.append(
            _create_row(author.place, author.score, abbreviate_text(step.tactic), "", label)
        )
    return shell.render_table(["", "score", "alternative", ""], rows)


def _create_row(rank: int, score: float, tactic: str, reason: str, label: str) -> list[object]:
    annotation = (
        Markup("<strong>{}</strong>{}").format(label, reason and f"; {reason}") if label else reason
    )
    return [rank, format_number(score), Markup("<code>{}</code>").format(tactic), annotation]
