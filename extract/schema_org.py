"""Reading schema.org items, whose every property may be text, an item or a list of either."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass

from w3lib.html import replace_tags

from ..core.document import Document
from ..core.shape import Json
from ..language.text import squash

_TAG = re.compile(r"<[^<>]*>|&\w+;")


def term(value: str) -> str:
    """`InStock` for https://schema.org/InStock."""
    return re.split(r"[/:#]", value.strip().rstrip("/"))[-1]


@dataclass(frozen=True)
class Item:
    data: Json
    source: str

    @property
    def types(self) -> set[str]:
        return {term(name) for name in self.texts("@type")}

    def texts(self, name: str) -> list[str]:
        """A nested item stands for its name."""
        values = (v.get("name") if isinstance(v, dict) else v for v in self._values(name))
        plain = (str(v) for v in values if isinstance(v, str | int | float))
        return [text for v in plain if (text := squash(replace_tags(html.unescape(v), " ")))]

    def text(self, name: str) -> str:
        return next(iter(self.texts(name)), "")

    def items(self, name: str) -> list["Item"]:
        return [Item(v, self.source) for v in self._values(name) if isinstance(v, dict)]

    def quote(self, name: str) -> str:
        """The property as the markup spells it."""
        text, raw = self.text(name), self._values(name)[:1]
        if raw and isinstance(raw[0], str) and len(runs := _TAG.split(html.unescape(raw[0]))) > 1:
            return squash(max(runs, key=len))  # no quote runs across a tag
        pair = rf'"{name}"\s*:\s*"?{re.escape(text.removesuffix(".0"))}(?:\.?0*)"?'
        written = re.search(pair, self.source) if len(text) < 80 else None
        return written[0] if written else text

    def _values(self, name: str) -> list[object]:
        value = self.data.get(name, self.data.get(name[:1].upper() + name[1:]))
        return value if isinstance(value, list) else [value]


def top_items(document: Document) -> Iterator[Item]:
    """What the page's markup is about, not what those items mention."""
    for markup in document.markup:
        root = Item(markup.data, markup.source)
        for item in (root, *root.items("@graph")):
            yield item
            yield from item.items("mainEntity")
