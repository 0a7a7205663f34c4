"""Who a client is: by its metadata document, or by what it registered. Both are its own word."""

from collections.abc import Iterable
from urllib.parse import urlsplit

from ...core.errors import InvalidInput, Unavailable
from ...core.oauth import OAuthClient
from ...core.settings import Settings
from ...core.urls import host_of, normal_url, origin_of, path_of
from ...crawler.guard import Guard
from ..access.secret import signature
from ..common.runtime import Runtime
from .fetching import fetch_json

MAX_UNUSED_CLIENTS = 1000
MAX_REDIRECT_URIS = 10
MAX_DOCUMENT_BYTES = 16 * 1024
_MAX_NAME_LENGTH = 60
_LOOPBACK = ("127.0.0.1", "::1", "localhost")


def register_client(
    runtime: Runtime, client_id: str, name: str, redirect_uris: Iterable[str], auth_method: str
) -> OAuthClient:
    client = OAuthClient(
        id=client_id,
        name=_plain_name(name),
        redirect_uris=_safe_redirects(redirect_uris),
        auth_method=auth_method,
    )
    runtime.store.oauth_clients.add(client, MAX_UNUSED_CLIENTS)
    return client


def registered_client(runtime: Runtime, client_id: str) -> OAuthClient | None:
    return runtime.store.oauth_clients.find(client_id) if client_id.isprintable() else None


def client_secret(settings: Settings, client: OAuthClient) -> str | None:
    """It is derived, so that the database holds no secret."""
    return None if client.auth_method == "none" else signature(settings, f"client {client.id}")


def has_document(client_id: str) -> bool:
    """Whether the id is the address of a client ID metadata document."""
    return client_id.startswith("https://")


async def client_from_document(settings: Settings, url: str) -> OAuthClient:
    """Raises InvalidInput if the document cannot be fetched, or does not describe this client."""
    if normal_url(url) != url or path_of(url) == "/":
        raise InvalidInput("A client's address must be a plain https URL with a path.")
    try:
        reply = await fetch_json(url, Guard(settings.allow_networks), MAX_DOCUMENT_BYTES)
    except Unavailable as error:
        raise InvalidInput(f"The client's document at {url} cannot be read: {error}.") from None
    document = reply.data
    if reply.status != 200 or document.get("client_id") != url:
        raise InvalidInput(f"{url} gives no document with that address as its `client_id`.")
    methods = _texts(document.get("token_endpoint_auth_methods_supported"))
    if "none" not in (document.get("token_endpoint_auth_method", "none"), *methods):
        raise InvalidInput("The client's document must allow the authentication method `none`.")
    return OAuthClient(
        id=url,
        name=_plain_name(str(document.get("client_name") or "")),
        redirect_uris=_safe_redirects(_texts(document.get("redirect_uris"))),
    )


def checked_redirect(client: OAuthClient, wanted: str | None) -> str:
    """The address to send the person back to. It must be exactly one of the client's own."""
    if wanted is None and len(client.redirect_uris) == 1:
        return client.redirect_uris[0]
    if (
        wanted
        and _is_safe(wanted)
        and _comparable(wanted) in map(_comparable, client.redirect_uris)
    ):
        return wanted
    raise InvalidInput("The redirect address is not one that this client has registered.")


def is_loopback(url: str) -> bool:
    return host_of(url) in _LOOPBACK


def _comparable(uri: str) -> str:
    """A program on the person's own computer listens on whichever port is free (RFC 8252)."""
    if is_loopback(uri):
        return f"{urlsplit(uri).scheme}://{host_of(uri)}{uri.removeprefix(origin_of(uri))}"
    return uri


def _safe_redirects(uris: Iterable[str]) -> tuple[str, ...]:
    safe = tuple(dict.fromkeys(filter(_is_safe, uris)))
    if not 1 <= len(safe) <= MAX_REDIRECT_URIS:
        raise InvalidInput(
            f"A client needs 1 to {MAX_REDIRECT_URIS} redirect addresses with https or on loopback."
        )
    return safe


def _is_safe(uri: str) -> bool:
    """HTTPS or loopback, with no fragment or user, and with a host that a browser reads alike."""
    normal = normal_url(uri)
    if not normal or "#" in uri or not (uri.isascii() and uri.isprintable()):
        return False
    is_plain = f"{uri}/".startswith((f"{origin_of(normal)}/", f"{origin_of(normal)}?"))
    return is_plain and (normal.startswith("https://") or is_loopback(normal))


def _plain_name(name: str) -> str:
    return " ".join("".join(filter(str.isprintable, name)).split())[:_MAX_NAME_LENGTH]


def _texts(value: object) -> list[str]:
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []
