"""The company's contacts, addresses and hours, and what it does in general."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby

from ...core.claims import EntityType
from ...core.entities import Entity, Fact, Knowledge
from ...language.locale_names import WEEK
from ..index.fts import Index
from ..index.terms import padded, plain, words
from ..query.dates import day_name, days_in, times_in
from ..query.question import CONTACTS, AnswerType, Question
from ..query.vocabulary import Wording
from ..query.words import Word
from .draft import DraftAnswer, from_facts, joined
from .templates import disagreement, on_local_clock, spoken

_MAX_PURPOSE = 3
_MAX_NOTES = 2
_LISTED = 4
_ERRANDS = ("booking", "order", "enquiry", "quotation")
"""Lists of synonyms. The general number or address serves for these."""
_ADDRESS = ("street", "postalCode", "city", "country")


def answer_about_company(
    question: Question, index: Index, knowledge: Knowledge, *, loosely: bool = False
) -> DraftAnswer | None:
    """With `loosely`, a contact is given even though the question says what it is wanted for."""
    if not (wants := _wanted(question)):
        return None
    holders = knowledge.of_type(EntityType.ORGANISATION, EntityType.LOCATION)
    rest = [word for word in question.subject if not _is_expected(word, question, wants)]
    names = {
        e.key: padded(" ".join([e.name, *map(e.text, _ADDRESS)]), index.language) for e in holders
    }
    holders = _named_branches(holders, names, rest) or holders
    rest = [w for w in rest if not w.aside and not any(map(w.credit, names.values()))]
    if wants == [AnswerType.HOURS] and rest:
        return _notes_on(rest, holders, index.language)
    if rest and not (loosely and _is_purpose(rest, question)):
        return None
    found = [part for want in wants for part in _ANSWERERS[want](holders, question)]
    return joined(found) if found else None


def _named_branches(
    holders: list[Entity], names: dict[str, str], asked: list[Word]
) -> list[Entity]:
    """Of several branches, those that the most words name. The company's own name picks none."""
    branches = [holder for holder in holders if holder.type is EntityType.LOCATION]
    company = "".join(names[holder.key] for holder in holders if holder not in branches)
    telling = [word for word in asked if not word.credit(company)]
    counts = [sum(word.credit(names[e.key]) > 0 for word in telling) for e in branches]
    best = max(counts) if len(branches) > 1 else 0
    return [branch for branch, count in zip(branches, counts, strict=True) if count == best > 0]


def _wanted(question: Question) -> list[AnswerType]:
    hinted = [want for want in _ANSWERERS if question.mentions(f"hints.{want}")]
    if question.want and question.want in _ANSWERERS and question.mentions("conjunctions"):
        asked = [want for want in _ANSWERERS if question.mentions(f"wants.{want}")]
        # "Email address" names one thing.
        hinted = [w for w in hinted if w is not AnswerType.ADDRESS or AnswerType.EMAIL not in asked]
        return list(dict.fromkeys([question.want, *asked, *hinted]))
    if question.want in (AnswerType.PHONE, AnswerType.EMAIL):
        return [
            want
            for want in (AnswerType.PHONE, AnswerType.EMAIL)
            if want in (question.want, *hinted)
        ]
    if question.want is AnswerType.HOURS and question.mentions("hints.time"):
        # "What time should we be there?" is not about opening hours.
        signs = ("hints.hours", "hints.contact", "hints.phone", "hints.visiting")
        is_of_opening = _days_asked(question) or any(map(question.mentions, signs))
        return [question.want] if is_of_opening else []
    if question.want is AnswerType.HOURS or question.want is AnswerType.ADDRESS:
        return [question.want]
    if question.want in (None, AnswerType.DATE, AnswerType.DURATION):
        if AnswerType.HOURS in hinted or _days_asked(question):
            return [AnswerType.HOURS]
        if question.want is AnswerType.DATE and question.mentions("hints.contact"):
            return [AnswerType.HOURS]
    if question.want:
        return []
    if not hinted and question.mentions("hints.contact"):
        return [AnswerType.PHONE, AnswerType.EMAIL]
    return hinted or ([AnswerType.ADDRESS] if question.mentions("hints.where") else [])


