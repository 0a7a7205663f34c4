"""Which addresses are one place, and whose the opening hours are. It takes the whole site."""

from collections import defaultdict
from collections.abc import Iterable

from ..core.claims import ORGANISATION, Claim, EntityType, Method, Subject
from ..core.doubts import Doubt
from ..language.locale_names import WEEK
from ..language.text import match_key

_Weeks = dict[Subject, set[tuple[str, object]]]
_HOURS = ("hours", "hoursNotes")
_SHORTEST_STREET = 8
_MAX_COMPARED = 100


def with_places_settled(claims: Iterable[Claim]) -> list[Claim]:
    """The same claims, with one subject for each place and the hours given to their holder."""
    claims = list(claims)
    place_of = _places(_subjects(c for c in claims if c.subject.type is EntityType.LOCATION))
    claims = [
        c.replace(subject=place_of[c.subject]) if c.subject in place_of else c for c in claims
    ]
    shown = _subjects(c for c in claims if c.field == "street" and not c.doubt)
    if len(shown) == 1:  # the name and phones of the only place are the organisation's
        claims = [c for c in claims if c.subject not in shown or c.field not in ("name", "phones")]
    claims = _without_summaries(claims)
    weeks = _weeks(claims)
    if len(set(map(frozenset, weeks.values()))) > 1:
        claims = _without_general_hours(claims, weeks)
    elif not _is_one_branch(claims, weeks):
        claims = [c.replace(subject=ORGANISATION) if c.field in _HOURS else c for c in claims]
    return _with_scattered_doubted(_without_summaries(_without_belied_markup(claims)))


def _subjects(claims: Iterable[Claim]) -> list[Subject]:
    return list(dict.fromkeys(claim.subject for claim in claims))


def _places(subjects: list[Subject]) -> dict[Subject, Subject]:
    """One street and number is one place, unless both its postcode and its town differ."""
    ordered = sorted(
        subjects, key=lambda s: (not s.postal_code, not s.city, s.name, s.postal_code, s.city)
    )
    by_street: dict[str, list[Subject]] = defaultdict(list)
    shortest = sorted(ordered, key=lambda s: len(s.name)) if len(ordered) <= _MAX_COMPARED else []
    for subject in ordered:
        by_street[_street_of(subject, shortest)].append(subject)
    place_of: dict[Subject, Subject] = {}
    for alike in by_street.values():
        towns: list[Subject] = []
        town_of: dict[Subject, Subject] = {}
        for subject in alike:
            town_of[subject] = next((t for t in towns if not _is_elsewhere(t, subject)), subject)
            towns += [subject] if town_of[subject] is subject else []
        for subject, town in town_of.items():
            name = f"{town.name} {town.city}" if len(towns) > 1 else town.name
            place_of[subject] = Subject(type=EntityType.LOCATION, name=name)
    return place_of


def _street_of(subject: Subject, others: list[Subject]) -> str:
    """The shortest spelling among `others`: pages add a town, a building or a letter to it."""
    own = match_key(subject.name)
    for other in others:
        street = match_key(other.name)
        before, found, after = own.partition(street) if street else ("", "", "")
        if found and not (before[-1:].isdecimal() or after[:1].isdecimal()):
            is_same_code = subject.postal_code and subject.postal_code == other.postal_code
            is_in_town = other.city and before.endswith(match_key(other.city))
            if len(street) >= _SHORTEST_STREET and (is_same_code or is_in_town):
                return street
    return own


def _is_elsewhere(one: Subject, other: Subject) -> bool:
    pairs = ((one.postal_code, other.postal_code), (one.city, other.city))
    return all(ours and theirs and match_key(ours) != match_key(theirs) for ours, theirs in pairs)


def _weeks(claims: list[Claim]) -> _Weeks:
    """The days and times that each location is given."""
    weeks: _Weeks = defaultdict(set)
    for claim in claims:
        if claim.field == "hours" and claim.subject != ORGANISATION and not claim.doubt:
            weeks[claim.subject].add((claim.part, claim.value))
    return weeks


def _is_one_branch(claims: list[Claim], weeks: _Weeks) -> bool:
    """Whether one of several named branches gives hours, and nothing else does."""
    named = _subjects(
        c for c in claims if c.field == "name" and c.subject.type is EntityType.LOCATION
    )
    is_general = any(c.field == "hours" and c.subject == ORGANISATION for c in claims)
    return len(weeks) == 1 and len(named) > 1 and not is_general


def _without_general_hours(claims: list[Claim], weeks: _Weeks) -> list[Claim]:
    """Where branches differ, a page that repeats one's hours does not speak for them all."""
    general: dict[str, set[tuple[str, object]]] = defaultdict(set)
    for claim in claims:
        if claim.field == "hours" and claim.subject == ORGANISATION:
            general[claim.url].add((claim.part, claim.value))
    repeats = {url for url, days in general.items() if any(days <= w for w in weeks.values())}
    return [
        claim
        for claim in claims
        if claim.field not in _HOURS or claim.subject != ORGANISATION or claim.url not in repeats
    ]


def _without_belied_markup(claims: list[Claim]) -> list[Claim]:
    """Markup gives no hours for a day that the page calls irregular, such as by appointment."""
    irregular = {
        (claim.subject, day)
        for claim in claims
        if claim.field == "hoursNotes" and claim.method is not Method.MARKUP
        for day in claim.part.split()
        if day in WEEK
    }
    return [
        claim
        for claim in claims
        if claim.field != "hours"
        or claim.method is not Method.MARKUP
        or (claim.subject, claim.part) not in irregular
    ]


def _without_summaries(claims: list[Claim]) -> list[Claim]:
    """Without a plain "8 to 5" where another claim gives the same day with its lunch break."""
    whole_days = {
        (claim.subject, claim.part, (f"{times[0][:5]}-{times[-1][6:]}",))
        for claim in claims
        if isinstance(times := claim.value, tuple) and len(times) > 1 and not claim.doubt
    }
    return [
        c for c in claims if c.field != "hours" or (c.subject, c.part, c.value) not in whole_days
    ]


def _with_scattered_doubted(claims: list[Claim]) -> list[Claim]:
    """Inner pages that differ from each other in their hours speak of different services."""
    inner = [c for c in claims if c.field == "hours" and c.method is Method.PROSE and not c.doubt]
    times: dict[tuple[Subject, str], set[object]] = defaultdict(set)
    for claim in inner:
        times[claim.subject, claim.part].add(claim.value)
    pages = {claim.url for claim in inner if len(times[claim.subject, claim.part]) > 1}
    scattered = {id(claim) for claim in inner if claim.url in pages}
    return [c.replace(doubt=Doubt.WHOSE_HOURS) if id(c) in scattered else c for c in claims]
