"""Who a request comes from, before any key is looked at."""

from collections.abc import Sequence
from functools import lru_cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection

from ...core.access import Caller

MAX_USER_AGENT_LENGTH = 300


def visitor_of(request: HTTPConnection, proxies: Sequence[IPv4Network | IPv6Network]) -> Caller:
    address = _parsed(request.client.host) if request.client else None
    # Each proxy appends its own peer, so only the end of the list can be believed.
    hops = ",".join(request.headers.getlist("x-forwarded-for")).split(",") if proxies else []
    while hops and address and any(address in network for network in proxies):
        earlier = _parsed(hops.pop().strip())
        if not earlier:
            break
        address = earlier
    agent = request.headers.get("user-agent", "")[:MAX_USER_AGENT_LENGTH]
    return Caller(address=str(address or ""), user_agent=agent)


@lru_cache(4096)
def _parsed(text: str) -> IPv4Address | IPv6Address | None:
    try:
        has_port = text.startswith("[") or text.count(":") == 1
        address = ip_address((urlsplit(f"//{text}").hostname or "") if has_port else text)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address
