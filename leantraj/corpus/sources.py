"""Merging the source of a run into the sources that a manifest already lists."""

from collections.abc import Callable
from pathlib import Path

from leantraj._util.terminal import print_notice
from leantraj.core.errors import LeantrajError
from leantraj.corpus.manifest import Manifest, Source
from leantraj.corpus.shard import Footer

#: Whether a stored source with the same name, and these footers, is the one being extracted.
#: It is called where the stored location is unknown or no longer exists.
IdentityTest = Callable[[Source, list[Footer]], bool]


def merge_sources(
    directory: Path,
    manifest: Manifest,
    stored: Manifest,
    footers: list[Footer],
    is_same_source: IdentityTest,
) -> None:
    """Set the `source_id` and `other_sources` of `manifest`, from the `stored` manifest."""

    def list_footers(source: Source) -> list[Footer]:
        return [footer for footer in footers if footer.source_id == source.source_id]

    def has_moved(source: Source) -> bool:
        is_missing = source.location is None or not (directory.resolve() / source.location).exists()
        has_same_name = is_missing and source.source == manifest.source
        return has_same_name and is_same_source(source, list_footers(source))

    sources = stored.list_sources()
    matching = next((s for s in sources if s.location and s.location == manifest.location), None)
    matching = matching or next(filter(has_moved, sources), None)
    others = [source for source in sources if source is not matching and list_footers(source)]
    for other in others:
        if other.tracer != manifest.tracer:
            raise LeantrajError(
                f"{directory} holds the corpus of {other.source}, whose rows come from "
                f"{_describe_tracer(other)}, and not from {_describe_tracer(manifest)}. "
                "Choose another directory."
            )
    manifest.other_sources, manifest.parts = others, stored.parts
    if matching:
        manifest.source_id, manifest.failed = matching.source_id, matching.failed
    elif others:
        manifest.source_id = 1 + max(other.source_id for other in others)
        locations = ", ".join(other.location or other.source for other in others[:5])
        print_notice(f"Adding a source to {directory}, which also holds {locations}.")


def _describe_tracer(source: Source) -> str:
    return f"the {source.tracer} tracer" if source.tracer else "a table"
