"""The library modules that no shipped model is ever trained on."""

from hashlib import sha256


def is_held_out(module: str) -> bool:
    """True for about a tenth of all module names. Changing the rule voids every benchmark."""
    return int.from_bytes(sha256(module.encode()).digest()[:8]) % 10 == 0
