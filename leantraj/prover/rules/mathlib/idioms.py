"""The steps with which Mathlib's users normalize casts, fractions, sums and special functions."""

from collections.abc import Iterator
from functools import partial

from leantraj.core.goal import Term
from leantraj.prover.algebra import terms
from leantraj.prover.algebra.constraints import get_carrier
from leantraj.prover.algebra.evaluation import evaluate_term
from leantraj.prover.context import GoalContext
from leantraj.prover.rules.mathlib.automation import is_abstract, is_inequality, is_nonlinear
from leantraj.prover.rules.mathlib.base import (
    concludes,
    create_rule,
    format_location,
    generate_at,
    has_numbers,
    mentions,
)
from leantraj.prover.rules.rule import SAFE_STEP_COST, format_tactic

_LOGARITHM_LEMMAS = {
    terms.MUL: "Real.log_mul", terms.DIV: "Real.log_div", terms.POW: "Real.log_pow",
    terms.INV: "Real.log_inv", "Real.sqrt": "Real.log_sqrt", "Real.exp": "Real.log_exp",
}  # fmt: skip
#: The lemmas that split the last term off a sum or a product, by the head of its range.
_LAST_TERM_LEMMAS = {
    "Finset.range": "Finset.{}_range_succ",
    "Finset.Icc": "Finset.{}_Icc_succ_top",
    "Finset.Ico": "Finset.{}_Ico_succ_top",
}
#: The lemmas that remove a function from one side of a relation, by the heads of both and the side.
_SIDE_LEMMAS = {
    (terms.EQ, "Real.sqrt", 0): "Real.sqrt_eq_iff_eq_sq (by positivity) (by positivity)",
    (terms.LE, "Real.sqrt", 0): "Real.sqrt_le_left (by positivity)",
    (terms.LE, "Real.sqrt", 1): "Real.le_sqrt' (by positivity)",
    (terms.LT, "Real.sqrt", 0): "Real.sqrt_lt' (by positivity)",
    (terms.LT, "Real.sqrt", 1): "Real.lt_sqrt (by positivity)",
    (terms.EQ, "Int.floor", 0): "Int.floor_eq_iff",
    (terms.EQ, "Int.ceil", 0): "Int.ceil_eq_iff",
    (terms.LE, "abs", 0): "abs_le",
    (terms.LT, "abs", 0): "abs_lt",
    (terms.LE, "Max.max", 0): "max_le_iff",
    (terms.LT, "Max.max", 0): "max_lt_iff",
    (terms.LE, "Min.min", 1): "le_min_iff",
    (terms.LT, "Min.min", 1): "lt_min_iff",
}
_BOUNDING_HEADS = ("abs", "Max.max", "Min.min")


def get_denominator(term: Term) -> Term | None:
    """The denominator of a fraction in a field, unless it is a rational numeral."""
    if term.head in (terms.DIV, terms.INV) and term.args and term.type not in terms.DISCRETE_TYPES:
        is_rational = not isinstance(evaluate_term(term.args[-1]), float | None)
        return None if is_rational else term.args[-1]
    return None


def is_cast(term: Term) -> bool:
    return term.head in terms.CASTS and bool(term.args)


def is_compound_cast(term: Term) -> bool:
    operations = (terms.ADD, terms.SUB, terms.MUL, terms.POW, terms.NEG, "number", *terms.CASTS)
    return is_cast(term) and term.args[0].head in operations


def has_compound_exponent(context: GoalContext) -> bool:
    return any(term.args[1].args for term in context.terms.select_subterms(terms.POW))


def generate_side_rewrites(is_bound: bool, context: GoalContext) -> Iterator[str]:
    """One `rw` for each statement that has such a function as a side."""
    statements = [(f" at {name}", term) for name, term in context.terms.hypotheses]
    lines = [
        f"rw [{lemma}]{location}"
        for location, term in [*statements, ("", context.terms.target)]
        for index, side in enumerate(term.args)
        if (lemma := _SIDE_LEMMAS.get((term.head, side.head, index)))
        and (side.head in _BOUNDING_HEADS) == is_bound
    ]
    yield from dict.fromkeys(["\n".join(lines), lines[-1]] if lines else [])


def get_logarithm_lemma(term: Term) -> str | None:
    if term.head != "Real.log" or not term.args:
        return None
    argument = term.args[0]
    is_real_power = argument.head == terms.POW and argument.args[1].type == "ℝ"
    return "Real.log_rpow" if is_real_power else _LOGARITHM_LEMMAS.get(argument.head)


def generate_logarithm_expansion(context: GoalContext) -> Iterator[str]:
    if (location := format_location(context, get_logarithm_lemma)) is not None:
        lemmas = [*_LOGARITHM_LEMMAS.values(), "Real.log_rpow"]
        yield format_tactic("simp (disch := positivity) only", lemmas) + location


