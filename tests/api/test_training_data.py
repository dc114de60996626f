"""Premises, prompt records and a ranker, from a user's project."""

import json

import datasets
import pyarrow.parquet as pq
import pytest

import leantraj
from leantraj.api.export import export
from leantraj.corpus.extract import extract
from leantraj.training.ranking.project import train_ranker

BASE = """\
prelude
import Init.NotationExtra
def twice (n : Nat) := n + n
private theorem hidden : twice 0 = 0 := by rfl
theorem twice_one : twice 1 = 2 := by rfl
"""
USE = """\
prelude
import Demo.Base
theorem first : twice 1 = 2 ∧ True := by
  constructor
  · exact twice_one
  · trivial
theorem second (b : Bool) (p : Prop) : p → p ∧ b = b := by
  intro h
  cases b with
  | false => exact ⟨h, rfl⟩
  | true =>
    exact ⟨h, rfl⟩
"""


def test_prompts_have_premises_and_whole_proofs_verify(make_project, tmp_path):
    root, corpus = make_project({"Base": BASE, "Use": USE}), tmp_path / "corpus"
    extract(root, corpus, premises=True)
    rows = {
        r["name"]: r for r in pq.read_table(corpus / "_premises/declarations-0.parquet").to_pylist()
    }
    assert (rows["twice_one"]["type"], rows["twice_one"]["line"]) == ("twice 1 = 2", 5)
    assert rows["hidden"]["is_private"] and rows["And.intro"]["module"] == "Init.Prelude"
    imports = pq.read_table(corpus / "_premises/imports-0.parquet").to_pylist()
    assert {"module": "Demo.Use", "imports": ["Demo.Base"]} in imports
    assert pq.read_table(corpus).num_rows >= 9

    loaded = {}
    for name in ("chat", "step", "whole-proof"):
        export(corpus, name, tmp_path / f"{name}.jsonl")
        loaded[name] = datasets.Dataset.from_json(
            str(tmp_path / f"{name}.jsonl"), cache_dir=tmp_path
        )
    assert len(loaded["chat"]) == len(loaded["step"]) == 8
    prompts = {record["completion"]: record["prompt"] for record in loaded["step"]}
    assert "twice_one : twice 1 = 2" in prompts["intro h"]
    assert "twice_one" not in prompts["exact twice_one"]
    attempts = [
        {
            "name": r["id"],
            "statement": r["prompt"][r["prompt"].index("theorem goal") :],
            "proof": r["completion"],
        }
        for r in loaded["whole-proof"]
    ]
    (tmp_path / "in.jsonl").write_text(
        "\n".join(json.dumps(a | {"header": "import Demo.Base"}) for a in attempts)
    )
    assert (
        leantraj.verify(tmp_path / "in.jsonl", tmp_path / "out.jsonl", project=root, jobs=1).solved
        == 4
    )


def test_trained_ranker_changes_the_scores(session, lean_file, tmp_path):
    source = USE.replace("prelude\nimport Demo.Base\n", BASE.partition("Extra\n")[2])
    file, output = lean_file(source), tmp_path / "ranker"
    extract(file, tmp_path / "corpus")
    assert train_ranker([tmp_path / "corpus"], output).goals >= 6
    shipped, adapted = (
        session.suggest(file, 9, candidates=["intro h"], model=model).suggestions[0].score
        for model in (None, output)
    )
    assert adapted != shipped and adapted == pytest.approx(shipped, abs=0.3)
    with pytest.raises(leantraj.LeantrajError, match="is not a ranker"):
        session.suggest(file, 9, model=tmp_path / "corpus")
    with pytest.raises(leantraj.LeantrajError, match="is not a ranker"):
        train_ranker([tmp_path / "corpus"], tmp_path / "corpus")
