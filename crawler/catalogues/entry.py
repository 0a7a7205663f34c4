"""An object in a JSON listing, with the text that it was read from, so that it can be quoted."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

MAX_QUOTE_LENGTH = 400
_DECODER = json.JSONDecoder()
_BETWEEN_ITEMS = re.compile(r"[\s,]*")


@dataclass(frozen=True)
class Entry:
    """A member that is missing, or has another type than expected, reads as empty."""

    data: dict[str, Any]
    source: str
    url: str

    def text(self, key: str) -> str:
        value = self.data.get(key)
        is_plain = isinstance(value, str | int | float) and not isinstance(value, bool)
        return str(value).encode(errors="ignore").decode().strip() if is_plain else ""

    def flag(self, key: str) -> bool | None:
        return value if isinstance(value := self.data.get(key), bool) else None

    def child(self, key: str) -> "Entry":
        value = self.data.get(key)
        if not isinstance(value, dict):
            return Entry({}, "", self.url)
        _, start, end = self._place(key)
        return Entry(value, self.source[start:end], self.url)

    def children(self, key: str) -> list["Entry"]:
        if not isinstance(self.data.get(key), list):
            return []
        _, start, end = self._place(key)
        return list(entries_in(self.source[start:end], self.url))

    def quote(self, key: str, *nearby: str) -> str:
        """The member `key` as it is written, with the `nearby` ones if they are close enough."""
        places = [self._place(name) for name in (key, *nearby) if name in self.data]
        if not places:
            return ""
        start, end = min(place[0] for place in places), max(place[2] for place in places)
        if end - start > MAX_QUOTE_LENGTH:
            start, _, end = places[0]
        return self.source[start:end][:MAX_QUOTE_LENGTH]

    def _place(self, key: str) -> tuple[int, int, int]:
        """Where a member starts, where its value starts, and where both end."""
        for name in re.finditer(rf'(?<!\\)"{key}"\s*:\s*', self.source):
            value, end = _DECODER.raw_decode(self.source, name.end())
            if value == self.data[key]:
                return name.start(), name.end(), end
        return 0, 0, 0


def entries_in(array: str, url: str) -> Iterator[Entry]:
    """The objects in a valid JSON array."""
    end = array.find("[") + 1
    while end and (gap := _BETWEEN_ITEMS.match(array, end)) and array[gap.end()] != "]":
        value, end = _DECODER.raw_decode(array, gap.end())
        if isinstance(value, dict):
            yield Entry(value, array[gap.end() : end], url)
