"""A policy that asks an OpenAI-compatible endpoint."""

import os
from typing import Any
from urllib.parse import urlsplit

from msgspec import Struct

from leantraj._util.credentials import redact_output, redact_urls
from leantraj.core.errors import LeantrajError, require_extra
from leantraj.prover.input_candidates import Given
from leantraj.prover.llm.prompts import Query, format_prompt
from leantraj.prover.llm.settings import PROMPT_FORMATS, LanguageModel

KEY_VARIABLE = "LEANTRAJ_LLM_API_KEY"
_MAX_REPLY_TOKENS = {"chat": 2048, "step": 128, "whole-proof": 2048}


class Replies(Struct):
    samples: list[Given]
    token_count: int = 0
    #: What was wrong with the reply, or nothing.
    note: str = ""


class ModelClient:
    def __init__(self, settings: LanguageModel) -> None:
        require_extra("llm")
        import openai

        address = urlsplit(settings.url)
        if address.scheme not in ("http", "https") or not address.hostname:
            raise LeantrajError(
                f"--llm is {redact_urls(settings.url)!r}. Give a URL such as "
                "http://localhost:8080/v1."
            )
        if settings.format not in PROMPT_FORMATS:
            raise LeantrajError(
                f"Unknown format {settings.format!r}. Choose from {PROMPT_FORMATS}."
            )
        # OpenAI's own key goes to no other host.
        fallback = (
            os.environ.get("OPENAI_API_KEY") if address.hostname == "api.openai.com" else None
        )
        self._key = (os.environ.get(KEY_VARIABLE) or fallback or "").strip()
        self._settings = settings
        self._client = openai.OpenAI(
            base_url=settings.url, api_key=self._key or "none", timeout=settings.timeout
        )
        #: Dropped for a server that rejects them.
        self._optional: dict[str, Any] = {
            "n": settings.samples,
            "logprobs": settings.format == "chat" or 1,
        }

    def request_replies(self, query: Query, remaining_tokens: int) -> Replies:
        """Raises `LeantrajError` once the client's own retries have failed."""
        import openai

        try:
            try:
                response = self._send_request(query, remaining_tokens)
            except openai.BadRequestError:
                if not self._optional:
                    raise
                self._optional = {}
                response = self._send_request(query, remaining_tokens)
            return _read_response(response.model_dump(warnings=False))
        except (openai.OpenAIError, ValueError, TypeError, AttributeError) as error:
            remedy = {
                openai.APIConnectionError: "Check that the server is running.",
                openai.RateLimitError: "Try again later, or lower --llm-requests.",
                openai.AuthenticationError: f"Set {KEY_VARIABLE} to its key.",
            }.get(type(error), "Check --llm and --llm-model.")
            cause = str(error).replace(self._key, "***") if self._key else str(error)
            cause = redact_output(cause, self._settings.url)[:300].rstrip(".")
            url = redact_urls(self._settings.url)
            raise LeantrajError(f"The model at {url} failed: {cause}. {remedy}") from None

    def _send_request(self, query: Query, remaining_tokens: int) -> Any:
        settings, prompt = self._settings, format_prompt(query, self._settings.format)
        limit = max(
            min(_MAX_REPLY_TOKENS[settings.format], remaining_tokens // settings.samples), 1
        )
        options: dict[str, Any] = {"model": settings.model, "temperature": settings.temperature}
        if not isinstance(prompt, str):
            options |= {"messages": prompt, "max_completion_tokens": limit}
            return self._client.chat.completions.create(**options, **self._optional)
        stop = "\n\n" if settings.format == "step" else "```"
        options |= {"prompt": prompt, "max_tokens": limit, "stop": [stop]}
        return self._client.completions.create(**options, **self._optional)


def _read_response(response: dict[str, Any]) -> Replies:
    replies = Replies([], (response.get("usage") or {}).get("total_tokens") or 0)
    for choice in response.get("choices") or []:
        message, logprobs = choice.get("message") or {}, choice.get("logprobs") or {}
        tokens = logprobs.get("content") or []
        values = logprobs.get("token_logprobs") or [token.get("logprob") for token in tokens]
        if message.get("refusal") or choice.get("finish_reason") == "content_filter":
            replies.note = "The model refused a request."
        elif (text := choice.get("text") or message.get("content") or "").strip():
            replies.samples.append(
                Given(text, log_prior=sum(filter(None, values)) if values else None)
            )
            if choice.get("finish_reason") == "length":
                replies.note = "A reply was cut off at its token limit. Its valid steps were used."
    if not replies.samples and not replies.note:
        replies.note = "The model gave an empty reply. Check --llm-format."
    return replies
