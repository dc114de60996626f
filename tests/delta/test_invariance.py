"""Renaming locals and wrapping lines change nothing."""

from hypothesis import given, settings
from hypothesis import strategies as st

from leantraj.delta import delta, get_state_key
from leantraj.model.effect import effect

property_settings = settings(max_examples=80, derandomize=True, deadline=None, database=None)

# {0} to {4} are locals. The bound variables are spelt like names that a local may get.
TERMS = [
    "{0} + {1} ≤ 2 * {0}",
    "{2}.length = {0}.succ ∧ {2}.head? = none",
    "(∀ (x : Nat), x ≥ 0) → {1} - 1 = {0}",
    "(fun h => h.1) = f ⋯ {2}[{0}]!",
    "{{n | n < 3}} = g {{ x := {1} }}",
    "(∃ x h, x = h) ↔ {0}⁻¹ = {1} / 2",
]
ACCESSIBLE_NAMES = [
    "x",
    "h",
    "n",
    "hx",
    "a'",
    "x₁",
    "α",
    "переменная",
    "変数",
    "«a b»",
    "_x1",
    "_b1",
    "this",
]
terms = st.sampled_from(TERMS)
goals = st.builds(
    lambda first, second, size, target: "\n".join(
        ["case {0}", "{0} {1} : Nat", "{2} : List Nat := [{0}]", f"{{3}} : {first}"]
        + [f"{{4}} : {second}"] * size
        + [f"⊢ {target}"]
    ),
    terms,
    terms,
    st.integers(0, 1),
    terms,
)
states = st.lists(goals, max_size=3).map(lambda goal_texts: "\n\n".join(goal_texts) or "no goals")


def draw_names(pool):
    return st.lists(st.sampled_from(pool), min_size=5, max_size=5, unique=True)


any_names = draw_names([*ACCESSIBLE_NAMES, "h✝", "h✝¹", "inst✝", "inst✝¹²"])


@property_settings
@given(states, states, any_names, any_names, any_names)
def test_renaming_never_changes_a_delta(before, after, first, second, third):
    expected = delta(before.format(*first), after.format(*first))
    assert delta(before.format(*second), after.format(*third)) == expected
    assert get_state_key(before.format(*first)) == get_state_key(before.format(*second))


@property_settings
@given(states, states, any_names, st.randoms(use_true_random=False))
def test_wrapping_never_changes_a_delta(before, after, local_names, random):
    def wrap_lines(state):
        return "".join(random.choice([" ", "\n  ", "\n     "]) if c == " " else c for c in state)

    unwrapped = before.format(*local_names), after.format(*local_names)
    wrapped = wrap_lines(before).format(*local_names), wrap_lines(after).format(*local_names)
    assert delta(*wrapped) == delta(*unwrapped)
    assert get_state_key(wrapped[0]) == get_state_key(unwrapped[0])
    assert effect(*wrapped) == effect(*unwrapped)


@property_settings
@given(states, states, draw_names(ACCESSIBLE_NAMES), draw_names(ACCESSIBLE_NAMES))
def test_renaming_never_changes_an_effect(before, after, first, second):
    before, after = (state.replace("case {0}", "case left") for state in (before, after))
    assert effect(before.format(*first), after.format(*first)) == effect(
        before.format(*second), after.format(*second)
    )


@settings(property_settings, max_examples=300)
@given(st.lists(st.sampled_from([*"⊢|:(){}[],\n\n  x«»'\"?.→∀¬=", ":=", "fun", "=>", "\n⊢ "])))
def test_any_text_has_a_delta_and_an_effect(parts):
    text = "".join(parts)
    assert delta("⊢ P", text) and delta(text, text) == ["Δ_EMPTY"]
    assert len(effect(text, "⊢ P")) == len(effect("⊢ P", text)) == 8
