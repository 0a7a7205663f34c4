import pytest

from support.html import PROSE, extracted, json_ld, page

HOME = "https://larchcycles.com/"


def company(body, lang="en", path="contact", title="Contact", head="", home=HOME):
    return extracted(page(title, body, head, lang), home + path).get("company", {})


@pytest.mark.parametrize(
    "body",
    [
        "<p>Write to Sales@LarchCycles.com.</p>",
        '<a href="mailto:sales%20@%20larchcycles.com?subject=Hi">Write</a>',
        "<p>sales [at] larchcycles [dot] com</p>",
        "<p>sales(at)larchcycles.com</p>",
        "<p>Write to sales at larchcycles dot com</p>",
        '<a data-cfemail="0172606d6472416d607362696278626d64722f626e6c">[email protected]</a>',
        "<p>sales@larchcycles.com</p><p>you@example.com, logo@2x.png, find us at larch.org</p>",
        "<p>sales@larchcycles.com</p><h2>Supervisory authority</h2><p>desk@regulator.org</p>",
    ],
)
def test_an_email_is_mended_and_others_are_left_out(body):
    assert company(body)["emails"] == ["sales@larchcycles.com"]


@pytest.mark.parametrize(
    "text",
    [
        "Tel: 01632 960123 Fax: 01632 960124",
        "T. +44 (0)1632 960123 | F. +44 (0)1632 960124",
        "01632 960123 (phone), 01632 960124 (fax)",
        "Fax<br>01632 960124<br>Phone<br>01632 960123",
        "Call 01632 960123. VAT no. 0207946 0018, since 12.03.2004",
        'Phone <a href="tel:+441632960999">01632 960123</a>',
        "Tel/Fax: ۰۱۶۳۲ ۹۶۰۱۲۳",
    ],
)
def test_a_phone_is_told_from_other_numbers(text):
    assert company(f"<p>{text}</p>", home="https://larch.co.uk/")["phones"] == ["+441632960123"]


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        (
            "en",
            "410 N. Alder Ave., Suite 12<br>Salem, OR 97301",
            "410 N. Alder Ave., Suite 12|97301|Salem",
        ),
        ("en", "Unit 4, 9 Kiln Lane, Stroud, GL5 2QT", "Unit 4, 9 Kiln Lane|GL5 2QT|Stroud"),
        ("en", "7 The Maltings<br>Ely<br>CB7 4AB", "7 The Maltings|CB7 4AB|Ely"),
        ("en", "Level 2, 80 Wattle St, Ultimo NSW 2007", "Level 2, 80 Wattle St|2007|Ultimo"),
        ("en", "P.O. Box 77, Banff, AB T1L 1A2", "P.O. Box 77|T1L 1A2|Banff"),
        ("de", "Lärche GmbH · Kölner Str. 12a · 53111 Bonn", "Kölner Str. 12a|53111|Bonn"),
        ("de", "Karl-Marx-Allee 3-5<br>D-10178 Berlin", "Karl-Marx-Allee 3-5|10178|Berlin"),
        ("de", "An der Mühle 4<br>8400 Winterthur", "An der Mühle 4|8400|Winterthur"),
        ("de", "Im Tal 4 80331 München", "Im Tal 4|80331|München"),
        ("fr", "12 bis, rue des Mélèzes 74000 Annecy", "12 bis, rue des Mélèzes|74000|Annecy"),
        ("es", "C/ del Alerce, 8, 28004 Madrid", "C/ del Alerce, 8|28004|Madrid"),
        ("it", "Via dei Larici 21 - 38122 Trento (TN)", "Via dei Larici 21|38122|Trento"),
        ("pt", "Rua do Lariço, nº 30, 4000-123 Porto", "Rua do Lariço, nº 30|4000-123|Porto"),
        ("nl", "Lariksstraat 5<br>3511 AB Utrecht", "Lariksstraat 5|3511 AB|Utrecht"),
        ("fi", "Lehtikuusentie 6, 00100 Helsinki", "Lehtikuusentie 6|00100|Helsinki"),
        ("ja", "住所：東京都港区芝公園4丁目2-8", "東京都港区芝公園4丁目2-8"),
        ("en", "We are 5 minutes down the road. ISO 9001<br>2015 Awards", ""),
        ("en", "123 Main Street, Anytown, CA 90210", ""),
    ],
)
def test_an_address_is_read_in_its_country_s_form(lang, text, expected):
    places = company(f"<p>{text}</p>", lang).get("locations", [])
    parts = [place[k] for place in places for k in ("street", "postalCode", "city") if k in place]
    assert "|".join(parts) == expected


def test_one_office_written_two_ways_is_one_location():
    body = "<p>Hauptstraße 7, 53111 Bonn</p><p>Hauptstr. 7</p><p>Haupt Strasse 7, 53111 Bonn</p>"
    assert len(company(body, "de")["locations"]) == 1


