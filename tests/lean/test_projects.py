import subprocess

import pytest

from leantraj.api.session import Session
from leantraj.core.errors import LeantrajError
from leantraj.lean import build
from leantraj.lean.install import VERSION
from leantraj.lean.protocol import Request
from leantraj.lean.worker import Worker
from leantraj.lean.workspace import Workspace

MODULES = {
    "A": "theorem base : True := trivial\n",
    "B": "import Demo.A\ntheorem top : True := by exact base\n",
}


def snapshot(root):
    return {file: file.read_bytes() for file in root.rglob("*") if file.is_file()}


def test_shape_of_lakes_setup(make_project):
    root = make_project(MODULES, lakefile="[leanOptions]\nautoImplicit = false\n")
    setup = Workspace.find(root).load_setup(root / "Demo" / "B.lean")
    assert (setup["name"], setup["options"]) == ("Demo.B", {"autoImplicit": False})
    assert (list(setup["importArts"]), setup["dynlibs"], setup["plugins"]) == (["Demo.A"], [], [])


def test_lakefiles_options_and_module_files(make_project):
    modules = {
        "A": "module\npublic def shown := 1\ndef secret := 2\n",
        "B": "module\nimport Demo.A\ntheorem t : (fun n : Nat => n) shown = shown := by rfl\n"
        "theorem peeks : secret = 2 := by rfl\n",
    }
    with Session(
        make_project(modules, lakefile="[leanOptions]\npp.unicode.fun = true\n")
    ) as session:
        assert "↦" in session.trace("t", rank=False).steps[0].state_before
        assert not session.trace("peeks", rank=False).complete


def test_precompiled_imports_are_loaded(make_project):
    modules = {
        "A": 'import Lean\ninitialize greeting : String ← pure "hi"\n'
        'elab "greet" : tactic => do\n'
        '  if greeting == "hi" then Lean.Elab.Tactic.evalTactic (← `(tactic| trivial))\n',
        "B": "import Demo.A\ntheorem t : True := by greet\n",
    }
    root = make_project(modules, lakefile="precompileModules = true\n")
    assert Workspace.find(root).load_setup(root / "Demo" / "B.lean")["plugins"]
    with Session(root) as session:
        assert session.trace("t", rank=False).complete


def test_near_pin_is_used_with_a_notice(make_project, cli):
    root = make_project(MODULES)
    (root / "lean-toolchain").write_text(pin := f"leanprover/lean4:v{VERSION}-rc1\r\n")
    done = cli("trace", "top", "--no-rank", cwd=root)
    assert done.returncode == 0 and f"Using Lean {VERSION} in place of" in done.stderr
    assert (root / "lean-toolchain").read_bytes() == pin.encode()


def test_another_pin_is_refused_and_its_build_is_never_touched(make_project, cli):
    root = make_project(MODULES)
    workspace = Workspace.find(root)
    workspace.run_lake("build", "Demo.B")
    (root / "lean-toolchain").write_text("leanprover/lean4:v4.30.0\n")
    for olean in root.rglob("*.olean"):
        commit = workspace.toolchain.commit.encode()
        olean.write_bytes(olean.read_bytes().replace(commit, b"0" * len(commit)))
    before = snapshot(root)
    refused = cli("trace", "top", "--no-rank", cwd=root)
    assert refused.returncode and all(
        s in refused.stderr for s in ("4.30.0", VERSION, "--toolchain")
    )
    forced = cli("trace", "top", "--no-rank", "--toolchain", VERSION, cwd=root)
    assert forced.returncode == 0 and "exact base" in forced.stdout
    assert snapshot(root) == before


def test_mathlib_is_compiled_only_by_the_user(make_project, cli, tmp_path):
    mathlib = make_project({"Basic": "def one := 1\n"}, "Mathlib")
    require = '[[require]]\nname = "mathlib"\npath = "../Mathlib é"\n'
    modules = {"A": "import Mathlib.Basic\n", "B": "import Demo.A\ntheorem t : one = 1 := by rfl\n"}
    root = make_project(modules, lakefile=require)
    for command in (("trace", "t", "--no-rank"), ("extract", ".", "-o", tmp_path / "corpus")):
        result = cli(*command, cwd=root)
        assert result.returncode == 1 and "lake exe cache get" in result.stderr
    assert not list(mathlib.rglob("*.olean"))
    Workspace.find(root).run_lake("build", "Mathlib.Basic")
    result = cli("trace", "t", "--no-rank", cwd=root)
    assert result.returncode == 0 and "Mathlib" not in result.stderr


def test_stale_olean_causes_no_copy(make_project):
    root = make_project(MODULES)
    (build := root / ".lake/build/lib/lean/Demo").mkdir(parents=True)
    (build / "Removed.olean").write_bytes(b"olean of another toolchain")
    with Session(root) as session:
        assert session.trace("top", rank=False).complete
    assert (build / "A.olean").exists()


@pytest.mark.parametrize("lakefile", ["lakefile.toml", "lakefile.lean"])
def test_more_lean_args_are_applied(make_project, lakefile):
    source = "theorem t : (fun n : Nat => n) 1 = 1 := by rfl\ntheorem u : x = x := by rfl\n"
    root = make_project({"A": source}, lakefile='moreLeanArgs = ["-DautoImplicit=false"]')
    with (root / "lakefile.toml").open("a") as file:
        file.write('weakLeanArgs = ["-D", "pp.unicode.fun=true", "--tstack=16000"]\n')
    if lakefile == "lakefile.lean":
        Workspace.find(root).run_lake("translate-config", "lean")
    with Session(root) as session:
        assert "↦" in session.trace("t", rank=False).steps[0].state_before
        assert not session.trace("u", rank=False).complete


def test_broken_import_is_named(make_project):
    root = make_project(MODULES | {"A": "def oops : Nat := ()\n"})
    with Session(root) as session, pytest.raises(LeantrajError, match=r"(?s)imports of B.*A\.lean"):
        session.trace("top", rank=False)


def test_module_that_does_not_compile_is_disabled_and_retried(tmp_path, monkeypatch):
    source = tmp_path / "extract" / "Leantraj"
    source.mkdir(parents=True)
    (source / "Worker.lean").write_text(
        "def Leantraj.Worker.main (_ _ : String) : IO Unit := pure ()\n"
    )
    marker = tmp_path / "failing"
    (source / "Optional.lean").write_text(
        f"import Leantraj.Worker\n#eval show IO Unit from do\n"
        f'  if ← System.FilePath.pathExists "{marker}" then'
        ' throw (.userError "transient")\ninitialize IO.println "loaded"\n'
    )
    toolchain = Workspace.find(tmp_path).toolchain
    monkeypatch.setattr(build, "get_cache_directory", lambda: tmp_path / "cache")

    def build_and_run():
        program = build.ensure_worker_program.__wrapped__(toolchain, source.parent)
        output = subprocess.check_output([program, "prefix", "marker"], text=True)
        return output, [log.stem for log in build.list_failure_logs(program.parent)]

    marker.touch()
    assert build_and_run() == ("", ["Leantraj.Optional"])
    marker.unlink()
    assert build_and_run() == ("loaded\n", [])


class Absent(Request[None], frozen=True, tag="absent"):
    pass


def test_operation_of_a_disabled_module_is_reported(tmp_path):
    with (
        Worker(Workspace.find(tmp_path)) as worker,
        pytest.raises(LeantrajError, match="does not build"),
    ):
        worker.send_request(Absent())