def get_last_term_lemma(term: Term) -> str | None:
    if term.head == "Nat.factorial" and term.args and term.args[0].head == terms.ADD:
        return "Nat.factorial_succ"
    if term.head not in terms.BIG_OPERATORS or not term.args:
        return None
    domain = term.args[0]
    if domain.head not in _LAST_TERM_LEMMAS:
        return None
    limit = domain.args[-1]
    is_successor = limit.head == terms.ADD and terms.get_natural(limit.args[1]) is not None
    is_short = limit.head == "number" and (terms.get_natural(limit) or 0) <= 200
    lemma = _LAST_TERM_LEMMAS[domain.head].format(term.head.removeprefix("Finset."))
    return lemma if is_successor or is_short else None


def generate_last_term_splits(context: GoalContext) -> Iterator[str]:
    lemmas = list(dict.fromkeys(filter(None, map(get_last_term_lemma, context.terms.subterms))))
    if lemmas:
        location = format_location(context, get_last_term_lemma)
        is_range = all("range" in lemma or "factorial" in lemma for lemma in lemmas)
        head = "simp only" if is_range else "simp (disch := omega) only"
        empty = [lemma.replace("range_succ", "range_zero") for lemma in lemmas]
        yield f"{format_tactic(head, [*lemmas, *empty])}{location}"


def generate_sum_evaluation(context: GoalContext) -> Iterator[str]:
    """Closed sums, which `norm_num` can add up term by term."""
    closed = (t for t in context.terms.subterms if not terms.collect_locals(t))
    if lemmas := list(filter(None, map(get_last_term_lemma, closed))):
        yield format_tactic("norm_num", lemmas)


def generate_equation_rewrites(context: GoalContext) -> Iterator[str]:
    """Rewriting by an equation for a sum or an application, such as an induction hypothesis."""
    in_target = set(terms.generate_subterms(context.terms.target))
    for name, term in context.terms.hypotheses:
        left = term.args[0] if term.head == terms.EQ else None
        if left in in_target and left and left.head in (*terms.BIG_OPERATORS, "apply"):
            yield f"rw [{name}]"


def generate_absolute_value_splits(context: GoalContext) -> Iterator[str]:
    for term in context.terms.select_subterms("abs")[:1]:
        value, sign = context.create_fresh_names(["h", "h"])
        pattern = f"⟨{value}, {sign}⟩"
        if term.args and not any(
            h.head == terms.EQ and h.args[0] == term for h in context.terms.statements[1:]
        ):
            yield (
                f"rcases abs_cases {terms.format_argument(term.args[0])} with {pattern} | {pattern}"
            )


def generate_disjunction_splits(context: GoalContext) -> Iterator[str]:
    for name, term in context.terms.hypotheses:
        if term.head == "Or":
            yield f"rcases {name} with {' | '.join([name] * len(terms.split_disjunction(term)))}"


def generate_divisor_witnesses(context: GoalContext) -> Iterator[str]:
    names = [name for name, term in context.terms.hypotheses if term.head == terms.DVD][-3:]
    quotients = context.create_fresh_names(["k"] * len(names))
    if names:
        yield "\n".join(f"obtain ⟨{k}, {h}⟩ := {h}" for h, k in zip(names, quotients, strict=True))


def generate_target_casts(context: GoalContext) -> Iterator[str]:
    """Moves a claim about integers to the field in which the hypotheses have them."""
    fields = {term.type for term in context.terms.subterms if is_cast(term)}
    if get_carrier(context.terms.target) in terms.DISCRETE_TYPES:
        yield from (tactic for field, tactic in (("ℝ", "rify"), ("ℚ", "qify")) if field in fields)


def generate_zify(context: GoalContext) -> Iterator[str]:
    """A subtraction is cast once a hypothesis shows that it does not truncate."""
    differences = [t for t in context.terms.select_subterms(terms.SUB) if t.type == "ℕ"]
    bounds = [terms.create_relation(terms.LE, *term.args[::-1]) for term in differences]
    proofs = [
        name for name, term in context.terms.conjuncts if term in bounds
    ]  # fmt: skip
    location = format_location(
        context, lambda term: get_carrier(term) == "ℕ" and term not in bounds
    )
    if location is not None and (proofs or is_nonlinear(context)):
        yield format_tactic("zify", proofs) + location


def generate_gcongr(context: GoalContext) -> Iterator[str]:
    left, right = context.terms.target.args
    if left.head == right.head and left.args:
        is_sum = any(t.head in terms.BIG_OPERATORS for t in terms.generate_subterms(left))
        names = " ".join(context.create_fresh_names(["i", "hi"]))
        suffix = f" with {names}" * is_sum
        yield from (f"gcongr 1{suffix}", f"gcongr{suffix}")


