"""Printed terms as tokens. White space only separates, so wrapping changes nothing."""

import re
from functools import lru_cache

_SUPERSCRIPT = "¹²³⁰-ⁿʰ-˿ᴬ-ᵡᶛ-ᶿ"
_SUBSCRIPT = "₀-₎ₐ-ₜᵢ-ᵪⱼ"
_NOT_IN_NAMES = f"λΠΣ{_SUPERSCRIPT}"
_WORD = rf"(?:«[^»]*»|[^\W\d{_NOT_IN_NAMES}{_SUBSCRIPT}](?:[^\W{_NOT_IN_NAMES}]|['!?])*)"
_PART = rf"{_WORD}(?:✝[⁰¹²³⁴-⁹]*)?"
_OPERATORS = (
    ":= => ++ :: <|> <| |>. |> == != &&& ||| ^^^ ~~~ && || ^^ <<< >>> >>= <$> <*> <+: <:+: <:+ <+ "
    "// ... .. '' ⁻¹' ⁻¹ ∃! Σ' ∑' ∏' ×'"
)
_TOKEN = re.compile(
    "|".join(
        [
            r"[ℝℚ]≥0∞?",
            rf"[→≃↪][*+oSL{_SUBSCRIPT}]+",
            rf"{_PART}(?:\.{_PART})*",
            r"0x[0-9a-fA-F]+|[0-9]+(?:\.[0-9]+)?",
            rf"\.(?:{_PART}|[0-9]+)",
            rf"\?(?:{_PART}|[0-9]+)(?:\.(?:{_PART}|[0-9]+))*",
            r'"(?:[^"\\]|\\.)*"',
            r"'(?:[^'\\ ]|\\[^']+|\\'| )'",
            *map(re.escape, _OPERATORS.split()),
            rf"[{_SUPERSCRIPT}]+",
            rf"[^\s()\[\]{{}}][{_SUBSCRIPT}ᶠᵐ]*|\S",
        ]
    )
)
_NAME = re.compile(_PART)
_DOTTED_NAME = re.compile(rf"{_PART}(?:\.{_PART})*")
KEYWORDS = frozenset(
    {"_", "fun", "let", "have", "if", "then", "else", "match", "with", "in", "do", "bif", "by"}
    | {"Type", "Sort", "Prop"}
)


def tokenize_term(text: str) -> list[str]:
    """A dotted name is one token, and so is a projection such as `.1`. Numerals are normalized."""
    return [
        _normalize_numeral(token) if "0" <= token[0] <= "9" else token
        for token in _TOKEN.findall(text)
    ]


def _normalize_numeral(token: str) -> str:
    if token.startswith("0x"):
        return token.lower()
    integer_part, _, fraction = token.partition(".")
    return f"{integer_part.lstrip('0') or 0}.{fraction.rstrip('0')}".rstrip(".")


@lru_cache(maxsize=1 << 15)
def split_name(token: str) -> tuple[str, ...]:
    """The components of a name, or none for any other token."""
    is_name = _DOTTED_NAME.fullmatch(token) and token not in KEYWORDS
    return tuple(_NAME.findall(token)) if is_name else ()


def is_metavariable(token: str) -> bool:
    return token[0] == "?" and len(token) > 1
