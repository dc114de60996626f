"""Model directories. Reads verify checksums, and writes are atomic."""

import shutil
import zlib
from collections.abc import Mapping
from pathlib import Path
from tempfile import mkdtemp

import msgspec

from leantraj.core.errors import LeantrajError
from leantraj.model.manifest import FORMAT, VERSION, Header, Manifest

MANIFEST = "model.json"
WEIGHTS = "weights.safetensors"
VOCABULARY = "vocabulary.json"
NETWORK = "network.onnx"
INDEX_ARRAYS = "atlas.safetensors"
INDEX_NAMES = "atlas.json"
_REQUIRED_FILES = (WEIGHTS, VOCABULARY, INDEX_ARRAYS, INDEX_NAMES)
_ALL_FILES = (*_REQUIRED_FILES, NETWORK)


def read_model_files(path: Path) -> tuple[Manifest, dict[str, bytes]]:
    if not (path / MANIFEST).is_file():
        raise LeantrajError(
            f"{path} is not a model: it has no {MANIFEST}. "
            "Pass a directory written by `leantraj train`."
        )
    try:
        text = (path / MANIFEST).read_bytes()
        header = msgspec.json.decode(text, type=Header)
        if header.format == FORMAT and header.version > VERSION:
            raise LeantrajError(
                f"The model in {path} has format version {header.version}, and this leantraj "
                f"reads up to {VERSION}. Upgrade leantraj."
            )
        manifest = msgspec.json.decode(text, type=Manifest)
        names = _ALL_FILES if manifest.inputs == "effect" else _REQUIRED_FILES
        files = {name: (path / name).read_bytes() for name in names}
    except (ValueError, msgspec.DecodeError) as error:
        raise _create_damage_error(path, f"{MANIFEST}: {error}") from None
    except FileNotFoundError as error:
        raise _create_damage_error(path, f"{Path(error.filename).name} is missing") from None
    for name, content in files.items():
        if zlib.crc32(content) != manifest.files.get(name):
            raise _create_damage_error(path, f"{name} does not match its checksum")
    return manifest, files


def check_destination(path: Path) -> None:
    """Raise an error unless `path` is missing, an empty directory or a model."""
    if not path.exists() or (path.is_dir() and not any(path.iterdir())):
        return
    try:
        if msgspec.json.decode((path / MANIFEST).read_bytes(), type=Header).format == FORMAT:
            return
    except OSError, ValueError, msgspec.DecodeError:
        pass
    raise LeantrajError(f"{path} exists and is not a model. Choose a new or empty directory.")


def write_model_files(path: Path, manifest: Manifest, files: Mapping[str, bytes]) -> None:
    """Replace the model at `path`. Other files in the directory are preserved."""
    check_destination(path)
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    checksums = {name: zlib.crc32(content) for name, content in files.items()}
    text = msgspec.json.encode(msgspec.structs.replace(manifest, files=checksums))
    staging = Path(mkdtemp(prefix=f".{path.name}-", dir=path.parent))
    new, old = staging / "new", staging / "old"
    try:
        if path.exists():
            model_files = {MANIFEST, *_ALL_FILES}
            shutil.copytree(
                path, new, True, lambda directory, _: model_files if Path(directory) == path else ()
            )
        new.mkdir(exist_ok=True)
        for name, content in {**files, MANIFEST: msgspec.json.format(text) + b"\n"}.items():
            (new / name).write_bytes(content)
        if path.exists():
            path.rename(old)
        new.rename(path)
    finally:
        if old.exists() and not path.exists():
            old.rename(path)
        shutil.rmtree(staging)


def _create_damage_error(path: Path, cause: str) -> LeantrajError:
    return LeantrajError(
        f"The model in {path} is damaged ({cause}). "
        "Copy or train it again; if it is the shipped model, reinstall leantraj."
    )
