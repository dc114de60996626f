"""The step selectors: the source listing and the goal tree."""

from collections.abc import Iterator
from itertools import accumulate

from markupsafe import Markup

from leantraj.core.results import Trace, TracedStep
from leantraj.render.formatting import abbreviate_text


def render_source(trace: Trace) -> Markup:
    """A corpus stores no source text, so its top-level tactics are listed."""
    text = trace.source or "\n".join(step.tactic for step in trace.steps if step.depth == 0)
    starts: dict[int, list[TracedStep]] = {}
    for step, start in _locate_steps(trace, text):
        starts.setdefault(start, []).append(step)
    parts: list[str] = []
    offset, ordered = 0, sorted(starts)
    for start, next_start in zip(ordered, [*ordered[1:], len(text)], strict=False):
        tactic = starts[start][0].tactic
        # A step that holds others, or that was stored with another indentation, gets one line.
        if start + len(tactic) > next_start or not text.startswith(tactic, start):
            tactic = tactic.partition("\n")[0]
        stop = min(start + len(tactic), next_start)
        indexes = " ".join(str(step.index) for step in starts[start])
        mark = "unused" if starts[start][0].unused else "costly" * starts[start][0].costly
        template = Markup('<span data-step="{}" class="{}" title="{}">{}</span>')
        span = template.format(indexes, mark, mark, text[start:stop])
        parts += [text[offset:start], span]
        offset = stop
    return Markup('<pre id="source">{}</pre>').format(Markup().join([*parts, text[offset:]]))


def _locate_steps(trace: Trace, text: str) -> Iterator[tuple[TracedStep, int]]:
    lines = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    search_start = 0
    for step in trace.steps:
        row = step.line - trace.line if trace.source and step.line and trace.line else 0
        # The source leaves out what stands before the declaration on its first line.
        origin = lines[row] + (step.column or 0) if 0 < row < len(lines) else search_start
        if (start := text.find(step.tactic.partition("\n")[0], origin)) >= 0:
            search_start = start + 1
            yield step, start


def render_goal_tree(trace: Trace) -> Markup:
    """Each branch is indented under a bullet, as in Lean. A sole successor is not."""
    children: dict[int | None, list[TracedStep]] = {}
    for step in trace.steps:
        children.setdefault(step.parent, []).append(step)
    rows = []
    stack = [(root, 0, False) for root in reversed(children.get(None, []))]
    while stack:
        step, indent, starts_branch = stack.pop()
        rows.append(
            Markup(
                '<li data-step="{}" style="--indent:{}" class="{}"><b>{}</b><code>{}</code>'
                "<mark>{}</mark></li>"
            ).format(
                step.index,
                indent,
                "branch" * starts_branch,
                step.index + 1,
                abbreviate_text(step.tactic),
                " ".join(["unused"] * step.unused + ["costly"] * step.costly),
            )
        )
        child_steps = children.get(step.index, [])
        same_depth = [child for child in child_steps if child.depth <= step.depth]
        for child in reversed(child_steps):
            is_branch = not (
                len(same_depth) == 1 and child is same_depth[0] and child is child_steps[-1]
            )
            stack.append((child, indent + is_branch, is_branch))
    return Markup('<ol id="tree">{}</ol>').format(Markup().join(rows))
