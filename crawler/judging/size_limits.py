"""Refusing HTML that would take minutes or gigabytes to read, before its tree is built."""

from collections.abc import Mapping
from typing import Any

from lxml import etree

from ...core.errors import Unreadable
from ..limits import MAX_ATTRIBUTES, MAX_ELEMENTS, MAX_LINKS_PER_PAGE

_HARMLESS_BYTES = 100_000


class _Counter:
    def __init__(self) -> None:
        self._elements = self._links = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._elements += 1
        self._links += "href" in attributes
        if self._elements > MAX_ELEMENTS:
            raise Unreadable("too many elements")
        if self._links > MAX_LINKS_PER_PAGE:
            raise Unreadable("too many links")
        if len(attributes) > MAX_ATTRIBUTES:
            raise Unreadable("too many attributes")

    def close(self) -> None:
        """The parser requires it."""


def require_size_limits(html: bytes) -> None:
    if len(html) > _HARMLESS_BYTES:
        counter: Any = _Counter()
        etree.fromstring(html, etree.HTMLParser(encoding="utf-8", target=counter))
