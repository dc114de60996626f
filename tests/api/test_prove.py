import json
import random

import pytest

from leantraj.core.errors import LeantrajError
from leantraj.lean.protocol import Hole, ListHoles
from leantraj.prover.script.edits import fill_hole
from leantraj.prover.script.minimize import minimize_proof
from leantraj.prover.script.tree import ProofTree
from leantraj.prover.script.wrapping import wrap_proof

DEVELOPMENT = """\
def flip' : List α → List α
  | [] => []
  | x :: xs => flip' xs ++ [x]

theorem flip_append (xs ys : List α) : flip' (xs ++ ys) = flip' ys ++ flip' xs := by
  sorry

theorem flip_twice (xs : List α) : flip' (flip' xs) = xs := sorry -- needs the lemma above
"""
ADMITTED = """\
opaque P : Nat → Prop
theorem all (n : Nat) : P n := sorry
theorem three : P 3 := by sorry
theorem wrong : ∀ n : Nat, n + 0 = n ∧ P n := sorry
theorem easy (n : Nat) : n + 0 = n := by sorry
"""
HOLE_POSITIONS = [
    "theorem t (p : Prop) : p → p ∧ p := by\n  sorry\n",
    "theorem t (p : Prop) : p → p ∧ p := by sorry",
    "theorem t (p : Prop) : p → p ∧ p := sorry\n",
    "theorem t (p : Prop) : p → p ∧ p :=\n  sorry -- later\n",
    "theorem t (p : Prop) : True ∧ (p → p ∧ p) := ⟨trivial, sorry⟩\n",
    "theorem t (p : Prop) : (p → p ∧ p) ∧ True := by\n  constructor\n  · sorry\n  · trivial\n",
    "theorem t (p : Prop) : (p → p ∧ p) ∧ True := by\n  constructor; sorry; trivial\n",
    "theorem t (p : Prop) (u : Unit) : p → p ∧ p := by\n  cases u with\n  | unit => admit\n",
    "theorem t (𝓅 : Prop) (u : Bool) : 𝓅 → 𝓅 ∧ 𝓅 := by\n  cases u <;> sorry\n",
    "theorem t (p : Prop) : p → p ∧ p := by\n  have k : p → p ∧ p := by sorry\n  exact k\n",
]


def test_proofs_build_on_each_other_and_only_the_sorries_change(cli, lean_file, session):
    file = lean_file(b"\xef\xbb\xbf" + DEVELOPMENT.replace("\n", "\r\n").encode())
    file.chmod(0o640)
    original = file.read_bytes()
    result = json.loads(cli("prove", "--file", file, "--write", "--json").stdout)
    assert [each["status"] for each in result["attempts"]] == ["proved", "proved"]
    written = file.read_bytes()
    assert all(piece.rstrip() in written for piece in original.split(b"sorry"))
    assert written.count(b"\n") == written.count(b"\r\n") and file.stat().st_mode & 0o777 == 0o640
    assert session.trace("flip_twice", file=file, rank=False).complete


@pytest.mark.parametrize("source", HOLE_POSITIONS)
def test_multiline_proof_is_valid_at_any_position(session, lean_file, source):
    document = session._open_document(None, source)
    (hole,) = document.send_request(ListHoles(document.text)).holes
    file = lean_file(fill_hole(source, hole, "intro h\nconstructor\n· exact h\n· exact h"))
    assert session.trace("t", file=file, rank=False).complete


def test_filling_changes_nothing_else():
    generator = random.Random(0)
    for _ in range(200):
        before, after = ("".join(generator.choices("a𝓍 ·;\n", k=12)) for _ in range(2))
        end = generator.choice(["\n", "\r\n"])
        hole = Hole(
            before.count("\n") + 1,
            len(before.rpartition("\n")[2]),
            5,
            *generator.choices([True, False], k=3),
        )
        before, after = before.replace("\n", end), after.replace("\n", end) + end
        filled = fill_hole(f"{before}sorry{after}", hole, "X\nY")
        assert filled.startswith(before.rstrip(" ")) and filled.endswith(after)
        assert filled.count("\n") == filled.count(end) and "sorry" not in filled


def test_conditional_proof_is_named_and_written_only_on_request(session, lean_file):
    file = lean_file(ADMITTED)
    (attempt,) = session.prove(file, 3, timeout=3, write=True).attempts
    assert (attempt.status, attempt.admitted, file.read_text()) == (
        "conditional",
        ("all",),
        ADMITTED,
    )
    assert session.prove(file, 3, timeout=3, write=True, conditional=True).written
    assert file.read_text().count("sorry") == 3


