"""A real SMTP server on loopback."""

import socket
import ssl
import subprocess
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def certificate_in(folder):
    """A self-signed certificate for 127.0.0.1, and a server's TLS context that uses it."""
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=relay"
    names = ["-addext", "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key]
    subprocess.run([*request.split(), *names], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    return certificate, context


class Relay:
    """It keeps what it accepts in `mail`, and answers each recipient with `reply`."""

    def __init__(self, **options):
        self.mail, self.logins, self.reply, self.port = [], [], "250 OK", free_port()
        options = {"authenticator": self._log_in, "ready_timeout": 60} | options
        self._server = Controller(self, "127.0.0.1", self.port, **options)
        self._server.start()

    def _log_in(self, server, session, envelope, mechanism, sent):
        self.logins.append((sent.login, sent.password))
        return AuthResult(success=True)

    async def handle_RCPT(self, server, session, envelope, address, options):
        if self.reply.startswith("250"):
            envelope.rcpt_tos.append(address)
        return self.reply

    async def handle_DATA(self, server, session, envelope):
        message = message_from_bytes(envelope.content, policy=policy.default)
        self.mail.append((envelope.rcpt_tos, message))
        return "250 OK"

    def close(self):
        self._server.stop()
