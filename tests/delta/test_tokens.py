from collections import Counter

import pytest

from leantraj.delta import count_state_tokens, delta, parse_state

CONTEXT = """\
a b c : ℝ
ha : 0 < a
hb : 0 < b
hc : 0 < c
habc : a * b * c = 1
h : a ^ 4 + b ^ 4 + c ^ 4 = 1
"""
TARGET = "⊢ a ^ 3 / (1 - a ^ 8) + b ^ 3 / (1 - b ^ 8) + c ^ 3 / (1 - c ^ 8) ≥ 9 / 8"


def list_markers(before, after):
    return [token for token in delta(before, after) if token.startswith("Δ")]


def test_papers_worked_example():
    actual = delta(CONTEXT + TARGET, f"{CONTEXT}h1 : 0 ≤ (a ^ 2 - 1) ^ 2\n{TARGET}")
    lexical = ["_h6", ":", "0", "≤", "(", "_x1", "^", "2", "-", "1", ")", "^", "2"]
    assert actual == [*(f"TOK_{w}" for w in lexical), "Δ_ADD_HYP", "Δ_ADD_SYM_-", "Δ_ADD_SYM_≤"]


def test_unchanged_state_gives_empty_delta():
    assert delta(CONTEXT + TARGET, CONTEXT + TARGET) == ["Δ_EMPTY"]


def test_closing_the_last_goal():
    assert delta("n : Nat\n⊢ n = n", "no goals") == [
        "TOK_NO_GOALS",
        "Δ_REM_HYP",
        "Δ_GOAL_SOLVED",
        "Δ_REM_SYM_=",
    ]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("⊢ P ∧ Q ∧ R", "⊢ P\n\n⊢ Q\n\n⊢ R", ["Δ_GOALS_+2", "Δ_REM_SYM_∧"]),
        ("⊢ P\n\n⊢ Q", "⊢ Q", ["Δ_GOALS_-1"]),
        ("⊢ 1 ≥ 0", "⊢ 0 ≤ 1", ["Δ_REL_GE_TO_LE", "Δ_ADD_SYM_≤", "Δ_REM_SYM_≥"]),
        ("⊢ 0 ≤ 1", "⊢ 1 ≥ 0", ["Δ_REL_LE_TO_GE", "Δ_REM_SYM_≤", "Δ_ADD_SYM_≥"]),
        ("h : 1 ≥ 0\n⊢ P", "h : 0 ≤ 1\n⊢ P", ["Δ_ADD_SYM_≤", "Δ_REM_SYM_≥"]),
        ("⊢ f 1", "⊢ f (1 + 1 + 1) ^ 2", ["Δ_ADD_SYM_+"]),
        ("⊢ P", "x : Nat := 3\n⊢ P", ["Δ_ADD_HYP"]),
        ("⊢ P", "f : ℝ≥0 →+* ℝ≥0\n⊢ P", ["Δ_ADD_HYP"]),
    ],
)
def test_markers(before, after, expected):
    assert list_markers(before, after) == expected


def test_several_goals_pool_as_a_union():
    tokens = count_state_tokens("case a\nx : Nat\n⊢ x + x = 1\n\ncase b\ny : Nat\n⊢ y = 1 * 1")
    assert tokens == Counter({"_x1": 3, "1": 2, ":": 1, "Nat": 1, "⊢": 1, "+": 1, "=": 1, "*": 1})


def test_count_state_tokens_returns_copy():
    count_state_tokens("⊢ P").clear()
    assert count_state_tokens("⊢ P") == {"⊢": 1, "P": 1}


@pytest.mark.parametrize(
    ("target", "tokens"),
    [
        ("xs.length.succ = h.1", "_x1 .length .succ = _h1 .1"),
        ("List.length xs⁻¹ = 1.50 + 007", "List.length _x1 ⁻¹ = 1.5 + 7"),
        ("f \"xs (\" 'x' ⋯", "f \"xs (\" 'x' ⋯"),
        ("(∀ (xs : Nat), xs = 0) ∧ xs = []", "( ∀ ( _b1 : Nat ) , _b1 = 0 ) ∧ _x1 = [ ]"),
        ("∃ a b, a = b", "∃ _b1 _b2 , _b1 = _b2"),
        ("∑ xs ∈ s, xs = g xs", "∑ _b1 ∈ s , _b1 = g _x1"),
        ("{ xs := xs } = ?m.12", "{ xs := _x1 } = ?m"),
        ("{h | h} = h", "{ _b1 | _b1 } = _h1"),
        ("(n : Nat) → Fin n", "( _b1 : Nat ) → Fin _b1"),
        ("(xs : List Nat) = xs", "( _x1 : List Nat ) = _x1"),
        (
            "match xs with | [] => h | h :: t => h",
            "match _x1 with | [ ] => _h1 | _b1 :: _b2 => _b1",
        ),
    ],
)
def test_target_tokenization(target, tokens):
    (goal,) = parse_state(f"xs : List Nat\nh : P ∧ Q\n⊢ {target}")
    assert " ".join(goal.tokens) == tokens
