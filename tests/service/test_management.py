import pytest

from agentlayer.core.access import LOCAL
from agentlayer.core.corrections import NewCorrection
from agentlayer.core.errors import Clash
from agentlayer.service.common.sites import new_site
from agentlayer.service.corrections.corrections import correct
from agentlayer.service.jobs.sweep import sweep
from agentlayer.service.operations.management import SiteChange, update_site
from support.html import product
from support.installation import Installation
from support.keys import make_tenant
from support.shop import prices


def test_another_site_inherits_no_correction_and_no_history(tmp_path, serve):
    layer = Installation(tmp_path, allow_networks="127.0.0.1/32")
    layer.analyse(serve({"/p/bell": product("Bell", "9.00")}).url)
    correct(layer.runtime, LOCAL, "site", NewCorrection(entity="bell", field="price", value="7"))
    other = serve({"/p/bell": product("Bell", "30.00")})
    update_site(layer.runtime, LOCAL, "site", SiteChange(url=other.url))
    sweep(layer.runtime)
    assert prices(layer) == {"Bell": "30.00"}
    assert not any("history" in fact for fact in layer.get("entities/product/bell")["facts"])
    layer.close()


@pytest.mark.both_databases
def test_no_organisation_takes_a_slug_under_anothers_prefix(layer):
    def site(org, slug):
        return new_site(layer.runtime, org, "https://larch.example/", slug)

    layer.runtime.store.sites.add(site("default", "acme-old"))
    make_tenant(layer, "acme")
    assert [site("acme", "Shop").slug, site("default", "acme-old").slug] == [
        "acme-shop",
        "acme-old",
    ]
    with pytest.raises(Clash, match="reserved"):
        site("default", "acme-shop")
