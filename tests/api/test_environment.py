"""Goals as the states of a prover's own search."""

import pytest

from leantraj import LeantrajError, SessionPool

SOURCE = """\
theorem early : 1 ≤ 2 := by decide
theorem middle (p : Prop) : p → p ∧ 1 ≤ 2 := fun h => ⟨h, early⟩
theorem late (p : Prop) : p → p ∧ 1 ≤ 2 := middle p
"""


def test_theorem_opens_by_name_and_sees_only_what_precedes_it(session, lean_file):
    goal = session.open_theorem("middle", file=lean_file(SOURCE.replace("\n", "\r\n")))
    results = goal.run_all(["exact late p", "exact middle p", "sorry", "intro h"])
    assert [result.status for result in results] == ["error", "refused", "refused", "open"]
    proved = results[-1].goal.run("exact ⟨h, early⟩")
    assert (proved.status, proved.proof) == ("proved", "intro h\nexact ⟨h, early⟩")
    assert proved.goal.solved and not proved.admitted


def test_states_are_equal_when_their_goals_are(session):
    goal = session.open_statement("example (p : Prop) : p → p := by")
    results = goal.run_all(["intro h", "refine fun h => ?_", "intro k", "skip"])
    states = [result.goal for result in results]
    assert states[0] == states[1] and states[3] == goal and len({goal, *states}) == 3


def test_statement_with_an_error_does_not_open(session):
    with pytest.raises(LeantrajError, match="does not elaborate"):
        session.open_statement("theorem t : Missing.name")


def test_pool_keeps_the_order_and_uses_each_session_on_one_thread(tmp_path):
    def run_decide(session, number):
        return session, session.open_statement(f"example : {number} % 2 = 0").run("decide").status

    with SessionPool(tmp_path, 2) as pool:
        sessions, statuses = zip(*pool.map(run_decide, range(8)), strict=True)
    assert statuses == ("proved", "error") * 4 and len(set(sessions)) == 2
