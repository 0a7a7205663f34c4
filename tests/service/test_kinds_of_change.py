"""Edits as real sites make them: each real one is one alert, and a cosmetic one is none."""

import pytest

from support.html import PROSE, json_ld, page, product
from support.shop import alerts


def plans(*offers):
    cards = "".join(
        f'<div class="plan"><h3>{name}</h3>{"".join(f"<p>{line}</p>" for line in lines)}'
        '<ul><li>Support</li></ul><a href="/join">Get started</a></div>'
        for name, *lines in offers
    )
    return page("Pricing", f"<div>{cards}</div>")


def price_list(*rows):
    cells = "".join(f"<tr><td>{name}</td><td>{price}</td></tr>" for name, price in rows)
    return page("Workshop prices", f"<table><tr><th>Service</th><th>Price</th></tr>{cells}</table>")


def terms(*clauses):
    said = ("These terms apply to every order that you place with us.", *clauses)
    return page("Terms and conditions", "".join(f"<p>{clause}</p>" for clause in said))


def contact(hours="Monday to Friday 9:00-17:00", phone="+44 20 7946 0123", street="12 Quay Street"):
    address = f"<address>{street}, Bristol BS1 2JL</address>"
    return page("Contact", f"{address}<p>Phone: {phone}</p><h2>Opening hours</h2><p>{hours}</p>")


def services(*names):
    return page("Our services", PROSE, json_ld([{"@type": "Service", "name": n} for n in names]))


BASIC, PRO = ("Basic", "€9 per month"), ("Pro", "€29 per month")
TEAM = ("Team", "€99 per month")
WORKSHOP = [("Wheel truing", "€20"), ("Brake bleed", "€20"), ("Full overhaul", "€120")]
RISK = "The goods are at your risk once they reach you"
LAW = "Any dispute is heard by the courts of England and Wales."
REVISED = "© Larch Cycles and its partners, who wrote and checked these terms on {}."

REAL = {
    "a row of a price list": (
        ("/prices", price_list(*WORKSHOP), price_list(("Wheel truing", "€25"), *WORKSHOP[1:])),
        ("changed", "price"),
    ),
    "a plan's name and price at once": (
        ("/pricing", plans(BASIC, PRO, TEAM), plans(BASIC, ("Professional", "€39/month"), TEAM)),
        ("changed", "price"),
    ),
    "a plan's yearly price alone": (
        (
            "/pricing",
            plans(BASIC, (*PRO, "or €290 per year"), TEAM),
            plans(BASIC, (*PRO, "or €320 per year"), TEAM),
        ),
        ("changed", "price"),
    ),
    "a price that gives way to a request": (
        ("/pricing", plans(BASIC, PRO, TEAM), plans(BASIC, PRO, ("Team", "Custom pricing"))),
        ("removed", "price"),
    ),
    "a plan between two others": (
        ("/pricing", plans(BASIC, TEAM), plans(BASIC, PRO, TEAM)),
        ("added", None),
    ),
    "selling out": (
        ("/p/bell", product("Bell", "9.00"), product("Bell", "9.00", availability="OutOfStock")),
        ("added", "availability"),
    ),
    "a clause that is cut short": (
        ("/terms", terms(f"{RISK}, unless the carrier is at fault."), terms(f"{RISK}.")),
        ("changed", "wording"),
    ),
    "a decimal point": (
        (
            "/terms",
            terms("A parcel may weigh no more than 2.5 kilograms."),
            terms("A parcel may weigh no more than 25 kilograms."),
        ),
        ("changed", "wording"),
    ),
    "a day that closes early": (
        ("/contact", contact(), contact("Monday to Thursday 9:00-17:00, Friday 9:00-13:00")),
        ("changed", "hours"),
    ),
    "a day that is dropped from a range": (
        ("/contact", contact(), contact("Monday to Thursday 9:00-17:00")),
        ("removed", "hours"),
    ),
    "a new phone": (
        ("/contact", contact(), contact(phone="+44 20 7946 0999")),
        ("changed", "phones"),
    ),
    "a new street": (
        ("/contact", contact(), contact(street="7 Mill Lane")),
        ("changed", "street"),
    ),
}

COSMETIC = {
    "prices written and ordered otherwise": (
        "/prices",
        price_list(*WORKSHOP),
        price_list(("FULL OVERHAUL", "120,00 €"), ("Brake bleed", "EUR 20"), WORKSHOP[0]),
    ),
    "two rows of one price relabelled": (
        "/prices",
        price_list(*WORKSHOP),
        price_list(("Wheel truing, each", "€20"), ("Hydraulic brake bleed", "€20"), WORKSHOP[2]),
    ),
    "services without prices relabelled": (
        "/services",
        services("Frame repair", "Wheel building"),
        services("Frame repairs", "Custom wheel building"),
    ),
    "markup that says what went without saying": (
        "/p/bell",
        product("Bell", "9.00"),
        product("Bell", "9.00", availability="InStock"),
    ),
    "a date in a long sentence": (
        "/terms",
        terms(LAW, REVISED.format("3 March 2030")),
        terms(LAW, REVISED.format("17 June 2031")),
    ),
    "clauses numbered anew": (
        "/terms",
        terms(f"4.1 {RISK}.", f"4.2 {LAW}"),
        terms(f"5.1 {LAW}", f"5.2 {RISK}."),
    ),
    "paragraphs joined, and typography": (
        "/terms",
        terms("We're not liable for delays - however they arise.", LAW),
        terms(f"We’re not liable for <b>delays</b>&nbsp;— however they arise. {LAW}"),
    ),
    "hours, phone and street written otherwise": (
        "/contact",
        contact(),
        contact("Mon–Fri: 9am – 5pm", "+44 (0)20 7946-0123", "12 Quay St."),
    ),
}


def alerts_after(layer, serve, edit, runs):
    path, before, after = edit
    site = serve({path: before})
    layer.analyse(site.url)
    site.routes[path] = after
    for _ in range(runs):
        layer.analyse(site.url)
    return alerts(layer)


@pytest.mark.parametrize("kind", REAL)
def test_a_real_change_is_one_alert_at_once(layer, serve, kind):
    edit, expected = REAL[kind]
    found = alerts_after(layer, serve, edit, runs=1)
    assert [(event["type"], event.get("field")) for event in found] == [expected]


@pytest.mark.parametrize("kind", COSMETIC)
def test_a_cosmetic_change_is_no_alert_even_once_removals_are_proved(layer, serve, kind):
    assert alerts_after(layer, serve, COSMETIC[kind], runs=2) == []


def test_a_change_is_news_though_a_page_read_for_the_first_time_shows_it_too(layer, serve):
    def pages(**details):
        workshop = contact("Saturday 9:00-12:00", street="7 Mill Lane", **details)
        return {"/contact": contact(**details), "/contact/workshop": workshop}

    site = serve(pages())
    layer.analyse(site.url, max_pages=2)
    site.routes |= pages(phone="+44 20 7946 0999")
    layer.analyse(site.url, max_pages=3)
    assert [(event["field"], event["after"]) for event in alerts(layer)] == [
        ("phones", "+442079460999")
    ]
