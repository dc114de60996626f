from leantraj.core.results import GoalChange
from leantraj.delta.changes import diff_states, find_changed_spans


def test_moved_cast_is_a_change():
    before, after = "a : ℕ\n⊢ ↑(a * 2) = b", "a : ℕ\n⊢ ↑a * 2 = b"
    assert diff_states(before, after) == [GoalChange(None, ["⊢ ↑(a * 2) = b"], ["⊢ ↑a * 2 = b"])]
    assert [before[start:stop] for start, stop in find_changed_spans(before, after)[0]] == [
        "(",
        ")",
    ]


def test_waiting_goals_are_omitted():
    waiting = "\n\ncase right\n⊢ q"
    after = "case left.inl\nh : a\n⊢ p\n\ncase left.inr\nh : b\n⊢ p"
    assert diff_states(f"case left\nh : a ∨ b\n⊢ p{waiting}", after + waiting) == [
        GoalChange("left.inl", ["h : a ∨ b"], ["h : a"]),
        GoalChange("left.inr", ["h : a ∨ b"], ["h : b"]),
    ]
    closed = diff_states(f"case left\n⊢ p{waiting}", waiting.strip())
    assert closed == [GoalChange("left", ["⊢ p"], [], is_closed=True)]
