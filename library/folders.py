"""Adding a folder of books: only what changed is read, and what is gone is dropped."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from ..core.clock import now
from ..core.errors import NotFound, Unreadable
from ..core.page import Page
from ..core.progress import OnProgress, Progress
from ..core.workers import Crashed, Workers
from .catalogue import Catalogue
from .formats import FORMATS
from .replies import AddCounts
from .sources import Content, Source, file_version, format_named

MAX_FILE_BYTES = 500 * 2**20
_NO_TEXT = "no text"


def add_folder(catalogue: Catalogue, folder: Path, on_progress: OnProgress) -> AddCounts:
    if not folder.exists():
        raise NotFound(f"There is no file or folder {folder}.")
    tally = AddCounts()
    stored = {s.address: s for s in catalogue.all() if s.is_within(str(folder))}
    changed: dict[Path, str] = {}
    for path in _files(folder, tally):
        known, version = stored.pop(str(path), None), file_version(path)
        if format_named(path.suffix) not in FORMATS:
            tally.skip(str(path), "not a supported format")
        elif not known or known.version != version:
            changed[path] = version
        elif known.failure:
            tally.skip(known.address, known.failure)
        else:
            tally.unchanged += 1
    for done, (path, result) in enumerate(zip(changed, _read_all(list(changed)), strict=True), 1):
        _record(catalogue, tally, path, changed[path], result)
        on_progress(Progress(stage="reading", done=done, total=len(changed)))
    for source in stored.values():
        if not file_version(Path(source.address)):
            catalogue.drop(source)
            tally.dropped += 1
    return tally


def _files(folder: Path, tally: AddCounts) -> Iterator[Path]:
    if folder.is_file():
        yield folder
        return
    walk = os.walk(folder, onerror=lambda error: tally.skip(error.filename, str(error.strerror)))
    for parent, folders, names in walk:
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for path in (Path(parent, name) for name in sorted(names) if not name.startswith(".")):
            printable = os.fsencode(path).decode(errors="replace")
            if printable != str(path):
                tally.skip(printable, "its name is not UTF-8")
            elif path.is_file():
                yield path


def _read_all(paths: list[Path]) -> Iterator[Content | Unreadable | OSError]:
    # A PDF can crash the library that reads it, so none is read in this process.
    has_pdf = any(format_named(path.suffix) == "pdf" for path in paths)
    tasks = (partial(_read, path, FORMATS[format_named(path.suffix)]) for path in paths)
    with Workers(patience=0) if has_pdf else Workers() as workers:
        for result in workers.each(tasks):
            try:
                yield result()
            except Unreadable as error:
                yield error


def _read(path: Path, reader: Callable[[Page], Content]) -> Content | OSError:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise Unreadable(f"larger than {MAX_FILE_BYTES // 2**20} MiB")
        body = path.read_bytes()
    except OSError as error:
        return error
    if not body.strip() or not (content := reader(Page(path.as_uri(), body))).parts:
        raise Unreadable(_NO_TEXT)
    return content


def _record(
    catalogue: Catalogue, tally: AddCounts, path: Path, version: str, result: Content | Exception
) -> None:
    source = Source(
        address=str(path),
        format=format_named(path.suffix),
        title=path.stem,
        version=version,
        checked_at=now(),
    )
    if isinstance(result, Content):
        catalogue.store(source, result)
        tally.read += 1
    elif isinstance(result, OSError):  # not remembered: mending permissions changes no version
        tally.skip(source.address, str(result.strerror))
    elif isinstance(result, Crashed):
        tally.skip(source.address, str(result))
    else:
        before = catalogue.at(source.address) or source
        if before.sections and str(result) == _NO_TEXT:  # emptied, not broken
            catalogue.drop(before)
            before = source
        catalogue.update(before.replace(version=version, failure=str(result), failed_at=now()))
        tally.skip(source.address, str(result))
