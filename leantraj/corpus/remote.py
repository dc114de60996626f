"""Sources that are fetched first: git repositories and Hugging Face data sets."""

import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path

from filelock import FileLock

from leantraj._util.cache import get_cache_directory
from leantraj._util.credentials import redact_output, redact_urls
from leantraj._util.telemetry import import_without_telemetry
from leantraj._util.terminal import print_notice
from leantraj.core.errors import LeantrajError
from leantraj.corpus.importers.records import READERS

_GIT_URL = re.compile(r"(?:https?|ssh|git\+ssh|git|file)://.+|[\w.-]+@[\w.-]+:.+")
_HUB_PREFIX = re.compile(r"hf://(?:datasets/)?|https://huggingface\.co/datasets/")
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")


def is_git_url(source: str) -> bool:
    return bool(_GIT_URL.fullmatch(source))


def parse_hub_name(source: str) -> str | None:
    """`owner/name` if `source` names a data set. A mistyped path is not sent to the Hub."""
    if prefix := _HUB_PREFIX.match(url := redact_urls(source)):
        return url[prefix.end() :].rstrip("/")
    path = Path(source)
    is_path = path.parent.exists() or path.suffix.lower() in (*READERS, ".lean")
    return source if _HUB_NAME.fullmatch(source) and not is_path else None


def run_git(directory: Path, *args: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        ["git", *args],
        cwd=directory,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        env=os.environ | {"GIT_OPTIONAL_LOCKS": "0"},
    )


def get_commit(directory: Path) -> str | None:
    """The checked-out commit, ending in `-dirty` if tracked files differ from it."""
    try:
        process = run_git(
            directory, "describe", "--always", "--dirty", "--abbrev=64", "--exclude=*"
        )
    except FileNotFoundError:
        return None
    return process.stdout.strip() or None


@contextmanager
def checkout_repository(url: str, revision: str | None) -> Iterator[Path]:
    """A clone in the cache, at `revision`. Revisions share it, and so share what Lake built."""
    redacted_url = redact_urls(url)
    directory = (
        get_cache_directory() / "repositories" / sha256(redacted_url.encode()).hexdigest()[:16]
    )
    directory.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{directory}.lock"):
        # A process that left a git lock also held this file lock, so it has exited.
        for stale_lock in (directory / ".git").glob("**/*.lock"):
            stale_lock.unlink()
        print_notice(f"Fetching {redacted_url}")
        refs = ["+HEAD:refs/origin/HEAD", "+refs/heads/*:refs/origin/*", "+refs/tags/*:refs/tags/*"]
        # FETCH_HEAD and the reflogs would store the URL.
        fetch = ["-c", "core.logAllRefUpdates=false", "fetch", "--no-write-fetch-head"]
        for args in (["init", "--quiet"], [*fetch, "--quiet", "--prune", "--", url, *refs]):
            if (process := run_git(directory, *args)).returncode:
                cause = redact_output(process.stderr.strip().partition("\n")[0], url)
                raise LeantrajError(f"Could not fetch {redacted_url}: {cause}. Check the URL.")
        for name in (f"refs/origin/{revision or 'HEAD'}", revision):
            resolved = run_git(
                directory, "rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}"
            )
            if not resolved.returncode:
                break
        else:
            raise LeantrajError(
                f"{redacted_url} has no revision {revision}. Pass --rev a branch, a tag or a "
                f"commit."
            )
        process = run_git(
            directory, "checkout", "--quiet", "--force", "--detach", resolved.stdout.strip()
        )
        if process.returncode:
            raise LeantrajError(
                f"git failed: {process.stderr.strip()}. Delete {directory} and retry."
            )
        yield directory


def download(name: str, revision: str | None) -> tuple[list[Path], str | None]:
    """A data set's tables, in the first of leantraj's formats that it has, and their commit."""
    hub = import_without_telemetry("huggingface_hub").HfApi()
    try:
        info = hub.dataset_info(name, revision=revision)
        names = sorted(file.rfilename for file in info.siblings or ())
        by_format = ([n for n in names if n.lower().endswith(suffix)] for suffix in READERS)
        files = [
            Path(str(hub.hf_hub_download(name, table, repo_type="dataset", revision=info.sha)))
            for table in next(filter(None, by_format), [])
        ]
    # The client propagates its HTTP library's exceptions, whose types vary by version.
    except Exception as error:
        cause = redact_urls(str(error).partition("\n")[0])
        raise LeantrajError(
            f"{name} is not a local path, and its download from Hugging Face failed: {cause}. "
            "Check the name, or download the table and give its path."
        ) from None
    if not files:
        raise LeantrajError(f"The data set {name} holds no table. Check the name.")
    return files, info.sha
