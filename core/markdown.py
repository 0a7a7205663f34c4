"""Writing other people's text into Markdown, so that it stays text."""

import re

from .printable import printable

_ACTIVE = re.compile(
    r"[\\`*\[\]<~#>=-]"  # with one class in front, the search skips other text quickly
    r"(?:(?<=[\\`*\[\]])|(?<=<)(?=[a-zA-Z/!?])|(?<=~)(?=~)|(?<=^[#>])|(?<=^[=-])(?=[=-]*$))",
    re.MULTILINE,
)
_ENDS_TARGET = str.maketrans({"(": "%28", ")": "%29", " ": "%20"})


def escape(text: str) -> str:
    return _ACTIVE.sub(lambda found: "\\" + found[0], printable(text))


def one_line(text: str) -> str:
    return escape(" ".join(text.split()))


def link(text: str, url: str) -> str:
    return f"[{one_line(text)}]({url.translate(_ENDS_TARGET)})"
