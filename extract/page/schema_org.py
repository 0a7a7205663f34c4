"""Reading schema.org items, whose every property may be text, an item or a list of either.

Names of types and properties match in any letter case, with or without schema.org's prefix.
"""

import html
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from w3lib.html import replace_tags

from ...core.document import Document
from ...core.shape import Json
from ...language.text import squash

_TAG = re.compile(r"<[^<>]*>|&\w+;")
_TERM_PREFIX = re.compile(r"^.*[/:#]")


def term(value: str) -> str:
    """`InStock` for https://schema.org/InStock."""
    return _TERM_PREFIX.sub("", value.strip().rstrip("/"))


@lru_cache(maxsize=1024)
def _key(name: str) -> str:
    is_schema_org = name.startswith("schema:") or "//schema.org/" in name
    return (term(name) if is_schema_org else name).lower()


class Item:
    def __init__(self, data: Json, source: str, graph: Mapping[str, Json] | None = None) -> None:
        """`source` is the script that holds the item, and `graph` its other items by `@id`."""
        self.data, self.source, self._graph = data, source, graph or {}
        self._properties = {_key(name): value for name, value in data.items()}

    @property
    def types(self) -> set[str]:
        return {term(name) for name in self.texts("@type")}

    def is_a(self, *types: str) -> bool:
        return not {name.lower() for name in self.types}.isdisjoint(map(str.lower, types))

    def texts(self, name: str) -> list[str]:
        """A nested item stands for its name."""
        if name.lower() not in self._properties:
            return []
        return list(filter(None, map(self._text_of, self._values(name))))

    def text(self, name: str) -> str:
        texts = self.texts(name)
        return texts[0] if texts else ""

    def items(self, name: str) -> list["Item"]:
        return [Item(v, self.source, self._graph) for v in self._values(name) if type(v) is dict]

    def linked(self, name: str) -> list["Item"]:
        """Like `items`, and follows a bare `@id`: once, since such links can form a circle."""
        targets = ((item, self._target(item.data)) for item in self.items(name))
        return [Item(target, self.source) if target else item for item, target in targets]

    def quote(self, name: str) -> str:
        """The property as the markup spells it."""
        text, raw = self.text(name), self._values(name)[:1]
        if raw and isinstance(raw[0], str) and len(runs := _TAG.split(html.unescape(raw[0]))) > 1:
            return squash(max(runs, key=len))  # no quote runs across a tag
        return _pairs(self.source, name).get(_plain_number(text), text)

    def _values(self, name: str) -> list[object]:
        value = self._properties.get(name.lower(), [])
        return value if isinstance(value, list) else [value]

    def _target(self, data: Json) -> Json | None:
        return self._graph.get(str(data.get("@id"))) if data.keys() <= {"@id", "@type"} else None

    def _text_of(self, value: object) -> str:
        if isinstance(value, dict):
            value = _stand_in(self._target(value) or value)
        if not isinstance(value, str | int | float):
            return ""
        text = str(value)
        if "&" in text or "<" in text:  # templates often escape twice
            text = html.unescape(replace_tags(html.unescape(text), " "))
        return squash(text)


def _stand_in(data: Json) -> object:
    """An item's name, a typed value's text, or a word such as https://schema.org/InStock."""
    word = str(data.get("@id", ""))
    return data.get("name", data.get("@value", word if "schema.org/" in word else None))


@lru_cache(maxsize=8)
def _pairs(source: str, name: str) -> dict[str, str]:
    """How a script writes each short value of a property, such as `"price": 20.50`."""
    found = re.finditer(rf'"{name}"\s*:\s*(?:"([^"]{{1,80}})"|([\d.]+))', source)
    return {_plain_number(pair[1] or pair[2]): pair[0] for pair in reversed(list(found))}


def _plain_number(written: str) -> str:
    """Equal for 20.50 in a script and the 20.5 that it is parsed to."""
    return written.rstrip("0").rstrip(".") if re.fullmatch(r"\d+\.\d*", written) else written


def top_items(document: Document) -> Iterator[Item]:
    """What the page's markup is about, not what those items mention."""
    for markup in document.markup:
        members = Item(markup.data, markup.source).items("@graph")
        graph = {str(item.data["@id"]): item.data for item in members if "@id" in item.data}
        root = Item(markup.data, markup.source, graph)
        for item in (root, *root.items("@graph")):
            yield item
            yield from item.items("mainEntity")
