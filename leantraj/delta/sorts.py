"""Whether a local is a hypothesis, judged from the text of its type alone.

Printed states do not say which types are propositions, so this is a heuristic. It reads
anonymized tokens, and so cannot depend on a name.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Literal

from leantraj.delta.binders import CLOSING, OPENING_BRACKETS
from leantraj.delta.lexer import split_name

Sort = Literal["type", "predicate", "value", "hypothesis"]

RELATIONS = frozenset("=≠<≤>≥∈∉⊆⊂⊇⊃∣∤≡≈~≺≼⋖⩿≪⊑⊨⦃").union(
    ("<+", "<+:", "<:+", "<:+:", "=ᶠ", "=ᵐ", "≤ᶠ", "≤ᵐ")
)
_LOGICAL_SYMBOLS = RELATIONS | {
    "∧",
    "∨",
    "↔",
    "¬",
    "∀",
    "∃",
    "∃!",
    "∀ᶠ",
    "∃ᶠ",
    "∀ᵐ",
    "True",
    "False",
}
_TYPE_FORMERS = frozenset("×⊕≃≅⟶⥤↪⧸↥→")
_DATA_TYPE = re.compile(
    r"(Pos)?Fin|BitVec|Vector|ZMod|Array|Option|Subarray|Finset|Multiset|Matrix|Basis"
    r"|PostCond|Step|Shrink|Id|Decidable"
    r"|Decidable(Eq|Rel|Pred)|Fintype|Raw₀?|Impl|Pos|Slice|Cell|Walk|Path|Quot|Quotient|Subtype"
    r"|AIG|Ref|RefVec|Fanin|Entrypoint|Cache|State|Const|Literal|Assertion|PredTrans|SPred|Module"
    r"|Algebra|Ideal|Filter|Sub(module|group|monoid|ring|algebra)|R[cio][cio]|Iter(M|Step|ator\w*)?"
    r"|\w*(Map|Set|Tree|List|Expr|Formula|Clause|Searcher|Input|Type|Hom|Seq)|\w+Equiv"
)
_PREDICATE = re.compile(
    r"(Is|Lawful|Has|Trans|Oriented|Refl)[A-Z]\w*|Nonempty|Nontrivial|Subsingleton|Finite|Fact"
    r"|Ordered|Balanced|WF|Nodup"
)


def list_outermost(tokens: Sequence[str]) -> list[int]:
    """The positions outside all brackets, those of the opening brackets included."""
    indices, depth = [], 0
    for index, token in enumerate(tokens):
        if not depth:
            indices.append(index)
        if token in OPENING_BRACKETS:
            depth += 1
        elif depth and token in CLOSING:
            depth -= 1
    return indices


def infer_sort(tokens: Sequence[str], sorts: Mapping[str, Sort]) -> Sort:
    """The sort of a local whose type is `tokens`, given those of the locals that it mentions."""
    positions = list_outermost(tokens)
    if tokens and tokens[0] in ("∀", "∃", "∃!"):
        return "hypothesis"
    conclusion = max((index + 1 for index in positions if tokens[index] == "→"), default=0)
    outer, tokens = (
        [tokens[index] for index in positions if index >= conclusion],
        tokens[conclusion:],
    )
    if not outer:
        return "value"
    head = outer[0]
    if head in ("Type", "Sort"):
        return "type"
    if head == "Prop":
        return "predicate"
    if _LOGICAL_SYMBOLS.intersection(outer):
        return "hypothesis"
    if any(token[0] in _TYPE_FORMERS for token in outer):
        return "value"
    fields = []
    for token in outer[1:]:
        if token[0] != ".":
            break
        fields.append(token[1:])
    if not fields and head in sorts:
        return "hypothesis" if sorts[head] == "predicate" else "value"
    names = fields or split_name(head)
    if not names:
        return "value"
    if _PREDICATE.fullmatch(names[-1]):
        return "hypothesis"
    if _DATA_TYPE.fullmatch(names[-1]):
        return "value"
    # What is left is a claim when it is about a value, as `Even n` is and `Ring R` is not.
    mentions_value = any(sorts.get(token, "type") != "type" or token.isdigit() for token in tokens)
    return "hypothesis" if mentions_value or "fun" in outer else "value"
