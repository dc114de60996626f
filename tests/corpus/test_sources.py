"""Several sources in one corpus, the migration from format 1, and credentials."""

import json
import shutil
import socket
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from leantraj._util.credentials import redact_output, redact_urls
from leantraj.api.export import export
from leantraj.core.errors import LeantrajError
from leantraj.corpus import proof_ids, read_proofs
from leantraj.corpus.extract import extract
from leantraj.corpus.manifest import Manifest, read_manifest
from leantraj.corpus.shard import Footer
from leantraj.corpus.writer import open_writer

FORMAT_1 = Path(__file__).parent / "format-1"
REPLAY = """\
theorem arms (n : Nat) : 0 + n = n := by
  induction n with
  | zero => rfl
  | succ k ih =>
    have e : 0 + k = k := by
      exact arms k
    simp only [Nat.zero_add,
      Nat.add_zero]
theorem aligned (p : Prop) (h : p) : p ∧ p := by
  all_goals constructor
            all_goals exact h
theorem hidden (a : Array Nat) (h : 0 < a.size) :
    (⟨0, by omega⟩ : {n // n < a.size}).1 = Fin.mk 0 (Nat.lt_succ_of_lt h) := by
  rfl
"""


def write_theorem(file, name):
    file.parent.mkdir(exist_ok=True)
    file.write_text(f"theorem {name} : True := by trivial\n")
    return file


def write_table(file, ids, tactic="rfl"):
    row = {"tactic": tactic, "state_before": "⊢ a = a", "state_after": "no goals"}
    file.parent.mkdir(parents=True, exist_ok=True)
    rows = (row | {"id": name, "module": name.upper()} for name in ids)
    file.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return file


def test_table_directory_is_identified_by_content(tmp_path):
    corpus = tmp_path / "corpus"
    extract(write_table(tmp_path / "old/data/train.jsonl", "ab").parent, corpus)
    (tmp_path / "old").rename(tmp_path / "moved")
    assert extract(tmp_path / "moved/data", corpus).proofs == 2
    shutil.rmtree(tmp_path / "moved")
    extract(write_table(tmp_path / "new/data/train.jsonl", "ab", "simp").parent, corpus)
    tactics = [proof.steps[0].tactic for proof in read_proofs(corpus)]
    assert tactics == ["rfl", "rfl", "simp", "simp"]


def test_project_sharing_only_module_names_is_new_source(make_project, tmp_path):
    corpus = tmp_path / "corpus"
    root = make_project({"Basic": "theorem first : True := by trivial\n"})
    extract(root, corpus)
    (tmp_path / "moved").mkdir()
    moved = root.rename(tmp_path / "moved" / root.name)
    assert extract(moved, corpus).unchanged == 1
    shutil.rmtree(moved)
    extract(make_project({"Basic": "theorem first_other : True := by trivial\n"}), corpus)
    assert proof_ids(corpus) == ["first", "first_other"]


def test_failed_import_of_new_source_preserves_manifest(tmp_path):
    corpus = tmp_path / "corpus"
    extract(write_table(tmp_path / "valid.jsonl", "a"), corpus)
    expected = read_manifest(corpus)
    with pytest.raises(LeantrajError, match="no usable rows"):
        extract(write_table(tmp_path / "empty.jsonl", ""), corpus)
    assert read_manifest(corpus) == expected


def test_interrupted_source_stays_unfinished_after_another_finishes(tmp_path, capsys):
    corpus = tmp_path / "corpus"
    with open_writer(corpus, Manifest(source="interrupted")) as writer:
        writer.write(Footer(unit="000000"), list(read_proofs(FORMAT_1)))
    extract(write_table(tmp_path / "table.jsonl", "a"), corpus)
    capsys.readouterr()
    assert "a" in proof_ids(corpus)
    assert "extraction of interrupted" in " ".join(capsys.readouterr().err.split())


def test_export_attributes_each_theorem_to_its_source(tmp_path):
    for name in "ab":
        extract(write_table(tmp_path / f"{name}.jsonl", name), tmp_path / "corpus")
    export(tmp_path / "corpus", "leandojo", tmp_path / "out.json")
    theorems = json.loads((tmp_path / "out.json").read_bytes())
    assert [theorem["url"] for theorem in theorems] == ["a.jsonl", "b.jsonl"]


def test_module_may_be_absent_from_some_tables_of_dataset(tmp_path, monkeypatch):
    tables = [write_table(tmp_path / f"{name}.jsonl", name) for name in "ab"]
    monkeypatch.setattr("leantraj.corpus.remote.download", lambda *_: (tables, None))
    assert extract("hf://owner/name", tmp_path / "corpus", modules=["B"]).proofs == 1
    with pytest.raises(LeantrajError, match="no proofs in C"):
        extract("hf://owner/name", tmp_path / "corpus", modules=["C"])
    assert proof_ids(tmp_path / "corpus") == ["b"]


