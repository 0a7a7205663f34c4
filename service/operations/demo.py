"""Analysing the bundled site."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from ...core.access import LOCAL, Scope, Tier
from ...core.clock import now
from ...core.errors import Clash, Unavailable
from ...core.urls import host_of, port_of
from ...fixtures.server import serve_demo_site
from ..access.keys import NewKey, create_key
from ..common.runtime import Runtime
from ..pipeline.analyse import Analysis

SLUG = "demo"


@contextmanager
def demo_analysis(runtime: Runtime) -> Iterator[Analysis]:
    """The site is served for as long as this lasts, so that its citations can be opened."""
    earlier = runtime.store.sites.find(SLUG)
    if earlier and host_of(earlier.url) != "127.0.0.1":
        raise Clash(f"The slug {SLUG!r} belongs to {earlier.url}.")
    port = port_of(earlier.url) if earlier else 0
    try:
        server = serve_demo_site(port)
    except OSError:
        raise Unavailable(
            f"Port {port} of the demo site is in use. Stop the other demo, "
            f"or start afresh with `agentlayer remove {SLUG}`."
        ) from None
    with server:
        yield Analysis(url=server.url, slug=SLUG, config={"delay_ms": 0})


def demo_key(runtime: Runtime) -> str:
    """Make a key for the dashboard that lasts a day."""
    expiry = now() + timedelta(days=1)
    request = NewKey(name="demo", tier=Tier.RESTRICTED, scopes=(Scope.ADMIN,), expires_at=expiry)
    return create_key(runtime, LOCAL, request).key
