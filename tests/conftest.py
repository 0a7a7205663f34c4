import gc
import os
import sqlite3
from collections import Counter

import pytest
from hypothesis import settings
from sqlalchemy import Engine, event

from agentlayer.core.process import collect_rarely
from agentlayer.fixtures.server import serve_demo_site
from support.html import PROSE, links, page
from support.installation import Installation
from support.origin import Origin
from support.postgres import new_database

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

# A developer's own settings must not reach the tests.
for name in [name for name in os.environ if name.startswith("AGENTLAYER_")]:
    del os.environ[name]


SECRET = "shared by every node of one test"


@event.listens_for(Engine, "connect")
def do_not_wait_for_the_disk(connection, _):
    """No test cuts the power."""
    if isinstance(connection, sqlite3.Connection):
        connection.execute("PRAGMA synchronous=OFF")


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("both_databases"):
        metafunc.parametrize("database", ["sqlite", "postgresql"], indirect=True)


def pytest_collectstart():
    gc.disable()  # importing the tests makes many objects and little garbage


def pytest_collection_finish():
    collect_rarely()  # as the product's own processes do
    gc.freeze()
    gc.enable()


def pytest_sessionfinish():
    gc.freeze()  # or pytest searches all that was imported for garbage, five times over


def pytest_terminal_summary(terminalreporter):
    """One line for each reason, where `-rs` would give one for each test."""
    skipped = terminalreporter.stats.get("skipped", ())
    for reason, count in Counter(report.longrepr[2] for report in skipped).items():
        terminalreporter.write_line(f"{reason} ({count} tests)")


@pytest.fixture(scope="session")
def migrated_postgresql(tmp_path_factory):
    """The name of a database to copy."""
    with new_database() as url:
        Installation(tmp_path_factory.mktemp("template"), database_url=url, secret=SECRET).close()
        yield url.rpartition("/")[2]


@pytest.fixture
def database(request):
    """The settings that choose an empty database. For the store's own tests it has no tables."""
    if getattr(request, "param", "sqlite") == "sqlite":
        yield {}
    else:
        is_bare = request.path.parent.name == "store"
        template = "template1" if is_bare else request.getfixturevalue("migrated_postgresql")
        with new_database(f"TEMPLATE {template}") as url:
            yield {"database_url": url, "secret": SECRET}


@pytest.fixture
def layer(tmp_path, database):
    installation = Installation(tmp_path / "home", **database)
    yield installation
    installation.close()


@pytest.fixture
def serve():
    """Serves routes on loopback, under a home page that links to them all."""
    origins = []

    def start(routes):
        pages = [path for path in routes if path not in ("*", "/robots.txt", "/sitemap.xml")]
        origins.append(Origin({"/": page("Larch Cycles", PROSE + links(*pages))} | routes))
        return origins[-1]

    yield start
    for origin in origins:
        origin.close()


@pytest.fixture(scope="session")
def demo_site():
    with serve_demo_site() as site:
        yield site


@pytest.fixture(scope="session")
def demo(tmp_path_factory, demo_site):
    """The demo site, analysed under the slug `site`. Tests share it, so they only read."""
    installation = Installation(tmp_path_factory.mktemp("demo"))
    installation.analyse(demo_site.url)
    yield installation
    installation.close()