def test_unconditional_proof_is_preferred(session, lean_file):
    source = "@[simp] theorem short (a b : Nat) : a * b = b * a := sorry\n"
    file = lean_file(source + "theorem t (a b : Nat) : a * b = b * a := by sorry\n")
    assert [each.status for each in session.prove(file, 2).attempts] == ["proved"]


def test_holes_are_independent_and_false_goals_are_reported(session, lean_file):
    file = lean_file(
        "theorem t (a : Nat) : a < 2 ∧ a ≤ a := by\n  constructor\n  · sorry\n  · sorry\n"
    )
    false, true = session.prove(file).attempts
    assert (false.status, true.status) == ("unproved", "proved") and "false for a :=" in false.note


def test_concurrently_modified_file_is_not_overwritten(session, lean_file):
    file = lean_file("theorem t : True := by sorry\n")
    with pytest.raises(LeantrajError, match="changed while"):
        session.prove(file, write=True, on_attempt=lambda _: file.write_text("-- mine\n"))
    assert file.read_text() == "-- mine\n" and list(file.parent.iterdir()) == [file]


def test_shared_sorry_with_a_false_goal_is_left(session, lean_file):
    file = lean_file("theorem t (p : Prop) (h : p) : p ∧ False := by\n  constructor <;> sorry\n")
    proved = session.prove(file, write=True, timeout=1)
    assert not proved.written and "The goal is false" in proved.attempts[0].note


def test_directory_is_proved_in_import_order(cli, make_project):
    modules = {
        "A": "import Demo.B\ntheorem second (n : Nat) : f n = n := by sorry\n",
        "B": "opaque g : Nat\n@[irreducible] def f (n : Nat) := n + g - g\n"
        "@[simp] theorem first (n : Nat) : f n = n := by sorry\n",
        "C": "theorem done : True := trivial\n",
        "D": "import Missing\ntheorem t : True := sorry\n",
    }
    root = make_project(modules)
    done = cli("prove", "--write", "--json", cwd=root)
    files = json.loads(done.stdout)["files"]
    statuses = {f["file"][-6]: [a["status"] for a in f["attempts"]] for f in files}
    assert statuses == {"B": ["proved"], "A": ["proved"], "D": []} and list(statuses)[-1] == "A"
    assert done.returncode == 1 and "[3/3]" in done.stderr
    (root / "Demo" / "C.lean").write_text("theorem t : True := sorry\n")
    (root / "Demo" / "D.lean").unlink()
    assert cli("prove", "Demo", cwd=root).stdout.split()[-5:] == ["total", "1", "0", "0", "0"]


def test_goals_that_share_a_metavariable_are_searched(session):
    source = """opaque R : Nat → Nat → Prop
opaque Good : Nat → Prop
theorem t (a b c d : Nat) (step : ∀ {x y z}, R x y → Good y → Good z → R x z)
    (h₁ : R a c) (h₂ : R a b) : R a d := by sorry"""
    goal = session.goal(source=source.replace(" : R a d", " (g : Good b ∧ Good d) : R a d"))
    steps = {"⊢ R a d": ["apply step"], "⊢ Good b": ["exact g.1"], "⊢ Good d": ["exact g.2"]}
    result = goal.search(policy=lambda q: steps.get(q.state.split("\n")[-1], []), use_rules=False)
    assert result.proof == "apply step\n· exact h₂\n· exact g.1\n· exact g.2"


def test_minimizing_drops_steps_and_squeezes_a_nonterminal_simp(session):
    source = "example (p : Nat → Prop) (n : Nat) (h : p n) : p ([n].length * n) := by sorry"
    checker = session.goal(source=source).open_goal.checker
    tree = ProofTree("have k := h\nsimp [Nat.add_comm]", (ProofTree("exact h", ()),))
    first, last = minimize_proof(checker, tree).format().split("\n")
    assert first.startswith("simp only [") and "add_comm" not in first and last == "exact h"


def test_wrapping_keeps_the_tokens_and_the_limit():
    generator = random.Random(0)
    for _ in range(200):
        hints = (
            " + ".join("abc"[: generator.randrange(1, 4)] * 3)
            for _ in range(generator.randrange(40))
        )
        line = generator.choice(["", "· ", "have h : p := by "]) + f"simp [{', '.join(hints)}]"
        indentation = generator.randrange(30)
        wrapped = wrap_proof(line, indentation)
        assert wrapped.split() == line.split()
        assert max(map(len, wrapped.split("\n"))) <= 100 - indentation
