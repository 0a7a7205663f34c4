"""Adding a folder of books: only what changed is read, and what is gone is dropped."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from time import monotonic
from typing import TypeVar

from ..core.clock import now
from ..core.errors import NotFound, Unreadable
from ..core.isolation import OverLimit
from ..core.progress import OnProgress, Progress
from ..core.skips import Skip
from ..core.workers import Crashed, Workers
from ..language.text import squash
from .catalogue import Catalogue
from .formats import FORMATS, NO_TEXT, format_of, read_file, unpacked_name
from .kindle import NoConverter
from .replies import AddCounts
from .sources import READER, Content, Source, file_version, is_within

T = TypeVar("T")

_BATCH_SECONDS = 1
_MANY_GONE = 3
_HIDDEN_LINK = "a link to a hidden file"


def add_folder(
    catalogue: Catalogue, folder: Path, on_progress: OnProgress, *, prune: bool
) -> AddCounts:
    """With `prune`, files that are gone are dropped even if their drive seems not to be mounted."""
    if not folder.exists():
        raise NotFound(f"There is no file or folder {folder}.")
    counts = AddCounts()
    stored = {s.address: s for s in catalogue.all() if is_within(s.address, str(folder))}
    changed: dict[Path, str] = {}
    for path in _files(folder, counts):
        known, version = stored.get(str(path)), file_version(path)
        if format_of(path) not in FORMATS:
            counts.skip(str(path), "not a supported format")
        elif not known or (known.version, known.reader) != (version, READER):
            changed[path] = version
        elif known.failure:
            counts.skip(known.address, known.failure)
        else:
            counts.unchanged += 1
    done = 0
    for batch in _batches(zip(changed, _read_all(list(changed)), strict=True)):
        with catalogue.transaction():
            for path, result in batch:
                _record(catalogue, counts, path, changed[path], result)
        done += len(batch)
        on_progress(Progress(stage="reading", done=done, total=len(changed)))

    gone = [Path(address) for address in stored if not file_version(Path(address))]
    new = sum(str(path) not in stored for path in changed)
    kept = {} if prune else _maybe_unmounted(folder, gone, len(stored), new)
    for place, paths in kept.items():
        reason = "its drive may not be mounted. They stay until you add it with --prune"
        counts.skip(str(place), f"{len(paths)} of its files are gone, so {reason}")
    hidden = {entry.source for entry in counts.skipped if entry.reason == _HIDDEN_LINK}
    leaked = [stored[address] for address in hidden & stored.keys()]
    dropped = [stored[str(path)] for path in set(gone).difference(*kept.values())]
    catalogue.drop(dropped)
    catalogue.erase(leaked)
    counts.dropped = len({source.id for source in dropped + leaked})
    return counts


def _maybe_unmounted(
    folder: Path, gone: list[Path], stored: int, new: int
) -> dict[Path, list[Path]]:
    """By folder, the missing files that are more likely out of reach than deleted.

    Those are all of them, if all or most are gone and have not come back under new names; and
    otherwise those that have left a folder empty, as a mount point is.
    """
    unexplained = len(gone) - new
    is_most = unexplained >= _MANY_GONE and 3 * unexplained > 2 * stored
    if is_most or (len(gone) == stored and unexplained > 0):
        return {folder: gone}
    by_folder: dict[Path, list[Path]] = defaultdict(list)
    for path in gone:
        by_folder[next(parent for parent in path.parents if os.path.lexists(parent))].append(path)
    return {place: own for place, own in by_folder.items() if len(own) > 1 and _is_empty(place)}


def _is_empty(folder: Path) -> bool:
    try:
        return all(entry.name.startswith(".") for entry in folder.iterdir())
    except OSError:  # such as a link to a drive that is gone
        return True


def _files(folder: Path, counts: AddCounts) -> Iterator[Path]:
    """The files in and below a folder, without hidden ones. A file is read wherever it leads."""
    if folder.is_file():
        yield folder
        return
    walk = os.walk(folder, onerror=lambda error: counts.skip(error.filename, str(error.strerror)))
    for parent, folders, names in walk:
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(name for name in names + folders if not name.startswith(".")):
            path = Path(parent, name)
            printable = os.fsencode(path).decode(errors="replace")
            if printable != str(path):
                counts.skip(printable, "its name is not UTF-8")
            elif path.is_symlink() and (reason := _link_refusal(path, folder)):
                counts.skip(printable, reason)
            elif path.is_file():
                yield path


def _link_refusal(link: Path, folder: Path) -> str:
    """Why a link is not followed. A folder from someone else could link to any private file."""
    target = Path(os.path.realpath(link))
    beyond = target.relative_to(os.path.commonpath([target, folder]))
    if any(name.startswith(".") for name in beyond.parts):
        return _HIDDEN_LINK
    if not target.is_relative_to(folder):
        return "a link that leaves the folder: add it by its own name"
    return ""


def _batches(results: Iterable[T]) -> Iterator[list[T]]:
    """What is read in about a second. It is stored together, and blocks no search for long."""
    batch: list[T] = []
    due = monotonic() + _BATCH_SECONDS
    for result in results:
        batch.append(result)
        if monotonic() >= due:
            yield batch
            batch, due = [], monotonic() + _BATCH_SECONDS
    yield batch


def _read_all(paths: list[Path]) -> Iterator[Content | Unreadable | OSError]:
    with Workers() as workers:
        workers.expect(len(paths))
        for result in workers.each(partial(_read, path) for path in paths):
            try:
                yield result()
            except Unreadable as error:
                yield error


def _read(path: Path) -> Content | OSError:
    try:
        return read_file(path)
    except OSError as error:
        return error


def _record(
    catalogue: Catalogue, counts: AddCounts, path: Path, version: str, result: Content | Exception
) -> None:
    source = Source(
        address=str(path),
        format=format_of(path),
        title=squash(unpacked_name(path).stem),
        version=version,
        checked_at=now(),
    )
    if isinstance(result, Content):
        catalogue.store(source, result)
        counts.read += 1
    elif isinstance(result, OSError):  # not remembered: mending permissions changes no version
        counts.skip(source.address, str(result.strerror))
    elif isinstance(result, Crashed | OverLimit | NoConverter) or str(result) == Skip.PDF_BOMB:
        # The cause may be this machine's, so the next run tries again.
        counts.skip(source.address, str(result))
    else:
        before = catalogue.at(source.address) or source
        if before.sections and str(result) == NO_TEXT:  # emptied, not broken
            catalogue.drop([before])
            before = source
        failed = before.replace(failure=str(result), failed_at=now())
        catalogue.update(failed.replace(version=version, reader=READER))
        counts.skip(source.address, str(result))
