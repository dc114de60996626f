"""Upgrading the shards of an older corpus format."""

from pathlib import Path

from leantraj._util.atomic import open_atomic
from leantraj.corpus.shard import list_shards, read_footer, read_shard, write_shard


def migrate_shards(directory: Path) -> None:
    """Rewrite each shard with the current columns, so that the directory has one schema."""
    for shard in list_shards(directory):
        footer, proofs = read_footer(shard), list(read_shard(shard))
        with open_atomic(shard) as file:
            write_shard(file, footer, proofs)
