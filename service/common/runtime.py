"""What every use case works with: the settings, the store and recently used revisions."""

import atexit
import shutil
from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from cachetools import LRUCache

from ...core.errors import NotFound, Unavailable
from ...core.files import close_to_others
from ...core.settings import Settings
from ...core.site import Site
from ...store.store import Store
from .recorder import Recorder

if TYPE_CHECKING:
    from .snapshot import Snapshot

MAX_OPEN_SITES = 32
"""Of each, one revision stays in memory, with its graph and its index."""


class Runtime:
    def __init__(self, settings: Settings) -> None:
        try:
            settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise Unavailable(f"AGENTLAYER_HOME cannot be used: {error}") from None
        close_to_others(settings.home / "cache")
        self.settings = settings
        self.store = Store(settings)
        self.recorder = Recorder(settings, self.store)
        self._snapshots: LRUCache[str, Snapshot] = LRUCache(MAX_OPEN_SITES)
        self._lock = Lock()
        atexit.register(self.close)

    def snapshot(self, site: Site) -> "Snapshot":
        """The revision that `site` points to. It does not check who is asking."""
        with self._lock:
            snapshot = self._snapshots.get(site.id)
        if not snapshot or snapshot.site != site:
            snapshot = self._load(site)
            with self._lock:
                self._snapshots[site.id] = snapshot
        return snapshot

    def _load(self, site: Site) -> "Snapshot":
        from .snapshot import Snapshot  # it brings search with it, which `list` does without
        from .upgrade import with_hiding

        revision = self.store.revisions.current(site)
        if not revision:
            raise NotFound(f"The site {site.slug!r} has not been read yet.")
        blobs, cache = self.store.blobs(site), self.cache_folder(site)
        revision = with_hiding(self.store, Snapshot(site, revision, blobs, cache))
        return Snapshot(site, revision, blobs, cache)

    def cache_folder(self, site: Site) -> Path:
        """The folder may be deleted at any time, so it is made again, for its owner alone."""
        cache = self.settings.home / "cache"
        with suppress(OSError):  # it exists, or building an index will name the problem
            cache.mkdir(mode=0o700)
        return cache / site.id

    def forget_removed_sites(self) -> None:
        """Delete the indexes that this node holds of them, and close those that are open."""
        # Listed before the sites are, so that a site added meanwhile is not taken for removed.
        folders = list((self.settings.home / "cache").glob("[0-9a-f]" * 32))
        site_ids = self.store.sites.ids()
        with self._lock:
            for site_id in self._snapshots.keys() - site_ids:
                del self._snapshots[site_id]
        for folder in (folder for folder in folders if folder.name not in site_ids):
            shutil.rmtree(folder, ignore_errors=True)

    def close(self) -> None:
        """Write what is waiting, and leave each SQLite database whole in its one file."""
        atexit.unregister(self.close)
        self.recorder.flush()
        self.store.close()
