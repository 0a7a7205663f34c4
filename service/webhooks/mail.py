"""Sending email through the operator's SMTP relay."""

import smtplib
import ssl
from email.message import EmailMessage
from email.utils import format_datetime, parseaddr
from ipaddress import ip_address
from urllib.parse import unquote, urlsplit

from ...core.clock import now
from ...core.destinations import is_email_address
from ...core.settings import SMTP_PORTS, Settings
from ...core.shape import Shape

NO_RELAY = "Email needs a relay: set AGENTLAYER_SMTP_URL and AGENTLAYER_SMTP_FROM on the server."


class Mail(Shape):
    """An email as the outbox stores it."""

    subject: str
    text: str
    reply_to: str = ""


class MailNotSent(Exception):
    def __init__(self, cause: str, *, permanent: bool = False) -> None:
        super().__init__(cause)
        self.permanent = permanent


def send_mail(settings: Settings, to: str, mail: Mail, message_id: str, timeout: float) -> None:
    """Hand one email to the relay, or raise MailNotSent."""
    if not settings.smtp_url:
        raise MailNotSent(NO_RELAY)
    message = _message(settings.smtp_from, to, mail, message_id)
    try:
        _relay(settings.smtp_url, message, timeout)
    except smtplib.SMTPRecipientsRefused as error:
        code, reply = next(iter(error.recipients.values()))
        raise MailNotSent(_refusal(code, reply), permanent=code >= 500) from None
    except smtplib.SMTPResponseException as error:
        raise MailNotSent(_refusal(error.smtp_code, error.smtp_error)) from None
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise MailNotSent(f"the mail relay failed: {cause}") from None


def _message(sender: str, to: str, mail: Mail, message_id: str) -> EmailMessage:
    message = EmailMessage()
    message["From"], message["To"] = sender, to
    # The library would decode "=?…?=" in crawled text, and that can hide a line break.
    message["Subject"] = " ".join(mail.subject.replace("=?", "= ?").split())
    message["Date"] = format_datetime(now())
    message["Message-ID"] = f"<{message_id}@{parseaddr(sender)[1].rpartition('@')[2]}>"
    message["Auto-Submitted"] = "auto-generated"  # RFC 3834: no out-of-office replies
    if is_email_address(mail.reply_to):
        message["Reply-To"] = mail.reply_to
    message.set_content(mail.text, cte="quoted-printable")
    return message


def _relay(url: str, message: EmailMessage, timeout: float) -> None:
    relay, tls = urlsplit(url), ssl.create_default_context()
    host, port = relay.hostname or "", relay.port or SMTP_PORTS[relay.scheme]
    if relay.scheme == "smtps":
        client = smtplib.SMTP_SSL(host, port, timeout=timeout, context=tls)
    else:
        client = smtplib.SMTP(host, port, timeout=timeout)
    with client:
        if relay.scheme == "smtp" and (relay.username or not _is_this_machine(host)):
            client.starttls(context=tls)
        if relay.username:
            client.login(unquote(relay.username), unquote(relay.password or ""))
        client.send_message(message)


def _is_this_machine(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _refusal(code: int, reply: bytes | str) -> str:
    text = reply.decode(errors="replace") if isinstance(reply, bytes) else reply
    return f"the mail relay answered {code} {' '.join(text.split())}"
