"""Finding a quote in its page, and checking that it holds a value."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from ...core.claims import FieldValue, Method
from ...core.corrections import Quoting
from ...core.edits import Edit, Edits, Match
from ...core.entities import Entity, Evidence
from ...core.errors import InvalidInput, NotFound
from ...core.values import Limit, Money, Variant
from ...extract.offers import words
from ...knowledge.corrections.matching import Text, as_on_page
from ...language.money import find_money, read_bare_amount
from ...language.text import match_key
from ..common.snapshot import Snapshot

_LINK_TARGET = re.compile(r"\]\([^\s()]*\)")
_NUMBER = re.compile(r"\d(?:[\d.,]*\d)?")
_WORD = re.compile(r"[^\W_]+")
_MAX_LINES = 12


class Place(NamedTuple):
    """Where a quote stands in its page."""

    heading: str
    before: list[str]
    lines: str
    after: list[str]


def lines_around(site: Snapshot, url: str, quote: str) -> Place | None:
    """None for a quote that is not visible text, such as one from markup."""
    try:
        sections = (*site.reading(site.page(url)).sections, *site.pages.recurring)
    except NotFound:
        return None
    for section in sections if quote else ():
        text = Text(section.text, Edits())
        if found := text.words(quote):
            line = text.line_at(found[0])
            before, after = section.text[: line.start], section.text[line.end :]
            above = [one for one in before.splitlines() if one not in section.trail]
            heading = " > ".join(section.trail[-2:])
            return Place(heading, above[-2:], text.of(line), after.splitlines()[1:3])
    return None


def checked_source(site: Snapshot, request: Quoting) -> Evidence | None:
    """The quote in the page's own spelling, which may differ in case and punctuation."""
    if not request.url and not request.quote:
        return None
    if not (request.url and request.quote):
        raise InvalidInput("Give both the page's `url` and a `quote` from it.")
    page = site.find_page(request.url)
    quote = as_on_page(_LINK_TARGET.sub("", request.quote), site.reading(page), site.pages)
    if not quote:
        raise InvalidInput(
            f"{page.url} does not hold the quote {request.quote[:100]!r}. "
            "Copy one unbroken run of its text."
        )
    if quote.count("\n") >= _MAX_LINES:
        raise InvalidInput(f"A quote may have at most {_MAX_LINES} lines.")
    return Evidence(method=Method.OWNER, url=page.url, quote=quote)


def require_quoted(values: Iterable[FieldValue], source: Evidence, site: Edits) -> None:
    """Figures and contacts must stand in the quote. Names and sentences may be reworded."""
    quote = Text(source.quote, site)
    for said in values:
        value = said.value.price if isinstance(said.value, Variant) else said.value
        if isinstance(value, Money):
            is_free = not value.amount and words.mentions(source.quote, "free")
            amounts = {value.amount, value.max_amount or value.amount}
            is_there = is_free or amounts <= _amounts_in(source.quote, value.currency)
        elif isinstance(value, Limit):
            is_there = Decimal(str(value.value)) in _amounts_in(source.quote, "") or quote.find(
                Edit(match=Match.LIMIT, values=(said,))
            )
        elif said.field == "phones":
            is_there = match_key(str(value))[-7:] in quote.letters
        else:
            is_there = said.field not in ("emails", "sku", "gtin") or quote.words(str(value))
        if not is_there:
            raise InvalidInput(f"The quote {source.quote[:100]!r} does not hold {value}.")


def require_name_on_page(site: Snapshot, entity: Entity, name: str) -> None:
    """Word by word, because a name may join a heading to a row."""
    cited = [evidence for fact in entity.facts for evidence in fact.evidence]
    urls, texts = {entity.url, *(one.url for one in cited)}, [one.quote for one in cited]
    for page in (page for page in site.pages.read if page.url in urls):
        texts += [page.title, *(section.text for section in site.reading(page).sections)]
    text = Text("\n".join(texts), Edits())
    if missing := [word for word in _WORD.findall(name) if not text.words(word)]:
        raise InvalidInput(
            f"{entity.url} does not hold the word {missing[0][:100]!r}. Name it in its "
            "page's own words, or set `fromOwner` if the owner gave you this name."
        )


def _amounts_in(quote: str, currency: str) -> set[Decimal | None]:
    """A table's cell may give an amount with no sign."""
    bare = {read_bare_amount(number, currency) for number in _NUMBER.findall(quote)}
    return bare | {found.money.amount for found in find_money(quote, currency)}
