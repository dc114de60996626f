"""Showing candidates on stderr as Lean accepts them, until the ranked list replaces them."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from leantraj._util.terminal import escape_controls, get_console

MAX_VISIBLE_CANDIDATES = 5


@contextmanager
def show_live_candidates() -> Iterator[Callable[[str, bool], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.live import Live
    from rich.text import Text

    live = Live(console=get_console(stderr=True), transient=True, refresh_per_second=20)
    candidates: list[tuple[str, bool]] = []
    with ExitStack() as stack:

        def on_found(tactic: str, closes: bool) -> None:
            if not candidates:
                stack.enter_context(live)
            candidates.append((tactic, closes))
            text = Text(f"{len(candidates)} candidates work so far", "dim", no_wrap=True)
            for candidate, closes_goal in sorted(candidates, key=lambda pair: not pair[1])[
                :MAX_VISIBLE_CANDIDATES
            ]:
                text.append(
                    f"\n  {escape_controls(candidate)}{' ✓ closes' * closes_goal}",
                    "green" * closes_goal,
                )
            live.update(text)

        yield on_found
