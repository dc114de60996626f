"""Workbook tables, clean and as people save them."""

import csv
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from leantraj.core.errors import LeantrajError
from leantraj.corpus import read_proofs
from leantraj.corpus.extract import extract

CONTEXT = "p q : Prop\nhp : p\nhq : q\n"
LEFT, RIGHT = f"case left\n{CONTEXT}⊢ p", f"case right\n{CONTEXT}⊢ q"
COLUMNS = ["id", "tactic", "state_before", "state_after"]
CELLS = [
    ["both", "constructor", f"{CONTEXT}⊢ p ∧ q", f"{LEFT}\n\n{RIGHT}"],
    ["both", "exact hp", f"{LEFT}\n\n{RIGHT}", RIGHT],
    ["both", 'simp [hq]; trace "a, b"', RIGHT, "no goals"],
    ["open", "intro n", "⊢ ∀ (n : ℕ), n = n", "n : ℕ\n⊢ n = n"],
]
ROWS = [dict(zip(COLUMNS, cells, strict=True)) for cells in CELLS]


def write_csv(path, rows, encoding="utf-8", newline="\n", **dialect):
    with path.open("w", encoding=encoding, newline=newline) as file:
        csv.writer(file, lineterminator="\n", **dialect).writerows(rows)


def write_jsonl(path, rows, **options):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), **options)


VALID_TABLES = {
    "clean.parquet": lambda path: pq.write_table(pa.Table.from_pylist(ROWS), path),
    "clean.jsonl": lambda path: write_jsonl(path, ROWS),
    "lines.json": lambda path: write_jsonl(path, ROWS),
    "windows.jsonl": lambda path: write_jsonl(path, ROWS, encoding="utf-8-sig", newline="\r\n"),
    "clean.json": lambda path: path.write_text(json.dumps(ROWS, indent=1)),
    "bom.json": lambda path: path.write_text(json.dumps(ROWS), encoding="utf-8-sig"),
    "clean.csv": lambda path: write_csv(path, [COLUMNS, *CELLS]),
    "excel.CSV": lambda path: write_csv(
        path, [COLUMNS, *CELLS], "utf-8-sig", "\r\n", delimiter=";"
    ),
    "tabs.tsv": lambda path: write_csv(path, [COLUMNS, *CELLS], delimiter="\t"),
    "header.csv": lambda path: write_csv(
        path, [["ID", " Tactic", "State Before", "STATE_AFTER"], *CELLS]
    ),
    "gaps.csv": lambda path: write_csv(
        path, [["My proofs"], [], COLUMNS, CELLS[0], [""] * 4, *CELLS[1:], [], [" "] * 4]
    ),
    "pasted.csv": lambda path: write_csv(
        path, [COLUMNS, *([cell.replace(" ", "\xa0") for cell in cells] for cells in CELLS)]
    ),
    "numbered.csv": lambda path: write_csv(
        path, [["index", *COLUMNS], *([i, *cells] for i, cells in enumerate(CELLS))]
    ),
}


@pytest.mark.parametrize("name", VALID_TABLES)
def test_table_formats_give_same_corpus(tmp_path, name):
    VALID_TABLES[name](tmp_path / name)
    result = extract(tmp_path / name, tmp_path / "corpus")
    proofs = list(read_proofs(tmp_path / "corpus"))
    assert (result.proofs, result.steps, result.skipped) == (2, 4, [])
    assert proofs == list(read_proofs(tmp_path / name))
    assert [
        [p.id, s.tactic, s.state_before, s.state_after] for p in proofs for s in p.steps
    ] == CELLS
    assert [step.parent for step in proofs[0].steps] == [None, 0, 0]
    assert [proof.complete for proof in proofs] == [True, False]


def test_import_reports_and_skips_invalid_rows(tmp_path, cli):
    table = tmp_path / "t.jsonl"
    write_jsonl(table, [ROWS[0], ROWS[1] | {"state_before": "p"}, ROWS[2], ROWS[3] | {"id": ""}, 7])
    with table.open("a") as file:
        file.write('{"id": "cut')
    process = cli("extract", table, "-o", tmp_path / "corpus", "--json")
    skipped = {
        diagnostic["where"]: diagnostic["reason"]
        for diagnostic in json.loads(process.stdout)["skipped"]
    }
    assert process.returncode == 0
    assert sorted(skipped) == [f"t.jsonl line {n}" for n in ("2 (both)", 4, 5, 6)]
    assert "⊢" in skipped["t.jsonl line 2 (both)"]
    assert "Skipped: 4" in process.stderr
    (proof,) = read_proofs(tmp_path / "corpus")
    assert (len(proof.steps), proof.complete) == (2, False)


INVALID_TABLES = {
    "utf16.csv": (lambda path: write_csv(path, [COLUMNS, *CELLS], "utf-16"), "Save it as UTF-8"),
    "short.csv": (
        lambda path: write_csv(path, [COLUMNS[:3], CELLS[0][:3]]),
        "no column state_after",
    ),
    "sorted.csv": (
        lambda path: write_csv(path, [COLUMNS, CELLS[0], CELLS[3], CELLS[1]]),
        "rows of both are not together",
    ),
    "quote.csv": (lambda path: path.write_text(",".join(COLUMNS) + '\na,"b'), "line 2"),
    "lean_workbook.json": (
        lambda path: path.write_text('[{"formal_statement": "theorem t : True", "proof": []}]'),
        "wkbk_1009.parquet",
    ),
    "empty.jsonl": (lambda path: path.touch(), "no usable rows"),
    "cut.json": (lambda path: path.write_text(json.dumps(ROWS)[:-30]), "cannot be read"),
    "text.parquet": (lambda path: path.write_text("a pointer to a large file"), "cannot be read"),
    "sheet.xlsx": (lambda path: path.write_bytes(b"PK"), "Save it as one of"),
}


@pytest.mark.parametrize("name", INVALID_TABLES)
def test_invalid_table_error_names_cause(tmp_path, name):
    write_table, message = INVALID_TABLES[name]
    write_table(tmp_path / name)
    with pytest.raises(LeantrajError, match=message):
        extract(tmp_path / name, tmp_path / "corpus")


def test_failed_import_preserves_corpus(tmp_path):
    table = tmp_path / "t.csv"
    write_csv(table, [COLUMNS, *CELLS])
    extract(table, tmp_path / "corpus")
    before = list(read_proofs(tmp_path / "corpus"))
    write_csv(table, [COLUMNS, CELLS[0], CELLS[3], CELLS[1]])
    with pytest.raises(LeantrajError):
        extract(table, tmp_path / "corpus")
    assert list(read_proofs(tmp_path / "corpus")) == before
