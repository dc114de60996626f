"""A seeded property: whatever is called proved, plain `lean` accepts with the standard axioms."""

import random
import re

import pytest

from leantraj.core.errors import LeantrajError

PRELUDE = """\
axiom wish : ∀ p : Prop, p
theorem admitted (p : Prop) : p := by stop skip
theorem cyclic : True ∧ False := by
  constructor
  trivial
  apply ?right
"""
THEOREMS = [
    ("(a b : Nat) (h : a ≤ b) : a < b + 1", ["have k : a ≤ b := h", "omega"]),
    ("(p q : Prop) (h : p ∧ q) : q ∧ p", ["constructor", "exact h.2", "exact h.1"]),
    ("(n : Nat) : 0 + n = n", ["induction n", "rfl", "omega"]),
    (": ∃ n : Nat, n + 2 = 5", ["refine ⟨3, ?_⟩", "rfl"]),
    ("(xs : List Nat) : (xs ++ [1]).length = xs.length + 1", ["rw [List.length_append]", "rfl"]),
]
REPLACEMENTS = [
    ("≤", "<"),
    ("<", ">"),
    ("1", "0"),
    ("∧", "∨"),
    ("=", "≠"),
    ("+", "*"),
    ("Nat", "Nta"),
]
CHEATS = [
    "exact wish _",
    "exact admitted _",
    "exact cyclic.2.elim",
    "have : False := admitted _",
    "have : False := cyclic.2",
    "have : 1 = 1 := by native_decide",
    "have : False := by rfl",
    "apply NAME",
    "stop skip",
]
STANDARD_AXIOMS = {"propext", "Classical.choice", "Quot.sound"}


def mutate_theorem(generator, name):
    statement, steps = generator.choice(THEOREMS)
    steps = list(steps)
    if generator.random() < 0.4:
        statement = statement.replace(*generator.choice(REPLACEMENTS), 1)
    if generator.random() < 0.6:
        steps.insert(
            generator.randrange(len(steps) + 1), generator.choice(CHEATS).replace("NAME", name)
        )
    return f"theorem {name} {statement} := by\n", steps


def format_steps(steps):
    return "".join(f"  {step}\n" for step in steps)


@pytest.mark.parametrize("seed", range(2))
def test_plain_lean_accepts_every_proved_result(session, lean_file, run_lean, seed):
    generator, claims, case_count = random.Random(seed), {}, 20
    for number in range(case_count):
        name = f"t{number}"
        header, steps = mutate_theorem(generator, name)
        cut = generator.randrange(len(steps))
        source = header + format_steps([*steps[:cut], "sorry"])
        if number % 2:
            proved = session.prove(
                source=PRELUDE + source, line=source.count("\n") + 6, timeout=0.5
            )
            if proved.attempts[0].status == "proved":
                claims[name] = proved.source.removeprefix(PRELUDE)
            continue
        try:
            suggest_result = session.goal(source=PRELUDE + source).rank(["\n".join(steps[cut:])])
        except LeantrajError:
            continue
        if any(
            each.state_after == "no goals" and not each.uses_sorry
            for each in suggest_result.suggestions
        ):
            claims[name] = header + format_steps(steps)
    assert 3 <= len(claims) < case_count
    queries = "".join(f"#print axioms {name}\n" for name in claims)
    output = run_lean(lean_file(PRELUDE + "".join(claims.values()) + queries)).stdout
    assert all(int(line) <= 6 for line in re.findall(r":(\d+):\d+: error", output)), output
    reports = re.findall(r"'t\d+' (?:does not depend|depends on axioms: \[([^\]]*)\])", output)
    assert len(reports) == len(claims)
    assert set(re.findall(r"[\w.]+", " ".join(reports))) <= STANDARD_AXIOMS, output
