import html
import json

import pytest

from support.html import json_ld, page
from support.offers import offers, prices

BUY = "<button>Add to cart</button>"


def bell(body, head="", country="", path="/p/bell"):
    (found,) = offers({path: page("Brass Bell", body, head)}, country)
    return found


def marked(price="20.00", currency="EUR", **more):
    offer = {"@type": "Offer", "price": price, "priceCurrency": currency}
    offer["availability"] = "https://schema.org/InStock"
    return json_ld({"@type": "Product", "name": "Brass Bell", "offers": offer, **more})


@pytest.mark.parametrize(
    "box",
    [
        "<p><del>€25.00</del> <ins>€20.00</ins></p>",
        "<p>€20.00 <span style='text-decoration: line-through'>€25.00</span></p>",
        "<p class='old-price'>25,00 €</p><p>20,00 €</p><p>Sie sparen 5,00 €</p>",
        "<p>Regular price €25.00 Sale price €20.00</p>",
        "<p class='price with-list-price'>€20</p><p class='list-price'>€25</p>",
        "<p class='regular-price'>€25</p><p class='current-price'>€20</p>",
        "<p>Was €25, now €20</p><p>or 4 payments of €5</p>",
        "<p>Free delivery over €50</p><p>RRP: €25</p><p>€20<sup>00</sup> + €4 delivery</p>",
        "<table><tr><td>List price:<td>€25<tr><td>Price:<td>€20<tr><td>You save:<td>€5</table>",
    ],
)
def test_sale_and_list_price(box):
    found = bell(box + BUY)
    assert (found.text("price"), found.text("listPrice")) == ("20.00 EUR", "25.00 EUR")


@pytest.mark.parametrize(
    "others",
    [
        "<h2>You may also like</h2><p><a href='/p/a'>Horn</a> €19</p>",
        "<h2>Sponsored</h2><p><a href='/p/a'>Horn</a> €19</p>",
        "<div class='upsells'><p>Horn</p><p class='price'>€19</p></div>",
        "<ul><li><a href='/a'>Horn</a><p>€19</p></li><li><a href='/b'>Lamp</a><p>€9</p></li></ul>",
    ],
)
def test_another_products_price_is_never_taken(others):
    found = bell("<p>Price on request</p>" + others)
    assert (found.text("price"), found.text("priceNote")) == ("", "Price on request")


def test_a_product_is_known_by_what_it_shows():
    found = bell("<p>$20</p><p>Item no. BB-204</p><p>EAN: 4006381333931</p>" + BUY, "", "NZ", "/x")
    assert [found.text(f) for f in ("price", "sku", "gtin")] == [
        "20.00 NZD",
        "BB-204",
        "4006381333931",
    ]


def test_the_markups_currency_says_what_the_dollar_is():
    assert bell("<p>From $20</p>", marked(currency="CAD")).text("price") == "from 20.00 CAD"


def test_the_visible_price_beats_stale_markup():
    price = bell("<p class='price'>€18.00</p>" + BUY, marked()).fact("price")
    assert (str(price.value), price.evidence[0].quote) == ("18.00 EUR", "Brass Bell\n€18.00")
    assert [rival.evidence.quote for rival in price.rivals] == ['"price": "20.00"']


@pytest.mark.parametrize(
    ("box", "wanted"),
    [
        ("<button disabled>Sold out</button>", "OutOfStock"),
        ("<p>Derzeit nicht verfügbar.</p>", "OutOfStock"),
        ("<span>Sold out</span>" + BUY, "InStock"),  # a badge that a stylesheet hides
        ("<label>Large <i>Sold out</i></label>", "InStock"),
        ("<p>Our last batch sold out in a week.</p>", "InStock"),
    ],
)
def test_availability(box, wanted):
    assert bell("<p>€20.00</p>" + box, marked()).text("availability") == wanted


def test_shopify_variants():
    def variant(number, title, cents, available, name="Brass Bell"):
        named = {"name": f"{name} - {title}", "public_title": title, "sku": f"B{number}"}
        return {"id": number, "title": title, "price": cents, "available": available, **named}

    data = [variant(1, "Small", 1500, False), variant(2, "Large", 2000, True)]
    data.append(variant(3, "Red", 900, True, "Horn"))
    script = f'<script type="application/json">{json.dumps(data)}</script>'
    found = bell("<p>€20.00</p>" + BUY + script, country="IE")
    assert [str(fact.value) for fact in found.facts_of("variants")] == [
        "Small, 15.00 EUR, OutOfStock",
        "Large, 20.00 EUR, InStock",
    ]
    assert (found.text("availability"), found.fact("price").rivals) == ("InStock", ())


def test_woocommerce_variations():
    data = [
        {"attributes": {"attribute_size": size}, "display_price": price, "is_in_stock": True}
        for size, price in (("small", 15), ("large", 20.5))
    ]
    form = f'<form data-product_variations="{html.escape(json.dumps(data))}">{BUY}</form>'
    found = bell("<p class='price'>15,00 € – 20,50 €</p>" + form)
    assert found.text("price") == "15.00–20.50 EUR"
    assert [fact.value.name for fact in found.facts_of("variants")] == ["small", "large"]


