"""The names, parameters and fields that the user docs of a release have shown."""

import inspect
from annotationlib import Format
from pkgutil import resolve_name

import pytest

from leantraj.cli.main import main
from leantraj.core import results, steps

#: Each callable with its leading parameters in order, and after `*` those that are keywords.
CALLABLES = {
    "leantraj:trace": "name * file corpus model rank top_level vectors html",
    "leantraj:suggest": "file line column * source top timeout candidates corpora",
    "leantraj:prove": "file line * source timeout write conditional corpora",
    "leantraj:embed": "triples model",
    "leantraj:read_proofs": "path * stepless",
    "leantraj:Given": "tactic prior",
    "leantraj:Session": "folder * toolchain timeout",
    "leantraj:Session.goal": "self * file source line column timeout corpora",
    "leantraj:Session.close": "self",
    "leantraj:Goal.suggest": "self top",
    "leantraj:Goal.rank": "self candidates",
    "leantraj:verify": "attempts output * header project timeout jobs ray toolchain",
    "leantraj:Session.open_theorem": "self name * file",
    "leantraj:Session.open_statement": "self statement header",
    "leantraj:Goal.run": "self tactic",
    "leantraj:Goal.search": "self timeout * policy value use_rules",
    "leantraj:Goal.after": "self step",
    "leantraj.corpus:find_proofs": "corpus name",
    "leantraj.corpus:proof_ids": "corpus",
    "leantraj.corpus:read_proofs": "path * stepless",
    "leantraj.corpus.extract:extract": "source output * modules revision tracer jobs ray timeout",
    "leantraj.model:load_model": "path",
    "leantraj.model:Model.embed": "self pairs",
    "leantraj.model:Model.typical": "self * novel",
    "leantraj.model:Model.nearest": "self vectors k",
    "leantraj.model:Model.project": "self vectors",
    "leantraj.model:Model.trained_on": "self",
    "leantraj.training.train:train": "corpora output settings",
    "leantraj.evaluation.evaluate:evaluate": "",
    "leantraj.analysis.analyze:analyze": "",
    "leantraj.reproduce.reproduce:reproduce": "",
}
FIELDS = {
    results.Trace: "theorem complete pattern metrics typical steps nearest open_goal next notes",
    results.TracedStep: "index parent tactic line column state_before state_after delta ranking "
    "vector",
    results.Metrics: "path_length mean_step span displacement_ratio curvature torsion",
    results.SuggestResult: "goal suggestions rejected notes",
    results.Suggestion: "tactic score closes uses_sorry state_after delta input admitted reason",
    results.Rejected: "tactic status error input",
    results.ProveResult: "attempts source written",
    results.Attempt: "line status proof admitted note",
    steps.Proof: "id steps complete module",
}
OPTIONS = {
    "trace": "file corpus model no-rank top-level vectors html timeout toolchain json",
    "suggest": "file line column top timeout candidates corpus toolchain json",
    "prove": "file line timeout write conditional corpus toolchain json",
    "extract": "output module rev tracer jobs ray timeout memory full-replay toolchain json",
    "doctor": "prepare toolchain json",
    "mcp": "project toolchain",
}


@pytest.mark.parametrize("name", CALLABLES)
def test_documented_callable_keeps_its_parameters(name):
    actual = list(inspect.signature(resolve_name(name), annotation_format=Format.STRING).parameters)
    positional, _, keywords = map(str.split, CALLABLES[name].partition("*"))
    assert actual[: len(positional)] == positional and set(keywords) <= set(actual)


@pytest.mark.parametrize(
    "name", ["Goal.state", "Goal.solved", "LeantrajError", "model.Model.map", "model.Model.mapped"]
)
def test_documented_attribute_exists(name):
    assert resolve_name(f"leantraj.{name}")


@pytest.mark.parametrize("record", FIELDS)
def test_result_keeps_its_fields(record):
    assert set(FIELDS[record].split()) <= set(record.__struct_fields__)


@pytest.mark.parametrize("command", OPTIONS)
def test_command_keeps_its_options(command):
    actual = {name for parameter in main.commands[command].params for name in parameter.opts}
    assert {f"--{name}" for name in OPTIONS[command].split()} <= actual