def _days_asked(question: Question) -> list[str]:
    weekend = ["Sa", "Su"] if question.mentions("hints.weekend") else []
    return question.days + weekend


def _is_expected(word: Word, question: Question, wants: list[AnswerType]) -> bool:
    """Whether the word belongs in any question of this kind."""
    if (
        word.topic in _ERRANDS
        and wants[0] in (AnswerType.PHONE, AnswerType.EMAIL)
        and question.want
    ):
        return True
    topics = ["business", "contact", *wants]
    if AnswerType.HOURS in wants:
        is_day = set(days_in(word.text, question.wording.language)) & set(question.days)
        if is_day or word.text[0].isdigit():
            return True
        if question.wording.lists("hints.clock", word.text):
            return True
        topics += ["weekend", "visiting", "phone"]
    return any(question.wording.lists(f"hints.{topic}", word.text) for topic in topics)


def _is_purpose(rest: list[Word], question: Question) -> bool:
    """A number "for bookings" is the general one, but that of a named branch or person is not."""
    if question.want not in CONTACTS or question.mentions("hints.fax"):
        return False
    names = [word for word in rest if word.exact and word.text.upper() not in question.text]
    # Capitals do not show a name in German, or in a question that is typed without them.
    before, after = (question.wording.pattern(f"hints.{t}").pattern for t in ("place", "business"))
    any_word = "|".join(re.escape(word.text) for word in rest)
    place = re.search(rf"{before} (?:{any_word})\b|\b(?:{any_word}) {after}", plain(question.text))
    return len(rest) <= _MAX_PURPOSE and not names and not place


def _contacts(field: str, reply: str) -> Callable[[list[Entity], Question], Iterator[DraftAnswer]]:
    def answerer(holders: list[Entity], question: Question) -> Iterator[DraftAnswer]:
        stated = [(entity, fact) for entity in holders for fact in entity.facts_of(field)]
        distinct = {fact.value: (entity, fact) for entity, fact in stated}.values()
        pairs = sorted(distinct, key=lambda pair: -_relevance(pair[1], question))
        parts = [
            from_facts(f"{fact.value}{_branch_label(fact, holders)}", entity, [fact])
            for entity, fact in pairs[:_LISTED]
        ]
        if parts:
            listed = joined(parts, ", ")
            yield replace(listed, text=question.wording.reply(reply, value=listed.text))

    return answerer


def _branch_label(contact: Fact, holders: list[Entity]) -> str:
    """Such as " (Leeds)", if the contact belongs to just one of several branches."""
    branches = [holder for holder in holders if holder.type is EntityType.LOCATION]
    own = [e for e in branches if contact.value in (f.value for f in e.facts_of(contact.field))]
    return f" ({own[0].name})" if len(own) == 1 < len(branches) else ""


def _relevance(fact: Fact, question: Question) -> int:
    text = plain(f"{fact.value} {fact.evidence[0].quote}")
    return sum(word.text in text for word in question.subject)


def _addresses(holders: list[Entity], question: Question) -> Iterator[DraftAnswer]:
    for place in holders:
        if facts := [fact for field in _ADDRESS for fact in place.facts_of(field)]:
            value = ", ".join(str(fact.value) for fact in facts)
            yield from_facts(question.wording.reply("address", value=value), place, facts)


def _hours(holders: list[Entity], question: Question) -> Iterator[DraftAnswer]:
    wording = question.wording
    asked = _days_asked(question)
    country = next(filter(None, (holder.text("country") for holder in holders)), "")
    weeks = {tuple((f.part, f.value) for f in e.facts_of("hours")): e for e in reversed(holders)}
    with_hours = [entity for week, entity in reversed(weeks.items()) if week]
    if with_hours and all(_is_of_another_department(e, question) for e in with_hours):
        return
    for entity in with_hours:
        by_day = {fact.part: fact for fact in entity.facts_of("hours")}
        if facts := [by_day[day] for day in WEEK if day in by_day and day in (asked or WEEK)]:
            place = f"{entity.name}. " if len(with_hours) > 1 else ""
            verdict = _open_or_closed(by_day, country, question)
            text = (
                place
                + verdict
                + wording.reply("hours", value="; ".join(_runs(facts, country, question)))
            )
            yield from_facts(text, entity, facts)
            yield from (part for fact in facts for part in disagreement(entity, fact, wording))
    notes = [(entity, note) for entity in holders for note in entity.facts_of("hoursNotes")]
    relevant = [
        pair for pair in notes if not asked or _speaks_of(str(pair[1].value), asked, wording)
    ]
    for entity, note in relevant[:_MAX_NOTES]:
        yield from_facts(f"{str(note.value).rstrip('.')}.", entity, [note])


