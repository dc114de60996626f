"""Writing a corpus in other formats. Each reads back as the same ids, tactics and states."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import msgspec
from msgspec import Struct

from leantraj._util.atomic import open_atomic
from leantraj.core.errors import LeantrajError
from leantraj.core.steps import Proof, Step
from leantraj.corpus.manifest import Source, read_manifest
from leantraj.corpus.read import read_stored_proofs
from leantraj.corpus.shard import iterate_step_rows


class ExportResult(Struct):
    file: Path
    proofs: int = 0
    steps: int = 0
    #: For a prompt format, how many prompts were written.
    records: int | None = None


type SourcedProofs = Iterable[tuple[Source, Proof]]
type Encoder = Callable[[SourcedProofs], Iterator[bytes]]


def write_export(corpus: Path | str, encode: Encoder, output: Path | str) -> ExportResult:
    """Write `corpus` to the file `output`, which is replaced only when the export is complete."""
    corpus, result = Path(corpus), ExportResult(Path(output))
    manifest = read_manifest(corpus)
    target = result.file.resolve()
    if corpus.resolve() in target.parents:
        raise LeantrajError(f"{output} is inside the corpus. Pass -o a file outside it.")
    if result.file.exists() and not result.file.is_file():
        raise LeantrajError(f"{output} is not a regular file. Pass -o a file name.")

    def read_counted_proofs() -> Iterator[tuple[Source, Proof]]:
        sources = {source.source_id: source for source in manifest.list_sources()}
        for source_id, proof in read_stored_proofs(corpus):
            result.proofs += bool(proof.steps)
            result.steps += len(proof.steps)
            yield sources.get(source_id, manifest), proof

    target.parent.mkdir(parents=True, exist_ok=True)
    with open_atomic(target) as file:
        file.writelines(encode(read_counted_proofs()))
    return result


def _encode_jsonl(proofs: SourcedProofs) -> Iterator[bytes]:
    return (msgspec.json.Encoder().encode_lines(iterate_step_rows(proof)) for _, proof in proofs)


def _encode_leandojo(proofs: SourcedProofs) -> Iterator[bytes]:
    yield b"["
    for index, (source, proof) in enumerate(proofs):
        last_line = max((_get_last_line(step) for step in proof.steps), default=0)
        theorem = {
            "url": source.source,
            "commit": source.commit,
            "file_path": proof.module and f"{proof.module.replace('.', '/')}.lean",
            "full_name": proof.id,
            "start": proof.line and [proof.line, 1],
            "end": proof.line and [max(proof.line, last_line) + 1, 1],
            "complete": proof.complete,
            "traced_tactics": [_to_traced_tactic(step) for step in proof.steps],
        }
        yield (b",\n" if index else b"\n") + msgspec.json.encode(theorem)
    yield b"\n]\n"


def _get_last_line(step: Step) -> int:
    return (step.line or 0) + step.tactic.count("\n")


def _to_traced_tactic(step: Step) -> dict[str, object]:
    fields = msgspec.structs.asdict(step)
    premises = [{"full_name": name} for name in fields.pop("lemmas")]
    return fields | {"annotated_tactic": [step.tactic, premises]}


ENCODERS: dict[str, Encoder] = {"jsonl": _encode_jsonl, "leandojo": _encode_leandojo}
