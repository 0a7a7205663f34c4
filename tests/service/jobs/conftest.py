import pytest

from support.html import product
from support.installation import Installation
from support.shop import stock


@pytest.fixture
def layer(tmp_path, database):
    """It may send webhooks to loopback."""
    installation = Installation(tmp_path, allow_networks="127.0.0.1/32", **database)
    yield installation
    installation.close()


@pytest.fixture
def shop(layer, serve):
    site = serve({"/p/bell": product("Bell", "9.00"), **stock(3)})
    layer.analyse(site.url)
    return site