def _is_of_another_department(holder: Entity, question: Question) -> bool:
    """As hours headed "Reception" are, when the restaurant's are asked about."""
    departments = question.wording.pattern("hints.departments")
    heading = holder.facts_of("hours")[0].evidence[0].context
    asked, own = (set(departments.findall(plain(text))) for text in (question.text, heading))
    return bool(asked and own) and asked.isdisjoint(own)


def _open_or_closed(by_day: dict[str, Fact], country: str, question: Question) -> str:
    """Such as "Saturday 18:00: closed. ", if the question names one day and one time."""
    wording, times = question.wording, times_in(question.text)
    if len(question.days) != 1 or len(times) != 1 or by_day[question.days[0]].rivals:
        return ""
    (day,), (time,) = question.days, times
    eve = by_day.get(WEEK[WEEK.index(day) - 1])
    is_open = any(
        start <= time and (time < end or end <= start) for start, end in _ranges(by_day[day])
    ) or any(time < end <= start for start, end in _ranges(eve))
    when = f"{day_name(day, wording.language)} {on_local_clock(time, wording.language, country)}"
    state = wording.reply("open" if is_open else "closed")
    return wording.reply("named", name=when, value=state) + " "


def _ranges(fact: Fact | None) -> list[list[str]]:
    """Each as its start and end. One that ends before it starts runs past midnight."""
    ranges = fact.value if fact and isinstance(fact.value, tuple) else ()
    return [each.split("-") for each in ranges if each.count("-") == 1]


def _notes_on(asked: list[Word], holders: list[Entity], language: str) -> DraftAnswer | None:
    """The notes on hours that have the last keyword, which may name an occasion: "holidays"."""
    found = [
        from_facts(str(note.value), entity, [note])
        for entity in holders
        for note in entity.facts_of("hoursNotes")
        if asked[-1].credit(padded(str(note.value), language))
    ]
    return joined(found[:_MAX_NOTES]) if found else None


def _speaks_of(note: str, days: list[str], wording: Wording) -> bool:
    """Whether a note names one of the days, in full or by its first two letters or more."""
    names = [plain(day_name(day, wording.language)) for day in days]
    short = any(name.startswith(word) for word in words(note) if len(word) > 1 for name in names)
    return short or not set(days).isdisjoint(days_in(note, wording.language))


def _runs(facts: list[Fact], country: str, question: Question) -> Iterator[str]:
    """Days in a row with the same hours are given once."""
    rows = groupby(enumerate(facts), lambda p: (WEEK.index(p[1].part) - p[0], p[1].value))
    for (_, value), run in rows:
        times = on_local_clock(spoken(value, question.wording), question.wording.language, country)
        names = [day_name(fact.part, question.wording.language) for _, fact in run]
        yield f"{'–'.join(dict.fromkeys([names[0], names[-1]]))} {times}"


_ANSWERERS = {
    AnswerType.PHONE: _contacts("phones", "phone"),
    AnswerType.EMAIL: _contacts("emails", "email"),
    AnswerType.ADDRESS: _addresses,
    AnswerType.HOURS: _hours,
}


def answer_in_general(question: Question, _: Index, knowledge: Knowledge) -> DraftAnswer | None:
    """Such as "What do you sell?", whose words are likeliest to match what it does not sell."""
    owner = knowledge.organisation
    if question.subject or not question.mentions("hints.trade") or not owner:
        return None
    fact = owner.fact("description")
    return from_facts(str(fact.value), owner, [fact]) if fact else None
