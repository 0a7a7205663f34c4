import pytest

from support.html import PROSE, json_ld, links, page, product
from support.installation import Installation
from support.origin import Origin

IN_STOCK, SOLD_OUT = (f"https://schema.org/{word}" for word in ("InStock", "OutOfStock"))
BUSINESS = {
    "@type": "LocalBusiness",
    "name": "Larch Cycles",
    "telephone": "+44 20 7946 0123",
    "email": "hello@larch-cycles.co.uk",
    "openingHours": ["Mo-Fr 09:00-17:30", "Sa 10:00-14:00"],
    "address": {
        "@type": "PostalAddress",
        "streetAddress": "12 Mill Lane",
        "postalCode": "LS1 4AB",
        "addressLocality": "Leeds",
    },
}


def item(name, price, sku, category, stock=IN_STOCK, shown="<button>Add to cart</button>", **more):
    offer = {"@type": "Offer", "price": price, "priceCurrency": "EUR", "availability": stock}
    data = {"@type": "Product", "name": name, "sku": sku, "category": category, "offers": offer}
    return page(name, f"<p class='price'>€{price}</p>{shown}", json_ld(data | more))


GONE = "<p class='stock'>Sold out</p><button disabled>Sold out</button>"
WEIGHT = [{"@type": "PropertyValue", "name": "Weight", "value": "640 g"}]
SHOP = {
    "/p/tr-200": item("Touring Rack TR-200", "79.00", "TR-200", "Racks", additionalProperty=WEIGHT),
    "/p/tr-300": item("Touring Rack TR-300", "119.00", "TR-300", "Racks", SOLD_OUT, GONE),
    "/p/bell": item("Brass Bell", "14.50", "BEL-1", "Accessories"),
    "/p/lamp": item("Dynamo Lamp", "42.00", "LMP-1", "Accessories", IN_STOCK, GONE),
    "/p/saddle": product("Leather Saddle", "95.00"),
    "/returns": page("Returns policy", "<p>You may return unused parts within 30 days.</p>"),
    "/shipping": page(
        "Shipping policy",
        "<p>Delivery takes 2-4 business days.</p><p>Shipping costs €6.90 per order.</p>"
        "<p>We do not ship to Norway.</p>",
    ),
    "/faq": page(
        "Frequently asked questions",
        "<details><summary>Do you repaint old frames?</summary><p>Yes, in spring.</p></details>"
        "<details><summary>Can I test a bicycle?</summary><p>Any weekday.</p></details>",
    ),
    "/about": page(
        "Our workshop",
        "<p>Ada Larch learnt her craft in Coventry. She opened the workshop after a long tour. "
        "Each frame is brazed from Reynolds tubing. The forks come from a foundry nearby. "
        "Apprentices stay for a while. Visitors are always surprised by the quiet.</p>"
        "<p>The café next door serves crème brûlée.</p>",
    ),
}


@pytest.fixture(scope="package")
def shop(tmp_path_factory):
    """A small shop that tests only read."""
    home = page("Larch Cycles", PROSE + links(*SHOP), json_ld(BUSINESS))
    origin, installation = Origin({"/": home} | SHOP), Installation(tmp_path_factory.mktemp("shop"))
    installation.analyse(origin.url)
    origin.close()
    yield installation
    installation.close()
