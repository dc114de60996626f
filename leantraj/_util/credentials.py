"""Removing credentials from URLs before they are stored or shown."""

import re
from urllib.parse import unquote

#: A password may contain `@` and `/`, so the user information extends to the last `@`.
_URL = re.compile(
    r"""(?P<scheme>\b[a-z][a-z0-9+.-]*://)
        (?P<user>[^\s/:@]*(?::\S*)?@(?:[^\s/]*@)?)?
        (?P<location>[^\s?\#]*)
        (?P<query>[?\#][^\s'"]*)?""",
    re.VERBOSE | re.IGNORECASE,
)
_SCP_PASSWORD = re.compile(r"(?<!\S)[\w.-]+:(?!//)\S+@(?=[\w.-]+:)")
#: A shorter part of a secret would match ordinary words.
_MIN_SECRET_LENGTH = 3


def redact_urls(text: str) -> str:
    """`text` without the user information, query and fragment of each URL in it."""
    return _SCP_PASSWORD.sub("", _URL.sub(r"\g<scheme>\g<location>", text))


def redact_output(text: str, url: str) -> str:
    """The output of a program that was given `url`, and may quote any part of its credentials."""
    match = _URL.match(url)
    credentials = f"{match['user'] or ''}{match['query'] or ''}" if match else ""
    parts = {*re.split(r"[:@/?#&=]", credentials), *re.split(r"[:@/?#&=]", unquote(credentials))}
    text = redact_urls(text)
    for part in sorted(parts, key=len, reverse=True):
        if len(part) >= _MIN_SECRET_LENGTH and part not in redact_urls(url):
            text = text.replace(part, "***")
    return text
