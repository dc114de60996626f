"""Running candidates at authors' steps, and recording the results."""

import random
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate
from pathlib import Path

import msgspec
from joblib import cpu_count

from leantraj._util.terminal import create_progress, print_notice
from leantraj.core.errors import LeantrajError
from leantraj.core.goal import GoalInfo
from leantraj.core.steps import Proof, Step
from leantraj.lean.checker import Checker, WorkerTransport
from leantraj.lean.document import Document
from leantraj.lean.pool import Pool
from leantraj.lean.protocol import (
    Describe,
    GoalLocation,
    IndexedProof,
    ListEarlierProofs,
    TacticResult,
    TraceTheorem,
)
from leantraj.lean.source import read_source
from leantraj.prover.context import GoalContext
from leantraj.prover.ranking.models import RankingModels
from leantraj.prover.ranking.ranker import is_closing_step
from leantraj.prover.retrieval.proof_index import ProofIndex, ProofIndexes
from leantraj.prover.rules.registry import generate_candidates
from leantraj.prover.rules.rule import Candidate
from leantraj.prover.search.expansion import limit_candidate, screen_simp_lemmas
from leantraj.prover.suggest import BUDGET

PROOFS_PER_MODULE, STEPS_PER_PROOF = 14, 2
#: The ranker learns only from steps that leave a goal, so more of those are taken. At these, no
#: costly candidate runs.
OPEN_STEPS_PER_PROOF = 4
#: The share of the costly candidates that are run.
COSTLY_SHARE = 0.4


class Record(msgspec.Struct):
    """One step of an author's. `results` is empty until candidates have been run."""

    step: Step
    #: The lemmas that the author named in this step and in those that finish its goal.
    used: list[str]
    location: GoalLocation
    goal: GoalInfo
    #: How many of its module's proofs come before it.
    earlier: int
    results: list[tuple[Candidate, TacticResult]] = []
    is_random: bool = True


class Module(msgspec.Struct):
    earlier_proofs: list[IndexedProof]
    records: list[Record]
    has_grind: bool = False

    def generate_contexts(self, models: RankingModels) -> Iterator[tuple[GoalContext, Record]]:
        for record in self.records:
            indexes = ProofIndexes(ProofIndex(self.earlier_proofs[: record.earlier]), ProofIndex())
            yield GoalContext(models, record.location, indexes, record.goal), record


#: For each proof a document and a line in it, and whether they import `grind`.
type OpenedProofs = tuple[list[tuple[Document, int | None]], bool]
type ProofOpener = Callable[[Pool, str, Sequence[Proof]], OpenedProofs]


def open_library_proofs(pool: Pool, module: str, proofs: Sequence[Proof]) -> OpenedProofs:
    document, has_grind = open_library_document(pool, module, proofs[0].line or 0)
    return [(document, proof.line) for proof in proofs], has_grind


def collect_records(
    modules: dict[str, list[Proof]],
    directory: Path,
    models: RankingModels,
    steps: int,
    run_candidates: bool,
    open_proofs: ProofOpener = open_library_proofs,
) -> list[Module]:
    """Records of about `steps` steps drawn at random, and of more open ones. A rerun resumes."""
    directory.mkdir(parents=True, exist_ok=True)
    names = sorted(modules)
    random.Random(0).shuffle(names)
    per_module = PROOFS_PER_MODULE * (1 if run_candidates else 3)
    sizes = (min(len(modules[name]), per_module) * STEPS_PER_PROOF * 0.8 for name in names)
    names = names[: 1 + sum(total < steps for total in accumulate(sizes))]

    def load_module(name: str) -> Module:
        file = directory / f"{name}.json"
        if not file.exists():
            partial = file.with_suffix(".partial")
            partial.write_bytes(
                msgspec.json.encode(
                    _collect_module(
                        name, modules[name], per_module, models, run_candidates, open_proofs
                    )
                )
            )
            partial.replace(file)
        return msgspec.json.decode(file.read_bytes(), type=Module)

    with create_progress() as progress, ThreadPoolExecutor(cpu_count()) as pool:
        return list(
            progress.track(pool.map(load_module, names), len(names), description="Asking Lean")
        )


