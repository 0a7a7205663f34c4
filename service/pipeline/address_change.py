"""The first crawl at a site's new address, which puts away what belonged to the old one."""

from ...core.corrections import Correction
from ...core.site import Site
from ...store.former_addresses import Kept
from ..common.sites import address_of
from .lease import Run


class AddressChange:
    """Made once the new address has been read, so a mistyped one costs nothing."""

    def __init__(self, run: Run, home_url: str) -> None:
        """`home_url` is where the new address led."""
        self._store, former = run.runtime.store, run.runtime.snapshot(run.current_site())
        self._old, self._new = address_of(former.revision.start_url), address_of(run.site.url)
        self._old_keys = former.record().knowledge.keys
        before = {self._old, address_of(former.revision.url)}
        self._is_same_site = bool(before & {self._new, address_of(home_url)})
        kept = self._store.former_addresses.kept(run.site, self._new)
        self._kept = kept or Kept(corrections=(), history=(), keys={})

    @property
    def keys(self) -> dict[str, str]:
        """The permanent keys that entities have had at this address."""
        return self._old_keys if self._is_same_site else self._kept.keys

    def corrections(self, current: list[Correction]) -> list[Correction]:
        """What is hidden stays so, as the feed keeps its past and the site may only have moved."""
        if self._is_same_site:
            return current
        hiding = (correction for correction in current if correction.hides)
        return list({c.id: c for c in (*self._kept.corrections, *hiding)}.values())

    def apply(self, site: Site) -> None:
        """Call it in the transaction that publishes the new address's first revision."""
        if self._is_same_site:
            return
        store = self._store
        corrections, history = tuple(store.corrections.of(site)), store.history.take_all(site)
        left = Kept(corrections=corrections, history=history, keys=self._old_keys)
        store.former_addresses.keep(site, self._old, left)
        store.former_addresses.forget(site, self._new)
        store.corrections.replace(site, self.corrections(list(corrections)))
        store.history.add(site, 0, self._kept.history)
