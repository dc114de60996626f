"""The structured goal that Lean supplies to rules, retrieval and search."""

from typing import Literal

from msgspec import Struct


class GoalSummary(Struct, frozen=True, kw_only=True):
    """The part of a goal that is computed for the result of every candidate."""

    #: The goal as Lean prints it, for people and for delta tokens.
    text: str
    #: Its identity: a hash of its terms and accessible names. Goals can print alike and differ.
    key: int = 0
    #: The same hash without the names, so it is equal for goals that differ by a renaming.
    shape: int = 0
    #: The last part of its `case` tag.
    tag: str = ""
    #: False for a goal that waited behind the main one and is unchanged.
    is_new: bool = True
    is_data: bool = False
    has_metavariables: bool = False
    has_inaccessible_names: bool = False


class Term(Struct, frozen=True, cache_hash=True):
    """A statement or a value, with its explicit arguments. `≥`, `>` and `≠` are unfolded."""

    #: A constant's full name, `number`, `local`, `apply` (a local or bundled function, which is
    #: the first argument), `→`, or `?` for any other term. `∀`, `∀ implicit` and `fun` have their
    #: variable and their body as arguments.
    head: str
    #: Source text. Empty for operators and binders, and for a term that cannot be written.
    text: str = ""
    #: Source text, except for `→`, which stands for every function type.
    type: str = "Prop"
    args: tuple[Term, ...] = ()


class Local(Struct, frozen=True, kw_only=True):
    #: As source text. For an inaccessible name, the part before `✝`.
    name: str
    is_accessible: bool
    is_instance: bool
    is_proof: bool
    is_in_target: bool
    #: The constant at the head of its type, or `∀`.
    head: str
    #: For an equation, the constants at the heads of its sides.
    side_heads: tuple[str, ...]
    #: For a proof of `0 < x` or `0 ≤ x`.
    sign: Literal["positive", "nonnegative"] | None
    #: The locals that occur in its type.
    dependencies: tuple[str, ...]
    #: None unless its type is inductive.
    constructor_count: int | None
    is_recursive: bool


class Definition(Struct, frozen=True, kw_only=True):
    name: str
    #: A `predicate` is an inductive one.
    kind: Literal["function", "recursive", "predicate"]
    is_in_target: bool
    is_in_file: bool
    #: The accessible locals whose types mention it.
    locals: tuple[str, ...]


class Premise(Struct, frozen=True, kw_only=True):
    #: As it can be written at the goal.
    name: str
    full_name: str
    #: `about` is for a lemma that only shares symbols with the goal.
    use: Literal["apply", "rewrite", "reverse", "about"]
    #: The hypothesis that it matches. Empty for the target.
    location: str
    #: How many symbols of its pattern matched.
    matched_count: int
    #: How many of its constants the goal has, and how many it lacks.
    shared_count: int
    foreign_count: int
    hypothesis_count: int
    #: How many lemmas have a pattern with the same head.
    bucket_size: int
    is_in_file: bool
    #: How many of the file's lemmas stand between it and the goal. 0 for an imported one.
    age: int
    #: How many leading components its module's name shares with the current module's.
    module_proximity: int
    is_simp: bool
    #: The share of its symbols that the goal has, weighted by their rarity. From 0 to 1.
    relevance: float = 0.0


class GoalInfo(GoalSummary, frozen=True, kw_only=True):
    """The whole goal, which is computed when candidates are generated for it."""

    #: The constant at the head of the target, or `∀`.
    head: str = ""
    #: The constants at the heads of the target's subterms.
    symbols: tuple[str, ...] = ()
    locals: tuple[Local, ...] = ()
    definitions: tuple[Definition, ...] = ()
    #: The names of the target's leading binders. Empty for an anonymous one.
    binders: tuple[str, ...] = ()
    #: The conditions of its `if`s, and the terms that it matches on.
    conditions: tuple[str, ...] = ()
    scrutinees: tuple[str, ...] = ()
    #: Terms of the type that an existential target asks for.
    witnesses: tuple[str, ...] = ()
    #: The other theorems of the same command: `where` helpers and `mutual` siblings.
    helpers: tuple[str, ...] = ()
    premises: tuple[Premise, ...] = ()
    #: The target, and each hypothesis with its name or `*`. These and `keywords` are optional.
    target: Term | None = None
    statements: tuple[tuple[str, Term], ...] = ()
    #: The first words of the tactics that are imported.
    keywords: frozenset[str] = frozenset()
