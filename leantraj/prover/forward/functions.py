"""Facts about the roots, logarithms, floors, denominators and divisors that a goal mentions."""

from collections.abc import Callable, Iterator
from math import isqrt

from leantraj.core.goal import Term
from leantraj.prover.algebra import terms
from leantraj.prover.algebra.evaluation import evaluate_term
from leantraj.prover.context import GoalContext
from leantraj.prover.forward.fact import NAME, Fact, create_fact, create_term_fact
from leantraj.prover.rules.mathlib.idioms import get_denominator
from leantraj.prover.rules.mathlib.inequalities import find_certificate

#: Lemmas that hold of every application of a function, with its arguments in braces.
_LEMMAS = {
    "Int.floor": ("Int.floor_le {0}", "Int.lt_floor_add_one {0}"),
    "Int.ceil": ("Int.le_ceil {0}", "Int.ceil_lt_add_one {0}"),
    "Real.exp": ("Real.add_one_le_exp {0}",),
    "Real.sin": ("Real.sin_sq_add_cos_sq {0}",),
    "Real.cos": ("Real.sin_sq_add_cos_sq {0}",),
    "Real.tan": ("Real.tan_eq_sin_div_cos {0}",),
    "Real.pi": ("Real.two_le_pi", "Real.pi_le_four"),
    "Nat.gcd": ("Nat.gcd_dvd_left {0} {1}", "Nat.gcd_dvd_right {0} {1}"),
    "Nat.lcm": ("Nat.gcd_mul_lcm {0} {1}",),
    "Nat.factorial": ("Nat.factorial_pos {0}",),
    "Nat.sqrt": ("Nat.sqrt_le {0}", "Nat.lt_succ_sqrt {0}"),
}
#: Consequences of a hypothesis, by its head. `{0}` is its proof.
_CONSEQUENCES = {
    "Nat.Prime": ("{0}.two_le", "{0}.eq_two_or_odd"),
    terms.DVD: ("Nat.le_of_dvd (by positivity) {0}",),
}
#: For a function and the operation in its argument, the lemma that distributes it.
_DISTRIBUTION = {
    ("Real.exp", terms.ADD): "Real.exp_add", ("Real.exp", terms.SUB): "Real.exp_sub",
    ("Real.sin", terms.ADD): "Real.sin_add", ("Real.sin", terms.SUB): "Real.sin_sub",
    ("Real.cos", terms.ADD): "Real.cos_add", ("Real.cos", terms.SUB): "Real.cos_sub",
    ("abs", terms.MUL): "abs_mul", ("abs", terms.ADD): "abs_add_le",
}  # fmt: skip


def generate_function_facts(context: GoalContext) -> Iterator[Fact]:
    for term in context.terms.subterms:
        arguments = list(map(terms.format_argument, term.args))
        if term.head not in ("Int.floor", "Int.ceil") or not isinstance(evaluate_term(term), int):
            yield from (create_term_fact(f.format(*arguments)) for f in _LEMMAS.get(term.head, ()))
        if term.args and term.head in _GENERATORS:
            yield from _GENERATORS[term.head](context, term)
        if len(term.args) == 1:
            yield from _generate_distribution(term)
    for proof, term in context.terms.conjuncts:
        yield from (create_term_fact(f.format(proof)) for f in _CONSEQUENCES.get(term.head, ()))
        if (
            term.head == terms.EQ
            and term.args[0].type == "ℝ"
            and any(map(_is_real_power, terms.generate_subterms(term)))
        ):
            yield create_term_fact(f"congrArg Real.log {proof}")
        if term.head == terms.EQ and term.args[0].head == terms.MUL and term.args[0].type == "ℕ":
            yield from _generate_factor_bounds(proof, *term.args)


def list_sign_tactics(context: GoalContext, statement: Term) -> list[str]:
    """Tactics for a side condition. There are none if sampled values refute it."""
    if context.terms.is_refuted(statement):
        return []
    return ["positivity", *filter(None, [find_certificate(context, statement)])]


def _generate_factor_bounds(proof: str, product: Term, value: Term) -> Iterator[Fact]:
    for factor, lemma in zip(product.args, ("Dvd.intro", "Dvd.intro_left"), strict=True):
        if terms.get_natural(value) and terms.collect_locals(factor):
            bound = terms.format_term(terms.create_relation(terms.LE, factor, value))
            yield [f"have {NAME} : {bound} := Nat.le_of_dvd (by norm_num) ({lemma} _ {proof})"]


