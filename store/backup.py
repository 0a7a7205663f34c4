"""Consistent copies of databases that are in use."""

import os
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from sqlalchemy import URL

from ..core.errors import Unavailable
from ..core.files import keep_private


def copy_sqlite(source: Path, target: Path) -> None:
    """A file that was never needed is not there, and is left out."""
    if not source.is_file():
        return
    keep_private(target)
    try:
        with closing(sqlite3.connect(source, timeout=60)) as connection:
            connection.execute("VACUUM INTO ?", (str(target),))
    except sqlite3.DatabaseError as error:
        raise Unavailable(f"{source} could not be copied: {error}") from None


def dump_postgresql(url: URL, target: Path) -> None:
    from psycopg.conninfo import make_conninfo

    _, options = url.get_dialect()().create_connect_args(url)
    # The password goes by the environment, where other users of the machine cannot see it.
    password = options.pop("password", None)
    environment = os.environ | ({"PGPASSWORD": password} if password else {})
    command = [
        "pg_dump",
        "--format=custom",
        f"--file={target}",
        "--dbname",
        make_conninfo(**options),
    ]
    target.touch(mode=0o600)
    try:
        subprocess.run(command, env=environment, check=True, capture_output=True, text=True)
    except FileNotFoundError:
        raise Unavailable("A backup of PostgreSQL needs `pg_dump` on PATH.") from None
    except subprocess.CalledProcessError as error:
        raise Unavailable(f"pg_dump failed: {error.stderr.strip()}") from None
