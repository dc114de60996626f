"""Asking a policy in the background, within budgets of requests and tokens."""

from collections.abc import Callable, Iterable
from concurrent.futures import Future
from math import inf
from threading import Lock, Thread

from leantraj.core.errors import LeantrajError
from leantraj.core.results import Usage
from leantraj.prover.input_candidates import Given, normalize_candidates
from leantraj.prover.llm.client import ModelClient, Replies
from leantraj.prover.llm.prompts import Query
from leantraj.prover.llm.settings import LanguageModel

#: A callable returns tactics, sequences or whole proofs, as raw text. It runs on another thread.
type Policy = LanguageModel | Callable[[Query], Iterable[str | Given]]

#: After this many failed requests in a row, no more are sent.
MAX_FAILURES = 2


class PolicyRunner:
    """The requests for one goal of `suggest` or `prove`."""

    def __init__(self, policy: Policy) -> None:
        self.usage = Usage()
        #: Whether the order of its replies means nothing, unlike that of a callable's.
        self.is_sampled = isinstance(policy, LanguageModel)
        self._notes: dict[str, None] = {}
        self._failure_count, self._lock = 0, Lock()
        self._max_requests: float = inf
        self._max_tokens = 2**62
        self._request: Callable[[Query, int], Replies]
        if isinstance(policy, LanguageModel):
            self._max_requests, self._max_tokens = policy.max_requests, policy.max_tokens
            self._request = ModelClient(policy).request_replies
        else:

            def call_policy(query: Query, _remaining_tokens: int) -> Replies:
                with self._lock:  # The user's callable need not be thread-safe.
                    return Replies(normalize_candidates(policy(query)))

            self._request = call_policy

    @property
    def notes(self) -> list[str]:
        return list(self._notes)

    def add_note(self, note: str) -> None:
        self._notes[note] = None

    def can_submit(self) -> bool:
        if self.usage.requests >= self._max_requests or self.usage.tokens >= self._max_tokens:
            self.add_note("The model's budget was used up. Raise --llm-requests or --llm-tokens.")
            return False
        return self._failure_count < MAX_FAILURES

    def submit_query(self, query: Query) -> Future[list[Given]]:
        """A failed request gives a note and no samples. A callable's own exception is raised."""
        future: Future[list[Given]] = Future()
        self.usage.requests += 1

        def run_request() -> None:
            try:
                replies = self._request(query, self._max_tokens - self.usage.tokens)
                self._failure_count = 0
            except LeantrajError as error:
                self._failure_count += 1
                replies = Replies([], note=f"{error} The rules ran without it.")
            except BaseException as error:
                future.set_exception(error)
                return
            self.usage.tokens += replies.token_count
            if replies.note:
                self.add_note(replies.note)
            future.set_result(replies.samples)

        # A request that outlasts the search must not delay the exit.
        Thread(target=run_request, daemon=True).start()
        return future
