"""Signing secrets. They derive from the installation's secret, so the database holds none."""

from base64 import b64encode

from ...core.settings import Settings
from ..access.secret import signature


def signing_secret(settings: Settings, signer: str) -> str:
    """`signer` is the id of a webhook, or of a site."""
    return "whsec_" + b64encode(bytes.fromhex(signature(settings, f"webhook:{signer}"))).decode()
