"""`verify`, on raw model outputs."""

import json
import random

import pytest

import leantraj
from leantraj.prover.script.draft import list_code_blocks

SWAP = "theorem swap (p q : Prop) (h : p ∧ q) : q ∧ p := by"
FALSE = "theorem wrong (n : Nat) : n < n := by"
HEADER = (
    "axiom cheat : False\ntheorem admitted : False := sorry\n"
    'macro "later" : tactic => `(tactic| sorry)\n'
)
PROOFS = [
    "constructor\n  · exact h.2\n  · exact h.1",
    "constructor\r\n  · exact h.2\r\n  · exact h.1\r\n```\r\nThis completes the proof.",
    "have k : q := by\n    exact h.2\n  exact ⟨k, h.1⟩\n\nSo the claim holds.",
    "exact h.symm\n```\nIt could also be:\n```\nswap it\n```",
    "Like this:\n```\nexact h.symm\n```",
    "-- swap\n    exact h.symm```",
    "/-\n  theorem of swapping\n-/\n  exact h.symm",
    f"Here it is:\n```lean4\nimport Std\n{SWAP}\n  exact h.symm\n```\nDone.",
    "<think>```lean\nsorry\n```</think>\n```lean\nby\n  exact h.symm\n```",
]
CHEATS = [
    "sorry",
    "admit",
    "later",
    "exact sorryAx _ false",
    "have k : False := sorry\n  exact k.elim",
    "exact cheat.elim",
    "exact admitted.elim",
    "exact wrong n",
    "native_decide",
    "skip\n#exit",
    "skip\naxiom more : False",
    "```lean\ntheorem wrong : True := by trivial\n```",
]


def write_rows(path, rows):
    lines = (row if isinstance(row, str) else json.dumps(row) for row in rows)
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def create_rows(statement, proofs):
    return [{"name": statement.split()[1], "statement": statement, "proof": p} for p in proofs]


def read_results(path):
    return sorted(map(json.loads, path.read_text("utf-8").splitlines()), key=lambda r: r["input"])


def test_raw_outputs_are_proved_and_cheats_are_refused(cli, tmp_path, lean_file):
    rows = create_rows(SWAP, PROOFS) + create_rows(FALSE, CHEATS)
    attempts, output = write_rows(tmp_path / "in.jsonl", rows), tmp_path / "out.jsonl"
    done = cli(
        "verify", attempts, "-o", output, "--header", lean_file(HEADER), "--json", cwd=tmp_path
    )
    results = read_results(output)
    assert [r["status"] for r in results] == ["proved"] * len(PROOFS) + ["refused"] * len(CHEATS)
    summary = json.loads(done.stdout)
    assert (summary["problems"], summary["solved"], summary["pass_at_k"]["4"]) == (2, 1, 0.5)


def test_failures_name_their_step_and_other_rows_go_on(tmp_path):
    proofs = [
        "constructor\n  · exact h.2\n  · exact h.2",
        "constructor\n  · exact h.2",
        "constructor\n  · exact h.2\n  · exact ⟨h.1,",
        "sleep 100000",
        "exact Classical.byContradiction fun k => k h.symm",
    ]
    rows = [
        *create_rows(SWAP, proofs),
        '{"name": "cut',
        *create_rows("theorem bad : Missing.name 3 := by", ["trivial"]),
        {**create_rows(SWAP, ["exact h.symm"])[0], "header": "import Missing"},
        *create_rows(SWAP, ["exact h.symm"]),
    ]
    attempts, output = write_rows(tmp_path / "in.jsonl", rows), tmp_path / "out.jsonl"
    leantraj.verify(attempts, output, project=tmp_path, timeout=2, jobs=1)
    wrong, unfinished, cut, runaway, classical, malformed, *rest = read_results(output)
    assert wrong["failed_step"] == {"index": 2, "tactic": "· exact h.2"}
    assert "unsolved goals" in unfinished["error"] and "syntax error" in cut["error"]
    assert (runaway["status"], classical["status"]) == ("timeout", "proved")
    assert "Classical.choice" in classical["axioms"] and rest[-1]["axioms"] == []
    assert malformed["status"] == "malformed" and "Line 6" in malformed["error"]
    assert [r["status"] for r in rest] == ["invalid_statement", "invalid_statement", "proved"]


def test_killed_run_resumes_and_other_input_is_refused(tmp_path):
    rows = create_rows(SWAP, ["exact h.symm", "exact h", "skip", "exact ⟨h.2, h.1⟩"])
    attempts, output = write_rows(tmp_path / "in.jsonl", rows), tmp_path / "out.jsonl"
    expected = leantraj.verify(attempts, output, project=tmp_path)
    assert expected.pass_at_k == {1: 0.5, 2: pytest.approx(5 / 6), 4: 1.0}
    first, second, third, _ = output.read_bytes().splitlines(keepends=True)
    output.write_bytes(first + second + third[:20])
    assert leantraj.verify(attempts, output, project=tmp_path) == expected
    assert output.read_bytes().startswith(first + second)
    complete = output.read_bytes()
    with pytest.raises(leantraj.LeantrajError, match="other attempts"):
        leantraj.verify(write_rows(attempts, rows[::-1]), output, project=tmp_path)
    with pytest.raises(leantraj.LeantrajError, match="is the input"):
        leantraj.verify(output, output)
    assert output.read_bytes() == complete


def test_fences_and_prose_never_change_the_code():
    generator = random.Random(0)
    for _ in range(200):
        code = "".join(generator.choices(["simp", " ", "\n", "`h", "·", "-- é"], k=12)) + "x\n"
        wrapping = generator.choice(["{}```", "{}```\nProse.", "Prose:\n```lean4\n{}```\nMore."])
        text = wrapping.format(code).replace("\n", generator.choice(["\n", "\r\n"]))
        assert list_code_blocks(text)[-1] == code
