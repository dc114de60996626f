"""Edits that exchange a tactic for its current spelling, or for a close relative."""

import re
from collections.abc import Iterator, Sequence

from leantraj.lean.protocol import SyntaxNode
from leantraj.prover.script.repair.failure import PLACEHOLDER, Edit, Failure
from leantraj.prover.script.splices import Splice, get_column, replace_node
from leantraj.prover.script.syntax import list_operands, list_tokens

#: Spellings that Lean or Mathlib no longer accepts, each with its replacement.
OLD_SYNTAX = (
    (r"\bsimp(_all)?_arith(!?)", r"simp\1\2 +arith +decide"),
    (r"\bdecide!", "decide +kernel"),
    (r"\(config := \{ *(\w+) := true *\}\)", r"+\1"),
    (r"([∑∏] ?(?:\([^()]*\)|[^\s,]+(?: : \S+)?)) in ", r"\1 ∈ "),
    (r"\b(λ|fun) ([^,=↦⟨]+),", r"fun \2 =>"),
    (r"\brw (?!\[|\()((?:← ?)?[\w.']+)", r"rw [\1]"),
    (r"(?m)(?<=[\w\])⟩]),[ ]*$", ""),
    (r"\brefl\b", "rfl"),
    (r"\breflexivity\b", "rfl"),
    (r"\bassume\b", "intro"),
    (r"\bhave (?=\(\w+ [\w' ]+\))", "have this "),
    (r"\blibrary_search\b", PLACEHOLDER),
    (r"\bsplit_ifs\b(?! (?:at|with))", "repeat' split"),
    (r"\bby_contra'", "by_contra!"),
    (r"\brefine'", "refine"),
    (r"\bext1\b", "ext"),
    (r"\bcases' (.+?) with (\S+) (\S+)", r"obtain ⟨\2, \3⟩ := \1"),
    (r"\bcases' (.+?) with (\S+) (\S+)", r"rcases \1 with \2 | \3"),
    (r"\bcases'? (\S+) with ([^\s|]+) ([^\s|]+)", r"obtain ⟨\2, \3⟩ := \1"),
    (r"\bcases'", "cases"),
    (r"\binduction'(?= \S+\s*(?:$|\n|<;>))", "induction"),
    (r"\btermination_by \w+(?: \w+)* =>", "termination_by"),
)
_SIMP_FLAGS = ("+arith", "+decide", "+contextual", "+zetaDelta", "+instances")
#: For a keyword, the texts that can stand in its place.
RELATIVES = {
    "simp": ("simp_all", "simp!", *(f"simp {flag}" for flag in _SIMP_FLAGS)),
    "simp_all": ("simp", *(f"simp_all {flag}" for flag in _SIMP_FLAGS)),
    "dsimp": ("simp", "dsimp +instances"),
    "rw": ("simp only", "rewrite", "erw", "simp", "simp_all only"),
    "rwa": ("rw", "simpa only", "simpa"),
    "rewrite": ("rw", "simp only"),
    "erw": ("rw", "simp only"),
    "exact": ("apply", "simpa using", "exact_mod_cast", "refine"),
    "apply": ("simpa using", "exact", "refine"),
    "refine": ("apply", "exact"),
    "using": ("using!",),
    "only": ("",),
    "rfl": ("simp", "decide", "trivial", "simp_all", "grind"),
    "omega": ("lia", "grind", "simp_all <;> omega"),
    "decide": ("simp", "decide +kernel", "rfl"),
    "assumption": ("simp_all", "trivial", "grind"),
    "contradiction": ("simp_all", "omega", "grind"),
    "trivial": ("simp_all", "grind"),
    "grind": ("grind +locals", "simp_all <;> grind"),
    "linarith": ("nlinarith", "omega", "grind"),
    "ring": ("ring_nf", "grind"),
    "congr": ("congr 1", "congr 2"),
    "all_goals": ("all_goals try", "any_goals"),
    "<;>": ("<;> try",),
}
_TRANSPARENCY = "set_option backward.isDefEq.respectTransparency false in "


def generate_syntax_edits(failure: Failure) -> Iterator[Edit]:
    """Lean has no tree for text that does not parse, so these edits are of the error's lines."""
    text, position = failure.command.text, failure.error.start
    line_start = position - get_column(text, position)
    previous_start = text.rfind("\n", 0, max(line_start - 1, 0)) + 1
    line_stop = len(text[:position]) + len(text[position:].partition("\n")[0])
    for pattern, replacement in OLD_SYNTAX:
        for match in re.compile(pattern).finditer(text, previous_start, line_stop):
            yield Edit("syntax", [Splice(*match.span(), match.expand(replacement))], 0.2)
    if failure.error.kind == "syntax":
        yield from _cut_lines(text, line_start, 1.0)
        yield from _cut_lines(text, previous_start, 2.0)


def _cut_lines(text: str, line_start: int, cost: float) -> Iterator[Edit]:
    """The placeholder for a line with its continuation, for its block, and for all that follows.

    A line in column 0 may be another command, so the cut ends before it.
    """
    line = text[line_start:].partition("\n")[0]
    opening = re.match(r"(?:.*(?:\bby|=>) (?=\S)| +(?:· )*)", line)
    indentation = len(line) - len(line.lstrip(" ·"))
    for start in dict.fromkeys([opening.end() if opening else 0, indentation]):
        for width in (indentation + 1, indentation, 1):
            extent = re.compile(rf".*(?:\n+ {{{max(width, 1)},}}\S.*)*").match(text, line_start)
            if start and extent:
                total = cost + 0.4 * extent[0].count("\n") + 0.3 * (start == indentation)
                yield Edit("syntax", [Splice(line_start + start, extent.end(), PLACEHOLDER)], total)


def generate_relatives(text: str, nodes: Sequence[SyntaxNode]) -> Iterator[list[Splice]]:
    tokens = [node for node in nodes if node.kind == "atom"]
    for token in tokens:
        for replacement in RELATIVES.get(text[token.start : token.stop], ()):
            start = token.start - (not replacement)
            yield [Splice(start, token.stop, replacement)]
    for node in nodes:
        if node.kind == "tactic_<;>_":
            yield [Splice(list_operands(node)[0].stop, node.stop)]


def generate_tactic_edits(failure: Failure) -> Iterator[Edit]:
    for splices in generate_relatives(failure.command.text, failure.nodes):
        yield failure.create_edit("tactic", splices, 1.2)


def generate_compatibility_edits(failure: Failure) -> Iterator[Edit]:
    """Lean's switch for its former unification, which Mathlib's own updates use."""
    if failure.step and "\n" not in (text := failure.command.get_text(failure.step)):
        first_token = list_tokens([failure.step])[0]
        column = get_column(failure.command.text, first_token.start)
        wrapped = f"({_TRANSPARENCY.rstrip()}\n{' ' * (column + 2)}{text})"
        yield failure.create_edit("option", [replace_node(failure.step, wrapped)], 2.0)
