"""The product with a data folder of its own, driven through any of its doors."""

import os
import subprocess
import sys
import threading
from contextlib import ExitStack, closing, contextmanager
from functools import cache, cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from anyio.from_thread import start_blocking_portal
from fastapi.testclient import TestClient
from starlette.routing import Route

from agentlayer.api.server.app import Server, create_app
from agentlayer.core.settings import Settings
from agentlayer.service.common.runtime import Runtime
from agentlayer.service.pipeline.analyse import Analysis, analyse
from agentlayer.store.store import Store

BASE_URL = "http://localhost:8787"
COMMAND = [sys.executable, "-m", "agentlayer"]


@cache
def _migrated_files():
    with TemporaryDirectory() as home:
        with closing(Store(Settings(_env_file=None, home=home))) as store:
            assert store.traffic
        return {path.name: path.read_bytes() for path in Path(home).glob("*.db")}


_routers = {}


def _share_routers(app):
    """FastAPI studies its routers anew for each app. Unlike plain routes, they hold no state."""
    for place, route in enumerate(app.routes):
        if not isinstance(route, Route):
            app.routes[place] = _routers.setdefault(place, route)


class Installation:
    def __init__(self, home, *, migrated=True, **settings):
        """A new home gets copies of empty databases, since migrating outlasts most tests."""
        self.home, self._opened = home, ExitStack()
        if migrated and "database_url" not in settings and not any(home.glob("*.db")):
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            for name, content in _migrated_files().items():
                (home / name).write_bytes(content)
        settings = {"rate_limit": 0} | settings  # tests make many requests from one address
        self.runtime = Runtime(Settings(_env_file=None, home=home, port=0, **settings))
        plain = {k: v for k, v in settings.items() if isinstance(v, str | int)} | {"home": home}
        self.env = os.environ | {f"AGENTLAYER_{k.upper()}": str(v) for k, v in plain.items()}

    def analyse(self, url, slug="site", visibility=None, **config):
        config = {"delay_ms": 0, "render": "never"} | config
        request = Analysis(url=url, slug=slug, visibility=visibility, config=config)
        return analyse(self.runtime, request)

    @cached_property
    def client(self):
        """HTTP without a socket. Use `serving` for MCP, a browser or the server's start-up."""
        app = create_app(self.runtime, BASE_URL)
        _share_routers(app)
        # A server does this as it starts. Left to the first request, a test's threads would race.
        app.middleware_stack = app.build_middleware_stack()
        client = TestClient(app, base_url=BASE_URL)
        # One event loop, or else each request starts its own.
        client.portal = self._opened.enter_context(start_blocking_portal())
        return client

    def get(self, name, slug="site", **query):
        reply = self.client.get(f"/ai/{slug}/{name}", params=query)
        assert reply.status_code == 200, reply.text
        return reply.json()

    def ask(self, question, slug="site"):
        reply = self.client.post(f"/ai/{slug}/actions/answer_question", json={"question": question})
        assert reply.status_code == 200, reply.text
        return reply.json()

    def run(self, *arguments):
        words = [*COMMAND, *map(str, arguments)]
        return subprocess.run(
            words, env=self.env, cwd=self.home, capture_output=True, text=True, timeout=300
        )

    @contextmanager
    def serving(self):
        server = Server(self.runtime, "127.0.0.1")
        thread = threading.Thread(target=server.run)
        thread.start()
        try:
            yield server.url
        finally:
            server.uvicorn.should_exit = True
            thread.join()

    def close(self):
        self._opened.close()
        self.runtime.close()


def paths_read(snapshot):
    origin = snapshot.revision.url.rstrip("/")
    return {page.url.removeprefix(origin) for page in snapshot.pages.read}


def reasons(snapshot):
    origin = snapshot.revision.url.rstrip("/")
    return {page.url.removeprefix(origin): page.reason for page in snapshot.pages.skipped}
