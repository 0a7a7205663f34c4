"""An OAuth client that takes one step at a time, and an HTTPS host for a client's document."""

import json
import secrets
import ssl
import subprocess
from base64 import urlsafe_b64encode
from hashlib import sha256
from urllib.parse import parse_qsl, urlsplit

from .keys import bearer
from .origin import Origin, Reply

CALLBACK = "https://assistant.example/callback"


def call_tool(layer, path, name, arguments=None, token=None, **headers):
    params = {"name": name, "arguments": arguments or {}}
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    return layer.client.post(path, json=message, headers=bearer(token) | headers)


def register(layer, **metadata):
    defaults = {"client_name": "Helper", "redirect_uris": [CALLBACK]}
    return layer.client.post("/oauth/register", json=defaults | metadata)


class Assistant:
    def __init__(self, layer, path="/mcp/site", client_id=None):
        self.layer, self.path, self.verifier = layer, path, secrets.token_urlsafe(40)
        self.resource = str(layer.client.base_url).rstrip("/") + path
        self.identity = {"client_id": client_id}
        if not client_id:
            registered = register(layer).json()
            self.identity = {name: registered[name] for name in ("client_id", "client_secret")}

    def request(self, **changes):
        challenge = urlsafe_b64encode(sha256(self.verifier.encode()).digest()).decode().rstrip("=")
        return {
            "response_type": "code",
            "client_id": self.identity["client_id"],
            "redirect_uri": CALLBACK,
            "code_challenge": challenge,
            "code_challenge_method": "S256",
            "resource": self.resource,
            "state": "a b&c",
        } | changes

    def consent(self, key, form=None, **changes):
        form = {"key": key, "tier": "authenticated"} | (form or {})
        return self.layer.client.post(
            "/oauth/authorize", params=self.request(**changes), data=form, follow_redirects=False
        )

    def code(self, key, **form):
        return returned(self.consent(key, form))["code"]

    def redeem(self, code, **changes):
        sent = {"code": code, "code_verifier": self.verifier, "redirect_uri": CALLBACK}
        return self._token("authorization_code", sent | changes)

    def refresh(self, tokens, **changes):
        return self._token("refresh_token", {"refresh_token": tokens["refresh_token"]} | changes)

    def sign_in(self, key, **form):
        return self.redeem(self.code(key, **form)).json()

    def read(self, tokens):
        return call_tool(self.layer, self.path, "get_company", token=tokens["access_token"])

    def _token(self, grant_type, sent):
        form = self.identity | {"grant_type": grant_type, "resource": self.resource} | sent
        return self.layer.client.post("/oauth/token", data=form)


def returned(reply):
    """What the browser takes back to the client."""
    assert reply.status_code == 303, reply.text
    return dict(parse_qsl(urlsplit(reply.headers["location"]).query))


class DocumentHost(Origin):
    """Serves a client's metadata document over HTTPS, on loopback."""

    def __init__(self, folder):
        key, self.certificate = folder / "key.pem", folder / "certificate.pem"
        making = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=127.0.0.1"
        names = ["-addext", "subjectAltName=IP:127.0.0.1"]
        files = ["-keyout", key, "-out", self.certificate]
        subprocess.run([*making.split(), *names, *files], check=True, capture_output=True)
        self._tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self._tls.load_cert_chain(self.certificate, key)
        super().__init__({})
        self.client_id = self.url.replace("http:", "https:") + "/client.json"

    def get_request(self):
        connection, address = super().get_request()
        return self._tls.wrap_socket(connection, server_side=True), address

    def publish(self, **changes):
        document = {"client_id": self.client_id, "client_name": "Documented"}
        document |= {"redirect_uris": [CALLBACK, "http://127.0.0.1/cimd/callback"]} | changes
        self.routes["/client.json"] = Reply(json.dumps(document), type="application/json")
