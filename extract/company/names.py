"""The organisation's name: the one that most parts of a page agree on."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...core.claims import Method
from ...core.document import Document, SiteContext
from ...core.page import PageType
from ...core.urls import host_of
from ...language.lexicon import Lexicon
from ...language.text import fold, match_key
from ..page.schema_org import Item, top_items
from ..page.schema_types import EVENTS, HOMES_AND_ROOMS, ORGANIZATIONS
from ..reading import class_names

_MAX_WORDS = 8
_TOP_BLOCKS, _LONGEST_OPENING = 25, 120
_SHOWN = 1.1
"""The weight of standing near the top of the page, which a site's designer does not."""
_SEPARATOR = re.compile(r"\s[-–—:/]\s|\s*(?:[|•·»｜]|::|: )\s*")
_COPYRIGHT = re.compile(r"(?:©|\(c\)|copyright\b)(?:[\s©,.–-]|\(c\)|copyright|\d{4}|by\b)*", re.I)
_NAME_END = re.compile(r"\s[-–—/]\s|[|•·©\n]|(?<=\w{3})[.,](?:\s|$)|\s(?:19|20)\d\d\b")
_CODE = re.compile(r"//|\{[{%]")
_NO_BUSINESS = HOMES_AND_ROOMS | EVENTS | {"person", "patient", "place", "product", "service"}


class Candidate(NamedTuple):
    name: str
    weight: float
    method: Method = Method.LABELLED


def businesses(document: Document) -> list[Item]:
    """The organisations that a page's markup is about."""
    return [item for item in top_items(document) if _is_business(item)]


def _is_business(item: Item) -> bool:
    """Whether an item is an organisation, or a museum or invented type with door and phone."""
    types = {name.lower() for name in item.types}
    if not types.isdisjoint(ORGANIZATIONS):
        return True
    has_door = bool(item.items("address") or item.texts("address"))
    return has_door and bool(item.text("telephone")) and types.isdisjoint(_NO_BUSINESS)


def known_names(document: Document, context: SiteContext, lexicon: Lexicon) -> list[str]:
    """The names that the organisation may go by here. A parent firm may hold the copyright."""
    stated = [c.name for c in _candidates(document, lexicon) if c.weight > 1]
    names = [*stated[:2], *_title_parts(document, lexicon)[-1:], _host_name(context)]
    if len(stated) > 1 and stated[1] == _copyright_holder(document, lexicon):
        del names[1]
    return [_without_legal_form(name, lexicon) for name in names]


def best_name(document: Document, context: SiteContext, lexicon: Lexicon) -> Candidate | None:
    """The best supported name, with the summed weight of the candidates that agree with it."""
    candidates = list(_candidates(document, lexicon))
    keys = [match_key(_without_legal_form(candidate.name, lexicon)) for candidate in candidates]
    mail = (re.match(r"mailto:[^@]+@([\w-]+)", link.url) for link in document.links)
    domains = {_host_name(context), *(match_key(match[1]) for match in mail if match)} - {""}

    leading = (b for b in document.blocks[:_TOP_BLOCKS] if not _COPYRIGHT.search(b.text))
    shown = [match_key(block.text[:_LONGEST_OPENING]) for block in leading]

    def support(own: str) -> float:
        agreed = zip(candidates, keys, strict=True)
        named = sum(other.weight * _likeness(own, key) for other, key in agreed)
        return named + 2 * max((_likeness(own, domain) for domain in domains), default=0)

    def rank(candidate: Candidate) -> float:
        name = match_key(_without_legal_form(candidate.name, lexicon))
        return candidate.weight + _SHOWN * any(name in text for text in shown)

    weighed = (c._replace(weight=support(key)) for c, key in zip(candidates, keys, strict=True))
    return max(weighed, key=rank, default=None)


def _likeness(one: str, other: str) -> float:
    return 1 if one == other else 0.3 if one in other or other in one else 0


def _candidates(document: Document, lexicon: Lexicon) -> Iterator[Candidate]:
    """The better sources come first, and win a tie."""
    sites = [item for item in top_items(document) if item.is_a("WebSite")]
    marked = [(item.text("name"), 3) for item in businesses(document)[:1]]
    marked += [(item.text("name"), 1.5) for item in sites[:1]]
    found = [Candidate(name, weight, Method.MARKUP) for name, weight in marked]
    found.append(Candidate(document.meta.get("og:site_name", ""), 2))
    found += [Candidate(part, 1) for part in _title_parts(document, lexicon)]
    found.append(Candidate(_copyright_holder(document, lexicon), 2))
    found.append(Candidate(_logo_text(document), 1))
    for candidate in found:
        for part in _SEPARATOR.split(candidate.name):
            suffix = lexicon.find("company.title_suffix", part)
            name = (
                part[: suffix.start()] if suffix and suffix.end() == len(part) else part
            ).strip()
            is_name = (
                any(map(str.isalpha, name))
                and len(name.split()) <= _MAX_WORDS
                and not _CODE.search(name)
            )
            if is_name and not lexicon.pattern("company.no_name").fullmatch(fold(name)):
                yield candidate._replace(name=name)


def _title_parts(document: Document, lexicon: Lexicon) -> list[str]:
    """The parts of the title that may be the name: those that do not name the page."""
    parts = _SEPARATOR.split(document.title)
    named = [part for part in parts if not lexicon.consists_of("page", part)]
    is_own_page = document.type is PageType.HOME or len(named) < len(parts)
    parts = named if is_own_page else parts[1:][-1:]
    greetings = (lexicon.pattern("company.welcome").match(fold(part)) for part in parts)
    return [
        part[greeting.end() if greeting else 0 :]
        for part, greeting in zip(parts, greetings, strict=True)
    ]


def _copyright_holder(document: Document, lexicon: Lexicon) -> str:
    for block in reversed(document.blocks[-40:]):
        if mark := _COPYRIGHT.search(block.text):
            rest = block.text[mark.end() :]
            ends = (_NAME_END.search(rest), lexicon.pattern("company.rights").search(fold(rest)))
            name = rest[: min((end.start() for end in ends if end), default=None)].strip(" ,.-")
            if name and not name[0].islower() and not lexicon.mentions("company.maker", name):
                return name
    return ""


def _logo_text(document: Document) -> str:
    for node in document.nodes[:300]:
        if node.tag == "img" and class_names.LOGO.search(
            node.hints + document.nodes[node.parent].hints
        ):
            return re.sub(r"(?i)^logo\W+|\W+logo$", "", node.attributes.get("alt", ""))
    return ""


def _host_name(context: SiteContext) -> str:
    label = host_of(context.url).removeprefix("www.").partition(".")[0]
    return "" if label.isdecimal() else match_key(label)


def _without_legal_form(name: str, lexicon: Lexicon) -> str:
    forms = lexicon.pattern("company.legal_form").finditer(fold(name))
    return name[: next((form.start() for form in forms if form.start()), None)]
