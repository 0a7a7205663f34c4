"""Writing a site's published files into a folder, for its owner's own web server."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path

from ...core.errors import Clash, Unavailable
from ...core.shape import Json, Shape, compact_json, known
from ...core.site import Visibility
from ...core.urls import origin_of, typed_url
from ...publish.files import JSON_FILES, pages_read
from ...publish.publication import PAGE_SIZE, Links, Publication
from ...publish.static_links import PAGE_LIST, StaticLinks, part_name, twin_paths
from ..common.runtime import Runtime
from ..common.snapshot import Snapshot
from .files import FILE_NAMES, file_text, publication_of

MANIFEST = ".agentlayer-export"
"""The files of the last export, which alone may be replaced or removed."""

Text = Callable[[], Iterable[str]]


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
        removed = _write(folder, files, force)
    except OSError as error:
        raise Unavailable(f"Cannot write {error.filename or folder}: {error.strerror}.") from None
    return Export(folder=str(folder), base_url=base, files=tuple(files), removed=removed)


def _files(runtime: Runtime, snapshot: Snapshot, base: str) -> Iterator[tuple[str, Text]]:
    public_url, slug = runtime.settings.public_url, snapshot.site.slug
    reachable = public_url and snapshot.site.visibility is Visibility.PUBLIC
    live = Links(public_url, slug) if reachable else None
    twins = twin_paths(snapshot.pages.read, base)
    served = publication_of(runtime, snapshot, public_url or base)
    links = StaticLinks(base, slug, (*FILE_NAMES, PAGE_LIST), twins, live)
    site = replace(served, links=links, actions=served.actions if live else ())
    for name in ("llms.txt", "llms-full.txt"):
        yield name, partial(file_text, snapshot, site, name)
    for name, part in (JSON_FILES | {PAGE_LIST: pages_read}).items():
        for file, data in _parts(name, part, site):
            yield file, lambda data=data: [compact_json(data)]
    for page in snapshot.pages.read:
        yield twins[page.url], lambda page=page: [snapshot.markdown(page)]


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


def _write(folder: Path, files: dict[str, Text], force: bool) -> tuple[str, ...]:
    manifest = folder / MANIFEST
    ours = set(manifest.read_text("utf-8").splitlines()) if manifest.exists() else set()
    theirs = [name for name in files if name not in ours and (folder / name).exists()]
    if theirs and not force:
        raise Clash(
            f"{folder} already holds {', '.join(theirs[:3])}, which no export wrote. "
            "Choose another folder, or replace them with --force."
        )
    folder.mkdir(parents=True, exist_ok=True)
    # First, so that an export that is cut short can simply be run again.
    manifest.write_text("\n".join(sorted(ours | set(files))), "utf-8")
    for name, text in files.items():
        _replace(folder / name, text())
    stale = sorted(n for n in ours - set(files) if folder in (folder / n).resolve().parents)
    for name in stale:
        (folder / name).unlink(missing_ok=True)
    manifest.write_text("\n".join(sorted(files)), "utf-8")
    return tuple(stale)


def _replace(path: Path, pieces: Iterable[str]) -> None:
    """A web server that reads meanwhile sees the old file or the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    with draft.open("w", encoding="utf-8", newline="") as file:
        file.writelines(pieces)
    draft.replace(path)
