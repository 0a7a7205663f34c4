"""Changes to a page's own text that no other event tells: one event for each page and run."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain

from ...core.changes import ChangeType, Quotes, Severity
from ...core.page import PageRecord, PageType, Reading, Section
from ...core.values import value_text
from ...language.lexicon import every_lexicon
from ...language.text import match_key, sentences, shorten
from ..agreement import words
from .difference import Difference, Event, PageName
from .volatile import is_running_count, is_volatile, without_dates
from .wording import (
    Edit,
    currencies_in,
    flips_currency,
    paired,
    plain_letters,
    with_digits,
)

MAX_QUOTE_LENGTH = 2000
_SITE_WIDE = 3
"""An edit on so many pages is in the site's frame, such as a banner."""
_MAX_LABEL_LENGTH = 80
_MAX_VALUE_WORDS = 3
_TOLD_SHARE = 0.7
_LINK_LINE = re.compile(r"^[-#\d. ]*\[(.*)\]\(\S+\)$", re.MULTILINE)
_FIGURE = re.compile(r"(\d{1,9}(?:[., ]\d{3}(?!\d)){0,3})(?:[.,:h](\d\d?))?( ?p\.?m\b)?")
_PHONE = re.compile(r"\+\d[\d ()-]{7,20}\d|\(?\d{3,5}\)?[ -]\d{3,4}[ -]\d{3,4}")
_CLAUSE_NUMBER = re.compile(r"^\d\d?[.)] ")
_CLOCK_TIME = re.compile(r"\d[:.h]\d\d|\d ?[ap]\.?m\b", re.IGNORECASE)
_TERMS_PAGES = (PageType.PRICING, PageType.POLICY)
_TERMS_HEADINGS = ("page.pricing", "hours.heading")


@dataclass(frozen=True)
class EditedPage:
    page: PageRecord
    edits: list[Edit]
    states_terms: bool
    """It is a page of prices, terms or opening hours."""


def edited_page(page: PageRecord, old: Reading, new: Reading) -> EditedPage:
    """A page's edits. Dates, counters, order, links and visitors' words make none."""
    was, now = _lines(old), _lines(new)
    before = _sentences({line: own for line, own in was.items() if line not in now}, new.language)
    after = _sentences({line: own for line, own in now.items() if line not in was}, new.language)
    lost = [text for key, text in before.items() if text and key not in after]
    gained = [text for key, text in after.items() if text and key not in before]
    if _is_reordering(" ".join(lost), " ".join(gained)):
        return EditedPage(page, [], False)
    edits = [e for e in paired(lost, gained) if not is_running_count(*e) and not _is_reordering(*e)]
    headings = {new.title, *(h for s in new.sections if _holds(s, gained) for h in s.trail)}
    is_named = any(every_lexicon().mentions(t, h) for t in _TERMS_HEADINGS for h in headings)
    is_terms = new.type in _TERMS_PAGES or (is_named and new.type is not PageType.ARTICLE)
    return EditedPage(page, edits, is_terms)


def _lines(reading: Reading) -> dict[str, bool]:
    """Each line, and whether it is the site's own statement. A bare figure takes its label."""
    lines: dict[str, bool] = {}
    for section in (*reading.sections, *reading.recurring):
        links = set(map(match_key, _LINK_LINE.findall(section.markdown)))
        label = ""
        for number, line in enumerate(section.text.split("\n")):
            is_own = number not in section.borrowed and not (links and match_key(line) in links)
            if len(line) <= _MAX_LABEL_LENGTH and _is_bare_figure(line):
                line, label = f"{label} {line}".strip(), ""
            else:
                label = line if len(line) <= _MAX_LABEL_LENGTH else ""
            lines[line] = is_own
    return lines


def _is_bare_figure(line: str) -> bool:
    return any(map(str.isdigit, line[:3])) and len(line.split()) <= _MAX_VALUE_WORDS


def _sentences(lines: dict[str, bool], language: str) -> dict[str, str]:
    """Each sentence by what it says. One that cannot make an event is empty."""
    found: dict[str, str] = {}
    for line, is_own in lines.items():
        for sentence in sentences(line):
            if key := plain_letters(without_dates(_CLAUSE_NUMBER.sub("", sentence), language)):
                found[key] = sentence if is_own and not is_volatile(sentence) else ""
    return found


def _is_reordering(before: str, after: str) -> bool:
    old, new = words(before), words(after)
    return Counter(old) == Counter(new) and _figures(before) == _figures(after)


def _figures(text: str) -> list[str]:
    """Its numbers other than phones, each in one spelling: 5pm is 17:00, and 120,00 is 120."""
    figures: list[str] = []
    for whole, rest, pm in _FIGURE.findall(_PHONE.sub("", with_digits(text))):
        number = int(re.sub(r"\D", "", whole))
        figures.append(f"{number + 12 if pm and number < 12 else number}.{rest.rstrip('0')}")
    return figures