def test_irregular_days_become_notes():
    found = company(
        "<h2>Opening hours</h2><dl><dt>Mon–Tue<dd>9am–5pm<dt>Saturday<dd>9am–1pm (by appointment)"
        "<dt>Sunday<dd>Closed</dl><p>Closed on bank holidays.</p>"
    )
    assert found["hours"] == {"Mo": ["09:00-17:00"], "Tu": ["09:00-17:00"], "Su": []}
    assert sorted(found["hoursNotes"]) == [
        "Closed on bank holidays.",
        "Saturday 9am–1pm (by appointment)",
    ]


def test_each_branch_keeps_its_own_hours():
    found = company(
        "<p>9 Kiln Lane, Stroud GL5 2QT</p><p>Mon-Tue 9-5</p>"
        "<p>4 Quay Street, Ely CB7 4AB</p><p>Mon-Tue 10-4</p>"
    )
    assert [place["hours"]["Mo"] for place in found["locations"]] == [
        ["09:00-17:00"],
        ["10:00-16:00"],
    ]
    assert "hours" not in found


def test_hours_come_from_markup_too():
    rule = {"dayOfWeek": "https://schema.org/Sunday", "opens": "00:00", "closes": "00:00"}
    shop = {
        "@type": "BikeStore",
        "openingHours": "Mo 09:00-17:00",
        "openingHoursSpecification": rule,
    }
    assert company(PROSE, head=json_ld(shop))["hours"] == {"Mo": ["09:00-17:00"], "Su": []}


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("Touring bicycles | Larch Cycles", PROSE),
        ("Home - Larch Cycles", PROSE),
        ("Welcome to Larch Cycles", PROSE),
        ("Hand-built bicycles", "<p>© 2019-2024 Larch Cycles. All rights reserved.</p>"),
    ],
)
def test_the_name_is_the_one_that_the_page_agrees_on(title, body):
    assert company(body, path="", title=title)["name"] == "Larch Cycles"


def test_facts_are_labelled_or_said_of_the_business():
    body = (
        "<p>Larch Cycles was founded in Stroud in 1991.</p><p>The guild was founded in 1820.</p>"
        "<table><tr><th>Staff<td>12<tr><th>Frames built<td>4,200</table><p>Tip: ride often</p>"
    )
    facts = company(body, path="about", title="About us")["facts"]
    assert facts == {"Founded": "1991", "Employees": "12", "Frames built": "4,200"}


def test_profiles_are_not_share_buttons_or_posts():
    targets = [
        "https://twitter.com/intent/tweet?url=x",
        "https://www.facebook.com/sharer.php?u=x",
        "https://www.instagram.com/p/Cx1/",
        "https://www.youtube.com/watch?v=1",
        "https://www.pinterest.com/shopify",
        "https://www.instagram.com/larchcycles/?hl=en",
    ]
    body = "".join(f'<a href="{target}">Follow</a>' for target in targets)
    assert company(body)["socialProfiles"] == ["https://www.instagram.com/larchcycles"]


def test_links_rest_on_forms_labels_and_providers():
    body = (
        '<form><input type=email></form><a href="https://calendly.com/larch/fit">Pick a time</a>'
        '<a href="/estimate">Get a quote</a><a href="/basket">Basket</a>'
        '<a href="/booking-terms">Booking terms</a>'
    )
    assert {link["kind"]: link["url"] for link in company(body)["links"]} == {
        "contact": HOME + "contact",
        "booking": "https://calendly.com/larch/fit",
        "quote": HOME + "estimate",
        "cart": HOME + "basket",
    }


@pytest.mark.parametrize(
    ("lang", "sentence", "is_negative"),
    [
        ("en", "We don't repair electric bicycles.", True),
        ("en", "Custom frames cannot be returned.", True),
        ("de", "Leider liefern wir nicht in die Schweiz.", True),
        ("fr", "Nous ne livrons pas en Corse.", True),
        ("es", "No hacemos envíos a Canarias.", True),
        ("en", "We don't just sell bicycles.", False),
        ("en", "If we do not have your size, we order it.", False),
        ("en", "We do not warrant that the site is free of errors.", False),
        ("en", "Why can't we do not ship abroad?", False),
    ],
)
def test_a_refusal_is_told_from_a_boast(lang, sentence, is_negative):
    found = company(f"<p>{sentence}</p>", lang).get("doesNotOffer", [])
    assert [statement["text"] for statement in found] == [sentence] * is_negative


def test_a_notice_disrupts_and_an_advertisement_does_not():
    body = (
        '<div class="announcement-bar">We are not taking orders until June.</div>'
        '<div class="announcement-bar">New colours for the whole family.</div>'
    )
    notices = company(body, path="", title="Larch Cycles")["notices"]
    assert [notice["text"] for notice in notices] == ["We are not taking orders until June."]
