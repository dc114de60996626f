"""Synthetic proofs in which each tactic has a distinct effect."""

import json
from itertools import pairwise
from random import Random

from leantraj.core.steps import NO_GOALS, Proof, Step

TERMINAL_TACTICS = {"=": "ring", "≤": "omega", "∣": "decide"}


def build_proof(name, states, tactics, module=None):
    pairs = zip(tactics, pairwise(states), strict=True)
    steps = [
        Step(
            index=index,
            parent=index - 1 if index else None,
            tactic=tactic,
            state_before=a,
            state_after=b,
        )
        for index, (tactic, (a, b)) in enumerate(pairs)
    ]
    return Proof(id=name, steps=tuple(steps), module=module)


def generate_toy_proofs(count=120, prefix="toy"):
    return [
        _generate_toy_proof(f"{prefix}_{number}", f"Toy.M{number % 20}") for number in range(count)
    ]


def write_table(path, proofs):
    rows = [
        {"id": proof.id, "module": proof.module}
        | {name: getattr(step, name) for name in ("tactic", "state_before", "state_after")}
        for proof in proofs
        for step in proof.steps
    ]
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def _generate_toy_proof(name, module):
    random = Random(name)
    relation, function = random.choice(list(TERMINAL_TACTICS)), random.choice(["sum", "max", "gcd"])
    context, left, tactics, states = ["a b : Nat"], f"{function} a b", [], []

    def record_state():
        states.append("\n".join([*context, f"⊢ {left} {relation} {random_number}"]))

    random_number = random.randrange(5)
    record_state()
    if random.random() < 0.5:
        left = "fold a b"
        tactics.append(f"unfold {function}")
        record_state()
    for number in range(random.randrange(4)):
        lemma, fact = random.choice([("sq_nonneg a", "0 ≤ a ^ 2"), ("lt_succ b", "b < b + 1")])
        context.append(f"h{number} : {fact}")
        tactics.append(f"have := {lemma}")
        record_state()
    return build_proof(name, [*states, NO_GOALS], [*tactics, TERMINAL_TACTICS[relation]], module)