@pytest.mark.parametrize(
    ("name", "state"),
    [
        ("__NEXT_DATA__", {"props": {"item": {"name": "Brass Bell", "price": 20.5, "sku": "B7"}}}),
        ("__NUXT_DATA__", [{"name": 1, "price": 2, "sku": 3}, "Brass Bell", 20.5, "B7"]),
    ],
)
def test_app_state(name, state):
    script = f'<script id="{name}" type="application/json">{json.dumps(state)}</script>'
    found = bell(script, country="FR")
    assert (found.text("price"), found.text("sku")) == ("20.50 EUR", "B7")


def test_rdfa():
    body = (
        '<div vocab="https://schema.org/" typeof="Product"><b property="name">Brass Bell</b>'
        '<p property="offers" typeof="Offer"><meta property="price" content="20">'
        '<meta property="priceCurrency" content="CHF"></div>'
    )
    assert bell(body).text("price") == "20.00 CHF"


def test_a_catalogue_that_hides_its_placeholder_prices():
    woocommerce = page("Brass Bell", head=marked("7")).replace(
        "<body", "<body class=single-product"
    )
    assert prices({"/product/bell": woocommerce}) == []


def test_specifications():
    body = "<table><tr><th>Brand<td>Larch<tr><th>Weight<td>80 g</table><dl><dt>Tone<dd>C</dl>"
    found = bell("<p>€20</p>" + body)
    assert found.text("brand") == "Larch"
    assert {f.part: f.value for f in found.facts_of("specs")} == {"Weight": "80 g", "Tone": "C"}


def test_a_listing_adds_the_products_whose_pages_were_not_read():
    tile = "<li><a href='/collections/all/products/{0}'><h3>{1}</h3></a><p>{2}</p>" + BUY + "</li>"
    tiles = [("bell", "Brass B…", "€20"), ("horn", "Horn", "From €9"), ("lamp", "Lamp", "€0.00")]
    pages = {
        "/products/bell": page("Brass Bell", "<p>€20</p>" + BUY),
        "/collections/all": page("All", "<ul>" + "".join(tile.format(*t) for t in tiles) + "</ul>"),
    }
    assert prices(pages) == [("Brass Bell", "20.00 EUR"), ("Horn", "from 9.00 EUR")]


def test_markup_on_every_page_makes_no_product_of_each():
    head = json_ld({"@type": "Product", "name": "Larch Cycles", "aggregateRating": {}})
    assert offers({"/team-day": page("Our day out", head=head)}) == []


def test_a_tile_is_named_by_its_name():
    tile = "<li><a href='/products/{0}'>{0}</a><h4>{1}</h4><p>€9</p></li>"
    tiles = [("Bell", "Colour: Red"), ("Horn", "Item no: H-12"), ("Lamp", "4.5 out of 5 stars")]
    tiles.append(("Example Product Title", ""))
    listing = page("All", "<ul>" + "".join(tile.format(*each) for each in tiles) + "</ul>")
    assert [offer.name for offer in offers({"/shop": listing})] == ["Bell", "Horn", "Lamp"]


def test_a_lower_price_for_many_is_no_sale():
    tiers = "<table><tr><th>Anzahl<th>Preis<tr><th>Bis 9<td>2,00 €<tr><th>Bis 49<td>1,80 €</table>"
    assert bell(tiers + BUY).text("price") == "2.00 EUR (Bis 9)"


def test_the_currency_on_show_beats_the_markups():
    assert bell("<p class='price'>£20.00</p>" + BUY, marked()).text("price") == "20.00 GBP"


def test_markup_about_another_sku_says_nothing_of_stock():
    found = bell("<p>€20.00</p><p>Product code: 4471</p>", marked(sku="9902"))
    assert (found.text("sku"), found.text("availability")) == ("4471", "")


def test_an_amount_labelled_as_the_price_beats_another_sellers():
    other = "<title>Brass Bell</title><p>€18</p><p>From a reseller</p><h1>Brass Bell</h1>"
    own = "<p>Cast in one piece</p><table><tr><td>Price of the deal:<td>€20</table>"
    assert prices({"/p/bell": other + own + BUY}) == [("Brass Bell", "20.00 EUR")]


def test_a_class_that_only_ends_in_list_price_is_former_beside_a_lower_one():
    amount = "<p class='shop-list-price'>€25</p>"
    assert bell(amount + BUY).text("price") == "25.00 EUR"
    reduced = bell(f"{amount}<p>€20</p>{BUY}")
    assert (reduced.text("price"), reduced.text("listPrice")) == ("20.00 EUR", "25.00 EUR")


def test_the_basis_of_a_price_is_not_published_as_a_name():
    box = "<div><h3>{}</h3><p class='price'>$15</p></div>"
    boxes = box.format("Price per rug") + box.format("Curtain wash").replace("15", "22")
    assert prices({"/prices": page("Prices", boxes)}) == [("Curtain wash", "22.00 USD")]


@pytest.mark.parametrize(("place", "published"), [("Larch Lodge", 0), ("Kendal", 2)])
def test_prices_of_places_near_the_business_are_not_its_own(place, published):
    cards = "".join(
        f"<div class='card'><h3>{name}</h3><p class='price'>${fee}</p></div>"
        for name, fee in [("Fell Walk", 20), ("Lake Cruise", 35)]
    )
    head = "<meta property='og:site_name' content='Larch Lodge'>"
    html = page("Outings", f"<h2>Outings near {place}</h2>{cards}", head)
    assert len(prices({"/outings": html})) == published
