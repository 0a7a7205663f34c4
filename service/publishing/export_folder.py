"""Replacing an export's files in a folder, without touching anything that it did not write."""

import json
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from hashlib import file_digest
from pathlib import Path

from pydantic import ValidationError

from ...core.errors import Clash
from ...core.shape import Shape
from ..common.sites import address_of

MANIFEST = ".agentlayer-export"

Text = Callable[[], Iterable[str]]


class Manifest(Shape):
    """What the last export wrote. Only those files may be replaced or removed."""

    site: str
    """The URL of the site that it is of."""
    files: dict[str, tuple[str, ...]]
    """The digests that each may have: two while an export is replacing it."""


def write_files(folder: Path, site: str, files: Mapping[str, Text], force: bool) -> tuple[str, ...]:
    """Gives the files of the last export that were removed. `site` is the site's URL."""
    last = _read_manifest(folder, site)
    stale = sorted(n for n in last.files.keys() - files if folder in (folder / n).resolve().parents)
    found = {name: _digest(folder / name) for name in (*files, *stale) if (folder / name).exists()}
    if not force:
        _require_ours(folder, site, last, found)
    try:
        new = {name: _write_draft(folder / name, text()) for name, text in files.items()}
        # Both versions count as ours for now, so an export that is cut short can be run again.
        both = {n: tuple(filter(None, (found.get(n), new.get(n)))) for n in (*files, *stale)}
        _write_manifest(folder, Manifest(site=site, files=both))
        for name in files:
            if new[name] != found.get(name):
                _draft_of(folder / name).replace(folder / name)
    finally:
        for name in files:
            with suppress(OSError):
                _draft_of(folder / name).unlink()
    for name in stale:
        (folder / name).unlink(missing_ok=True)
    _write_manifest(folder, Manifest(site=site, files={name: (new[name],) for name in files}))
    return tuple(stale)


def remove_files(folder: Path, site: str) -> None:
    """Remove the last export. A file that was edited since stays, and is then named in a Clash."""
    last = _read_manifest(folder, site)
    if address_of(last.site) == address_of(site):
        for name, digests in last.files.items():
            file = folder / name
            if folder in file.resolve().parents and file.is_file() and _digest(file) in digests:
                file.unlink()
    write_files(folder, site, {}, force=False)


def _require_ours(folder: Path, site: str, last: Manifest, found: Mapping[str, str]) -> None:
    advice = "Choose another folder, or replace them with --force."
    if found and address_of(last.site) != address_of(site):
        raise Clash(f"{folder} holds the files of another site, {last.site}. {advice}")
    if foreign := [name for name in found if name not in last.files]:
        names = ", ".join(foreign[:3])
        raise Clash(f"{folder} already holds {names}, which no export wrote. {advice}")
    if edited := [name for name in found if found[name] not in last.files[name]]:
        names = ", ".join(edited[:3])
        raise Clash(f"{folder} holds files that were edited since the export: {names}. {advice}")


def _read_manifest(folder: Path, site: str) -> Manifest:
    path = folder / MANIFEST
    if not path.exists():
        return Manifest(site=site, files={})
    try:
        return Manifest.model_validate_json(path.read_bytes())
    except ValidationError:
        return _from_list_of_names(path, site)


def _from_list_of_names(path: Path, site: str) -> Manifest:
    """Release 0.1.0 wrote only names, after the files. So a file that is newer has been edited."""
    folder, written = path.parent, path.stat().st_mtime
    files = (folder / name for name in path.read_text("utf-8", "replace").splitlines())
    digests = {
        file.relative_to(folder).as_posix(): (_digest(file),)
        if file.stat().st_mtime <= written
        else ()
        for file in files
        if file.is_file() and file.is_relative_to(folder)
    }
    with suppress(OSError, ValueError, KeyError, TypeError):
        site = json.loads((folder / "context.json").read_bytes())["url"]
    return Manifest(site=site, files=digests)


def _write_manifest(folder: Path, manifest: Manifest) -> None:
    _write_draft(folder / MANIFEST, [manifest.to_bytes().decode()])
    _draft_of(folder / MANIFEST).replace(folder / MANIFEST)


def _write_draft(path: Path, pieces: Iterable[str]) -> str:
    """Gives its digest. Renaming it into place shows a web server the old file or the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with _draft_of(path).open("w", encoding="utf-8", newline="") as file:
        file.writelines(pieces)
    return _digest(_draft_of(path))


def _draft_of(path: Path) -> Path:
    return path.with_name(f".{path.name}.part")


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()[:32]
