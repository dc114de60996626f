"""Reading a Lean file."""

from pathlib import Path

from leantraj.core.errors import LeantrajError

MAX_SOURCE_BYTES = 20_000_000


def read_source_bytes(file: Path) -> bytes:
    if not file.is_file():
        raise LeantrajError(f"There is no file {file}. Check the path.")
    if file.stat().st_size > MAX_SOURCE_BYTES:
        raise LeantrajError(
            f"{file} is over {MAX_SOURCE_BYTES // 10**6} MB. Split it into modules."
        )
    return file.read_bytes()


def decode_source(data: bytes, file: Path) -> str:
    """The text without a byte order mark. Lean itself turns CRLF into LF."""
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise LeantrajError(f"{file} is not UTF-8, which Lean needs. Save it as UTF-8.") from None


def read_source(file: Path) -> str:
    return decode_source(read_source_bytes(file), file)
