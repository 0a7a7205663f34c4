"""Keeping an export up to date, for a site whose owner has only static hosting."""

import logging
from pathlib import Path

from ...core.errors import AgentLayerError
from ...core.site import KeptExport, Site, Visibility
from ..common.runtime import Runtime

log = logging.getLogger(__name__)


def keep_fresh(runtime: Runtime, site: Site, folder: str, base_url: str) -> None:
    """Remember an export that was just written. Only the operator may name a folder."""
    is_private = site.visibility is Visibility.PRIVATE
    export = KeptExport(folder=folder, base_url=base_url, was_private=is_private)
    runtime.store.sites.set_export(site, export.replace(version=_version(site)))


def stop_refreshing(runtime: Runtime, site: Site) -> None:
    runtime.store.sites.set_export(site, None)


def refresh_exports(runtime: Runtime) -> None:
    """Write again each kept export whose site has changed since. Failures are only stored."""
    for listed in runtime.store.sites.with_export():
        # Again until nothing is due, as the site may change while its files are being written.
        while listed.export and listed.export.version != _version(listed):
            listed = _refresh(runtime, listed) or listed.replace(export=None)


def _version(site: Site) -> str:
    return f"{site.revision} {site.visibility} {site.is_withdrawn} {site.slug} {site.public_url}"


def _refresh(runtime: Runtime, listed: Site) -> Site | None:
    """Write the export unless another process has begun to. Gives the site as it is afterwards."""
    sites = runtime.store.sites
    with runtime.store.transaction():
        site = sites.get_for_update(listed)
        if not site or not site.export or site.export.version == _version(site):
            return None
        was_private = site.export.was_private and site.visibility is Visibility.PRIVATE
        export = site.export.replace(version=_version(site), problem="", was_private=was_private)
        sites.set_export(site, export)
    try:
        _write(runtime, site, export)
    except (AgentLayerError, OSError) as error:
        log.warning("The export of %s was not refreshed. %s", site.slug, error)
        sites.set_export(site, export.replace(problem=str(error)))
    after = sites.get(site.id)
    # Whoever wrote a newer version meanwhile may have been overwritten by this one.
    if after and after.export and after.export.version != export.version:
        sites.set_export(after, after.export.replace(version=""))
        return sites.get(site.id)
    return after


def _write(runtime: Runtime, site: Site, export: KeptExport) -> None:
    from .export import export_site  # most commands find nothing due, and need none of this
    from .export_folder import remove_files

    folder, snapshot = Path(export.folder), runtime.snapshot(site)
    if not folder.is_dir():
        raise AgentLayerError(f"The folder {folder} is gone. Export to it again.")
    if site.is_withdrawn or (site.visibility is Visibility.PRIVATE and not export.was_private):
        remove_files(folder, snapshot.revision.url)
    else:
        export_site(runtime, snapshot, folder, export.base_url)
