"""A language model's raw text as a tactic script. Lean's parser decides where its tactics are."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from leantraj.lean.checker import Checker
from leantraj.lean.protocol import ParseScript, Script, ScriptStep
from leantraj.prover.script.splices import get_dedented_text

MAX_DRAFT_CHARACTERS = 200_000
_FENCE = re.compile(r"^[ \t]*```([\w-]*)[ \t]*$|```[ \t]*\Z", re.MULTILINE)
_REASONING = re.compile(r"\A.*</think>", re.DOTALL)
_COMMENT = re.compile(r"/-.*?-/|--[^\n]*", re.DOTALL)
_DECLARATION = re.compile(r"^(?:theorem|lemma|example)\b", re.MULTILINE)
_PREAMBLE = re.compile(r"(?:\s*(?:import|open|set_option)\b[^\n]*)*\s*")
_MAX_RETRIES = 4


@dataclass(frozen=True)
class Draft:
    text: str
    #: The leading tactics that parse.
    steps: tuple[ScriptStep, ...] = ()
    #: The syntax error after them, or nothing.
    error: str = ""
    #: Why it is no proof of the statement, whatever its tactics do.
    rejection_reason: str = ""

    def get_text(self, step: ScriptStep, stop: int | None = None) -> str:
        """The text of `step`, up to `stop`, with its first line in column 0."""
        return get_dedented_text(self.text, step.start, stop or step.stop)


def parse_draft(checker: Checker, raw_text: str, statement: str | None = None) -> Draft:
    """`raw_text` may repeat a theorem's statement, which must be `statement` if that is given."""
    if len(raw_text) > MAX_DRAFT_CHARACTERS:
        return Draft("", rejection_reason=f"it has over {MAX_DRAFT_CHARACTERS:,} characters")
    for code in list_code_blocks(raw_text):
        draft = _parse_code(checker, code, statement)
        if draft.steps and not draft.error:
            break
    return draft


def _parse_code(checker: Checker, code: str, statement: str | None) -> Draft:
    code, reason = _remove_statement(code, statement)
    if reason:
        return Draft(code, rejection_reason=reason)
    attempts = []
    for text in _generate_indentations(code):
        script = checker.send_request(ParseScript(text))
        attempts.append((script.stop - len(text), text, script))
        if not script.error or script.has_command:
            break
    _, text, script = max(attempts, key=lambda attempt: attempt[0])
    if script.has_command:
        command = text[script.stop :].split()[0]
        return Draft(text, rejection_reason=f"the command `{command}` follows the proof")
    return Draft(text, _find_leading_steps(checker, text, script), script.error)


def list_code_blocks(raw_text: str) -> list[str]:
    """The text up to a closing fence, the last fenced block, or both where a fence is ambiguous."""
    text = _REASONING.sub("", raw_text.removeprefix("\ufeff").replace("\r\n", "\n"))
    fences = list(_FENCE.finditer(text))
    if not fences:
        return [text]
    before = text[: fences[0].start()]
    leading = [before] if before.strip() and not fences[0][1] else []
    has_bare_pair = len(fences) > 1 and not fences[1][1]
    if leading and not has_bare_pair:
        return leading
    index = (len(fences) - 1) // 2 * 2
    stop = fences[index + 1].start() if index + 1 < len(fences) else len(text)
    return [*leading, text[fences[index].end() + 1 : stop]]


def _remove_statement(code: str, statement: str | None) -> tuple[str, str]:
    """The tactics of `code`, and a rejection reason or nothing."""
    blanked = _COMMENT.sub(lambda match: re.sub(r"[^\n]", " ", match[0]), code)
    start = _DECLARATION.search(blanked)
    if not start or not _PREAMBLE.fullmatch(blanked[: start.start()]):
        return re.sub(r"\A\s*by\b ?", "", code), ""
    expected = "".join(_COMMENT.sub("", statement or "").split())
    pattern = r"\s*".join(map(re.escape, expected)) if statement else r"(?s:.*?):=\s*by\b"
    if not (match := re.compile(pattern).match(blanked, start.start())):
        return code, "it states another theorem"
    return code[match.end() :].lstrip(" "), ""


def _generate_indentations(code: str) -> Iterator[str]:
    """`code` with each indentation that its first line may have lost."""
    first, *rest = code.rstrip().replace("\t", "  ").split("\n")
    if not first or first.startswith(" "):
        yield "\n".join([first, *rest])
        return
    widths = [len(line) - len(line.lstrip()) for line in rest if line.strip()]
    for width in dict.fromkeys([min(filter(None, widths), default=0), 2, 0]):
        yield "\n".join([" " * width + first, *rest])


def _find_leading_steps(checker: Checker, text: str, script: Script) -> tuple[ScriptStep, ...]:
    """After a syntax error, the text is cut before the line that has it, and parsed again."""
    for _ in range(_MAX_RETRIES):
        if script.steps or "\n" not in text[: script.stop].strip():
            break
        text = text[: text[: script.stop].rstrip().rfind("\n")]
        script = checker.send_request(ParseScript(text))
    return script.steps
