"""Whatever the weather, a site that has not changed raises no alert."""

import random
from itertools import count

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from agentlayer.core.errors import CrawlFailed
from support.html import PROSE, json_ld, links, page, product, sitemap
from support.installation import Installation
from support.origin import Origin, Reply
from support.shop import alerts, returns, stock

WALL = "<title>Just a moment...</title><h1>Checking your browser before accessing the site</h1>"
FAULTS = [Reply("", 500), Reply(""), Reply(WALL, 403), Reply(WALL), Reply("", 404)]
QUESTIONS = {"Do you ship abroad?": "Yes, within 9 days.", "Can I visit?": "Yes, on Fridays."}
LINKED = ["/shop", "/returns", "/faq", "/contact", "/p/bell"]
PATHS = [*LINKED, *stock(4), "/p/unlinked", "/sitemap.xml"]
SLUGS = (f"site-{number}" for number in count())


def pages(url, order):
    def shuffled(items):
        return order.sample(list(items), len(items))

    # The listing disagrees with the bell's own page, so which of them was read last matters.
    offer = {"@type": "Offer", "price": "8.00", "priceCurrency": "EUR"}
    listed = json_ld({"@type": "Product", "name": "Bell", "sku": "BE-1", "offers": offer})
    panels = [f"<details><summary>{q}</summary><p>{a}</p></details>" for q, a in QUESTIONS.items()]
    contacts = [
        f'<p><a href="mailto:{n}@larch-cycles.co.uk">{n}</a></p>' for n in ("sales", "help")
    ]
    html = {
        "/": page("Larch Cycles", PROSE + links(*shuffled(LINKED))),
        "/shop": page("Shop", PROSE + links(*shuffled(stock(4))), listed),
        "/returns": returns(),
        "/faq": page("Frequently asked questions", "".join(shuffled(panels))),
        "/contact": page("Contact", PROSE + "".join(shuffled(contacts))),
        "/p/bell": product("Bell", "9.00", "BE-1"),
        "/p/unlinked": product("Saddle", "40.00", "SA-1"),
        **stock(4),
    }
    stamp = f"<p>This page was generated in 0.{order.randrange(10**6)} s</p></main>"
    routes = {
        p: h.replace("</main>", stamp) if order.random() < 0.5 else h for p, h in html.items()
    }
    listing = sitemap(url + path for path in shuffled(["/p/unlinked", "/returns"]))
    return routes | {"/sitemap.xml": Reply(listing, type="application/xml")}


weather = st.tuples(
    st.dictionaries(st.sampled_from(["/", *PATHS]), st.sampled_from(FAULTS), max_size=8),
    st.integers(1, 14),
    st.integers(0, 1000),
)


def test_no_mix_of_failures_reordering_and_budgets_raises_an_alert(tmp_path):
    layer, site = Installation(tmp_path), Origin({})

    @settings(max_examples=15, suppress_health_check=list(HealthCheck))
    @given(st.lists(weather, min_size=2, max_size=4))
    def check(runs):
        slug, once_missing = next(SLUGS), set()
        for faults, budget, seed in [*runs, ({}, 50, 0)]:
            missing = {path for path, fault in faults.items() if fault.status == 404}
            # A second 404 would be proof.
            faults = faults | dict.fromkeys(missing & once_missing, FAULTS[0])
            once_missing |= missing
            site.routes = pages(site.url, random.Random(seed)) | faults
            try:
                layer.analyse(site.url, slug, max_pages=budget)
            except CrawlFailed:
                assert faults
        assert alerts(layer, slug=slug) == []
        assert len(layer.get("products.json", slug)["products"]) == 6

    try:
        check()
    finally:
        site.close()
        layer.close()
