"""Telling quickly whether a site's published files are still what they were."""

from dataclasses import dataclass

from ...core.digest import digest
from ...core.site import Site
from ..common.runtime import Runtime


@dataclass(frozen=True)
class Edition:
    site: Site
    stamp: object
    mark: str
    """The same for as long as the site's files are."""


class Editions:
    """The current edition of each site's files. It does not check who is asking."""

    def __init__(self, runtime: Runtime) -> None:
        self._store = runtime.store
        self._known: dict[str, Edition] = {}

    def at_hand(self, slug: str) -> Edition | None:
        """The current edition, if that is known without waiting."""
        return self._unchanged(slug) if self._store.stamp.is_instant else None

    def current(self, slug: str) -> Edition | None:
        """None if there is no such site, or it is changing just now."""
        if edition := self._unchanged(slug):
            return edition
        self._known.pop(slug, None)
        if not slug.isprintable():  # PostgreSQL refuses to compare text that holds a NUL
            return None
        stamp, site = self._store.stamp.of(slug), self._store.sites.find(slug)
        if not site or stamp != self._store.stamp.of(slug):
            return None
        edition = self._known[slug] = Edition(site, stamp, digest(repr(stamp)))
        return edition

    def _unchanged(self, slug: str) -> Edition | None:
        edition = self._known.get(slug)
        return edition if edition and edition.stamp == self._store.stamp.of(slug) else None
