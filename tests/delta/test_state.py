import pytest

from leantraj.delta import get_state_key, parse_state
from leantraj.delta.edit import compute_edit


def test_goals_locals_and_values():
    first, second = parse_state(
        "case succ.h\na b : ℝ\nk : Nat :=\n  let y := 2;\n  y\nh✝¹ :\n  let z := a;\n  z = b\n"
        "⊢ a =\n    b\n\n| a + b"
    )
    assert (first.case, first.target, second.target) == ("succ.h", "a = b", "a + b")
    assert [(x.name, x.type, x.value, x.is_hypothesis) for x in first.locals] == [
        ("a", "ℝ", None, False),
        ("b", "ℝ", None, False),
        ("k", "Nat", "let y := 2; y", False),
        ("h✝¹", "let z := a; z = b", None, True),
    ]


@pytest.mark.parametrize("text", ["no goals", "", "h : no target"])
def test_text_without_a_target_has_no_goals(text):
    assert parse_state(text) == ()


@pytest.mark.parametrize(
    ("type_", "is_hypothesis"),
    [
        *((text, True) for text in ["p", "¬p", "p → False", "∀ x, r x", "r n", "n ∣ 4", "Even n"]),
        *((text, True) for text in ["l.Nodup", "(l.map f).Sorted", "n < 1 → p", "LawfulBEq α"]),
        *((text, False) for text in ["α", "Prop", "α → Prop", "Fin n", "n < 1 → Nat", "Ring α"]),
        *((text, False) for text in ["{ x // x < n }", "Decidable (n = 1)", "ℝ≥0", "Vector α n"]),
    ],
)
def test_type_decides_what_is_a_hypothesis(type_, is_hypothesis):
    context = "α : Type\np : Prop\nr : Nat → Prop\nn : Nat\nl : List α\n"
    for name in ("h", "x"):
        (goal,) = parse_state(f"{context}{name} : {type_}\n⊢ True")
        assert goal.locals[-1].is_hypothesis == is_hypothesis


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("case a\nx y : Nat\n⊢ x ≤ y", "case b\nm : Nat\nn✝ : Nat\n⊢ m ≤\n    n✝"),
        ("⊢ ∀ (x : Nat), (fun y => y) x = x", "⊢ ∀ (a : Nat), (fun a => a) a = a"),
        ("⊢ ?m.1 = ?m.2\n\n⊢ P ?m.1", "⊢ ?m.77 = ?m.5\n\n⊢ P ?m.77"),
    ],
)
def test_equal_keys(first, second):
    assert get_state_key(first) == get_state_key(second)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("x y : Nat\n⊢ x ≤ y", "x y : Nat\n⊢ y ≤ x"),
        ("⊢ ∀ x y, x < y", "⊢ ∀ x y, y < x"),
        ("⊢ ?m.1 = ?m.1", "⊢ ?m.1 = ?m.2"),
        ("⊢ P\n\n⊢ Q", "⊢ Q\n\n⊢ P"),
        ("⊢ P\n\n⊢ P", "⊢ P"),
        ("x : Nat := 1\n⊢ P", "x : Nat := 2\n⊢ P"),
        ('⊢ f "a b"', '⊢ f "a  b"'),
    ],
)
def test_different_keys(first, second):
    assert get_state_key(first) != get_state_key(second)


def test_edit_excludes_unchanged_goals():
    worked, changes, untouched = compute_edit("⊢ P\n\n⊢ Q\n\n⊢ R", "⊢ Q\n\n⊢ R")
    assert ([goal.target for goal in worked], changes, untouched) == (["P"], [], 2)


def test_shadowed_local_is_neither_added_nor_removed():
    _, (change,), _ = compute_edit(
        "n : Nat\nh : 0 < n\n⊢ P n", "n✝ : Nat\nh✝ : 0 < n✝\nh : Q = R\n⊢ P n✝"
    )
    assert ([x.type for x in change.added], change.removed) == (["Q = R"], [])
    assert change.has_same_target
