"""Traversing, building and printing the terms that Lean sends."""

from collections.abc import Iterator, Mapping
from fractions import Fraction

from msgspec import structs

from leantraj.core.goal import Term

ADD, SUB, MUL, DIV = "HAdd.hAdd", "HSub.hSub", "HMul.hMul", "HDiv.hDiv"
MOD, POW, NEG, INV = "HMod.hMod", "HPow.hPow", "Neg.neg", "Inv.inv"
EQ, LE, LT, DVD = "Eq", "LE.le", "LT.lt", "Dvd.dvd"
MAX_DIGITS = 1000
CASTS = ("Nat.cast", "Int.cast", "Rat.cast")
BINDERS = ("∀", "∀ implicit", "fun")
BIG_OPERATORS = ("Finset.sum", "Finset.prod")
DISCRETE_TYPES = ("ℕ", "ℤ")
NUMBER_TYPES = (*DISCRETE_TYPES, "ℚ", "ℝ", "ℂ", "ℝ≥0", "NNReal")

#: The symbol of each infix operator, its precedence, and the precedences of its operands.
_INFIX = {
    ADD: ("+", 65, 65, 66), SUB: ("-", 65, 65, 66), MUL: ("*", 70, 70, 71), DIV: ("/", 70, 70, 71),
    MOD: ("%", 70, 70, 71), POW: ("^", 75, 76, 75), EQ: ("=", 50, 51, 51), LE: ("≤", 50, 51, 51),
    LT: ("<", 50, 51, 51), DVD: ("∣", 50, 51, 51), "And": ("∧", 35, 36, 35),
    "Or": ("∨", 30, 31, 30), "→": ("→", 25, 26, 25), "Iff": ("↔", 20, 21, 21),
}  # fmt: skip
_BRACKETED = ("abs", "Int.floor", "Int.ceil", "Nat.floor", "Nat.ceil", "Norm.norm", "Real.sqrt")
PRODUCT_PRECEDENCE, _APPLICATION_PRECEDENCE, ARGUMENT_PRECEDENCE = 70, 1000, 1024


def create_number(value: int | Fraction, type_name: str) -> Term:
    if value < 0:
        return Term(NEG, "", type_name, (create_number(-value, type_name),))
    if value.denominator == 1:
        return Term("number", str(value), type_name)
    parts = (create_number(n, type_name) for n in (value.numerator, value.denominator))
    return Term(DIV, "", type_name, tuple(parts))


def create_relation(head: str, *operands: Term) -> Term:
    return Term(head, args=operands)


def get_natural(term: Term) -> int | None:
    """The value of a natural numeral, unless it is too long to compute with."""
    is_natural = term.head == "number" and term.text.isdecimal()
    return int(term.text) if is_natural and len(term.text) <= MAX_DIGITS else None


def generate_subterms(term: Term, *, enter_binders: bool = True) -> Iterator[Term]:
    """`term` and its subterms, the outermost first."""
    yield term
    if enter_binders or term.head not in BINDERS:
        for argument in term.args:
            yield from generate_subterms(argument, enter_binders=enter_binders)


def collect_locals(term: Term) -> dict[Term, None]:
    """The free variables of `term`, in the order in which they occur."""
    if term.head == "local":
        return {term: None}
    free = {local: None for argument in term.args for local in collect_locals(argument)}
    if term.head in BINDERS:
        del free[term.args[0]]
    return free


def substitute_locals(term: Term, values: Mapping[Term, Term]) -> Term:
    """Terms whose text mentions a replaced local can no longer be printed."""
    if term in values:
        return values[term]
    arguments = tuple(substitute_locals(argument, values) for argument in term.args)
    return term if arguments == term.args else structs.replace(term, args=arguments, text="")


def split_conjunction(term: Term, proof: str = "") -> list[tuple[str, Term]]:
    """Each conjunct, with the projection of `proof` that proves it."""
    if term.head != "And":
        return [(proof, term)]
    left, right = term.args
    return [*split_conjunction(left, f"{proof}.1"), *split_conjunction(right, f"{proof}.2")]


def split_disjunction(term: Term) -> list[Term]:
    """The disjuncts that one `rcases` pattern separates."""
    return [term.args[0], *split_disjunction(term.args[1])] if term.head == "Or" else [term]


def split_binders(term: Term) -> tuple[list[Term], Term]:
    """The leading `∀` and `→` nodes of a statement, and its conclusion."""
    binders = []
    while term.head in ("∀", "∀ implicit", "→"):
        binders.append(term)
        term = term.args[1]
    return binders, term


def format_term(term: Term, precedence: int = 0) -> str:
    """Source text for `term`, in parentheses if it binds less tightly than `precedence`."""
    text, own_precedence = _format_with_precedence(term)
    return text if own_precedence >= precedence else f"({text})"


def format_argument(term: Term) -> str:
    """`term` as a function's argument, with its type if no variable determines that."""
    if term.type == "Prop" or _has_typed_leaf(term):
        return format_term(term, ARGUMENT_PRECEDENCE)
    return f"({format_term(term)} : {term.type})"


def _has_typed_leaf(term: Term) -> bool:
    if term.head in _INFIX or term.head in (NEG, INV):
        return any(map(_has_typed_leaf, term.args[:1] if term.head == POW else term.args))
    return term.head != "number"


def _format_with_precedence(term: Term) -> tuple[str, int]:
    head, arguments = term.head, term.args
    if head in _INFIX and len(arguments) == 2:
        symbol, precedence, left_precedence, right_precedence = _INFIX[head]
        left, right = arguments
        is_untyped = precedence == 50 and not any(map(_has_typed_leaf, arguments))
        left_text = format_argument(left) if is_untyped else format_term(left, left_precedence)
        is_real_power = head == POW and right.type != "ℕ"
        right_text = (
            format_argument(right) if is_real_power else format_term(right, right_precedence)
        )
        return f"{left_text} {symbol} {right_text}", precedence
    if head == "Not" and arguments and arguments[0].head == EQ:
        return format_term(arguments[0]).replace(" = ", " ≠ ", 1), 50
    if head in ("Not", NEG) and arguments:
        symbol, precedence = ("¬", 40) if head == "Not" else ("-", 75)
        return symbol + format_term(arguments[0], precedence), precedence
    if head == INV and arguments:
        return f"{format_term(arguments[0], ARGUMENT_PRECEDENCE)}⁻¹", ARGUMENT_PRECEDENCE
    if head in CASTS and arguments:
        (inner,) = arguments
        text = inner.text if inner.head == "local" else f"({format_term(inner)} : {inner.type})"
        return f"({text} : {term.type})", ARGUMENT_PRECEDENCE
    text = term.text or "_"
    if " " not in text or (head in _BRACKETED and not text[0].isalpha()):
        return text, ARGUMENT_PRECEDENCE
    is_application = head == "apply" or head.endswith(text.split()[0])
    return text, _APPLICATION_PRECEDENCE if is_application else 0
