"""How much a page is likely to be worth, before it is fetched."""

import math
import re
from dataclasses import dataclass
from functools import lru_cache

from ...core.page import PageType
from ...core.urls import path_segments
from ...extract.page.names import page_name, type_by_group, type_by_name, type_by_path
from ...language.lexicon import every_lexicon
from ...language.text import fold
from .translations import language_mark
from .url_forms import is_later_page, options, parameters, plain_path

_WORTH = {
    PageType.PRICING: 100,
    PageType.CONTACT: 100,
    PageType.POLICY: 90,
    PageType.FAQ: 90,
    PageType.ABOUT: 85,
    PageType.SERVICE: 60,
    PageType.PRODUCT: 60,
    PageType.LISTING: 45,
    PageType.DOCS: 40,
    PageType.ARTICLE: 20,
}
_UNKNOWN, _CATALOGUE, _SMALL_PRINT, _DOWNLOAD, _ARCHIVE = 55, 80, 55, 35, 10
_KEY_PAGE, _KEY_TOPIC, _UNKNOWN_IN_FOLDER = 80, 70, 48
_FROM_HOME, _CHOSEN, _PER_DOUBLING_OF_LINKS, _MAX_LINKS = 10, 5, 4, 16
_PER_FOLDER, _PER_LEVEL, _WITH_OPTIONS = 4, 2, 15
_CONTAINERS = ("pages", "page", "index.php")


@dataclass(slots=True)
class CandidateUrl:
    """All that is known of a URL before it is fetched."""

    url: str
    path: str
    """Its path and query below the site's folder."""
    depth: int
    found_on: str = ""
    group: str = ""
    worth: float = 0
    links: int = 0
    """How many pages link to it. The pages of a menu are linked from every other."""
    from_home: bool = False
    listed: bool = False
    chosen: bool = False
    """The site's llms.txt names it."""
    modified: bool = False
    """A sitemap that has proved truthful says that it has changed since it was last read."""
    adjustment: float = 0

    @property
    def priority(self) -> float:
        return (
            self.worth
            + self.adjustment
            + _FROM_HOME * self.from_home
            + _CHOSEN * self.chosen
            + _PER_DOUBLING_OF_LINKS * int(math.log2(min(max(self.links, 1), _MAX_LINKS)))
            - _PER_FOLDER * len(_segments(self.path)[1:])
            - _PER_LEVEL * self.depth
            - _WITH_OPTIONS * bool(options(self.path))
        )

    @property
    def bucket(self) -> str:
        """A name for pages that are likely of one kind, such as those of one folder."""
        segments = _segments(self.path)
        if "?" in self.path and self.worth < _KEY_PAGE:
            return f"{plain_path(self.path)}?"
        if len(segments) > 1:
            return f"/{segments[0]}" if self.worth < _KEY_PAGE else f"key /{segments[0]}"
        if self.worth >= _KEY_PAGE:
            return f"key {self.worth}"
        return "menu" if self.from_home else self.group or "/"


@lru_cache(maxsize=4096)
def _segments(path: str) -> tuple[str, ...]:
    segments = path_segments(plain_path(path))
    if segments and language_mark(f"/{segments[0]}"):
        del segments[0]
    return tuple(segments[1:] if segments[1:] and segments[0] in _CONTAINERS else segments)


@lru_cache(maxsize=32768)
def worth_of(path: str, text: str, group: str) -> float:
    lexicon, segments = every_lexicon(), _segments(path)
    if is_later_page(path) or any(_is("archive", s) for s in segments[:-1]):
        return _ARCHIVE
    place = "/" + "/".join(segments)
    name = page_name(place)
    if _is("minor_page", name) or re.search("tag|author|user", group):
        return _ARCHIVE
    if place == "/collections/all" or (len(segments) == 1 and _names_catalogue(name, text)):
        return _CATALOGUE
    by_path, by_text = type_by_path(place), type_by_name(text) if text else None
    by_query = next(filter(None, (type_by_name(value) for _, value in parameters(path))), None)
    likely = by_path or by_query or type_by_group(group) or by_text
    # A help centre or a shop keeps its terms and contacts among its other pages.
    if by_path and by_path in (PageType.DOCS, PageType.LISTING, PageType.SERVICE):
        likely = max(by_path, type_by_name(name) or by_path, key=_WORTH.__getitem__)
    if likely is PageType.POLICY and _is_small_print(segments, f"{name} {text}"):
        return _SMALL_PRINT
    worth = _WORTH[likely] if likely else _UNKNOWN_IN_FOLDER if segments[1:] else _UNKNOWN
    if not likely and lexicon.mentions("key_topic", name):
        worth = _KEY_TOPIC
    if place.endswith(".pdf"):
        return worth - 15 if worth >= _KEY_PAGE else _DOWNLOAD
    return worth


def _is_small_print(segments: tuple[str, ...], names: str) -> bool:
    """Whether it is a legal page of no kind that customers ask about."""
    lexicon = every_lexicon()
    is_obscure = len(segments) > 1 and not lexicon.mentions("policy.kind", names)
    return is_obscure or lexicon.mentions("small_print", names)


def _names_catalogue(*names: str) -> bool:
    kinds = (PageType.PRODUCT, PageType.LISTING, PageType.SERVICE)
    return any(type_by_name(name) in kinds for name in names if name)


def _is(topic: str, name: str) -> bool:
    return bool(every_lexicon().pattern(topic).fullmatch(fold(name)))
