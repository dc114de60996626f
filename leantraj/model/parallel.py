"""Chunked processing of steps, in worker processes for large inputs."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice

CHUNK_SIZE = 4096
#: Up to this many chunks, starting worker processes costs more than it saves.
_MAX_SERIAL_CHUNKS = 3
#: Each process uses 0.2 GB. With three, a million steps would exceed 2 GB.
_MAX_PROCESSES = 2


def map_chunks[T, R](
    function: Callable[[Sequence[T]], R],
    picklable_function: Callable[[Sequence[T]], R],
    items: Iterable[T],
) -> Iterator[R]:
    """The result for each chunk, in order. Workers run `picklable_function` for `function`."""
    remaining = iter(items)
    chunks = iter(lambda: list(islice(remaining, CHUNK_SIZE)), [])
    first_chunks = list(islice(chunks, _MAX_SERIAL_CHUNKS + 1))
    if len(first_chunks) <= _MAX_SERIAL_CHUNKS:
        return map(function, first_chunks)
    from joblib import Parallel, cpu_count, delayed

    parallel = Parallel(min(cpu_count(), _MAX_PROCESSES), return_as="generator", batch_size=1)
    return parallel(map(delayed(picklable_function), chain(first_chunks, chunks)))
