"""Writing a site's published files into a folder, for its owner's own web server."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path

from ...core.claims import EntityType
from ...core.errors import Unavailable
from ...core.printable import printable
from ...core.shape import Json, Shape, compact_json, known
from ...core.site import Visibility
from ...core.urls import origin_of, typed_url
from ...publish.files import JSON_FILES, pages_read
from ...publish.product_feed import FEED_PATH, google_feed
from ...publish.publication import PAGE_SIZE, Publication
from ...publish.static_links import PAGE_LIST, StaticLinks, markdown_paths, part_name
from ..common.runtime import Runtime
from ..common.snapshot import Snapshot
from .export_folder import Text, write_files
from .files import FILE_NAMES, file_text, links_of, publication_of


class Export(Shape):
    folder: str
    base_url: str
    files: tuple[str, ...]
    removed: tuple[str, ...] = ()


def export_site(
    runtime: Runtime, snapshot: Snapshot, folder: Path, base_url: str | None, force: bool = False
) -> Export:
    typed = typed_url(base_url).partition("?")[0] if base_url else origin_of(snapshot.revision.url)
    base, folder = typed.rstrip("/"), folder.resolve()
    files = dict(_files(runtime, snapshot, base))
    try:
        removed = write_files(folder, snapshot.revision.url, files, force)
    except OSError as error:
        raise Unavailable(f"Cannot write {error.filename or folder}: {error.strerror}.") from None
    return Export(folder=str(folder), base_url=base, files=tuple(files), removed=removed)


def _files(runtime: Runtime, snapshot: Snapshot, base: str) -> Iterator[tuple[str, Text]]:
    public_url, slug = snapshot.site.public_url or runtime.settings.public_url, snapshot.site.slug
    reachable = public_url and snapshot.site.visibility is Visibility.PUBLIC
    live = links_of(snapshot.site, public_url) if reachable else None
    page_files = markdown_paths(snapshot.pages.read, base)
    served = publication_of(runtime, snapshot, public_url or base)
    links = StaticLinks(base, slug, (*FILE_NAMES, PAGE_LIST), page_files, live)
    site = replace(served, links=links, actions=served.actions if live else ())
    for name in ("llms.txt", "llms-full.txt"):
        yield name, partial(file_text, snapshot, site, name)
    for name, part in (JSON_FILES | {PAGE_LIST: pages_read}).items():
        for file, data in _parts(name, part, site):
            yield file, lambda data=data: [printable(compact_json(data))]
    if snapshot.knowledge.of_type(EntityType.PRODUCT):
        yield FEED_PATH, partial(google_feed, site)
    for page in snapshot.pages.read:
        yield page_files[page.url], lambda page=page: [snapshot.markdown(page)]


def _parts(
    name: str, part: Callable[[Publication, int], Json], site: Publication
) -> Iterator[tuple[str, Json]]:
    for offset in count(0, PAGE_SIZE):
        data = part(site, offset)
        if name == "context.json":
            data["links"] = known(data["links"])
        if name == "openapi.json" and not site.actions:
            del data["servers"]
        yield part_name(name, offset), data
        if "next" not in data:
            return
