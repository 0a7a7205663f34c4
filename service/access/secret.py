"""The secret under which keys are stored."""

import hmac
import os
import secrets
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from ...core.errors import Unavailable
from ...core.settings import Settings

FILE_NAME = "secret"


def signature(settings: Settings, text: str) -> str:
    secret = settings.secret or _generated(settings.home / FILE_NAME)
    return hmac.new(secret.encode(), text.encode(errors="replace"), "sha256").hexdigest()


def _generated(path: Path) -> str:
    try:
        if not path.exists():
            # The file is its owner's alone, and a link lets only one of two processes win.
            with NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
                print(secrets.token_urlsafe(32), file=draft, flush=True)
                os.fsync(draft.fileno())
                os.link(draft.name, path)
        secret = path.read_text("utf-8-sig").strip()
    except (OSError, UnicodeError) as error:
        raise Unavailable(f"The secret cannot be used: {error}") from None
    if not secret:
        raise Unavailable(f"{path} is empty. Restore it, or delete it and make new keys.")
    return secret
