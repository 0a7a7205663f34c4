"""The site's own ways to get in touch, book or buy."""

from collections.abc import Sequence
from urllib.parse import quote

from ...core.actions import ActionEvidence
from ...core.entities import Fact
from ...core.values import CompanyLink
from ...language.text import shorten, squash
from ..snapshot import Snapshot

EMAIL = "email"


def links_for_people(site: Snapshot, kinds: Sequence[str]) -> list[CompanyLink]:
    found = _links(site)
    return [found[kind][0] for kind in kinds if kind in found]


def link_evidence(site: Snapshot, *kinds: str) -> list[ActionEvidence]:
    found = _links(site)
    return [
        ActionEvidence(
            text=f"The site has {'an email address' if kind == EMAIL else f'a {kind} link'}.",
            url=fact.evidence[0].url if kind == EMAIL else link.url,
            quote=shorten(squash(fact.evidence[0].quote), 200),
        )
        for kind in kinds
        if kind in found
        for link, fact in [found[kind]]
    ]


def _links(site: Snapshot) -> dict[str, tuple[CompanyLink, Fact]]:
    owner = site.knowledge.organisation
    found: dict[str, tuple[CompanyLink, Fact]] = {}
    for fact in owner.facts if owner else ():
        if isinstance(fact.value, CompanyLink):
            found.setdefault(fact.value.kind, (fact.value, fact))
        elif fact.field == "emails":
            link = CompanyLink(kind=EMAIL, url=f"mailto:{quote(str(fact.value), safe='@+')}")
            found.setdefault(EMAIL, (link, fact))
    return found
