"""`repair`, on proofs that are broken in the ways that an update breaks them."""

import json
import random
import subprocess

import pytest

from leantraj import LeantrajError

LENGTH = "theorem t (a b : List Nat) : (a ++ b).length = b.length + a.length := by\n"
NIL = "theorem t (l : List Nat) : l ++ [] = l := by\n"
#: For each case, the broken text, the part of it that changes, and its replacement.
CASES = {
    "renamed": (
        f"{LENGTH}  -- a\n  rw [List.append_length] -- b\n  omega\n",
        "append_length",
        "length_append",
    ),
    "moved": (f"{LENGTH}  rw [Nat.length_append]\n  omega\n", "Nat.length", "List.length"),
    "deprecated": (
        "theorem new (n : Nat) : n + 0 = n := rfl\n"
        '@[deprecated new (since := "1")] theorem old (n : Nat) : n + 0 = n := rfl\n'
        "set_option warningAsError true\nexample : 2 + 0 = 2 := old 2\n",
        ":= old 2",
        ":= new 2",
    ),
    "field": ("theorem t (a b : Nat) (h : a = b) : b = a := h.symmm\n", "symmm", "symm"),
    "argument": (
        "theorem t (a : Nat) (h : a ≤ 5) : a < 6 := Nat.lt_succ_of_le a h\n",
        "le a h",
        "le h",
    ),
    "needless step": (f"{NIL}  simp\n  rfl\n", "\n  rfl", ""),
    "no progress": ("theorem t (a b : Nat) : a + b = b + a := by\n  simp; omega\n", "simp; ", ""),
    "case": (
        f"{NIL}  induction l with\n  | empty => rfl\n  | cons x xs ih => simp\n",
        "empty",
        "nil",
    ),
    "case tag": (f"{NIL}  cases l\n  case empty => rfl\n  case cons => simp\n", "empty", "nil"),
    "simp does less": (
        "attribute [-simp] List.append_assoc\n"
        "theorem t (p : List Nat → Prop) (a : List Nat) (h : p (a ++ a ++ a)) : p (a ++ (a ++ a))"
        " := by\n  simpa using h\n",
        "simpa using",
        "simpa [List.append_assoc] using",
    ),
    "syntax": (
        "theorem t (p q : Prop) : p → q → p := by\n  exact λ a _, a\n",
        "λ a _,",
        "fun a _ =>",
    ),
    "in a definition": (
        "def f (n : Nat) : Fin (n + 1) := ⟨n, by exact Nat.lt_succ_selff n⟩\n",
        "selff",
        "self",
    ),
}
DOUBLE = """\
def double (n : Nat) := n + n
{}
theorem t (f : Nat → Nat) (n : Nat) (h : ∀ m, f (double m) = 0) : f (double (n + 0)) + 0 = 0 := by
  simp only [Nat.add_zero]
  rw [h]
"""


def repair_source(session, source, **options):
    return session.repair(source=source, **{"timeout": 30} | options)[0]


@pytest.mark.parametrize(("source", "old", "new"), CASES.values(), ids=CASES)
def test_repair_makes_smallest_edit(session, source, old, new):
    result = repair_source(session, source)
    assert result.source == source.replace(old, new)
    assert [(proof.status, proof.changed_lines) for proof in result.proofs] == [("repaired", 1)]


def test_draft_keeps_steps_that_hold(session, lean_file, run_lean):
    draft = """\
theorem t (a b : Nat) (h : a < b) : a + 1 ≤ b ∧ 0 < b := by
  have first : a + 1 ≤ b := by
    nlinarith [sq_nonneg a]
  constructor
  -- by the first fact
  · exact first
  · rfl
"""
    source = repair_source(session, draft).source
    assert run_lean(lean_file(source)).returncode == 0
    kept = [line for line in draft.split("\n") if "nlinarith" not in line and "rfl" not in line]
    assert [line for line in source.split("\n") if line in kept] == kept


def test_independent_blocks_are_each_repaired(session):
    source = """\
theorem t (a b : Nat) (h : a < b) : a ≤ b ∧ a ≠ b ∧ 0 < b := by
  refine ⟨?_, ?_, ?_⟩
  · exact Nat.le_of_ltt h
  · apply Nat.ne_of_lt -- the rest is missing
  · exact Nat.zero_lt_of_lt a h
"""
    lines = repair_source(session, source).source.split("\n")
    assert lines[2:4] == ["  · exact Nat.le_of_lt h", source.split("\n")[3]]
    assert lines[5:] == ["  · exact Nat.zero_lt_of_lt h", ""]


def test_missing_case_gets_new_arm(session, lean_file, run_lean):
    source = repair_source(session, f"{NIL}  cases l with\n  | nil => rfl\n").source
    assert source.startswith(f"{NIL}  cases l with\n  | nil => rfl\n  | cons =>")
    assert "skip" not in source and run_lean(lean_file(source)).returncode == 0


