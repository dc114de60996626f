"""The messages between a command and the daemon. Each is one line of JSON."""

import json
from typing import IO, Any, Literal

import msgspec
from msgspec import Struct

from leantraj.lean.protocol import EditorQuery
from leantraj.prover.input_candidates import Given
from leantraj.prover.llm.settings import LanguageModel


class TraceCommand(Struct, tag="trace", kw_only=True):
    name: str
    file: str | None
    corpus: str | None
    model: str | None
    rank: bool
    top_level: bool
    vectors: bool
    golf: bool
    html: str | None
    as_json: bool


class SuggestCommand(Struct, tag="suggest", kw_only=True):
    file: str
    line: int
    column: int | None
    top: int
    timeout: float | None
    candidates: list[Given] | None
    corpora: list[str]
    model: str | None
    policy: LanguageModel | None
    as_json: bool


class ProveCommand(Struct, tag="prove", kw_only=True):
    file: str
    line: int | None
    timeout: float
    write: bool
    conditional: bool
    corpora: list[str]
    model: str | None
    policy: LanguageModel | None
    as_json: bool


class ProveFilesCommand(Struct, tag="prove_files", kw_only=True):
    paths: list[str]
    timeout: float
    write: bool
    conditional: bool
    corpora: list[str]
    model: str | None
    policy: LanguageModel | None
    as_json: bool

    @property
    def file(self) -> str | None:
        return next(iter(self.paths), None)


class RepairCommand(Struct, tag="repair", kw_only=True):
    paths: list[str]
    reference: str | None
    timeout: float
    write: bool
    policy: LanguageModel | None
    as_json: bool

    @property
    def file(self) -> str | None:
        return next(iter(self.paths), None)


class GolfCommand(Struct, tag="golf", kw_only=True):
    name: str | None
    file: str | None
    objective: Literal["tokens", "heartbeats"]
    timeout: float
    write: bool
    policy: LanguageModel | None
    as_json: bool


class EditorCommand(Struct, tag="editor"):
    query: EditorQuery

    @property
    def file(self) -> str:
        return self.query.file


type Command = (
    TraceCommand
    | SuggestCommand
    | ProveCommand
    | ProveFilesCommand
    | RepairCommand
    | GolfCommand
    | EditorCommand
)


class Request(Struct, kw_only=True):
    """It follows the command's three standard streams. `null` in its place stops the daemon."""

    command: Command
    directory: str
    environment: dict[str, str]
    encoding: str
    #: The settings of the session, which are the same in every request to one address.
    toolchain: str | None
    timeout: float | None
    #: How long the daemon waits for another request before it exits.
    idle_seconds: float
    #: How long the command may go on after its client has disconnected.
    grace_seconds: float


class Response(Struct):
    #: `error` is a `LeantrajError`, and `crash` has the traceback of a defect.
    status: Literal["ok", "error", "os_error", "cancelled", "crash"] = "ok"
    message: str = ""
    errno: int | None = None
    filename: str | None = None


def encode_message(message: Request | Response | None) -> bytes:
    # The standard encoder keeps infinite priors, and paths that are not valid UTF-8.
    return json.dumps(msgspec.to_builtins(message)).encode() + b"\n"


def read_message(stream: IO[bytes], message_type: Any) -> Any:
    if not (line := stream.readline()).endswith(b"\n"):
        raise EOFError
    return msgspec.convert(json.loads(line), message_type)
