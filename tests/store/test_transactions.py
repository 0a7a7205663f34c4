from concurrent.futures import ThreadPoolExecutor

import pytest

from agentlayer.core.errors import Clash
from agentlayer.service.common.sites import new_site

pytestmark = pytest.mark.both_databases


def site(layer, slug):
    return new_site(layer.runtime, "default", "https://larch.example/", slug)


def test_a_transaction_is_seen_by_no_other_thread_until_it_ends(layer):
    store = layer.runtime.store
    with ThreadPoolExecutor(1) as other:
        with store.transaction():
            store.sites.add(site(layer, "larch"))
            assert store.sites.find("larch")
            assert not other.submit(store.sites.find, "larch").result()
        assert other.submit(store.sites.find, "larch").result()


def test_a_clash_undoes_the_whole_transaction(layer):
    store = layer.runtime.store
    with pytest.raises(Clash, match="'larch' is taken"), store.transaction():
        store.sites.add(site(layer, "larch"))
        store.sites.add(site(layer, "larch"))
    assert store.sites.all() == []


def test_a_run_that_was_overtaken_cannot_publish(layer, serve):
    url = serve({}).url
    first = layer.analyse(url)
    layer.analyse(url)
    with pytest.raises(Clash):
        layer.runtime.store.revisions.publish(first.site, first.revision.replace(number=3))
