"""A word that narrows a question picks the right fact, or else no fact is given."""

import pytest

from support.analysed import analysed
from support.html import PROSE, json_ld, links, page


def prices(heading, *rows):
    cells = "".join(f"<tr><td>{name}</td><td>{price}</td></tr>" for name, price in rows)
    return f"<h2>{heading}</h2><table><tr><th>Pass</th><th>Price</th></tr>{cells}</table>"


def product(name, *variants):
    offers = [
        {"@type": "Offer", "name": option, "sku": sku, "price": price, "priceCurrency": "GBP"}
        | {"availability": f"https://schema.org/{stock}"}
        for option, sku, price, stock in variants
    ]
    options = "".join(f"<option>{offer['name']}</option>" for offer in offers)
    shown = f"<p>£{offers[0]['price']}</p><select>{options}</select><button>Add to cart</button>"
    return page(name, shown, json_ld({"@type": "Product", "name": name, "offers": offers}))


SHOP = {
    "/p/jacket": product(
        "Fell Jacket",
        ("Navy / S", "FJ-NS", "120.00", "InStock"),
        ("Navy / M", "FJ-NM", "120.00", "OutOfStock"),
        ("Navy / XL", "FJ-NX", "135.00", "InStock"),
        ("Red / M", "FJ-RM", "110.00", "InStock"),
    ),
    "/p/rain": product("Rain Jacket", ("Rain Jacket", "RJ", "115.00", "InStock")),
    "/p/flask": product(
        "Steel Flask", ("500 ml", "SF-5", "18.00", "InStock"), ("1 litre", "SF", "29.00", "InStock")
    ),
    "/p/lid": product("Steel Flask Lid", ("Steel Flask Lid", "SFL", "4.00", "InStock")),
    "/shipping": page(
        "Shipping policy",
        "<h2>UK</h2><p>Standard delivery costs £3.95.</p>"
        "<p>Express delivery costs £8.95 and takes 2 working days.</p>"
        "<h2>Europe</h2><p>Delivery costs £14.00.</p>",
    ),
    "/warranty": page("Warranty", "<p>Jackets have a 2 year warranty.</p>"),
    "/classes": page(
        "Class prices",
        prices("Yoga", ("Drop-in", "£12"), ("10-class pass", "£100"))
        + prices("Climbing", ("10-class pass", "£150"), ("Monthly membership", "£55 per month"))
        + prices("Pilates", ("Drop-in", "£14"), ("5-class pass", "£60")),
    ),
}
INN = {
    "/rates": page(
        "Rates",
        prices("Rooms", ("Single room", "£60 per night"), ("Double room", "£90 per night"))
        + "<h2>Extras</h2><p>A cleaning fee of £45 applies to the cottage.</p>"
        "<p>Each extra guest is charged £20 per night.</p>"
        "<p>Tourist tax is £2 per person per night.</p>",
    ),
    "/contact": page("Contact", "<h2>Reception opening hours</h2><p>Mon-Sun 8am-8pm</p>"),
}
CLINIC = {
    "/standorte": page(
        "Standorte",
        "<h2>Praxis Altona</h2><p>Ottenser Straße 12<br>22765 Hamburg</p>"
        "<p>Telefon: 040 3901234</p><p>E-Mail: altona@physio-nord.de</p>"
        "<h2>Praxis Pinneberg</h2><p>Lindenweg 3<br>25421 Pinneberg</p>"
        "<p>Telefon: 04101 556677</p>",
        lang="de",
    ),
    "/preise": page(
        "Preise",
        prices("Massage", ("Massage 30 Minuten", "35 €"), ("Massage 60 Minuten", "65 €")),
        lang="de",
    ),
}
WELCOME = "<p>Wir behandeln Sie in zwei Praxen und beraten Sie gern zu Ihrer Gesundheit.</p>"


@pytest.fixture(scope="module")
def sites(tmp_path_factory):
    pages = {
        "shop": {"/": page("Scree Outdoor", PROSE + links(*SHOP))} | SHOP,
        "inn": {"/": page("Heron House", PROSE + links(*INN))} | INN,
        "clinic": {"/": page("Physio Nord", WELCOME + links(*CLINIC), lang="de")} | CLINIC,
    }
    with analysed(tmp_path_factory.mktemp("narrowed"), pages) as installation:
        yield installation


@pytest.mark.parametrize(
    ("site", "question", "said", "unsaid"),
    [
        ("shop", "is the fell jacket in stock in navy M", "out of stock", "Navy / S"),
        ("shop", "what's the price of the red fell jacket", "110.00", "120.00"),
        ("shop", "what´s the price of the fell jacket", "Jacket costs 120.00", "Jacket, Navy"),
        ("shop", "how much are the rain jacket(s)", "costs 115.00", "cart"),
        ("shop", "whats the sku of the red M fell jacket", "FJ-RM", "FJ-NM"),
        ("shop", "cheapest jacket", "Fell Jacket", "Rain Jacket"),
        ("shop", "how much is a 10 class pass for climbing", "Climbing, 10-class pass", "100"),
        ("shop", "how much is a 10-class pass", "Yoga, 10-class pass costs 100", "Pilates"),
        ("shop", "how much is delivery to europe", "Europe: Delivery costs £14", "3.95"),
        ("shop", "how much is express delivery", "UK: Express", "£14"),
        ("shop", "how long is the warranty on jackets", "2 year", "£"),
        ("inn", "is there a cleaning fee", "£45 applies to the cottage", "£20"),
        ("inn", "how much for an extra guest", "£20 per night", "£45"),
        ("inn", "how much is the tourist tax", "£2 per person per night", "£20"),
        ("inn", "when is reception open", "Monday–Sunday", "closed"),
        ("clinic", "telefonnummer von physio nord in pinneberg", "556677", "3901234"),
        ("clinic", "wie ist eure telefonnummer", "556677 (Praxis Pinneberg)", "Lindenweg"),
    ],
)
def test_the_fact_that_is_named_is_given(sites, site, question, said, unsaid):
    answer = sites.ask(question, site)["answer"]
    assert said in answer
    assert unsaid not in answer


@pytest.mark.parametrize(
    ("site", "question"),
    [
        ("shop", "is the red fell jacket in stock in XL"),
        ("shop", "is the red fell jacket in stock in size s"),
        ("shop", "how much is the 2 litre steel flask"),
        ("shop", "how much is a used fell jacket"),
        ("shop", "cheapest flask"),
        ("shop", "how much is a 10-class pass for pilates"),
        ("shop", "how much is the monthly membership for yoga"),
        ("shop", "how much is express delivery to europe"),
        ("shop", "how much is next day delivery"),
        ("shop", "how long is the warranty on the flask"),
        ("inn", "cleaning fee for the double room?"),
        ("inn", "how much is an extra bed"),
        ("inn", "when is the restaurant open"),
        ("clinic", "was kostet eine massage 90 minuten"),
        ("clinic", "Wie ist die Telefonnummer in Kiel?"),
        ("clinic", "e-mail adresse der praxis pinneberg"),
    ],
)
def test_a_fact_about_something_else_is_not_given(sites, site, question):
    assert sites.ask(question, site).get("answer") is None
