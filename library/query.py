"""The query language: words, "a phrase", "two words"p3, -word, ext:, dir: and site:.

A sentence or pasted code is a query too. Its quotation marks and minus signs are not operators
where they are plainly part of the code.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePath

from ..core.errors import InvalidInput
from ..core.paths import typed_path
from ..core.urls import host_of, typed_url
from ..search.index.terms import words
from .sources import FORMAT_NAMES, format_named, is_file
from .symbols import NAME, looks_like_code

MAX_LENGTH = 2000
_DEFAULT_DISTANCE = 10
_TOKEN = re.compile(r'(-?)(?:(ext|dir|site):)?(?:"([^"]*)"([^\s"]*)|(\S+)|(?<=:))', re.IGNORECASE)
_STRAIGHT_QUOTES = str.maketrans("“”„«»’", '"' * 5 + "'")
_CODE = re.compile(r"\w[(\[]|[={}]|\S;")
_QUOTED = re.compile(r'"[^"]*"')
_WORD = re.compile(r"[^\s!-,/:-@\[-^`{-~]+(?:(?:::|(?<=-)>)\w[\w.]*)*")
"""Up to white space or an ASCII sign. `a.b`, `a_b`, `a-b`, `a::b` and `a->b` stay whole."""
_EXCLUDED = re.compile(r"[^\W_\d][\w.'/-]+|[^\x00-\x7f]\S*")
"""After a minus sign. One letter, a number or another minus sign is an option or arithmetic."""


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

    def holds(self, address: str, format_name: str) -> bool:
        if self.name == "ext":
            return format_name == self.value
        if self.name == "site":
            host = "" if is_file(address) else host_of(address)
            return f".{host}".endswith(f".{self.value}")
        folder, wanted = PurePath(address).parent, PurePath(self.value)
        within = f"/{wanted.as_posix().casefold()}/" in f"{folder.as_posix().casefold()}/"
        return is_file(address) and (folder.is_relative_to(wanted) or within)


@dataclass
class Query:
    text: str
    words: list[Clause] = field(default_factory=list)
    """A source may lack some of these."""
    phrases: list[Clause] = field(default_factory=list)
    """A source must have all of these."""
    unwanted: list[Clause] = field(default_factory=list)
    filters: list[Filter] = field(default_factory=list)
    symbols: list[str] = field(default_factory=list)
    """The names in code whose definitions are wanted."""
    is_code: bool = False

    def reworded(self, phrasing: str) -> "Query":
        """The same question in other words. This query's phrases and filters still apply."""
        other = parse_query(phrasing)
        other.phrases = list(dict.fromkeys(self.phrases + other.phrases))
        other.unwanted += self.unwanted
        other.filters = self.filters or other.filters
        return other

    def admits(self, address: str, format_name: str) -> bool:
        """Filters of one kind are alternatives: no file is both ext:pdf and ext:epub."""
        holding = [f for f in self.filters if f.holds(address, format_name)]
        required = {f.name for f in self.filters if not f.negated}
        return {f.name for f in holding} == required and not any(f.negated for f in holding)


def parse_query(typed: str) -> Query:
    text = typed.lstrip("\ufeff").translate(_STRAIGHT_QUOTES).strip()
    if len(text) > MAX_LENGTH:
        raise InvalidInput(f"A query may have at most {MAX_LENGTH:,} characters.")
    query = Query(text, is_code=bool(_CODE.search(_QUOTED.sub('""', text))))
    if query.is_code:
        text = "".join(_without_operators_in_code(text))
    plain: list[str] = []
    for token in _TOKEN.finditer(text):
        minus, name, quoted, suffix, bare = token.groups()
        if name:
            query.filters.append(_filter(name.lower(), (quoted or bare or "").strip(), bool(minus)))
        elif quoted is not None and (not query.is_code or _is_phrase_ending(suffix)):
            (query.unwanted if minus else query.phrases).extend(_phrase(quoted, suffix))
        elif bare and bare.startswith('"') and not query.is_code:
            raise InvalidInput("The query has a quotation mark that is never closed.")
        elif minus and bare and _EXCLUDED.fullmatch(bare.rstrip(",;:?!")):
            query.unwanted += clauses_of(bare)
        else:
            plain.append(token[0])
    query.words = [c for word in _WORD.findall(" ".join(plain)) for c in clauses_of(word)]
    query.symbols = _symbols(" ".join(plain))
    if not query.words and not query.phrases:
        raise InvalidInput("The query needs a word or a phrase to look for.")
    return query


def clauses_of(word: str) -> list[Clause]:
    """The clause for an unquoted word, if it has letters or digits. `write-ahead` is a phrase."""
    found = tuple(words(word))
    return [Clause(word.rstrip(".-").lstrip("."), found, stemmed=len(found) == 1)] if found else []


def _without_operators_in_code(text: str) -> Iterator[str]:
    """Blank the quotation marks and minus signs that are in brackets, or follow `=`."""
    depth, is_assigned = 0, False
    for piece in re.findall(r'"[^"\n]*"|\s-(?=\w)|.', text, re.DOTALL):
        yield re.sub(r'"|(?<=[\s"])-(?=\w)', " ", piece) if depth or is_assigned else piece
        depth = max(0, depth + (piece in "([{") - (piece in ")]}"))
        is_assigned = piece == "=" or (is_assigned and piece.isspace())


def _symbols(text: str) -> list[str]:
    """Names that look like code or are called, or the only word."""
    names = list(NAME.finditer(text))
    return [
        name[0]
        for name in names
        if len(names) == 1 or looks_like_code(name[0]) or text.startswith("(", name.end())
    ]


def _is_phrase_ending(suffix: str) -> bool:
    return bool(re.fullmatch(r"[pP][0-9]{0,3}|", suffix))


def _phrase(text: str, suffix: str) -> list[Clause]:
    found = tuple(words(text))
    if not suffix.strip(",.;:?!)"):
        return [Clause(text, found, stemmed=False)] if found else []
    if not _is_phrase_ending(suffix) or len(found) < 2:
        raise InvalidInput(
            f'"{text}"{suffix} cannot be read. For nearby words write "two words"p3, '
            "with at least two words and a distance up to 999."
        )
    return [Clause(text, found, stemmed=False, distance=int(suffix[1:] or _DEFAULT_DISTANCE))]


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
