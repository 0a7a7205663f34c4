"""Which URLs are translations of the site's main language."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache

from babel.localedata import exists

from .scope import CrawlScope

_MARK = re.compile(
    r"^(?:https?://[^/]+)?/([a-z]{2}(?:[-_](?:[a-z]{2}|han[st]))?)(?:/|\.html$|\?|$)"
    r"|[?&](?:lang|language|locale|hl|lng)=([a-z]{2}[\w-]*)",
    re.IGNORECASE,
)
_COUNTRIES_AS_LANGUAGES = ("cn", "jp", "kr", "cz", "dk", "gr", "tw", "ua", "us", "at", "ch", "au")
_SWITCHER_LINKS = 2


def language_mark(url: str) -> str:
    """`de-ch` for /de-CH/preise or ?lang=de_ch."""
    match = _MARK.search(url)
    mark = (match[1] or match[2]).lower().replace("_", "-") if match else ""
    return mark if mark and _is_language(mark[:2]) else ""


@cache
def _is_language(code: str) -> bool:
    return code in _COUNTRIES_AS_LANGUAGES or exists(code)


class Translations:
    def __init__(self, scope: CrawlScope, home_url: str) -> None:
        self._scope, self._home_url = scope, home_url
        self._main, self._language = self._mark(home_url), ""
        self._declared: set[str] = set()

    def learn_main(self, home_links: Iterable[str], language: str) -> None:
        """Finds the site's main language mark, from the home page and its links."""
        self._language = language[:2]
        inner = (url for url in home_links if self._scope.holds(url) and url != self._home_url)
        marks = Counter(map(self._mark, inner))
        unmarked = marks.pop("", 0)
        if self._main or not marks:
            return
        own = (language, language[:2])
        best = max(marks, key=lambda mark: (mark in own, marks[mark]))
        if marks[best] > (min(unmarked, _SWITCHER_LINKS) if best in own else 2 * unmarked):
            self._main = best

    def declare(self, url: str, language: str, alternates: Mapping[str, str]) -> None:
        """Records a page's `hreflang` links, which name translations whatever their URLs."""
        if self._language and language[:2] == self._language and not self.includes(url):
            own = {to for code, to in alternates.items() if code[:2] == self._language}
            self._declared |= {to for to in alternates.values() if not self._mark(to)} - own - {url}

    def includes(self, url: str) -> bool:
        return url in self._declared or self._mark(url) not in ("", self._main)

    def _mark(self, url: str) -> str:
        return language_mark(self._scope.inner_path(url))