def open_library_document(pool: Pool, module: str, line: int) -> tuple[Document, bool]:
    """A library module with `grind` and `try?` imported as users have them, and whether they are.

    They cannot be where they themselves need the module. The proof on `line` tells.
    """
    workspace = pool.get_workspace(Path(tempfile.gettempdir()))
    file = workspace.toolchain.library_source / f"{module.replace('.', '/')}.lean"
    source = read_source(file)
    extended = source.replace("\nprelude\n", "\nprelude import Init.Grind import Init.Try\n", 1)
    document = Document.open(pool, workspace, file, extended)
    traced = document.send_request(TraceTheorem(document.text, "", line))
    if traced.proof and traced.proof.complete and not traced.earlier_errors:
        return document, True
    return Document.open(pool, workspace, file, source), False


def _collect_module(
    name: str,
    proofs: Sequence[Proof],
    count: int,
    models: RankingModels,
    run_candidates: bool,
    open_proofs: ProofOpener,
) -> Module:
    pool, generator = Pool(timeout=120), random.Random(name)
    selected = sorted(generator.sample(proofs, min(count, len(proofs))), key=lambda p: p.line or 0)
    module = Module([], [])
    try:
        opened, module.has_grind = open_proofs(pool, name, selected)
        for document, line in opened:
            _collect_proof(document, line, module, models, run_candidates, generator.sample)
    except LeantrajError as error:
        print_notice(f"{name} is incomplete: {error}")
    finally:
        pool.close()
    return module


def _collect_proof(
    document: Document,
    line: int | None,
    module: Module,
    models: RankingModels,
    run_candidates: bool,
    sample: Callable,
) -> None:
    traced, focus = document.open_proof(TraceTheorem(document.text, "", line))
    steps = traced.proof.steps if traced.proof else ()
    if not steps:
        return
    module.earlier_proofs = focus.send_request(ListEarlierProofs())
    indexes = ProofIndexes(ProofIndex(module.earlier_proofs), ProofIndex())
    selected = sample(steps, min(STEPS_PER_PROOF, len(steps)))
    rest = [
        s for s in steps if s not in selected and not is_closing_step(s.state_before, s.state_after)
    ]
    for step in [*selected, *sample(rest, min(OPEN_STEPS_PER_PROOF, len(rest)))]:
        run = traced.runs[step.index]
        location = focus.send_request(Describe(run))
        if "⊢" not in location.state:
            continue
        checker = Checker(WorkerTransport(focus, run), 2.0)
        used: set[str] = set()
        below = {step.index}
        for later in steps[step.index :]:
            if later.index in below or later.parent in below:
                below.add(later.index)
                used.update(later.lemmas)
        context = GoalContext(models, location, indexes).load_goal(checker)
        premises = tuple(context.unranked_premises)
        goal = msgspec.structs.replace(context.goal, premises=premises, keywords=frozenset())
        record = Record(step, sorted(used), location, goal, len(module.earlier_proofs))
        record.is_random = step in selected
        if run_candidates:
            context.simp_screening = screen_simp_lemmas(checker, context)
            candidates = [
                c for c in generate_candidates(context) if module.has_grind or not _needs_grind(c)
            ]
            share = COSTLY_SHARE if record.is_random else 0
            record.results = _run_sampled_candidates(
                checker, candidates, share, random.Random(location.state)
            )
        module.records.append(record)


def _needs_grind(candidate: Candidate) -> bool:
    return "grind" in candidate.tactic or candidate.tactic == "lia"


def _run_sampled_candidates(
    checker: Checker, candidates: list[Candidate], costly: float, generator: random.Random
) -> list[tuple[Candidate, TacticResult]]:
    def get_sampling_rate(candidate: Candidate) -> float:
        words = sum(word in candidate.tactic for word in ("grind", "<;>", "simp_all", "lia"))
        return 0 if candidate.always_run else costly ** min(words, 1.5)

    selected = [item for item in candidates if generator.random() < get_sampling_rate(item)]
    results = checker.run_tactics([limit_candidate(item, BUDGET.limit) for item in selected])
    return list(zip(selected, results, strict=True))