def test_unrepairable_declarations_are_unchanged_and_have_reasons(session):
    source = """\
theorem wrong (a : Nat) : a + 1 = a := by omega
def value : Nat := Nat.zerro
def data : Nat := by exact Nat.zerro
theorem stated : Nat.zerro = 0 := by simp
theorem admitted : 1 = 2 := by sorry
theorem cheating : 1 = 2 := by omega
#check Nat.zerro
"""
    result = repair_source(session, source, timeout=3)
    assert (result.source, result.diff) == (source, "")
    reasons = {proof.theorem: proof.reason for proof in result.proofs}
    assert list(reasons) == ["wrong", "value", "data", "stated", "cheating"]
    assert "is false for a :=" in reasons["wrong"]
    assert all("statement or a definition" in reasons[n] for n in ("value", "data", "stated"))
    assert len(result.errors) == 1 and "line 7" in result.errors[0]


def test_import_is_added_for_moved_lemma_and_tactic(make_project, session):
    modules = {
        "Base": "opaque secret : {n : Nat // 0 < n} := ⟨1, by decide⟩\n",
        "Lemma": "import Demo.Base\ntheorem secret_pos : 0 < secret.1 := secret.2\n",
        "Tactic": 'macro "conclude" : tactic => `(tactic| omega)\n',
        "Shadow": "import Demo.Base\ntheorem secret_ne : secret.1 ≠ 0 := by grind\n"
        "instance (priority := high) : Add Nat := ⟨Nat.mul⟩\n",
        "Use": "import Demo.Base\n\ntheorem a : 0 < secret.1 := secret_pos\n"
        "theorem b : 1 + 1 = 1 + 1 := by conclude\ntheorem c : secret.1 ≠ 0 := secret_ne\n",
    }
    (result,) = session.repair(make_project(modules) / "Demo/Use.lean", timeout=1)
    assert [proof.edits for proof in result.proofs[:2]] == [("import",), ("import",)]
    assert result.source.startswith("import Demo.Base\nimport Demo.Lemma\nimport Demo.Tactic\n\n")


def test_syntax_error_never_deletes_following_text(session):
    source = "theorem t : 1 = 1 := by\n  rfl'(\n\nlemma mine : 2 = 2 := rfl\n"
    assert "lemma mine : 2 = 2 := rfl\n" in repair_source(session, source, timeout=3).source


def test_reference_restores_recorded_state(session, lean_file, cli, tmp_path):
    before = DOUBLE.replace("simp only [Nat.add_zero]", "simp")
    file = lean_file(before.format(""))
    assert cli("extract", file, "-o", tmp_path / "corpus").returncode == 0
    updated = before.format("attribute [simp] double")
    result = repair_source(session, updated, reference=tmp_path / "corpus")
    assert [(proof.status, proof.diverges_at) for proof in result.proofs] == [("repaired", 4)]
    with pytest.raises(LeantrajError, match="leantraj extract"):
        session.repair(file, reference=tmp_path / "absent")


def test_policy_supplies_missing_proof(session):
    source = "theorem t : ∃ n : Nat, n * n = 1522756 := by\n  exact gone\n"
    result = repair_source(session, source, policy=lambda query: ["exact ⟨1234, rfl⟩"])
    assert "1234" in result.source and result.proofs[0].usage.requests >= 1


@pytest.mark.parametrize("seed", range(3))
def test_bytes_outside_edit_are_kept(session, lean_file, seed):
    generator = random.Random(seed)
    source, old, new = CASES[generator.choice(["renamed", "case", "argument"])]
    lines = f"-- é𝔽\t \n{source}\n/- end -/".split("\n")
    text = "".join(line + generator.choice(["\n", "\r\n"]) for line in lines).rstrip()
    file = lean_file(generator.choice(["", "\ufeff"]) + text)
    original = file.read_bytes()
    diff = session.repair(file)[0].diff
    assert file.read_bytes() == original
    assert session.repair(file, write=True)[0].written
    assert file.read_bytes() == original.replace(old.encode(), new.encode())
    patch = diff.replace(diff.split("\n")[0][6:], file.name).encode()
    subprocess.run(["git", "apply", "-R", "-"], input=patch, cwd=file.parent, check=True)
    assert file.read_bytes() == original


@pytest.mark.parametrize("prefix", ["", "module\n"])
def test_project_is_repaired_past_unrepairable_import(make_project, cli, prefix):
    public = "public " * bool(prefix)
    base = f"{prefix}{public}theorem base (n : Nat) : n < n + 1 := Nat.lt_succ_selff n\n"
    wrong = "theorem wrong : 1 = 2 := by omega\n"
    modules = {
        "Z": base + wrong,
        "M": f"{prefix}{public}import Demo.Z\n",
        "A": f"{prefix}import Demo.M\ntheorem use : 3 < 3 + 1 := basee 3\n",
    }
    root = make_project(modules)
    result = cli("repair", "--json", "--timeout", 5, cwd=root)
    files = json.loads(result.stdout)["files"]
    proofs = [(p["theorem"], p["status"], p["admitted"]) for file in files for p in file["proofs"]]
    assert proofs == [
        ("base", "repaired", []),
        ("wrong", "unrepaired", []),
        ("use", "repaired", []),
    ]
    assert result.returncode == 1 and (root / "Demo/Z.lean").read_text("utf-8") == base + wrong
    if not prefix:
        (root / "Demo/Z.lean").write_text(base, encoding="utf-8")
        result = cli("repair", "--write", cwd=root)
        assert result.returncode == 0 and "+theorem use : 3 < 3 + 1 := base 3" in result.stdout
        result = cli("repair", cwd=root)
        assert (result.returncode, result.stdout) == (0, "")
