"""The language models' attempts at miniF2F that several benchmarks share."""

import json
import lzma
import zlib
from pathlib import Path
from textwrap import dedent

import click

from leantraj.prover.script.draft import _generate_indentations, _remove_statement, list_code_blocks

PATH = click.Path(exists=True, resolve_path=True, path_type=Path)
OPENED = "open Real Nat Topology Rat"


def read_rows(path):
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8") as stream:
        return list(map(json.loads, stream))


def append_row(path, row):
    with path.open("a", encoding="utf-8") as stream:
        print(json.dumps(row), file=stream)


def select_attempts(path, half, problem_count):
    """The input of `verify`. Half 0 is for development, and half 1 is held out."""
    rows = [row for row in read_rows(path) if zlib.crc32(row["name"].encode()) % 2 == half]
    rows.sort(key=lambda row: zlib.crc32(row["name"].encode()))
    names = list(dict.fromkeys(row["name"] for row in rows))[:problem_count]
    return [
        {"name": row["name"], "statement": row["formal_statement"].rstrip(), "proof": row["raw"]}
        for row in rows
        if row["name"] in names
    ]


def read_header(path):
    return f"{path.read_text('utf-8')}\n{OPENED}\n"


def format_theorem(header, statement, tactics):
    return f"{header}\n{statement}\n" + "".join(f"  {line}\n" for line in tactics.split("\n"))


def extract_tactics(row):
    """The code of a raw output, without a repeated statement and with its likeliest indentation."""
    code, _ = _remove_statement(list_code_blocks(row["proof"])[0], row["statement"])
    return dedent(next(_generate_indentations(code)))