def _holds(section: Section, texts: list[str]) -> bool:
    return any(text[-20:] in section.text.replace("\n", " ") for text in texts[:50])


class Told:
    """The words that other events account for, or will once a removal is confirmed."""

    def __init__(self, found: Iterable[Difference], reworded: Mapping[str, Iterable[str]]) -> None:
        """`reworded` has the sentences of each policy page that `wording` events cover."""
        self._by_page: dict[str, set[str]] = defaultdict(set)
        self._by_entity: dict[str, set[str]] = defaultdict(set)
        self._entities: dict[str, set[str]] = defaultdict(set)
        for url, texts in reworded.items():
            self._by_page[url].update(words(" ".join(texts)))
        for difference in found:
            self._add(difference)

    def _add(self, difference: Difference) -> None:
        entity = difference.entity
        facts = list(filter(None, (difference.before, difference.after))) or entity.facts
        evidence = [cited for fact in facts for cited in fact.evidence]
        week = entity.facts_of("hours") if difference.field == "hours" else ()
        values = " ; ".join(value_text(fact.value) for fact in (*facts, *week))
        said = set(words(" ".join([entity.name, values, *(cited.quote for cited in evidence)])))
        said.update(_figures(values))
        self._by_entity[entity.key] |= said
        for url in {cited.url for cited in evidence}:
            self._by_page[url] |= said
        for word in said:
            self._entities[word].add(entity.key)

    def covers(self, url: str, edit: Edit) -> bool:
        """Whether the words that differ are told of this page, or of an entity that it lists."""
        return self._covers_words(url, edit) or self._covers_figures(edit)

    def _covers_figures(self, edit: Edit) -> bool:
        """Whether its new and old prices or times are one entity's, in another spelling."""
        old, new = (set(_figures(side)) for side in edit)
        text = " ".join(edit)
        if not (currencies_in(text) or _CLOCK_TIME.search(text)) or not (changed := old ^ new):
            return False
        return bool(set.intersection(*(self._entities.get(figure, set()) for figure in changed)))

    def _covers_words(self, url: str, edit: Edit) -> bool:
        old, new = (Counter(words(side)) for side in edit)
        changed = set(old - new) | set(new - old) or set(new)
        figures = {word for word in changed if any(map(str.isdigit, word))}
        rarest = min(
            (self._entities.get(w, set()) for w in figures or changed), key=len, default=()
        )
        others = (self._by_entity[key] for key in rarest if _may_repeat(edit, changed))
        return any(
            figures <= said and len(changed & said) >= _TOLD_SHARE * len(changed)
            for said in chain([self._by_page.get(url, set())], others)
        )


def _may_repeat(edit: Edit, changed: set[str]) -> bool:
    """Whether the edit says enough to tie it to another page's event. "2" to "3" does not."""
    return sum(map(len, changed)) > 3 or bool(currencies_in(edit[1]))


def page_events(pages: Iterable[EditedPage], told: Told) -> Iterator[Event]:
    """One event for each page with edits that are not told. A shared edit is told once."""
    ranked = [page for page in pages if page.edits]
    times = Counter(edit for page in ranked for edit in set(page.edits))
    covered = {edit for page in ranked for edit in page.edits if told.covers(page.page.url, edit)}
    owner: dict[Edit, str] = {}
    for page in ranked:
        for edit in page.edits:
            if edit not in owner or (page.states_terms and times[edit] < _SITE_WIDE):
                owner[edit] = page.page.url
    for page in ranked:
        edits = [e for e in page.edits if e not in covered and owner[e] == page.page.url]
        figures = [e for e in edits if times[e] < _SITE_WIDE and _changes_a_figure(e)]
        if edits:
            is_notable = page.states_terms and bool(figures)
            yield _event(page.page, list(dict.fromkeys(figures + edits)), is_notable)


def _changes_a_figure(edit: Edit) -> bool:
    old, new = map(_figures, edit)
    return bool(old and new) and old != new and not flips_currency(*edit)


def _event(page: PageRecord, edits: list[Edit], is_notable: bool) -> Event:
    before, after = (
        shorten("\n".join(filter(None, side)), MAX_QUOTE_LENGTH)
        for side in zip(*edits, strict=True)
    )
    return Event(
        PageName(f"page/{page.id}", page.title or page.url),
        ChangeType.CHANGED,
        Severity.NOTABLE if is_notable else Severity.INFO,
        page.url,
        Quotes(before=before, after=after),
        "text",
        before=edits[0][0] or None,
        after=edits[0][1] or None,
    )
