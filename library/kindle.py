"""MOBI and AZW3 books, which libmobi's `mobitool` converts to EPUB."""

import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from ..core.errors import Unreadable
from ..core.isolation import OverLimit

MAX_SECONDS = 120
_KINDS = (b"BOOKMOBI", b"TEXtREAd")
_PROTECTED_KFX = b"\xeaDRMION\xee"
_DRM = "a book that is encrypted with DRM"


class NoConverter(Unreadable):
    """The file may be sound, so it is tried again on the next run."""


def as_epub(book: bytes) -> bytes:
    _check_header(book)
    program = shutil.which("mobitool")
    if not program:
        raise NoConverter("a Kindle book needs mobitool: install libmobi-tools, or libmobi")
    with TemporaryDirectory() as folder:
        Path(folder, "book.mobi").write_bytes(book)
        command = [program, "-e", "-o", ".", "book.mobi"]
        quiet = subprocess.DEVNULL
        try:
            subprocess.run(
                command, cwd=folder, stdout=quiet, stderr=quiet, timeout=MAX_SECONDS, check=True
            )
            return Path(folder, "book.epub").read_bytes()
        except subprocess.TimeoutExpired:
            raise OverLimit(f"converting it took more than {MAX_SECONDS} seconds") from None
        except (subprocess.CalledProcessError, FileNotFoundError):
            raise Unreadable("a broken Kindle book, or one that holds only page images") from None


def _check_header(book: bytes) -> None:
    """Refuse DRM here, because mobitool would remove the oldest kind."""
    if book.startswith(_PROTECTED_KFX):
        raise Unreadable(_DRM)
    if book[60:68] not in _KINDS:
        raise Unreadable("not a MOBI or AZW3 book")
    first_record = int.from_bytes(book[78:82])
    encryption = int.from_bytes(book[first_record + 12 : first_record + 14])
    if encryption in (1, 2):
        raise Unreadable(_DRM)
