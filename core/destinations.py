"""Where alerts and enquiries can be sent: a web address, or an email address."""

import re
from enum import StrEnum
from typing import Annotated

from pydantic import AfterValidator

from .errors import InvalidInput
from .typed import AnyCase
from .urls import host_of, typed_url

MAILTO = "mailto:"
_EMAIL = re.compile(r"[A-Za-z0-9_+'-]+(\.[A-Za-z0-9_+'-]+)*@([A-Za-z0-9-]+\.)+[A-Za-z0-9-]{2,}")
_MAX_EMAIL_LENGTH = 254
_SLACK_HOSTS = ("hooks.slack.com", "hooks.slack-gov.com")


class WebhookFormat(StrEnum):
    JSON = "json"
    SLACK = "slack"
    EMAIL = "email"


def is_email_address(text: str) -> bool:
    """Whether it is one plain address, which is safe to put in a mail header."""
    return len(text) <= _MAX_EMAIL_LENGTH and bool(_EMAIL.fullmatch(text))


def format_for(url: str, chosen: WebhookFormat) -> WebhookFormat:
    """The format to send in. A mailbox and Slack's own hosts each take only one."""
    if url.startswith(MAILTO):
        return WebhookFormat.EMAIL
    if host_of(url) in _SLACK_HOSTS:
        return WebhookFormat.SLACK
    return WebhookFormat.JSON if chosen is WebhookFormat.EMAIL else chosen


def _destination(typed: str) -> str:
    text = typed.strip().strip("<>")
    is_mailto = text.lower().startswith(MAILTO)
    if is_mailto or ("@" in text and "/" not in text):
        mailbox, _, domain = text[len(MAILTO) if is_mailto else 0 :].strip().rpartition("@")
        address = f"{mailbox}@{domain.lower()}"
        if not is_email_address(address):
            raise ValueError("must be one email address, such as name@example.com")
        return MAILTO + address
    try:
        return typed_url(typed)
    except InvalidInput as error:
        raise ValueError(str(error)) from None


Destination = Annotated[str, AfterValidator(_destination)]
"""A web URL, or `mailto:` and one address. A person may leave out either scheme."""
TypedFormat = Annotated[WebhookFormat, AnyCase]
