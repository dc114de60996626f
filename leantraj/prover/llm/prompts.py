"""What a policy is told about a goal, and the prompt formats. `export` writes the same ones."""

from msgspec import Struct

from leantraj.delta import parse_state
from leantraj.prover.llm.settings import PromptFormat

_INSTRUCTIONS = (
    "You write Lean 4 tactic proofs. Reply with one ```lean block that holds only tactics: a "
    "proof of the first goal, or the next step towards one."
)


class Query(Struct, frozen=True):
    """The argument of a policy."""

    #: The goals, as Lean prints them.
    state: str
    #: Lemmas that may help, each as `name : statement`.
    premises: tuple[str, ...] = ()
    #: The earlier tactics of the proof.
    tactics: tuple[str, ...] = ()
    theorem: str | None = None
    imports_mathlib: bool = False


def format_statement(state: str) -> str:
    """The first goal of `state` as a theorem, up to `:= by`."""
    goal = parse_state(state)[0]
    binders = [
        f"[{local.type}]" if local.name.startswith("inst✝") else f"({name} : {local.type})"
        for local in goal.locals
        for name in ["_" if "✝" in local.name else local.name]
    ]
    return " ".join(["theorem goal", *binders, f":\n    {goal.target} := by"])


def format_prompt(query: Query, prompt_format: PromptFormat) -> str | list[dict[str, str]]:
    """Text for a completion endpoint, or for `chat` a list of messages."""
    premises = "".join(f"{premise}\n" for premise in query.premises)
    if prompt_format == "step":
        return f"{f'[PREMISES]\n{premises}' * bool(premises)}[GOAL]\n{query.state}\n[PROOFSTEP]\n"
    if prompt_format == "whole-proof":
        header = "import Mathlib\n\n" * query.imports_mathlib
        comment = f"/- Lemmas that may help:\n{premises}-/\n" * bool(premises)
        code = f"{header}{comment}{format_statement(query.state)}\n"
        return f"Complete the following Lean 4 code:\n\n```lean4\n{code}"
    sections = {
        "Lemmas that may help": premises.rstrip(),
        "Tactics so far": "\n".join(query.tactics),
        "Goals": query.state,
    }
    content = "\n\n".join(f"{title}:\n{text}" for title, text in sections.items() if text)
    return [{"role": "system", "content": _INSTRUCTIONS}, {"role": "user", "content": content}]


def format_completion(tactics: str, prompt_format: PromptFormat) -> str | list[dict[str, str]]:
    """The reply to `format_prompt` that gives `tactics`."""
    if prompt_format == "chat":
        return [{"role": "assistant", "content": f"```lean\n{tactics}\n```"}]
    return tactics if prompt_format == "step" else f"  {tactics.replace('\n', '\n  ')}\n```"
