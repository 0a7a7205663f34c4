"""Copying all of an installation's data while it runs."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from ...core.errors import Clash, Unavailable
from ...core.settings import LIBRARY_FILE
from ...store.database import copy_sqlite
from ..access.secret import FILE_NAME as SECRET_FILE
from ..common.runtime import Runtime


def back_up(runtime: Runtime, folder: Path) -> list[str]:
    """The folder appears whole or not at all. On SQLite it can serve as AGENTLAYER_HOME."""
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise Clash(f"{folder} is not empty. Name a new folder.")
    if folder == Path.cwd():
        raise Clash("The backup would replace the current folder. Name a new one.")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".backup-", dir=folder.parent) as scratch:
            draft = Path(scratch, "copy")
            draft.mkdir(mode=0o700)
            _copy_into(runtime, draft)
            draft.replace(folder)
    except OSError as error:
        raise Unavailable(f"The backup could not be written: {error}") from None
    return sorted(path.name for path in folder.iterdir())


def _copy_into(runtime: Runtime, folder: Path) -> None:
    settings = runtime.settings
    runtime.store.copy_into(folder)
    copy_sqlite(settings.library_file, folder / LIBRARY_FILE)
    if (settings.home / SECRET_FILE).exists():
        shutil.copy(settings.home / SECRET_FILE, folder)
