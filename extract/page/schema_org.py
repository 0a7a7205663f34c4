"""Reading schema.org items, whose every property may be text, an item or a list of either.

Names of types and properties match in any letter case, with or without schema.org's prefix.
"""

import html
import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache, partial

from w3lib.html import replace_tags

from ...core.document import Document, Markup
from ...core.shape import Json
from ...language.text import squash

_Graph = dict[str, Markup]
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
    def __init__(self, data: Json, source: str, graph: Callable[[], _Graph] = dict) -> None:
        """`source` is the item's script, and `graph` gives the page's items by `@id`."""
        self.data, self.source, self._graph = data, source, graph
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
        return [Item(*target) if target else item for item, target in targets]

    def quote(self, name: str) -> str:
        """The property as the markup spells it."""
        text, raw = self.text(name), self._values(name)[:1]
        if raw and isinstance(raw[0], str) and len(runs := _TAG.split(html.unescape(raw[0]))) > 1:
            return squash(max(runs, key=len))  # no quote runs across a tag
        return _pairs(self.source, name).get(_plain_number(text), text)

    def _values(self, name: str) -> list[object]:
        value = self._properties.get(name.lower(), [])
        return value if isinstance(value, list) else [value]

    def _target(self, data: Json) -> Markup | None:
        return self._graph().get(str(data.get("@id"))) if _is_link(data) else None

    def _text_of(self, value: object) -> str:
        if isinstance(value, dict):
            target = self._target(value)
            value = _stand_in(target.data if target else value)
        if not isinstance(value, str | int | float):
            return ""
        text = str(value)
        if "&" in text or "<" in text:  # templates often escape twice
            text = html.unescape(replace_tags(html.unescape(text), " "))
        return squash(text)


def _is_link(data: Json) -> bool:
    return data.keys() <= {"@id", "@type"}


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
    graph = cache(partial(_by_id, document))  # few items are links
    for markup in document.markup:
        root = Item(markup.data, markup.source, graph)
        for item in (root, *root.items("@graph")):
            yield item
            yield from item.items("mainEntity")


def _by_id(document: Document) -> _Graph:
    """The fullest item of each `@id`, in whichever script and at whatever depth it stands."""
    graph: _Graph = {}
    for data, source in document.markup:
        waiting: list[object] = [data]
        while waiting:
            value = waiting.pop()
            if isinstance(value, list):
                waiting += value
            elif isinstance(value, dict):
                waiting += value.values()
                known = graph.get(name := str(value.get("@id", "")))
                if name and not _is_link(value) and (not known or len(known.data) < len(value)):
                    graph[name] = Markup(value, source)
    return graph
