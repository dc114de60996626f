"""The computer algebra, on random terms and without Lean."""

import random
from fractions import Fraction

from leantraj.core.goal import GoalInfo, Term
from leantraj.lean.protocol import GoalLocation
from leantraj.prover.algebra import terms
from leantraj.prover.algebra.certificates import CertificateSearch
from leantraj.prover.algebra.evaluation import evaluate_term
from leantraj.prover.algebra.ideal import find_cofactors
from leantraj.prover.algebra.polynomials import PolynomialRing
from leantraj.prover.context import GoalContext
from leantraj.prover.forward.screening import generate_new_facts
from leantraj.prover.retrieval.proof_index import ProofIndex, ProofIndexes
from leantraj.prover.rules.registry import list_direct_rules

RING_OPERATIONS = (terms.ADD, terms.SUB, terms.MUL)
FUNCTIONS = {
    "ℝ": ["abs", "Real.sqrt", "Real.log", "Real.exp", "Real.sin", terms.NEG, terms.INV],
    "ℤ": ["abs", terms.NEG],
    "ℕ": ["abs", "Nat.factorial", "Nat.sqrt"],
}


def create_term(generator, depth, type_name="ℝ", operations=RING_OPERATIONS, functions=()):
    if not depth or generator.random() < 0.2:
        text = generator.choice(["x", "y", "x", "y", "0", "1", "2", "3", "12"])
        return Term("number" if text.isdecimal() else "local", text, type_name)
    if "abs" in functions and generator.random() < 0.3:
        arguments = [create_term(generator, 1, type_name) for _ in range(generator.randrange(3))]
        return Term("apply", "f _", type_name, (Term("local", "f", "→"), *arguments))
    head = generator.choice([*operations, *operations, *functions])
    arity = 1 if head in functions else 2
    arguments = [
        create_term(generator, depth - 1, type_name, operations, functions) for _ in range(arity)
    ]
    return Term(head, f"{head} _" * (head in functions), type_name, tuple(arguments))


def test_polynomials_keep_the_value_of_a_term():
    generator = random.Random(0)
    for _ in range(200):
        term, ring = create_term(generator, 4), PolynomialRing("ℝ")
        values = {
            Term("local", name, "ℝ"): Fraction(generator.randrange(-9, 9), 7) for name in "xy"
        }
        expanded = ring.create_term(ring.convert_term(term))
        assert evaluate_term(expanded, values) == evaluate_term(term, values) is not None


def test_printed_terms_have_the_right_parentheses():
    generator = random.Random(0)
    for _ in range(200):
        term = create_term(generator, 4, functions=[terms.NEG])
        expected = evaluate_term(term, {Term("local", "x", "ℝ"): 5, Term("local", "y", "ℝ"): 7})
        assert eval(terms.format_term(term), {"x": 5, "y": 7}) == expected


def test_division_and_subtraction_are_those_of_lean():
    def evaluate(head, type_name, *values):
        numbers = tuple(terms.create_number(value, type_name) for value in values)
        return evaluate_term(Term(head, "", type_name, numbers))

    assert [evaluate(terms.DIV, "ℤ", a, b) for a, b in [(-7, 2), (7, -2), (7, 0)]] == [-4, -3, 0]
    assert (evaluate(terms.MOD, "ℤ", -7, -2), evaluate(terms.SUB, "ℕ", 2, 7)) == (1, 0)


def test_cofactors_give_the_target():
    generator = random.Random(0)
    for _ in range(30):
        ring = PolynomialRing("ℝ")
        p, q, a, b = (ring.convert_term(create_term(generator, 2)) for _ in range(4))
        if not (p.is_zero() or q.is_zero()):
            first, second = find_cofactors(a * p + b * q, [p, q], extra_degree=4)
            assert first * p + second * q == a * p + b * q


def test_sums_of_squares_get_certificates_and_false_claims_none():
    generator, ring = random.Random(0), PolynomialRing("ℝ")
    x, y = (ring.convert_term(Term("local", name, "ℝ")) for name in "xy")
    for _ in range(20):
        # Each base is 0 at one point, so the inequality is tight.
        u, v = x - generator.randrange(-2, 3), y - generator.randrange(-2, 3)
        weights = [generator.choices([-2, -1, 1, 2, 3], k=3) for _ in range(2)]
        total = ring.create_term(sum((a * u + b * v + c * u * v) ** 2 for a, b, c in weights))
        for bound, is_true in ((0, True), (Fraction(1, 10), False)):
            target = terms.create_relation(terms.LE, terms.create_number(bound, "ℝ"), total)
            search = CertificateSearch("ℝ", [], target, "h")
            assert bool(search.find_tactic(0, is_semidefinite=True)) == is_true, weights


def test_rules_accept_any_statement():
    generator, tactic_count = random.Random(0), 0
    keywords = frozenset(
        {"norm_num", "linarith", "have", "obtain", "refine", "exact", "rw", "simp"}
    )

    def create_statement(type_name, depth=2):
        head = generator.choice(
            [terms.EQ, terms.LE, terms.LT, terms.DVD] * 2
            + ["Not", "Or", "∀", "Exists"] * bool(depth)
        )
        variable = Term("local", "y", type_name)
        if head in ("Not", "Or", "∀", "Exists"):
            first, second = (create_statement(type_name, depth - 1) for _ in range(2))
            arguments = {"Not": (first,), "Or": (first, second), "∀": (variable, first)}
            return Term(
                head, args=arguments.get(head) or (Term("fun", "", "→", (variable, first)),)
            )
        operations = (*RING_OPERATIONS, terms.DIV, terms.POW, terms.MOD)
        sides = [
            create_term(generator, 2, type_name, operations, FUNCTIONS[type_name]) for _ in "ab"
        ]
        return Term(
            head,
            args=(
                sides[0],
                generator.choice([*sides[1:] * 20, Term("number", "9" * 5000, type_name)]),
            ),
        )

    for _ in range(120):
        type_name = generator.choice(list(FUNCTIONS))
        statements = tuple(
            (f"h{n}", create_statement(type_name)) for n in range(generator.randrange(3))
        )
        goal = GoalInfo(
            text="", target=create_statement(type_name), statements=statements, keywords=keywords
        )
        context = GoalContext(
            None, GoalLocation(""), ProofIndexes(ProofIndex(), ProofIndex()), goal
        )
        tactics = [c.tactic for rule in list_direct_rules(0) for c in rule.propose(context)]
        tactic_count += len(tactics) + len(list(generate_new_facts(context)))
    assert tactic_count > 300
