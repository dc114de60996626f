"""Text edits that need no Lean."""

import random

import pytest

from leantraj.lean.protocol import SyntaxNode
from leantraj.prover.script.diff import restore_line_ends
from leantraj.prover.script.splices import apply_splices, replace_steps

SEPARATORS = ["\n  ", "; ", " -- note{}\n  ", "\n  -- note{}\n  ", "\n\n  ", " /- note{} -/\n  "]


@pytest.mark.parametrize("replacement", ["", "new", "new\nnew"])
def test_replaced_steps_vanish_and_comments_stay(replacement):
    generator = random.Random(0)
    for _ in range(300):
        text, steps = "example : True := by\n  ", []
        for index in range(count := generator.randint(2, 6)):
            text += generator.choice(SEPARATORS).format(index) if index else ""
            steps.append(SyntaxNode("tactic", len(text), len(text) + 5, ()))
            text += f"step{index}"
        first = generator.randrange(count)
        stop = generator.randint(first + 1, count - (not first and not replacement))
        edited = apply_splices(
            text + "\n", replace_steps(text + "\n", steps, first, stop, replacement)
        )
        words = edited.replace(";", " ").split()
        expected = [f"step{index}" for index in range(count)]
        expected[first:stop] = replacement.split()
        assert [word for word in words if word.startswith(("step", "new"))] == expected, text
        assert edited.count("note") == text.count("note"), text
        for line in edited.split("\n")[1:]:
            code = line.partition("--")[0].partition("/-")[0].rstrip()
            assert not code or (code[:2] == "  " and code[2].isalpha() and code[-1] != ";"), edited
            assert "step" not in line.partition("--")[2], edited


def test_new_lines_get_usual_line_end():
    assert restore_line_ends("a\r\nb\nc\r\nd", "a\nb\nx\ny\nd") == "a\r\nb\nx\r\ny\r\nd"