def generate_sum_congruence(context: GoalContext) -> Iterator[str]:
    if all(side.head == "Finset.sum" for side in context.terms.target.args):
        i, hi = context.create_fresh_names(["i", "hi"])
        yield f"refine Finset.sum_congr rfl fun {i} {hi} ↦ ?_"


def generate_filter_upwards(context: GoalContext) -> Iterator[str]:
    heads = ("Filter.Eventually", "Filter.EventuallyEq", "Filter.EventuallyLE")
    if context.terms.target.head in heads:
        names = [name for name, _ in context.terms.select_conjuncts(*heads)]
        binders = " ".join(context.create_fresh_names(["x", *["hx"] * len(names)]))
        yield f"{format_tactic('filter_upwards', names)} with {binders}"


def generate_extensionality(context: GoalContext) -> Iterator[str]:
    carrier, (x,) = get_carrier(context.terms.target) or "", context.create_fresh_names(["x"])
    if carrier == "ℂ" and mentions("Complex.I")(context):
        yield "apply Complex.ext"
    elif carrier == "→" or carrier.startswith(("Set ", "Finset ")):
        yield f"ext {x}"


def generate_contradiction(context: GoalContext) -> list[str]:
    return [f"by_contra! {context.create_fresh_names(['h'])[0]}"]


def is_lower_bound(context: GoalContext) -> bool:
    """Whether the target's negation leaves a natural variable finitely many values."""
    target = context.terms.target
    heads = [side.head for side in target.args]
    return (
        bool(is_inequality(context)) and get_carrier(target) == "ℕ" and heads == ["number", "local"]
    )


def generate_disjunct_choices(context: GoalContext) -> Iterator[str]:
    for tactic, side in zip(("left", "right"), context.terms.target.args, strict=True):
        if not context.terms.is_refuted(side):
            yield tactic


RULES = [
    create_rule("split last term", generate_last_term_splits, step_cost=0.2),
    create_rule("evaluate sums", generate_sum_evaluation),
    create_rule("rewrite by equation", generate_equation_rewrites, has_numbers, step_cost=0.4),
    create_rule(
        "remove bound",
        partial(generate_side_rewrites, True),
        has_numbers,
        step_cost=SAFE_STEP_COST,
    ),
    create_rule("remove function", partial(generate_side_rewrites, False), step_cost=0.4),
    create_rule("cast target", generate_target_casts, step_cost=0.5),
    create_rule("expand logarithms", generate_logarithm_expansion, step_cost=SAFE_STEP_COST),
    create_rule("clear denominators", generate_at("field_simp", get_denominator), step_cost=0.3),
    create_rule("push_cast", generate_at("push_cast", is_compound_cast), step_cost=SAFE_STEP_COST),
    create_rule("norm_cast", generate_at("norm_cast", is_cast), has_numbers, step_cost=0.8),
    create_rule("zify", generate_zify, has_numbers, step_cost=0.6),
    create_rule("abs_cases", generate_absolute_value_splits, has_numbers, step_cost=0.5),
    create_rule("split disjunction", generate_disjunction_splits, has_numbers, step_cost=0.3),
    create_rule("obtain divisor", generate_divisor_witnesses, has_numbers, step_cost=0.6),
    create_rule("gcongr", generate_gcongr, is_inequality, step_cost=0.8),
    create_rule("sum_congr", generate_sum_congruence, concludes(terms.EQ), step_cost=0.6),
    create_rule("filter_upwards", generate_filter_upwards, step_cost=0.3),
    create_rule("ext", generate_extensionality, concludes(terms.EQ), step_cost=0.3),
    create_rule(
        "choose disjunct",
        generate_disjunct_choices,
        lambda context: has_numbers(context) and concludes("Or")(context),
        step_cost=0.8,
    ),
    create_rule(
        "by_contra!",
        generate_contradiction,
        lambda context: has_numbers(context) and concludes("Or", "Exists")(context),
        step_cost=1.0,
    ),
    create_rule("by_contra!", generate_contradiction, is_lower_bound, step_cost=0.2),
    create_rule("norm_num at *", applies=has_numbers, step_cost=0.8),
    create_rule(
        "ring_nf at *", applies=lambda c: has_numbers(c) and has_compound_exponent(c), step_cost=0.6
    ),
    create_rule("ring_nf at *", applies=has_numbers, step_cost=1.0, level=1),
    create_rule(
        "push Not", applies=lambda c: is_abstract(c) and concludes("Not")(c), step_cost=1.0
    ),
    create_rule(
        "by_contra!",
        generate_contradiction,
        lambda c: c.goal.head != "False",
        step_cost=1.5,
        level=1,
    ),
    create_rule("apply le_antisymm", applies=concludes(terms.EQ), step_cost=1.5, level=1),
    create_rule("apply le_trans", applies=concludes(terms.LE), step_cost=1.0, level=1),
]