def _is_known_positive(context: GoalContext, term: Term) -> bool:
    """Whether it is built from positive numerals and hypotheses, so that `positivity` sees it."""
    if term.head in (terms.ADD, terms.MUL, terms.DIV, terms.POW, "Real.sqrt"):
        operands = term.args[:1] if term.head == terms.POW else term.args
        if all(_is_known_positive(context, operand) for operand in operands):
            return True
    is_numeral = bool(terms.get_natural(term))
    return is_numeral or _compare_with_zero(terms.LT, term) in context.terms.statements[1:]


def _is_real_power(term: Term) -> bool:
    return term.head == terms.POW and term.args[1].type == "ℝ"


def _compare_with_zero(head: str, term: Term) -> Term:
    return terms.create_relation(head, terms.create_number(0, term.type), term)


def _generate_distribution(term: Term) -> Iterator[Fact]:
    (inner,) = term.args
    if lemma := _DISTRIBUTION.get((term.head, inner.head)):
        yield create_term_fact(" ".join([lemma, *map(terms.format_argument, inner.args)]))
    elif (
        term.head in ("Real.sin", "Real.cos")
        and inner.head == terms.MUL
        and inner.args[0].text == "2"
    ):
        yield create_term_fact(f"{term.head}_two_mul {terms.format_argument(inner.args[1])}")


def _generate_exponential_facts(_context: GoalContext, term: Term) -> Iterator[Fact]:
    (exponent,) = term.args
    if exponent.head == terms.MUL and (factor := terms.get_natural(exponent.args[0])):
        power = f"Real.exp {terms.format_argument(exponent.args[1])} ^ {factor}"
        yield create_fact(f"{term.text} = {power}", ["norm_num [← Real.exp_nat_mul]"])


def _generate_gcd_facts(_context: GoalContext, term: Term) -> Iterator[Fact]:
    """The constant that one step of elimination leaves of two linear arguments."""
    variables = terms.collect_locals(term)
    values = [
        evaluate_term(side, dict.fromkeys(variables, n)) for side in term.args for n in (0, 1)
    ]
    if len(variables) != 1 or not all(isinstance(value, int) for value in values):
        return
    a, a_next, b, b_next = (value or 0 for value in values)
    multiples = [
        f"((Nat.gcd_dvd_{side} {' '.join(map(terms.format_argument, term.args))}).mul_left "
        f"{factor})"
        for side, factor in (("left", b_next - b), ("right", a_next - a))
    ]
    constant = a * (b_next - b) - b * (a_next - a)
    ordered = " ".join(multiples if constant > 0 else multiples[::-1])
    yield create_fact(
        f"{term.text} ∣ {abs(constant)}", [f"convert Nat.dvd_sub {ordered} using 1\nomega"]
    )


def _generate_inverse_facts(_context: GoalContext, term: Term) -> Iterator[Fact]:
    function, *operands = term.args
    if function.head == "Equiv.symm":
        arguments = " ".join(map(terms.format_argument, (*function.args, *operands[:1])))
        yield create_term_fact(f"Equiv.apply_symm_apply {arguments}")


def _generate_root_facts(context: GoalContext, root: Term) -> Iterator[Fact]:
    text, (radicand,) = terms.format_term(root), root.args
    number = terms.get_natural(radicand) or 0
    factor = max(n for n in range(1, min(isqrt(number), 1000) + 2) if number % n**2 == 0)
    if number and factor > 1:
        value = f"{factor}" + f" * √{number // factor**2}" * (number > factor**2)
        proof = "rw [Real.sqrt_eq_iff_eq_sq (by positivity) (by positivity)]\nnorm_num [mul_pow]"
        yield [f"{fact}\nrw [{NAME}] at *" for fact in create_fact(f"{text} = {value}", [proof])]
        return
    tactics = list_sign_tactics(context, _compare_with_zero(terms.LE, radicand))
    statement = f"{terms.format_term(root, 76)} ^ 2 = {terms.format_term(radicand)}"
    proofs = (f"Real.sq_sqrt (by {tactic.replace('\n', '; ')})" for tactic in tactics)
    yield [f"have {NAME} : {statement} := {proof}" for proof in proofs]


