"""The installation's secret, and the webhook signing secrets that derive from it."""

import hmac
import os
import secrets
from base64 import b64encode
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


def signing_secret(settings: Settings, signer: str) -> str:
    """`signer` is the id of a webhook, or of a site."""
    return "whsec_" + b64encode(bytes.fromhex(signature(settings, f"webhook:{signer}"))).decode()
