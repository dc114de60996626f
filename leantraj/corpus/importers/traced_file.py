"""One `*.ast.json` of LeanDojo's extractor, read beside the Lean file that it describes."""

from bisect import bisect_right
from collections import defaultdict
from itertools import accumulate
from operator import itemgetter
from pathlib import Path

import msgspec
from msgspec import Struct, field

from leantraj.core.errors import LeantrajError
from leantraj.core.steps import Proof, Step
from leantraj.corpus.importers.blocks import Tactic, convert_to_steps, normalize_state
from leantraj.corpus.importers.goals import list_goal_keys
from leantraj.corpus.importers.syntax import list_declarations


class _Offset(Struct, rename="camel"):
    byte_idx: int


class TracedTactic(Struct, rename="camel"):
    state_before: str
    state_after: str
    pos: int | _Offset
    end_pos: int | _Offset

    @property
    def span(self) -> tuple[int, int]:
        start, end = (p if isinstance(p, int) else p.byte_idx for p in (self.pos, self.end_pos))
        return start, end


class _Position(Struct):
    line: int
    column: int


class _Premise(Struct, rename="camel"):
    full_name: str
    end_pos: _Position | None = None


class TracedFile(Struct):
    commands: list[msgspec.Raw] = field(name="commandASTs")
    tactics: list[TracedTactic]
    premises: list[_Premise]


class SourceText:
    """A Lean file as Lean counts it: bytes, with LF for CRLF."""

    def __init__(self, path: Path) -> None:
        self.bytes = path.read_bytes().replace(b"\r\n", b"\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self.bytes.split(b"\n"))]

    def get_position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._starts, offset)
        return line, len(self.bytes[self._starts[line - 1] : offset].decode())

    def get_line_prefix(self, line: int, column: int) -> str:
        return self.bytes[self._starts[line - 1] : self._starts[line]].decode()[:column]


def read_traced_file_proofs(trace: Path, source: Path, module: str) -> list[Proof]:
    try:
        traced = msgspec.json.decode(trace.read_bytes(), type=TracedFile)
        return _build_proofs(traced, SourceText(source), module)
    except (ValueError, LookupError, RecursionError, FileNotFoundError) as error:
        raise LeantrajError(
            f"{trace.name} is damaged or does not match its source ({error}). Trace it again."
        ) from None


def _build_proofs(traced: TracedFile, source: SourceText, module: str) -> list[Proof]:
    declarations = list_declarations(traced.commands)
    starts = [declaration.start for declaration in declarations]
    tactics_by_declaration = defaultdict(list)
    for tactic in traced.tactics:
        tactics_by_declaration[bisect_right(starts, tactic.span[0]) - 1].append(tactic)
    ends = {((p.end_pos.line, p.end_pos.column), p.full_name) for p in traced.premises if p.end_pos}
    # Notation and macros also count as uses of a constant, without naming it.
    premises = sorted(
        (end, name)
        for end, name in ends
        if source.get_line_prefix(*end).endswith(name.rpartition(".")[2])
    )
    proofs = []
    for index, declaration in enumerate(declarations):
        if declaration.name or tactics_by_declaration[index]:
            line, _ = source.get_position(declaration.start)
            tactics = [
                t
                for t in tactics_by_declaration[index]
                if t.span[0] not in declaration.fragment_offsets
            ]
            steps = convert_to_steps(_nest_by_span(tactics, source, premises))
            proofs.append(
                Proof(
                    id=declaration.name or f"{module}:{line}",
                    steps=steps,
                    complete=not declaration.has_sorry,
                    module=module,
                    line=line,
                )
            )
    return proofs


def _nest_by_span(
    traced: list[TracedTactic], source: SourceText, premises: list[tuple[tuple[int, int], str]]
) -> list[Tactic]:
    roots: list[Tactic] = []
    stack: list[tuple[Tactic, tuple[int, int]]] = []
    # A macro may record its own span again for each tactic that it expands to.
    tactics_by_span = {tactic.span: tactic for tactic in reversed(traced)}
    for span in sorted(tactics_by_span, key=lambda span: (span[0], -span[1])):
        start, end = map(source.get_position, span)
        span_premises = premises[
            slice(*(bisect_right(premises, p, key=itemgetter(0)) for p in (start, end)))
        ]
        step = Step(
            index=0,
            parent=None,
            tactic=source.bytes[slice(*span)].decode(),
            state_before=normalize_state(tactics_by_span[span].state_before),
            state_after=normalize_state(tactics_by_span[span].state_after),
            line=start[0],
            column=start[1],
            lemmas=tuple(name for _, name in span_premises),
        )
        while stack and stack[-1][1][1] <= span[0]:
            stack.pop()
        siblings = stack[-1][0].inner if stack else roots
        open_goals = list_goal_keys(siblings[-1].step.state_after) if siblings else []
        tactic = Tactic(step, opens_block=not open_goals)
        siblings.append(tactic)
        stack.append((tactic, span))
    return roots
