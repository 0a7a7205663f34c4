"""Paths as people type and paste them."""

import os.path
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from .errors import InvalidInput

_DOCUMENTS = (
    *(".pdf", ".epub", ".azw3", ".azw", ".docx", ".doc", ".odt", ".rtf"),
    *(".html", ".htm", ".md", ".txt", ".gz"),
)


def typed_path(typed: str | Path) -> Path:
    text = str(typed).strip().strip("\"'")
    if text.lower().startswith("file://"):
        text = url2pathname(urlsplit(text).path)
    if not text or "\0" in text:
        raise InvalidInput(f"{text[:100]!r} is not a path.")
    return Path(os.path.expanduser(text))  # noqa: PTH111 - pathlib's raises for an unknown user


def names_a_file(typed: str) -> bool:
    """Rather than a web address, which may also be typed without a scheme."""
    text = typed.strip().strip("\"'")
    if "://" in text:
        return text.lower().startswith("file://")
    first = text.partition("/")[0]
    is_host = ("." in first.strip(".") or ":" in first) and not first.lower().endswith(_DOCUMENTS)
    return not is_host or os.path.exists(typed_path(text))  # noqa: PTH110 - never raises
