"""What is stored, who can open it, and what comes back from an export."""

import json
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import structs

from leantraj.api.export import export
from leantraj.core.errors import LeantrajError
from leantraj.core.steps import Proof, Step
from leantraj.corpus import find_proofs, read_proofs
from leantraj.corpus.extract import extract
from leantraj.corpus.manifest import Manifest
from leantraj.corpus.shard import Footer
from leantraj.corpus.writer import open_writer

#: Written once by the release that introduced format 1. Never regenerate it.
FORMAT_1 = Path(__file__).parent / "format-1"
TACTICS = ["constructor", "exact hp", "exact hq", "exact Nat.le_refl n"]


def test_corpus_of_format_1_opens():
    proofs = list(read_proofs(FORMAT_1))
    assert [step.tactic for proof in proofs for step in proof.steps] == TACTICS
    assert proofs[0].steps[2] == Step(
        index=2,
        parent=0,
        tactic="exact hq",
        state_before="case right\np q : Prop\nhp : p\nhq : q\n⊢ q",
        state_after="no goals",
        line=4,
        column=4,
    )
    assert proofs[1].steps[0].lemmas == ("Nat.le_refl",)


def test_find_proofs_accepts_unqualified_name():
    def find_ids(name):
        return sorted(proof.id for proof in find_proofs(FORMAT_1, name))

    assert find_ids("both") == ["both"]
    assert find_ids("same") == ["Inner.same", "Other.same"]
    assert find_ids("Other.same") == ["Other.same"]
    assert find_ids("ame") == []


def test_read_proofs_rejects_newer_format(tmp_path):
    corpus = shutil.copytree(FORMAT_1, tmp_path / "corpus")
    (corpus / "_manifest.json").write_text('{"leantraj_corpus": 99}')
    with pytest.raises(LeantrajError, match=r"format 99.*Upgrade"):
        list(read_proofs(corpus))


def test_extract_and_export_do_not_overwrite_other_source(tmp_path):
    corpus = shutil.copytree(FORMAT_1, tmp_path / "corpus")
    export(corpus, "jsonl", tmp_path / "steps.jsonl")
    with pytest.raises(LeantrajError, match="holds the corpus of"):
        extract(tmp_path / "steps.jsonl", corpus)
    with pytest.raises(LeantrajError, match="inside the corpus"):
        export(corpus, "jsonl", corpus / "_manifest.json")
    assert list(read_proofs(corpus)) == list(read_proofs(FORMAT_1))


def test_pandas_duckdb_and_datasets_open_the_directory(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    import datasets
    import duckdb
    import pandas

    corpus = tmp_path / "corpus"
    with open_writer(corpus, Manifest(source="demo")) as writer:
        for number, proof in enumerate(read_proofs(FORMAT_1, stepless=True)):
            writer.write(Footer(unit=f"test.M{number}"), [proof])
        writer.finish()
    loaded = datasets.load_dataset(str(corpus), cache_dir=str(tmp_path / "cache"))
    assert list(loaded) == ["train"]
    assert sorted(loaded["train"]["tactic"]) == sorted(TACTICS)
    assert sorted(pandas.read_parquet(corpus).tactic) == sorted(TACTICS)
    rows = duckdb.sql(f"SELECT tactic FROM '{corpus}/*.parquet'").fetchall()
    assert sorted(tactic for (tactic,) in rows) == sorted(TACTICS)


def test_export_writes_one_step_per_line(cli, tmp_path):
    process = cli("export", FORMAT_1, "--format", "jsonl", "-o", tmp_path / "out.jsonl", "--json")
    lines = (tmp_path / "out.jsonl").read_text(encoding="utf-8").splitlines()
    assert [json.loads(line)["tactic"] for line in lines] == TACTICS
    assert json.loads(process.stdout)["steps"] == 4


texts = st.text('ab ⊢𝓍"\\,\n\u2028', min_size=1, max_size=12).filter(lambda t: t == t.strip())
positions = st.none() | st.integers(1, 99)


@st.composite
def proofs(draw):
    steps = tuple(
        Step(
            index=index,
            parent=draw(st.sampled_from([None, *range(index)])),
            tactic=draw(texts),
            state_before=draw(texts),
            state_after=draw(texts),
            line=draw(positions),
            column=draw(positions),
            depth=draw(st.integers(0, 2)),
            lemmas=tuple(draw(st.lists(texts, max_size=2, unique=True))),
        )
        for index in range(draw(st.integers(1, 4)))
    )
    return Proof(
        id=draw(st.sampled_from(["a", "B.a", "1"])),
        steps=steps,
        complete=draw(st.booleans()),
        module=draw(st.sampled_from([None, "A.B"])),
        line=draw(positions),
    )


@settings(derandomize=True, database=None, max_examples=40, deadline=None)
@given(st.lists(proofs(), min_size=1, max_size=4))
def test_storage_and_export_round_trip(proofs):
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        with open_writer(directory / "corpus", Manifest(source="demo")) as writer:
            writer.replace_all([proofs[:2], proofs[2:]])
            writer.finish()
        assert list(read_proofs(directory / "corpus")) == proofs
        export(directory / "corpus", "leandojo", directory / "out.json")
        assert list(read_proofs(directory / "out.json")) == proofs
        export(directory / "corpus", "jsonl", directory / "out.jsonl")
        without_lines = [structs.replace(proof, line=None) for proof in proofs]
        assert list(read_proofs(directory / "out.jsonl")) == without_lines
