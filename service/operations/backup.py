"""Copying all of an installation's data while it runs."""

import os.path
import shutil
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from ...core.errors import Clash, NotFound, Unavailable
from ...core.settings import DATABASE_FILE, LIBRARY_FILE, Settings
from ...store.backup import copy_sqlite
from ..access.secret import FILE_NAME as SECRET_FILE
from ..common.runtime import Runtime


def back_up(settings: Settings, folder: Path) -> list[str]:
    """Copy the data into a new folder, whole or not at all. Gives the names of its files."""
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise Clash(f"{folder} is not empty. Name a new folder.")
    if folder == Path.cwd():
        raise Clash("The backup would replace the current folder. Name a new one.")
    files = (settings.home / DATABASE_FILE, settings.library_file)
    if not (settings.database_url or any(map(os.path.isfile, files))):
        raise _nothing_stored(settings)  # before opening the folder would create it
    with closing(Runtime(settings)) as runtime:
        store = runtime.store
        if not (store.sites.all() or store.keys.of(None) or settings.library_file.is_file()):
            raise _nothing_stored(settings)
        _write(runtime, folder)
    return sorted(path.name for path in folder.iterdir())


def _nothing_stored(settings: Settings) -> NotFound:
    setting = "DATABASE_URL" if settings.database_url else f"HOME ({settings.home})"
    return NotFound(f"There is no site, key or library to back up. Check AGENTLAYER_{setting}.")


def _write(runtime: Runtime, folder: Path) -> None:
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".backup-", dir=folder.parent) as scratch:
            draft = Path(scratch, "copy")
            draft.mkdir(mode=0o700)
            _copy_into(runtime, draft)
            draft.replace(folder)
    except OSError as error:
        raise Unavailable(f"The backup could not be written: {error}") from None


def _copy_into(runtime: Runtime, folder: Path) -> None:
    settings = runtime.settings
    runtime.store.copy_into(folder)
    copy_sqlite(settings.library_file, folder / LIBRARY_FILE)
    if (settings.home / SECRET_FILE).exists():
        shutil.copy(settings.home / SECRET_FILE, folder)
