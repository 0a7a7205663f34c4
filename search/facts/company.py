"""How to reach the business, where it is, and when it is open."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby

from ...core.claims import EntityType
from ...core.entities import Entity, Fact, Knowledge
from ..finding import Finding, from_facts, joined
from ..index import Index
from ..passages import padded
from ..question import Question, Want, Word
from ..tokens import plain
from ..values import WEEK, day_name, days_in
from .phrasing import disagreement, spoken

_WANTS = (Want.EMAIL, Want.PHONE, Want.HOURS, Want.ADDRESS)
_LISTED = 4
_ADDRESS = ("street", "postalCode", "city", "country")


def answer_about_company(
    question: Question, index: Index, knowledge: Knowledge, *, loosely: bool = False
) -> Finding | None:
    """With `loosely`, a contact is given even though the question says what it is wanted for."""
    holders = knowledge.of_type(EntityType.ORGANISATION, EntityType.LOCATION)
    wants = _wanted(question)
    places = [
        (e, padded(" ".join([e.name, *map(e.text, _ADDRESS)]), index.language)) for e in holders
    ]
    rest = [word for word in question.subject if not _is_expected(word, question, wants)]
    if any(word.credit(cut) for word in rest for _, cut in places):
        named = [e for e, cut in places if any(word.credit(cut) for word in rest)]
        holders = [
            e for e in named if e.type is EntityType.LOCATION and named[0].type is e.type
        ] or holders
        rest = [word for word in rest if not any(word.credit(cut) for _, cut in places)]
    rest = [word for word in rest if not word.aside]
    if rest and not (loosely and _is_purpose(rest, question, wants)):
        return None
    found = [part for want in wants for part in _TELLERS[want](holders, question)]
    return joined(found) if found else None


def _wanted(question: Question) -> list[Want]:
    hinted = [want for want in _WANTS if question.mentions(f"hints.{want}")]
    if question.want in _WANTS:
        return [
            question.want,
            *(
                w
                for w in hinted
                if w is not question.want
                and Want.HOURS not in (w, question.want)
                and w is not Want.ADDRESS
            ),
        ]
    if question.want not in (None, Want.DATE, Want.DURATION):
        return []
    if question.want or days_in(question.text, question.wording.language):
        is_hours = Want.HOURS in hinted or days_in(question.text, question.wording.language)
        return [Want.HOURS] if is_hours else []
    if not hinted and question.mentions("hints.contact"):
        return [Want.PHONE, Want.EMAIL]
    return hinted or ([Want.ADDRESS] if question.mentions("hints.where") else [])


def _is_expected(word: Word, question: Question, wants: list[Want]) -> bool:
    """Whether the word belongs in any question of this kind."""
    topics = ["business", "contact", *wants]
    if Want.HOURS in wants:
        if days_in(word.text, question.wording.language) or word.text[0].isdigit():
            return True
        topics += ["weekend", "visiting"]
    return any(question.wording.lists(f"hints.{topic}", word.text) for topic in topics)


def _is_purpose(rest: list[Word], question: Question, wants: list[Want]) -> bool:
    """A number "for bookings" is the general one, but that of a named branch or person is not."""
    if question.want not in (Want.PHONE, Want.EMAIL, Want.ADDRESS) or len(rest) > 2:
        return False
    return not any(
        word.exact and not word.text.upper() in question.text for word in rest
    ) and not question.mentions("hints.fax")


def _contacts(field: str, reply: str) -> Callable[[list[Entity], Question], Iterator[Finding]]:
    def tell(holders: list[Entity], question: Question) -> Iterator[Finding]:
        owned = {f.value: (e, f) for e in reversed(holders) for f in reversed(e.facts_of(field))}
        pairs = sorted(reversed(owned.values()), key=lambda pair: -_bearing(pair[1], question))
        parts = [from_facts(str(fact.value), entity, [fact]) for entity, fact in pairs[:_LISTED]]
        if parts:
            listed = joined(parts, ", ")
            yield replace(listed, text=question.wording.reply(reply, value=listed.text))

    return tell


def _bearing(fact: Fact, question: Question) -> int:
    text = plain(f"{fact.value} {fact.evidence[0].quote}")
    return sum(word.text in text for word in question.subject)


def _addresses(holders: list[Entity], question: Question) -> Iterator[Finding]:
    for place in holders:
        if facts := [fact for field in _ADDRESS for fact in place.facts_of(field)]:
            value = ", ".join(str(fact.value) for fact in facts)
            yield from_facts(question.wording.reply("address", value=value), place, facts)


def _hours(holders: list[Entity], question: Question) -> Iterator[Finding]:
    wording = question.wording
    asked = days_in(question.text, wording.language)
    asked += ["Sa", "Su"] if question.mentions("hints.weekend") else []
    weeks = {tuple((f.part, f.value) for f in e.facts_of("hours")): e for e in reversed(holders)}
    keepers = [entity for week, entity in reversed(weeks.items()) if week]
    told = False
    for entity in keepers:
        by_day = {fact.part: fact for fact in entity.facts_of("hours")}
        if facts := [by_day[day] for day in WEEK if day in by_day and day in (asked or WEEK)]:
            place = f"{entity.name}. " if len(keepers) > 1 else ""
            text = place + wording.reply("hours", value="; ".join(_runs(facts, question)))
            yield from_facts(text, entity, facts)
            yield from (part for fact in facts for part in disagreement(entity, fact, wording))
            told = True
    for entity in holders:
        for note in entity.facts_of("hoursNotes"):
            days = days_in(str(note.value), wording.language)
            if set(days) & set(asked) or not asked or (told and not days):
                yield from_facts(f"{str(note.value).rstrip('.')}.", entity, [note])


def _runs(facts: list[Fact], question: Question) -> Iterator[str]:
    """Days in a row with the same hours are given once."""
    rows = groupby(enumerate(facts), lambda p: (WEEK.index(p[1].part) - p[0], p[1].value))
    for (_, value), run in rows:
        names = [day_name(fact.part, question.wording.language) for _, fact in run]
        yield f"{'–'.join(dict.fromkeys([names[0], names[-1]]))} {spoken(value, question.wording)}"


_TELLERS = {
    Want.PHONE: _contacts("phones", "phone"),
    Want.EMAIL: _contacts("emails", "email"),
    Want.ADDRESS: _addresses,
    Want.HOURS: _hours,
}
