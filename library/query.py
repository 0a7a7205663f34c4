"""The query language: words, "a phrase", "two words"p3, -word, ext:, dir: and site:."""

import re
from dataclasses import dataclass, field
from pathlib import PurePath

from ..core.errors import InvalidInput
from ..core.paths import typed_path
from ..core.urls import host_of, typed_url
from ..search.index.terms import words
from .sources import FORMAT_NAMES, Source, format_named

MAX_LENGTH = 500
_DEFAULT_DISTANCE = 10
_TOKEN = re.compile(r'(-?)(?:(ext|dir|site):)?(?:"([^"]*)"([^\s"]*)|([^\s"]*))\s*', re.IGNORECASE)
_STRAIGHT_QUOTES = str.maketrans("“”„«»", '"' * 5)


@dataclass(frozen=True)
class Clause:
    text: str
    words: tuple[str, ...]
    stemmed: bool
    distance: int | None = None
    """The most other words between these, in any order. None for a phrase."""


@dataclass(frozen=True)
class Filter:
    name: str
    value: str
    negated: bool

    def holds(self, source: Source) -> bool:
        if self.name == "ext":
            return source.format == self.value
        if self.name == "site":
            host = "" if source.is_file else host_of(source.address)
            return f".{host}".endswith(f".{self.value}")
        folder, wanted = PurePath(source.address).parent, PurePath(self.value)
        within = f"/{wanted.as_posix().casefold()}/" in f"{folder.as_posix().casefold()}/"
        return source.is_file and (folder.is_relative_to(wanted) or within)


@dataclass
class Query:
    wanted: list[Clause] = field(default_factory=list)
    unwanted: list[Clause] = field(default_factory=list)
    filters: list[Filter] = field(default_factory=list)

    def admits(self, source: Source) -> bool:
        """Filters of one kind are alternatives: no file is both ext:pdf and ext:epub."""
        required = [f for f in self.filters if not f.negated]
        met = {f.name for f in required if f.holds(source)}
        barred = any(f.holds(source) for f in self.filters if f.negated)
        return met == {f.name for f in required} and not barred


def parse_query(typed: str) -> Query:
    text = typed.lstrip("\ufeff").translate(_STRAIGHT_QUOTES).strip()
    if len(text) > MAX_LENGTH:
        raise InvalidInput(f"A query may have at most {MAX_LENGTH} characters.")
    if text.count('"') % 2:
        raise InvalidInput("The query has a quotation mark that is never closed.")
    query = Query()
    for token in _TOKEN.finditer(text):
        minus, name, quoted, suffix, bare = token.groups()
        if bare in ("OR", "AND", "NOT") or "*" in (bare or "") or token[0].startswith("--"):
            raise InvalidInput(
                f"{token[0].strip()} has no meaning in a query. Every word must occur, in any of "
                "its forms; write -word to exclude one, or quotation marks to look for this text."
            )
        if name:
            query.filters.append(_filter(name.lower(), (quoted or bare or "").strip(), bool(minus)))
        elif clause := _clause(bare or "", None) if quoted is None else _clause(quoted, suffix):
            (query.unwanted if minus else query.wanted).append(clause)
    if not query.wanted:
        raise InvalidInput("The query needs a word or a phrase to look for.")
    return query


def _clause(text: str, suffix: str | None) -> Clause | None:
    found = tuple(words(text))
    if suffix is None or not suffix.strip(",.;:?!"):
        return Clause(text, found, stemmed=suffix is None and len(found) == 1) if found else None
    near = re.fullmatch(r"[pP]([0-9]{0,3})", suffix)
    if not near or len(found) < 2:
        raise InvalidInput(
            f'"{text}"{suffix} cannot be read. For nearby words write "two words"p3, '
            "with at least two words and a distance up to 999."
        )
    return Clause(text, found, stemmed=False, distance=int(near[1] or _DEFAULT_DISTANCE))


def _filter(name: str, value: str, negated: bool) -> Filter:
    if not value:
        raise InvalidInput(f"{name}: needs a value straight after the colon.")
    if name == "ext":
        value = format_named(value)
        if value not in FORMAT_NAMES:
            raise InvalidInput(f"ext: takes one of {', '.join(FORMAT_NAMES)}.")
    elif name == "site":
        value = host_of(typed_url(value)).removeprefix("www.")
    elif value.startswith(("~/", ".", "/")):
        value = str(typed_path(value).resolve())
    return Filter(name, value, negated)
