import gc

import psutil
import pytest

from agentlayer.service.common import runtime


@pytest.fixture
def two_open_sites(monkeypatch):
    monkeypatch.setattr(runtime, "MAX_OPEN_SITES", 2)


def test_only_the_latest_revisions_of_a_few_sites_stay_open(two_open_sites, layer, serve):
    url = serve({}).url
    for slug in ("alder", "birch", "cedar", "cedar"):
        layer.analyse(url, slug)
    gc.collect()
    files = [file.path for file in psutil.Process().open_files()]
    assert len([path for path in files if path.startswith(str(layer.home / "cache"))]) == 2
    assert layer.get("search", "alder", q="touring bicycles")["results"]
