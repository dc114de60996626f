"""The statements of one goal, and the queries that several rules make of them."""

from dataclasses import dataclass
from functools import cached_property

from leantraj.core.goal import GoalInfo, Term
from leantraj.prover.algebra import terms
from leantraj.prover.algebra.sampling import is_refuted

_ARITHMETIC_HEADS = (terms.ADD, terms.SUB, terms.MUL, terms.DIV, terms.POW, terms.MOD, "number")


@dataclass(frozen=True)
class GoalTerms:
    goal: GoalInfo

    @cached_property
    def target(self) -> Term:
        return self.goal.target or Term("?")

    @cached_property
    def hypotheses(self) -> list[tuple[str, Term]]:
        """The accessible ones with their names, in the order of the context."""
        return [(name, term) for name, term in self.goal.statements if name != "*"]

    @cached_property
    def conjuncts(self) -> list[tuple[str, Term]]:
        """The hypotheses, with each conjunction split into its projections."""
        return [pair for n, term in self.hypotheses for pair in terms.split_conjunction(term, n)]

    @cached_property
    def statements(self) -> list[Term]:
        return [self.target, *(term for _, term in self.goal.statements)]

    @cached_property
    def subterms(self) -> list[Term]:
        """The distinct subterms outside all binders, those of the target first."""
        walks = (terms.generate_subterms(term, enter_binders=False) for term in self.statements)
        return list({term: None for walk in walks for term in walk})

    @cached_property
    def heads(self) -> frozenset[str]:
        """The heads of all subterms, also of those under binders."""
        return frozenset(t.head for term in self.statements for t in terms.generate_subterms(term))

    @cached_property
    def has_numbers(self) -> bool:
        """Whether it imports Mathlib's arithmetic and computes with a concrete type of numbers."""
        return "linarith" in self.goal.keywords and any(
            term.head in _ARITHMETIC_HEADS
            and (term.type in terms.NUMBER_TYPES or term.type.startswith("ZMod "))
            for statement in self.statements
            for term in terms.generate_subterms(statement)
        )

    @cached_property
    def is_arithmetic(self) -> bool:
        """Whether it is about numbers alone, without the user's definitions or a type class."""
        return (
            self.has_numbers
            and not any(definition.is_in_file for definition in self.goal.definitions)
            and not any(local.is_instance and local.head != "Fintype" for local in self.goal.locals)
        )

    def select_subterms(self, *heads: str) -> list[Term]:
        return [term for term in self.subterms if term.head in heads]

    def select_conjuncts(self, *heads: str) -> list[tuple[str, Term]]:
        return [(proof, term) for proof, term in self.conjuncts if term.head in heads]

    def is_refuted(self, statement: Term) -> bool:
        """Whether sampled values satisfy the hypotheses and not `statement`."""
        return is_refuted(self.statements[1:], statement)
