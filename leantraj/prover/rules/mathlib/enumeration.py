"""Case splits on an integer: by its residue, and by its value where it is bounded."""

from collections.abc import Iterator, Sequence
from itertools import islice, product, repeat
from math import lcm, prod

from leantraj.core.goal import Term
from leantraj.prover.algebra import terms
from leantraj.prover.algebra.evaluation import evaluate_term
from leantraj.prover.context import GoalContext
from leantraj.prover.rules.cost import CostClass
from leantraj.prover.rules.mathlib.base import create_rule, has_numbers

MAX_RESIDUE_CASES, MAX_CASES, MAX_OPEN_CASES = 64, 1000, 6
#: The tactics that are tried on all the cases at once.
_CASE_TACTICS = ("omega", "norm_num at *", "simp_all")


def list_moduli(context: GoalContext) -> list[int]:
    """The numerals that the goal divides by, those of the target first."""
    divisions = context.terms.select_subterms(terms.MOD, terms.DVD)
    values = (evaluate_term(t.args[t.head == terms.MOD]) for t in divisions if len(t.args) == 2)
    return list(dict.fromkeys(value for value in values if isinstance(value, int) and value > 1))


def list_nonlinear_variables(context: GoalContext) -> list[Term]:
    products = [
        term
        for term in context.terms.select_subterms(terms.MUL, terms.POW)
        if all(map(terms.collect_locals, term.args[: 1 + (term.head == terms.MUL)]))
    ]
    variables = {x: None for term in products for x in terms.collect_locals(term)}
    return [variable for variable in variables if variable.type in terms.DISCRETE_TYPES]


def list_residues(context: GoalContext, variable: Term, modulus: int) -> list[int]:
    """Those that hypotheses of the form `x % m = c` allow."""
    conditions = [
        term
        for _, term in context.terms.select_conjuncts(terms.EQ)
        if term.args[0].head == terms.MOD
        and term.args[0].args[0] == variable
        and modulus % (terms.get_natural(term.args[0].args[1]) or modulus + 1) == 0
    ]
    return [
        residue
        for residue in range(modulus)
        if all(evaluate_term(term, {variable: residue}) is not False for term in conditions)
    ]


def format_residue_split(variable: Term, modulus: int, residues: Sequence[int], k: str) -> str:
    cases = [f"{variable.text} = {modulus} * {k}" + f" + {r}" * bool(r) for r in residues]
    return (
        f"obtain ⟨{k}, {' | '.join(['rfl'] * len(cases))}⟩ : ∃ {k}, {' ∨ '.join(cases)} := "
        f"⟨{variable.text} / {modulus}, by omega⟩"
    )


def is_polynomial_node(term: Term) -> bool:
    if term.head == terms.POW:
        return term.args[1].head == "number"
    heads = ("local", "number", terms.ADD, terms.MUL, terms.NEG)
    return term.head in heads or (term.head, term.type) == (terms.SUB, "ℤ")


def find_obstructions(context: GoalContext, variables: Sequence[Term]) -> Iterator[int]:
    """The moduli at which an equation among the hypotheses has no solution."""
    equations = [
        term
        for _, term in context.terms.select_conjuncts(terms.EQ)
        if all(
            map(
                is_polynomial_node, (t for side in term.args for t in terms.generate_subterms(side))
            )
        )
    ]
    for modulus in range(2, 10):
        for equation in equations:
            difference = Term(terms.SUB, "", "ℤ", equation.args)
            points = product(range(modulus), repeat=len(variables))
            values = (
                evaluate_term(difference, dict(zip(variables, p, strict=True))) for p in points
            )
            if all(isinstance(value, int) and value % modulus for value in values):
                yield modulus


