"""Splitting a tool's result into pages, so that no answer fills an agent's context."""

import json
from collections import OrderedDict
from itertools import count
from typing import Any

from leantraj.core.errors import LeantrajError

DEFAULT_MAX_CHARACTERS, MAX_STORED_RESULTS = 8000, 16

type Result = dict[str, Any]


class ResultPages:
    """A page has the result's other fields, and as many items of its lists as fit."""

    def __init__(self) -> None:
        self._results: OrderedDict[str, Result] = OrderedDict()
        self._ids = count(1)

    def create_first_page(self, result: Result) -> Result:
        if _measure_size(result) < DEFAULT_MAX_CHARACTERS:
            return result
        result_id = str(next(self._ids))
        self._results[result_id] = result
        if len(self._results) > MAX_STORED_RESULTS:
            self._results.popitem(last=False)
        return self.get_page(f"{result_id}:0", DEFAULT_MAX_CHARACTERS)

    def get_page(self, cursor: str, max_characters: int) -> Result:
        """`more` has the cursor of the next page, and `abbreviated` that of a page that was cut."""
        result_id, _, offset = cursor.partition(":")
        if result_id not in self._results or not offset.isdecimal():
            raise LeantrajError(f"The cursor {cursor!r} is unknown or old. Repeat the first call.")
        result = self._results[result_id]
        lists = {key: value for key, value in result.items() if isinstance(value, list | tuple)}
        # Notes and errors come first, so that the first page has them.
        keys = sorted(lists, key=lambda key: key not in ("notes", "errors"))
        items = [(key, item) for key in keys for item in lists[key]][int(offset) :]

        def create_page(item_count: int) -> Result:
            page = result | {key: [x for k, x in items[:item_count] if k == key] for key in lists}
            if item_count < len(items):
                next_cursor = f"{result_id}:{int(offset) + item_count}"
                page["more"] = {"cursor": next_cursor, "remaining": len(items) - item_count}
            return page

        item_count = 1
        while (
            item_count < len(items) and _measure_size(create_page(item_count + 1)) < max_characters
        ):
            item_count += 1
        page, length = create_page(item_count), max_characters
        while _measure_size(page) >= max_characters and (length := length // 2):
            page = _abbreviate(create_page(item_count), length) | {"abbreviated": cursor}
        return page


def _measure_size(result: Result) -> int:
    """The length of the indented JSON text that a client receives."""
    return len(json.dumps(result, ensure_ascii=False, indent=2))


def _abbreviate(value: Any, length: int) -> Any:
    if isinstance(value, dict):
        return {k: item if k == "more" else _abbreviate(item, length) for k, item in value.items()}
    if isinstance(value, list | tuple):
        return [_abbreviate(item, length) for item in value[: max(length // 40, 1)]]
    return f"{value[:length]}…" if isinstance(value, str) and len(value) > length else value
