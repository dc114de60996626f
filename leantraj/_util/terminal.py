"""Consoles on which users' text stays text, and progress on stderr."""

import codecs
import json
import re
import sys
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def escape_controls(text: str) -> str:
    """`text` with control characters spelt out, so that it cannot drive the terminal."""
    return _CONTROL.sub(lambda found: f"\\x{ord(found[0]):02x}", text)


@cache
def get_console(*, stderr: bool = False) -> Console:
    """A console that reads no markup: `simp [h]` prints as it is."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def print_notice(message: str) -> None:
    """Tell the user something on stderr."""
    get_console(stderr=True).print(escape_controls(message), style="yellow", soft_wrap=True)


def create_progress(*, is_hidden: bool = False) -> Progress:
    """Progress bars with the time left. They show only on a terminal."""
    from rich import progress as bars

    stderr = get_console(stderr=True)
    return bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TimeRemainingColumn(),
        console=stderr,
        transient=True,
        disable=is_hidden or not stderr.is_terminal,
    )


def print_json(document: object) -> None:
    """Write structs, dataclasses or plain data to stdout as one line of JSON.

    It is ASCII unless stdout is UTF-8, so that it is valid in whichever encoding it is read.
    """
    import msgspec

    text = msgspec.json.encode(document, enc_hook=str)
    is_utf8 = codecs.lookup(sys.stdout.encoding).name == "utf-8"
    print(text.decode() if is_utf8 else json.dumps(json.loads(text)), flush=True)
