"""Questions and answers as claims, from schema.org and from the visible page."""

import html
import re
from collections.abc import Iterator

from ...core.claims import Claim, EntityType, Method, Subject
from ...core.page import PageType
from ...language.lexicon import Lexicon
from ...language.text import squash
from ..company.leftovers import is_leftover
from ..company.page import CompanyPage
from ..page.claim_writer import ClaimWriter
from ..page.names import type_by_path
from ..page.policy_pages import policy_kind
from ..page.schema_org import Item, top_items
from ..page.view import PageView
from .pairs import Pair, pairs_of
from .questions import without_number

MAX_DEPTH = 4
MIN_QUOTE_LENGTH = 40
_HOLDERS = ("mainEntity", "hasPart", "subjectOf", "itemListElement", "item")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_LINE_END = re.compile(r"<br\b[^<>]*>|</?(?:p|li|div|tr|h\d)\b[^<>]*>", re.IGNORECASE)
MAX_SECTION_WORDS = 4


def faq_source(url: str, question: str, method: Method) -> ClaimWriter:
    """Identifies a question without its number, so that renumbering a list changes nothing."""
    return ClaimWriter(url, Subject(type=EntityType.FAQ, name=without_number(question)), method)


def topic_claim(
    faq: ClaimWriter, lexicon: Lexicon, question: str, section: str = ""
) -> Iterator[Claim]:
    """A common topic that the question or its section names, else the section's own name."""
    for text in (question, section):
        if topic := lexicon.label("faq.topics", text):
            return faq.says("topic", topic, text)
    return faq.says("topic", section.lower(), section)


def marked_faqs(view: PageView) -> Iterator[Claim]:
    document = view.document
    page = view.shared(CompanyPage)
    if view.shared(is_leftover):
        return
    lexicon = page.lexicon
    for item in (inner for top in top_items(document) for inner in _with_parts(top, MAX_DEPTH)):
        question = item.text("name") or item.text("text")
        for answer in item.linked("acceptedAnswer")[:1]:
            written = answer.data.get("text")
            is_a_visitors = any(author.is_a("Person") for author in answer.items("author"))
            if question and isinstance(written, str) and not is_a_visitors:
                written = html.unescape(written)
                if text := _plain(written):
                    faq = faq_source(document.url, question, Method.MARKUP)
                    yield from faq.says("question", faq.subject.name, question)
                    yield from faq.says("answer", text, _quote(written))
                    yield from topic_claim(faq, lexicon, question)


def _with_parts(item: Item, depth: int) -> Iterator[Item]:
    yield item
    for name in _HOLDERS if depth else ():
        for part in item.items(name):
            yield from _with_parts(part, depth - 1)


def _plain(written: str) -> str:
    lines = (squash(html.unescape(_TAG.sub("", line))) for line in _LINE_END.split(written))
    return "\n".join(filter(None, lines))


def _quote(written: str) -> str:
    """A run that no tag breaks: the first that says something, else the longest."""
    runs = [squash(html.unescape(run)) for run in _TAG.split(written)]
    return next((run for run in runs if len(run) >= MIN_QUOTE_LENGTH), max(runs, key=len))


def shown_faqs(view: PageView) -> Iterator[Claim]:
    document = view.document
    page = view.shared(CompanyPage)
    if view.shared(is_leftover):
        return
    lexicon = page.lexicon
    # Not `document.type`: plug-ins mark any page that has one question as an FAQ page.
    is_faq_page = type_by_path(document.url) is PageType.FAQ
    is_faq_page = is_faq_page or lexicon.mentions("faq.headings", document.heading)
    if policy_kind(document, lexicon) in ("privacy", "cookies"):
        return  # generators word their clauses as questions
    pairs = list(pairs_of(document, lexicon, is_faq_page))
    sections = [_section(pair, lexicon) if is_faq_page else "" for pair in pairs]
    has_sections = len(set(sections)) > 1
    seen: set[str] = set()
    for pair, section in zip(pairs, sections, strict=True):
        question = pair.question.rstrip(" +")
        faq = faq_source(document.url, question, Method.LABELLED)
        if faq.subject.name not in seen:  # pages repeat a list for small screens
            seen.add(faq.subject.name)
            yield from faq.says("question", faq.subject.name, question)
            yield from faq.says("answer", "\n".join(pair.answer), pair.answer[0])
            yield from topic_claim(faq, lexicon, question, section if has_sections else "")


def _section(pair: Pair, lexicon: Lexicon) -> str:
    name = pair.trail[-1] if pair.trail else ""
    is_topic = len(name.split()) <= MAX_SECTION_WORDS and "?" not in name
    return name if is_topic and not lexicon.mentions("faq.headings", name) else ""
