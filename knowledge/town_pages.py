"""Services that a site repeats on a page for each town that it serves."""

from collections import defaultdict
from collections.abc import Sequence

from ..core.claims import Claim, EntityType, Subject
from ..core.values import amount_of
from ..language.lexicon import every_lexicon
from ..language.text import fold

_MIN_TOWNS = 3


def without_towns(claims: Sequence[Claim]) -> list[Claim]:
    """A service that a page for each town offers at one price is one service, less the town."""
    towns: dict[tuple[str, object], set[Subject]] = defaultdict(set)
    for claim in claims:
        subject = claim.subject
        is_service = subject.type is EntityType.SERVICE and not subject.sku
        if is_service and claim.field == "price" and (name := _less_town(subject.name)):
            towns[name, amount_of(claim.value)].add(subject)
    renamed: dict[Subject, Subject] = {}
    for (name, _), subjects in towns.items():
        if len({subject.url for subject in subjects}) >= _MIN_TOWNS:
            url = min(subject.url for subject in subjects)
            renamed |= dict.fromkeys(subjects, Subject(type=EntityType.SERVICE, name=name, url=url))
    return [_renamed(c, renamed[c.subject]) if c.subject in renamed else c for c in claims]


def _less_town(name: str) -> str:
    for found in every_lexicon().pattern("offer.in_place").finditer(fold(name)):
        if found.start() and name[found.end() :].lstrip()[:1].isupper():
            return name[: found.start()].strip()
    return ""


def _renamed(claim: Claim, subject: Subject) -> Claim:
    return claim.replace(
        subject=subject, value=subject.name if claim.field == "name" else claim.value
    )
