"""Ranking the constants that a missing name may have become."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, product

from rapidfuzz import fuzz, process

from leantraj.lean.protocol import ListNames, Names
from leantraj.prover.script.command import OpenCommand

MAX_CANDIDATES = 30
#: Words of lemma names that the libraries have replaced. Recent ones come from the deprecations.
RENAMED_WORDS = (
    ("data", "toList"), ("join", "flatten"), ("bind", "flatMap"), ("get?", "getElem?"),
    ("get", "getElem"), ("get!", "getElem!"), ("mkArray", "replicate"), ("enum", "zipIdx"),
    ("not_mem", "notMem"), ("indexOf", "idxOf"), ("nat_cast", "natCast"), ("ofNat", "natCast"),
    ("coe_nat", "natCast"), ("int_cast", "intCast"), ("add_one", "succ"), ("succ", "add_one"),
)  # fmt: skip


class NameIndex:
    def __init__(self, names: Names) -> None:
        self.deprecations = dict(names.deprecations)
        self._namespaces: dict[str, list[str]] = {}
        for name in names.names:
            namespace, _, suffix = name.rpartition(".")
            self._namespaces.setdefault(suffix, []).append(namespace)
        self._suffixes = list(self._namespaces)

    @classmethod
    def list_visible(cls, command: OpenCommand) -> list[NameIndex]:
        cache, focus = command.focus.document.imports.cache, command.focus
        if cls not in cache:
            cache[cls] = cls(focus.send_request(ListNames(is_imported=True)))
        return [cls(focus.send_request(ListNames(is_imported=False))), cache[cls]]

    @cached_property
    def renamed_words(self) -> list[tuple[str, str]]:
        """The words that at least two deprecations replace, with nothing else changed."""
        counts = Counter[tuple[str, str]]()
        for pair in self.deprecations.items():
            old, new = (name.rpartition(".")[2].split("_") for name in pair)
            changes = [words for words in zip(old, new, strict=False) if words[0] != words[1]]
            counts.update(changes if len(old) == len(new) and len(changes) == 1 else [])
        return [words for words, count in counts.items() if count > 1]

    def find_similar(self, suffix: str) -> Iterator[tuple[str, str, float]]:
        """Namespaces and last components, each with a similarity up to 100."""
        related = self._list_related(suffix)
        for scorer, weight in ((fuzz.ratio, 1.0), (_compare_words, 0.95)):
            matches = process.extract(suffix, related, scorer=scorer, limit=40)
            for match, score, _ in matches:
                yield from ((space, match, weight * score) for space in self._namespaces[match])

    def _list_related(self, suffix: str) -> list[str]:
        matches = process.extract(suffix, self._suffixes, scorer=fuzz.ratio, limit=1500)
        return [match for match, _, _ in matches]


def _compare_words(first: str, second: str, **_options: object) -> float:
    return fuzz.token_sort_ratio(first.replace("_", " "), second.replace("_", " "))


def rank_replacements(
    name: str, indexes: Sequence[NameIndex], namespaces: Sequence[str], premises: Sequence[str]
) -> list[str]:
    """Full names, the likeliest first. `premises` are the lemmas that suit the goal."""
    prefix, _, suffix = name.rpartition(".")
    scopes = {f"{scope}.{prefix}".strip(".") for scope in expand_namespaces(namespaces)}
    pairs = chain(RENAMED_WORDS, *(index.renamed_words for index in indexes))
    padded = f"_{suffix}_"
    queries = {padded.replace(f"_{old}_", f"_{new}_")[1:-1]: -1 for old, new in pairs} | {suffix: 0}
    scores: dict[str, float] = {}
    for (query, penalty), index in product(list(queries.items())[:8], indexes):
        for namespace, match, similarity in index.find_similar(query):
            full_name = f"{namespace}.{match}".lstrip(".")
            is_related = any(s and (s in namespace or namespace in s) for s in scopes)
            score = similarity + penalty + (18 if namespace in scopes else 6 * is_related)
            score += 8 * match.startswith(query) + 12 * (full_name in premises)
            score -= 25 * (full_name.startswith("Lean.") and not is_related)
            scores[full_name] = max(score, scores.get(full_name, 0))
    deprecated = [
        index.deprecations.get(f"{s}.{suffix}".lstrip(".")) for s in scopes for index in indexes
    ]
    ranked = sorted(scores, key=lambda candidate: -scores[candidate])
    return list(dict.fromkeys([*filter(None, deprecated), *ranked]))[:MAX_CANDIDATES]


def expand_namespaces(namespaces: Sequence[str]) -> list[str]:
    """Those in which Lean looks a name up, the longest first."""
    current, *opened = (name.replace("[anonymous]", "") for name in namespaces)
    parts = current.split(".")
    enclosing = (".".join(parts[:count]) for count in range(len(parts) + 1))
    return sorted({*enclosing, *opened}, key=lambda name: (-len(name), name))