def _generate_logarithm_facts(context: GoalContext, logarithm: Term) -> Iterator[Fact]:
    (argument,) = logarithm.args
    number = terms.get_natural(argument)
    if number is None and context.terms.target.head in (terms.LE, terms.LT):
        tactics = list_sign_tactics(context, _compare_with_zero(terms.LT, argument))
        condition = terms.format_term(_compare_with_zero(terms.LT, argument))
        proofs = [f"(show {condition} by {tactic.replace('\n', '; ')})" for tactic in tactics]
        for lemma in ("Real.log_le_sub_one_of_pos", "Real.one_sub_inv_le_log_of_pos"):
            yield create_term_fact(*(f"{lemma} {proof}" for proof in proofs))
    elif number and number > 1:
        powers = ((round(number ** (1 / n)), n) for n in range(min(number.bit_length(), 64), 0, -1))
        base, exponent = next(((b, n) for b, n in powers if b**n == number), (number, 1))
        yield create_fact(f"0 < Real.log {base}", ["positivity"])
        if exponent > 1:
            proof = (
                f"rw [show ({number} : ℝ) = {base} ^ {exponent} by norm_num, Real.log_pow]\n"
                f"norm_num"
            )
            facts = create_fact(f"Real.log {number} = {exponent} * Real.log {base}", [proof])
            yield [f"{fact}\nrw [{NAME}] at *" for fact in facts]


def _generate_floor_facts(context: GoalContext, term: Term) -> Iterator[Fact]:
    """The value of the floor or the ceiling of a square root."""
    if term.args[0].head == "Real.sqrt" and isinstance(value := evaluate_term(term), int):
        proof = (
            f"rw [{term.head}_eq_iff]\n"
            f"norm_num [Real.lt_sqrt, Real.le_sqrt, Real.sqrt_lt', Real.sqrt_le_left]"
        )
        yield create_fact(f"{terms.format_term(term)} = {value}", [proof])


def _generate_denominator_facts(context: GoalContext, fraction: Term) -> Iterator[Fact]:
    """What `field_simp` needs to know of a denominator."""
    if not (denominator := get_denominator(fraction)):
        return
    positive = _compare_with_zero(terms.LT, denominator)
    nonzero = Term("Not", args=(terms.create_relation(terms.EQ, *positive.args[::-1]),))
    if _is_known_positive(context, denominator) or nonzero in context.terms.statements[1:]:
        return
    (name,) = context.create_fresh_names(["h0"])
    tactics = [] if context.terms.is_refuted(nonzero) else ["grind", f"intro {name}\nsimp_all"]
    is_ordered = denominator.type != "ℂ"
    signs = list_sign_tactics(context, positive) if is_ordered else []
    yield [*create_fact(positive, signs), *create_fact(nonzero, tactics)]


def _generate_difference_facts(context: GoalContext, difference: Term) -> Iterator[Fact]:
    """That a subtraction of naturals does not truncate."""
    bound = terms.create_relation(terms.LE, *difference.args[::-1])
    is_known = bound in context.terms.statements[1:] or not terms.collect_locals(bound)
    if difference.type == "ℕ" and not is_known and not context.terms.is_refuted(bound):
        tactics = ["omega", "exact Nat.one_le_pow _ _ (by positivity)", "nlinarith"]
        if [side.head for side in bound.args] == ["number", "local"]:
            tactics[1] = f"by_contra!\ninterval_cases {bound.args[1].text} <;> omega"
        yield create_fact(bound, tactics)


_GENERATORS: dict[str, Callable[[GoalContext, Term], Iterator[Fact]]] = {
    "Real.sqrt": _generate_root_facts,
    "Real.log": _generate_logarithm_facts,
    "Real.exp": _generate_exponential_facts,
    "Nat.gcd": _generate_gcd_facts,
    "apply": _generate_inverse_facts,
    "Int.floor": _generate_floor_facts,
    "Int.ceil": _generate_floor_facts,
    terms.DIV: _generate_denominator_facts,
    terms.INV: _generate_denominator_facts,
    terms.SUB: _generate_difference_facts,
}
