"""Data that a page embeds for its own scripts."""

import json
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


def count_malformed_markup(root: HtmlElement) -> int:
    scripts = (e for e in root.iter("script") if "ld+json" in e.get("type", "").lower())
    return sum(not _is_json(text) for script in scripts if (text := (script.text or "").strip()))


def _is_json(text: str) -> bool:
    try:
        json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return False
    return True
