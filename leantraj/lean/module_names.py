"""Module names as Lean reads them, and as files and corpora spell them."""


def quote_module_name(module: str) -> str:
    """With each part in guillemets, so that it may hold spaces or be a keyword."""
    return ".".join(f"«{part}»" for part in module.split("."))


def unquote_module_name(module: str) -> str:
    return module.replace("«", "").replace("»", "")
