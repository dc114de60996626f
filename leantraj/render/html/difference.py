"""Two goal states, with what differs between them marked."""

from markupsafe import Markup

from leantraj.delta.changes import Spans, find_changed_spans


def highlight_differences(before: str, after: str) -> tuple[Markup, Markup]:
    removed, added = find_changed_spans(before, after)
    return _wrap_spans(before, "del", removed), _wrap_spans(after, "ins", added)


def _wrap_spans(state: str, tag: str, spans: Spans) -> Markup:
    parts: list[str] = []
    offset = 0
    for start, stop in spans:
        parts += [state[offset:start], Markup("<{0}>{1}</{0}>").format(tag, state[start:stop])]
        offset = stop
    return Markup().join([*parts, state[offset:]])
