"""An owner puts a site right, in a real browser the size of a phone."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from support.browser import fits_the_screen, signed_in_page
from support.html import page as html_page
from support.html import product
from support.keys import make_key
from support.owner import contact, doubt_the_bell, faqs, offers, pages_text, smock
from support.shop import returns

ASKED = {
    "Can I return it?": "You may return unused bicycles within 14 days of delivery.",
    "How do I reach you?": "Ring us on 020 7946 0123 during the day.",
}
SHIPPING = "<p>Orders are delivered within 2–4 business days.</p><p>We pack every order well.</p>"


class Owner:
    def __init__(self, page):
        self.page = page

    def visit(self, path):
        self.page.goto(f"/sites/site/{path}")
        fits_the_screen(self.page)

    def open(self, summary, last=False):
        found = self.page.locator("details", has=self.page.locator("summary", has_text=summary))
        fold = found.last if last else found.first
        if fold.get_attribute("open") is None:
            fold.locator("summary").click()
        return fold

    def press(self, where, button):
        with self.page.expect_navigation():
            where.get_by_role("button", name=button, exact=True).first.click()

    def save(self, summary, typed, button="Save"):
        fold = self.open(summary, last=button == "Add")
        for label, text in typed.items():
            fold.get_by_label(label, exact=True).fill(text)
        self.press(fold, button)


@pytest.fixture
def site(serve):
    routes = {
        "/contact": contact(),
        "/returns": returns(),
        "/shipping": html_page("Shipping policy", SHIPPING),
        "/faq": faqs(ASKED),
        "/p/smock": smock(),
        "/p/bell": product("Bell", "9.00"),
        "/p/board": product("Board B-450", "90.00"),
    }
    return serve(routes)


@pytest.fixture
def owner(layer, site, monkeypatch):
    doubt_the_bell(monkeypatch)
    layer.analyse(site.url)
    layer.ask("Is there parking?")
    with layer.serving() as url, signed_in_page(url, make_key(layer, "write")) as page:
        yield Owner(page)


def review_the_list(owner, layer):
    page = owner.page
    owner.visit("review")
    owner.press(
        page.locator(".sides > *", has=page.locator("strong", has_text="14 days")), "This is right"
    )
    told = json.dumps([layer.get("policies.json"), layer.get("faqs.json")]) + pages_text(layer)
    assert "30 days" not in told
    owner.save("Mend it", {"Price": "12 dolars"}, "Publish this")
    expect(page.get_by_label("Price")).to_have_accessible_description(
        "'dolars' is not understood. Put a condition in brackets."
    )
    owner.save("Mend it", {"Name": "Brass bell", "Price": "from €900"}, "Publish this")
    assert offers(layer)["Brass bell"]["price"] == {
        "amount": "900.00",
        "currency": "EUR",
        "from": True,
    }
    page.get_by_label("Your answer").fill("Yes, six spaces.")
    owner.press(page, "Publish answer")
    expect(page.get_by_role("main")).to_contain_text("Nothing waits here")
    assert "six spaces" in layer.ask("Is there parking?")["answer"]


def correct_the_company(owner, layer):
    page = owner.page
    owner.visit("knowledge/organisation/larch-cycles")
    owner.save("Email addresses", {"Email addresses": "not an email"}, "Add")
    refused = page.locator("[aria-invalid]")
    expect(refused).to_be_in_viewport()
    expect(refused).to_have_value("not an email")
    owner.save("Email addresses", {"Email addresses": "a@larch.example, b@larch.example"}, "Add")
    owner.save("Phone numbers", {"Phone numbers": "0113 496 0101"}, "Add")
    owner.save("+442079460123", {"Phone numbers": "020 7946 0999"})
    owner.save("Opening hours", {"Monday": "9-18 Uhr", "Saturday": "geschlossen", "Friday": ""})
    expect(page.get_by_role("status")).to_be_in_viewport()
    company = layer.get("company.json")
    assert len(company["emails"]) == 3 and company["phones"] == ["+442079460999", "+441134960101"]
    assert (company["hours"]["Mo"], company["hours"]["Sa"]) == (["09:00-18:00"], [])
    assert "Fr" not in company["hours"] and "0123" not in json.dumps(layer.get("faqs.json"))
    for number in company["phones"]:
        owner.press(owner.open(number), "Hide from agents")
    assert "phones" not in layer.get("company.json")
    owner.visit("corrections?hidden=1")
    owner.press(page, "Show again")
    assert len(layer.get("company.json")["phones"]) == 1


def correct_offers_and_limits(owner, layer):
    page = owner.page
    owner.visit("knowledge/product/smock")
    expect(owner.open("Price")).to_contain_text("It follows the variants' prices")
    owner.save("Small", {"Price": "€1,150"})
    assert [v["price"]["amount"] for v in offers(layer)["Smock"]["variants"]] == [
        "1150.00",
        "45.00",
    ]
    owner.visit("knowledge?q=b450")
    page.get_by_role("table").get_by_role("link", name="Board B-450").click()
    owner.save("90.00 EUR", {"Price": "49 per game"})
    assert offers(layer)["Board B-450"]["price"]["unit"] == "game"
    owner.visit("knowledge/policy/shipping")
    revision = layer.get("context.json")["revision"]
    owner.save("Delivery time", {})
    expect(page.get_by_role("status")).to_have_text("Unchanged")
    assert layer.get("context.json")["revision"] == revision
    owner.visit("add/service")
    page.get_by_label("Name").fill("Fitting")
    page.get_by_label("Price").fill("on request")
    owner.press(page, "Publish")
    assert offers(layer)["Fitting"]["priceNote"] == "on request"
    owner.press(owner.open("It repeats another offer"), "Merge")
    assert "Fitting" not in offers(layer)


def see_the_corrected_variant_sell_out(owner, layer, site):
    def variants():
        return [
            (v["price"]["amount"], v["availability"]) for v in offers(layer)["Smock"]["variants"]
        ]

    assert variants()[0] == ("1150.00", "InStock")
    site.routes["/p/smock"] = smock(small="OutOfStock")
    with ThreadPoolExecutor() as pool:  # the browser has this thread's event loop
        pool.submit(layer.analyse, site.url).result()
    owner.visit("knowledge/product/smock")
    owner.save("Large", {"Price": "47"})
    assert variants() == [("1150.00", "OutOfStock"), ("47.00", "OutOfStock")]
    assert offers(layer)["Smock"]["availability"] == "OutOfStock"


def test_an_owner_puts_a_site_right(owner, layer, site):
    review_the_list(owner, layer)
    correct_the_company(owner, layer)
    correct_offers_and_limits(owner, layer)
    see_the_corrected_variant_sell_out(owner, layer, site)
