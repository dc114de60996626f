import pytest

from leantraj.api.session import Session
from leantraj.core.errors import LeantrajError

MODULES = {
    "A": "namespace A\ntheorem twin : True := by trivial\n"
    "theorem lonely : 1 = 1 := by rfl\nend A\n",
    "B": "import Demo.A\ntheorem B.twin : True := by exact A.twin\n"
    "theorem add_comm : 2 = 2 := by decide\n"
    "instance : Nonempty (Fin 3 × Unit) := by exact ⟨(0, ())⟩\n",
}


@pytest.fixture(params=["built", "never built"])
def project(request, make_project):
    root = make_project(MODULES)
    with Session(root / "Demo") as session:
        if request.param == "built":
            assert session._pool.get_workspace(root).run_lake("build", "Demo.B").returncode == 0
        yield session


def test_names_in_a_project(project):
    assert project.trace("lonely", rank=False).theorem == "A.lonely"
    assert project.trace("B.twin", rank=False).steps[0].lemmas == ("A.twin",)
    assert project.trace("add_comm", rank=False).module == "Demo.B"
    with pytest.raises(LeantrajError, match=r"(?s)ambiguous.*A\.twin.*B\.twin.*full name"):
        project.trace("twin", rank=False)


def test_unknown_name_gets_near_matches(make_project):
    with (
        Session(make_project(MODULES)) as session,
        pytest.raises(LeantrajError, match=r"mean.*lonely"),
    ):
        session.trace("lonly", rank=False)


def test_names_in_a_dependency(make_project):
    make_project(MODULES)
    root = make_project({"C": ""}, "User", '[[require]]\nname = "Demo"\npath = "../Demo é"\n')
    with Session(root) as session:
        assert session.trace("B.twin", rank=False).module == "Demo.B"


def test_names_in_the_library(session):
    trace = session.trace("List.reverse_append", rank=False)
    assert trace.module.startswith("Init.Data.List") and trace.complete and trace.steps


def test_edits_are_noticed(make_project):
    root = make_project(MODULES)
    with Session(root) as session:
        assert session.trace("B.twin", rank=False).complete
        (root / "Demo" / "A.lean").write_text("theorem A.renamed : True := trivial\n")
        assert not session.trace("B.twin", rank=False).complete
        (root / "Demo" / "B.lean").write_text(MODULES["B"].replace("A.twin", "A.renamed"))
        assert session.trace("B.twin", rank=False).complete
