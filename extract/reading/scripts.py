"""Data that a page embeds for its own scripts."""

import re

from lxml.html import HtmlElement

from ...core.document import Script

MAX_LENGTH = 2_000_000
_PRICE_KEY = re.compile(r"""[pP]rice\w{0,20}\\?["']?\s?:""")


def read_scripts(root: HtmlElement) -> list[Script]:
    """JSON-LD is left to `Document.markup`."""
    found = []
    for script in root.iter("script"):
        text, kind = (script.text or "").strip(), script.get("type", "").lower()
        is_data = "ld+json" not in kind and ("json" in kind or _PRICE_KEY.search(text))
        if is_data and 0 < len(text) <= MAX_LENGTH:
            found.append(Script(text, dict(script.items())))
    return found
