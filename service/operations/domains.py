"""A site's own domain: who may claim one, and which site a host name belongs to."""

from ipaddress import ip_address
from typing import Annotated

from pydantic import BeforeValidator

from ...core.access import Caller
from ...core.errors import Clash, Forbidden, InvalidInput
from ...core.site import Site
from ...core.urls import host_of, origin_of, typed_url
from ...store.organisations import FIRST_ORGANISATION
from ..common.runtime import Runtime
from ..common.sites import org_id_of


def _public_url(typed: object) -> object:
    if typed is None or not isinstance(typed, str) or not typed.strip():
        return typed or ""
    try:
        url = typed_url(typed)
    except InvalidInput as error:
        raise ValueError(str(error)) from None
    host = host_of(url)
    if url != f"{origin_of(url)}/" or not is_domain(host):
        raise ValueError("must be a domain with no path, such as https://ai.example.com")
    return origin_of(url).replace(host, host.rstrip("."), 1)


PublicUrl = Annotated[str, BeforeValidator(_public_url)]


def is_domain(host: str) -> bool:
    """Whether it could be a site's own: not an IP address, nor a bare name such as localhost."""
    try:
        ip_address(host)
    except ValueError:
        return "." in host.strip(".") and host.isprintable()
    return False


def require_free_domain(runtime: Runtime, caller: Caller, site: Site, public_url: str) -> None:
    """Refuse a domain that is in use, or that is not the caller's to claim."""
    # Anyone may add any address as a site, so a site's own host proves nothing.
    if caller.site_id or org_id_of(caller) != FIRST_ORGANISATION:
        raise Forbidden("Only the server's operator can give a site a domain. Ask them to set it.")
    host = host_of(public_url)
    if host == host_of(runtime.settings.public_url):
        raise InvalidInput(f"publicUrl: {host} is this server's own address.")
    holder = runtime.store.sites.at_domain(host)
    if holder and holder.id != site.id:
        raise Clash(f"publicUrl: {host} is the domain of another site.")


def site_at_domain(runtime: Runtime, host: str) -> Site | None:
    host = host.strip().lower().rstrip(".")
    return runtime.store.sites.at_domain(host) if is_domain(host) else None
