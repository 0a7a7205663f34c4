"""Keeping stored data from the machine's other users."""

import stat
from contextlib import suppress
from pathlib import Path
from threading import Lock

# Closing a file drops the process's locks on it, so no thread may open a new database before that.
_creating = Lock()


def keep_private(database: Path) -> None:
    """Create an SQLite file for its owner alone, or close an existing one to others.

    Access that was given to the group but not to everyone is deliberate, and stays.
    """
    with _creating, suppress(OSError):  # it exists, or opening it will name the problem
        database.touch(mode=0o600, exist_ok=False)
    for suffix in ("", "-wal", "-shm"):
        close_to_others(database.with_name(database.name + suffix))


def close_to_others(path: Path) -> None:
    with suppress(OSError):  # it is missing, or another user's
        if (mode := path.stat().st_mode) & stat.S_IRWXO:
            path.chmod(mode & stat.S_IRWXU)
