"""Which addresses may be connected to. It is checked at connect time, after every DNS lookup."""

import socket
from dataclasses import dataclass
from ipaddress import IPv4Network, IPv6Address, IPv6Network, ip_address
from typing import TYPE_CHECKING

from ..core.urls import host_of, origin_of

if TYPE_CHECKING:
    from aiohttp import AddrInfoType

_GLOBAL_UNICAST = IPv6Network("2000::/3")


class AddressRefused(OSError):
    pass


def is_public(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address) and (ip not in _GLOBAL_UNICAST or ip.sixtofour or ip.teredo):
        return False  # these can wrap a private IPv4 address, and `is_global` passes some
    return ip.is_global and not ip.is_multicast


def is_on_private_network(url: str) -> bool:
    """Whether the host now resolves to a private address."""
    try:
        found = socket.getaddrinfo(host_of(url), None)
    except (OSError, UnicodeError):
        return False
    return not all(is_public(str(address[0])) for *_, address in found)


@dataclass(frozen=True)
class Guard:
    networks: tuple[IPv4Network | IPv6Network, ...] = ()
    """Private ranges that may be reached."""
    trusted_origin: str = ""
    """The one scheme, host and port that may be at any address."""

    def trusts(self, url: str) -> bool:
        return origin_of(url) == self.trusted_origin

    def allows(self, address: str) -> bool:
        return is_public(address) or any(ip_address(address) in net for net in self.networks)

    def open_socket(self, target: "AddrInfoType") -> socket.socket:
        """aiohttp's `socket_factory`. Unlike a resolver, it also sees IP literals."""
        family, kind, protocol, _, address = target
        if not self.allows(str(address[0])):
            raise AddressRefused(0, "a private address, and not in AGENTLAYER_ALLOW_NETWORKS")
        return socket.socket(family, kind, protocol)
