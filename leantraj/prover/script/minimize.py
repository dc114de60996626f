"""Removing the steps and lemmas that a proof does not need."""

import re
import time
from collections.abc import Callable, Iterator
from dataclasses import replace

from leantraj.lean.checker import Checker
from leantraj.lean.protocol import LimitedTactic, TacticResult
from leantraj.prover.retrieval.templates import split_items
from leantraj.prover.script.tree import HOLE, ProofTree

_LIST = re.compile(r"(?<=[\w?]) \[([^\[\]]*)\]")
_COMBINATOR = re.compile(r"(all_goals|any_goals|try|repeat'?|focus) ")
_ACCEPTS_ARMS = re.compile(r"(induction|cases) (?!.*(<;>|;| with))")
_TACTIC_START = re.compile(r"\n(?=[^\s·|])")
_FLEXIBLE = re.compile(r"simp(_all)?(?![\w?]| only|.*\) only)")
_FACT_NAME = re.compile(r"have (\S+) ")
_TERM_FACT = re.compile(r"have (\S+) := (.*)")
_FLAGS = (" +lax", " +locals", " +kernel", " (disch := positivity)", " (disch := omega)")
_SIMPLER_TACTICS = {"ac_rfl": "rfl", "bv_omega": "omega", "simp [*]": "simp"}
#: How many shorter forms of a suggestion are tried.
MAX_ATTEMPTS = 8

type TreeEdit = Callable[[Checker, ProofTree], Iterator[ProofTree]]


def generate_shorter_tactics(tactic: str) -> Iterator[str]:
    """`tactic` simplified or with fewer lemmas, the largest reductions first."""
    if tactic in _SIMPLER_TACTICS:
        yield _SIMPLER_TACTICS[tactic]
    if combinator := _COMBINATOR.match(tactic):
        yield tactic[combinator.end() :]
    if " <;> " in tactic:
        yield tactic.rpartition(" <;> ")[0]
    for match in _LIST.finditer(tactic):
        items = split_items(match[1])
        half, quarter = len(items) // 2, len(items) // 4
        ranges = [(half, len(items)), (0, half)] if len(items) > 3 else []
        ranges += [(n * quarter, (n + 1) * quarter) for n in (3, 2, 1, 0) if quarter > 1]
        ranges += [(index, index + 1) for index in reversed(range(len(items)))]
        for start, stop in ranges:
            kept = items[:start] + items[stop:]
            arguments = f" [{', '.join(kept)}]" if kept else ""
            yield tactic[: match.start()] + arguments + tactic[match.end() :]
    yield from (tactic.replace(flag, "") for flag in _FLAGS if flag in tactic)


def minimize_tactic(checker: Checker, closing: TacticResult) -> TacticResult:
    """A closing tactic with a long list of lemmas, shortened as far as a few attempts allow."""
    limit = 2 * closing.heartbeats + 100

    def try_variant(tactic: str) -> TacticResult:
        result = checker.run_tactic(tactic, limit)
        return result if result.closes else closing

    tried: set[str] = set()
    while len(tried) < MAX_ATTEMPTS and (
        closing.tactic.count(",") > 2
        or closing.tactic in _SIMPLER_TACTICS
        or " <;> " in closing.tactic
    ):
        variant = next(
            (t for t in generate_shorter_tactics(closing.tactic) if t not in tried), None
        )
        if variant is None:
            break
        tried.add(variant)
        closing = try_variant(variant)
    return (
        try_variant(closing.tactic.replace(" +lax", "")) if " +lax" in closing.tactic else closing
    )


def minimize_proof(checker: Checker, tree: ProofTree) -> ProofTree:
    """`tree`, which proves the only goal of `checker`, made fit for review until its deadline.

    Unneeded steps and lemmas are dropped first, and then the remaining steps are made robust.
    """
    tree = _split_lines(tree)
    result = checker.run_tactic(tree.format())
    limit = 2 * result.heartbeats + 500
    for edit in (_drop_step, _shorten_step, _stabilize_step, _add_arms) if result.closes else ():
        tree = _edit_tree(checker, tree, edit, limit)
    return tree