def test_lean_error_is_stored_without_credentials(lean_file, tmp_path):
    file = lean_file('#eval (throw (.userError "https://me:hunter2@host/a.git") : IO Unit)\n')
    (error,) = extract(file, tmp_path / "corpus").errors
    assert error.reason == "https://host/a.git"
    assert not any(b"hunter2" in file.read_bytes() for file in (tmp_path / "corpus").iterdir())


def test_files_of_one_name_are_different_sources(tmp_path):
    corpus = tmp_path / "corpus"
    extract(write_theorem(tmp_path / "a" / "Main.lean", "first"), corpus)
    extract(write_theorem(tmp_path / "b" / "Main.lean", "second"), corpus)
    extract(write_theorem(tmp_path / "a" / "Main.lean", "edited"), corpus)
    assert [proof.id for proof in read_proofs(corpus)] == ["edited", "second"]
    (tmp_path / "b").rename(tmp_path / "moved")
    assert extract(tmp_path / "moved" / "Main.lean", corpus).unchanged == 1
    manifest = json.loads((corpus / "_manifest.json").read_text())
    assert {part["file"] for part in manifest["parts"]} == {
        f.name for f in corpus.glob("*.parquet")
    }
    assert [source["location"] for source in manifest["other_sources"]] == ["../a/Main.lean"]


def test_importing_another_module_of_a_table_keeps_the_first(tmp_path):
    row = {"tactic": "rfl", "state_before": "⊢ a = a", "state_after": "no goals"}
    table = tmp_path / "table.jsonl"
    table.write_text(
        "".join(json.dumps(row | {"id": m.lower(), "module": m}) + "\n" for m in "ABC")
    )
    for module in "ABA":
        extract(table, tmp_path / "corpus", modules=[module])
    assert sorted(proof_ids(tmp_path / "corpus")) == ["a", "b"]


@pytest.mark.parametrize("is_same_file", [True, False])
def test_corpus_of_format_1_is_migrated_when_it_is_written(tmp_path, is_same_file):
    corpus, file = shutil.copytree(FORMAT_1, tmp_path / "corpus"), tmp_path / "Tiny.lean"
    names = proof_ids(FORMAT_1) if is_same_file else ["unrelated"]
    file.write_text("".join(f"theorem {name} : True := by trivial\n" for name in names))
    assert extract(file, corpus).leantraj_corpus == 2
    proofs = list(read_proofs(corpus, stepless=True))
    retained = [] if is_same_file else list(read_proofs(FORMAT_1, stepless=True))
    assert proofs[: len(retained)] == retained and len(proofs) == len(retained) + len(names)
    schemas = [pq.read_schema(shard).names for shard in corpus.glob("*.parquet")]
    assert all(columns[-2:] == ["replayable", "elided"] for columns in schemas)


def test_replayable_rows_reproduce_state_after(session, lean_file, tmp_path):
    file = lean_file(REPLAY)
    extract(file, tmp_path / "corpus")
    rows = pq.read_table(tmp_path / "corpus").to_pylist()
    assert [row["tactic"].split()[0] for row in rows if not row["replayable"]] == [
        "induction",
        "have",
        "exact",
        "all_goals",
    ]
    assert [row["id"] for row in rows if row["elided"]] == ["hidden"]
    for row in (row for row in rows if row["replayable"]):
        result = session.suggest(file, row["line"], row["column"], candidates=[row["tactic"]])
        assert [suggestion.state_after for suggestion in result.suggestions] == [row["state_after"]]


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("ssh://me:hunter2@host/a.git", "ssh://host/a.git"),
        ("https://me:hun@ter2@host:8/a.git", "https://host:8/a.git"),
        ("https://me:hun/ter2@host/a.git", "https://host/a.git"),
        ("https://hunter2@host/a.git?token=hunter2#hunter2", "https://host/a.git"),
        ("https://host/team/@scope/a.git", "https://host/team/@scope/a.git"),
        ("me:hunter2@host:a.git", "host:a.git"),
        ("git@host:a.git", "git@host:a.git"),
    ],
)
def test_credentials_are_removed_from_a_url(url, expected):
    assert redact_urls(f"see {url} there") == f"see {expected} there"


def test_part_of_a_password_is_removed_from_gits_output():
    assert "ter2" not in redact_output("cannot resolve ter2@host", "https://me:hun@ter2@host/a.git")


def test_failed_fetch_shows_and_stores_no_token(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("LEANTRAJ_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.socket() as reserved:  # Bound and not listening, so it refuses the connection.
        reserved.bind(("127.0.0.1", 0))
        url = f"http://me:hunter2@127.0.0.1:{reserved.getsockname()[1]}/a.git?token=hunter2"
        result = cli("extract", url, "-o", tmp_path / "corpus")
    assert "Could not fetch" in result.stderr and "hunter2" not in result.stderr
    assert not any(
        b"hunter2" in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()
    )
