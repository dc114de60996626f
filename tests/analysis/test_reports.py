import json
import re

import numpy as np
import pytest
from click.testing import CliRunner
from msgspec import structs

from leantraj.analysis.corpus import compute_statistics
from leantraj.analysis.geometry import (
    shuffle_across_proofs,
    shuffle_within_proofs,
    summarize_geometry,
)
from leantraj.cli.main import main
from leantraj.core.errors import LeantrajError
from leantraj.reproduce.experiments import EXPERIMENTS
from leantraj.reproduce.reproduce import reproduce
from tests.training.toy import generate_toy_proofs, write_table

MARKUP_TACTIC = "ring [bold] </script><img src=x>\x1b[2J"
PROOFS = [
    structs.replace(
        proof, steps=(*proof.steps[:-1], structs.replace(proof.steps[-1], tactic=MARKUP_TACTIC))
    )
    for proof in generate_toy_proofs(50)
]


@pytest.fixture(scope="module")
def table_path(tmp_path_factory):
    return write_table(tmp_path_factory.mktemp("corpus") / "toy.jsonl", PROOFS)


def parse_plots(page):
    blocks = re.findall(r'</div><script type="application/json">(.*?)</script>', page)
    return [json.loads(block) for block in blocks]


def test_statistics():
    one, _, *others = sorted(generate_toy_proofs(50), key=lambda proof: len(proof.steps))
    result = compute_statistics([one, one, one, others[-1]])
    assert (result.proofs, result.steps, result.lengths) == (4, 8, {1: 3, 5: 1})
    assert (result.mean_length, result.median_length, result.one_step_share) == (2, 1, 0.75)


def test_summary_skips_undefined_metrics():
    result = summarize_geometry(
        [np.array(path) for path in ([[0]], [[0], [1]], [[0], [3]], [[0], [4], [0]])]
    )
    assert structs.astuple(result.overall["path_length"]) == pytest.approx((3, 4, 3, 13**0.5))
    assert [result.overall[name].n for name in ("curvature", "torsion")] == [1, 0]
    assert [item["path_length"].mean for item in result.by_length.values()] == [2, 8, None]


def test_shuffle_controls_preserve_step_sets():
    paths = [np.arange(start, start + 8)[:, None] for start in (0, 10, 20)]
    within_proofs, across_proofs = shuffle_within_proofs(paths, 1), shuffle_across_proofs(paths, 1)
    assert np.array_equal(np.sort(within_proofs, axis=1), paths) and not np.array_equal(
        within_proofs, paths
    )
    assert np.array_equal(np.sort(across_proofs, axis=None), np.ravel(paths))
    assert all(np.ptp(path) > 8 for path in across_proofs)


def test_analyze_escapes_markup_and_control_characters(table_path):
    output = CliRunner().invoke(main, ["analyze", str(table_path)]).stdout
    assert "ring [bold] </script><img src=x>\\x1b[2J" in output and "\x1b" not in output
    assert "untrained" in output and "Two-step closure, in toy_" in output


def test_analyze_writes_html_with_views(table_path, tmp_path):
    invocation = CliRunner().invoke(
        main, ["analyze", str(table_path), "--json", "--html", str(tmp_path / "a.html")]
    )
    analysis, page = json.loads(invocation.stdout), (tmp_path / "a.html").read_text("utf-8")
    assert [len(item) for item in analysis["geometry"].values()] == [1, 3, 3, 3]
    assert analysis["patterns"]["two-step closure"]["count"] == sum(
        len(p.steps) == 2 for p in PROOFS
    )
    _histogram, steps, *others = parse_plots(page)
    assert sum(len(trace["x"]) for trace in steps["data"]) == analysis["statistics"]["steps"]
    assert len(others) == 3 and "<img src=x>" not in page + json.dumps(steps)


def test_reproduce_reports_every_experiment_and_resumes(table_path, tmp_path):
    arguments = [
        "reproduce",
        str(table_path),
        "-o",
        str(tmp_path),
        "--epochs",
        "1",
        "--seed",
        "9000",
    ]
    assert "Delta Transformer" in CliRunner().invoke(main, arguments).stdout
    first = json.loads((tmp_path / "report.json").read_bytes())
    report = json.loads(CliRunner().invoke(main, [*arguments, "--seed", "9001", "--json"]).stdout)
    assert list(report["results"]) == [item.name for item in EXPERIMENTS]
    for name, (kept, new) in report["results"].items():
        assert kept == first["results"][name][0] and new["scores"]
    page = (tmp_path / "report.html").read_text("utf-8")
    assert not report["is_papers_corpus"] and "is not the papers&#39; corpus" in page
    assert re.search(
        r"Delta Transformer</td>(<td>[\d.]+±[\d.]+</td>){3}<td>0.139 / 0.209 / 0.155", page
    )
    assert "Truncation" in page and len(parse_plots(page)) == 1 + 3 * 4 + 3


def test_reproduce_rejects_unrelated_output_directory(table_path):
    with pytest.raises(LeantrajError, match="is not a report"):
        reproduce(table_path, table_path.parent)
    assert list(table_path.parent.iterdir()) == [table_path]