def generate_polynomial_residues(context: GoalContext) -> Iterator[str]:
    """Each residue class turns a polynomial congruence into one that is linear in its monomials."""
    variables, moduli = list_nonlinear_variables(context), list_moduli(context)
    if not 1 <= len(variables) <= 3:
        return
    names = context.create_fresh_names(["k", "m", "j"])
    candidates = [*islice(find_obstructions(context, variables), 1), *moduli[:1], lcm(*moduli)]
    for modulus in dict.fromkeys(m for m in candidates if 1 < m <= MAX_CASES):
        residues = [list_residues(context, variable, modulus) for variable in variables]
        if 0 < prod(map(len, residues)) <= MAX_RESIDUE_CASES:
            splits = map(format_residue_split, variables, repeat(modulus), residues, names)
            yield "\nall_goals ".join([*splits, "(ring_nf at *; omega)"])


def generate_exponent_residues(context: GoalContext) -> Iterator[str]:
    """A split of an exponent by the period of the goal's powers, modulo its first modulus."""
    powers = [
        (base, term.args[1])
        for term in context.terms.select_subterms(terms.POW)
        if (base := terms.get_natural(term.args[0])) and term.args[1].head == "local"
    ]
    if not powers or not (moduli := list_moduli(context)):
        return
    (k, name), exponent = context.create_fresh_names(["k", "h"]), powers[0][1]
    bases = list(dict.fromkeys(base for base, other in powers if other == exponent))
    for modulus in moduli[:2]:
        periods = (n for n in range(1, 13) if all(pow(base, n, modulus) == 1 for base in bases))
        if (period := next(periods, 1)) > 1:
            facts = " ∧ ".join(f"({base} ^ {period}) ^ {k} % {modulus} = 1" for base in bases)
            yield "\n".join(
                [
                    format_residue_split(exponent, period, range(period), k),
                    "all_goals",
                    f"  have {name} : {facts} := by norm_num [Nat.pow_mod]",
                    "  simp only [pow_add, pow_mul] at *",
                    "  omega",
                ]
            )


def find_stated_ranges(context: GoalContext) -> dict[Term, range]:
    """The values of each integer variable that hypotheses bound by numerals."""
    lower: dict[Term, int] = {}
    upper: dict[Term, int] = {}
    for _, term in context.terms.hypotheses:
        if term.head in (terms.LE, terms.LT) and term.args[0].type in terms.DISCRETE_TYPES:
            (left, right), gap = term.args, term.head == terms.LT
            if left.head == "local" and isinstance(value := evaluate_term(right), int):
                upper[left] = min(value - gap, upper.get(left, value))
            if right.head == "local" and isinstance(value := evaluate_term(left), int):
                lower[right] = max(value + gap, lower.get(right, value))
    return {
        variable: range(start, min(bound, start + MAX_CASES) + 1)
        for variable, bound in upper.items()
        if variable in lower or variable.type == "ℕ"
        for start in [lower.get(variable, 0)]
        if bound - start < MAX_CASES
    }


def list_case_splits(context: GoalContext) -> list[tuple[str, int]]:
    """Splits on the one, two or three variables with the fewest values, with their case counts."""
    ranges = sorted(find_stated_ranges(context).items(), key=lambda item: len(item[1]))[:3]
    splits = [
        (
            " <;> ".join(f"interval_cases {variable.text}" for variable, _ in ranges[:count]),
            prod(len(values) for _, values in ranges[:count]),
        )
        for count in range(1, len(ranges) + 1)
    ]
    return [(tactic, case_count) for tactic, case_count in splits if case_count <= MAX_CASES]


def generate_bounded_proofs(context: GoalContext) -> Iterator[str]:
    splits = list_case_splits(context)
    return (f"{split} <;> {tactic}" for tactic in _CASE_TACTICS for split, _ in splits)


def generate_bounded_splits(context: GoalContext) -> list[str]:
    return [split for split, count in list_case_splits(context)[:1] if count <= MAX_OPEN_CASES]


RULES = [
    *(
        create_rule(rule_id, generate, cost=CostClass.COMPUTED)
        for rule_id, generate in [
            ("polynomial residues", generate_polynomial_residues),
            ("exponent residues", generate_exponent_residues),
            ("bounded cases", generate_bounded_proofs),
        ]
    ),
    create_rule("interval_cases", generate_bounded_splits, has_numbers, step_cost=0.7),
]
