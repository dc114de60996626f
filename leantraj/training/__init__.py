"""All torch code. The entry point `train` raises an error if the `train` extra is missing."""

import os

# Without huge pages, page faults on torch's temporary tensors take a third of the time.
os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