def _split_lines(tree: ProofTree) -> ProofTree:
    """`tree` with a node for each tactic of a step that has several."""
    if HOLE in tree.tactic:
        tree = ProofTree(replace(tree, renaming="").format(), (), tree.renaming)
    *leading, last = _TACTIC_START.split(tree.tactic)
    tree = replace(tree, children=tuple(map(_split_lines, tree.children)))
    node = replace(tree, tactic=last, renaming="")
    for tactic in reversed(leading):
        node = ProofTree(tactic, (node,))
    return replace(node, renaming=tree.renaming)


def _edit_tree(checker: Checker, tree: ProofTree, edit: TreeEdit, limit: int) -> ProofTree:
    """Apply the first variant that still proves the goal, until none does, from the root down."""
    if time.monotonic() > checker.deadline:
        return tree
    renamed = checker.apply_tactic(tree.renaming) if tree.renaming else checker
    tried = {tree.format()}
    while variants := [v for v in edit(renamed, tree) if v.format() not in tried]:
        tactics = [LimitedTactic(variant.format(), limit) for variant in variants]
        results = checker.run_tactics(tactics, stop_when_closed=True)
        tried.update(tactic.tactic for tactic in tactics[: len(results)])
        if results[-1].closes and not results[-1].goals:
            tree = variants[len(results) - 1]
            renamed = checker.apply_tactic(tree.renaming) if tree.renaming else checker
    # A step that works only without the renaming is no prefix of its children.
    if not tree.children or renamed.run_tactic(tree.tactic).status != "ok":
        return tree
    indices = range(len(tree.children)) if len(tree.children) > 1 else [None]
    children = (
        _edit_tree(renamed.apply_tactic(tree.tactic, index), child, edit, limit)
        for index, child in zip(indices, tree.children, strict=True)
    )
    return replace(tree, children=tuple(children))


def _drop_step(_checker: Checker, tree: ProofTree) -> Iterator[ProofTree]:
    """The proof without its first step, and without those that only rewrite what that adds."""
    if len(tree.children) == 1:
        child = tree.children[0]
        renaming = tree.renaming or child.renaming
        name, rest = _FACT_NAME.match(tree.tactic), child
        while name and len(rest.children) == 1 and _uses_only(rest.tactic, name[1]):
            rest = rest.children[0]
        yield replace(rest, renaming=renaming or rest.renaming)
        # A fact that is only destructured needs no name.
        if (fact := _TERM_FACT.fullmatch(tree.tactic)) and child.tactic.endswith(f":= {fact[1]}"):
            tactic = child.tactic.removesuffix(fact[1]) + fact[2]
            yield replace(child, tactic=tactic, renaming=renaming)


def _uses_only(tactic: str, name: str) -> bool:
    return tactic in (f"norm_num at {name}", f"rw [{name}] at *")


def _shorten_step(_checker: Checker, tree: ProofTree) -> Iterator[ProofTree]:
    return (replace(tree, tactic=text) for text in generate_shorter_tactics(tree.tactic))


def _stabilize_step(checker: Checker, tree: ProofTree) -> Iterator[ProofTree]:
    """The forms that Mathlib's linters ask for: no needless `<;>`, and no nonterminal `simp`."""
    first, combinator, rest = tree.tactic.partition(" <;> ")
    if combinator and not tree.has_arms and len(checker.run_tactic(first).goals) == 1:
        yield ProofTree(first, (replace(tree, tactic=rest, renaming=""),), tree.renaming)
    elif tree.children and not combinator and (match := _FLEXIBLE.match(tree.tactic)):
        result = checker.run_tactic(f"{match[0]}?{tree.tactic[match.end() :]}")
        if result.status == "ok" and " only" in result.tactic:
            yield replace(tree, tactic=" ".join(result.tactic.split()))


def _add_arms(_checker: Checker, tree: ProofTree) -> Iterator[ProofTree]:
    has_distinct_children = len({child.format() for child in tree.children}) > 1
    if not tree.has_arms and has_distinct_children and _ACCEPTS_ARMS.match(tree.tactic):
        yield replace(tree, has_arms=True)
