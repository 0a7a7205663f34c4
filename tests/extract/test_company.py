import pytest

from support.company import HOME, company
from support.html import PROSE, json_ld


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("Touring bicycles | Larch Cycles", PROSE),
        ("Home - Larch Cycles", PROSE),
        ("Larch Cycles Home Page", PROSE),
        ("Welcome to Larch Cycles", PROSE),
        ("Hand-built bicycles", "<p>© 2019-2024 Larch Cycles. All rights reserved.</p>"),
        ("Larch Cycles", "<p>Copyright © 2012 Wren Web Design</p>"),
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


@pytest.mark.parametrize(
    ("body", "facts"),
    [
        ("<p>We stock Acme saddles, a firm established in 1866.</p>", {}),
        ("<p>Our supplier was founded in 1866.</p>", {}),
        ("<p>Our friends at Acme Saddles were established in 1866.</p>", {}),
        ("<p>Our Texas plant was established in 2008.</p>", {}),
        ("<p>Frame Guild was founded in 1866 and trains us.</p>", {}),
        ("<p>Ann Lee founded Larch Cycles in 1991.</p>", {"Founded": "1991"}),
        ("<p>Our workshop was founded in 1991.</p>", {"Founded": "1991"}),
        (
            '<p class="copyright">© Larch Ltd. Company no. 08123456.</p>',
            {"Company number": "08123456"},
        ),
        ("<p>We have established a reputation since 2005.</p>", {}),
        ("<p>Larch Cycles, founded in 1991, builds frames.</p>", {"Founded": "1991"}),
        ("<p>VAT number under the Act:<br>GB 123 4567 89</p>", {"VAT number": "GB 123 4567 89"}),
    ],
)
def test_a_fact_must_be_the_business_s_own(body, facts):
    assert company(body, path="about", title="About us").get("facts", {}) == facts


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
        ("de", "Wir liefern schnell, damit Sie nicht warten.", False),
        ("en", "Our steel is recycled, and we do not contribute to landfill.", False),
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


@pytest.mark.parametrize(
    ("kind", "is_business"),
    [
        ("BankOrCreditUnion", True),
        ("https://schema.org/TennisComplex", True),
        ("Museum", True),
        ("DrivingSchool", True),
        ("BusinessEvent", False),
        ("HotelRoom", False),
        ("Person", False),
    ],
)
def test_the_type_tree_says_what_is_a_business(kind, is_business):
    item = {"@type": kind, "telephone": "+44 1632 960123", "address": "9 Kiln Lane, Stroud"}
    assert ("phones" in company(PROSE, head=json_ld(item))) == is_business


def test_an_id_leads_into_another_script():
    shop = json_ld({"@type": "Store", "address": {"@id": "#at"}})
    event = json_ld({"@type": "Event", "location": {"@id": "#at", "streetAddress": "9 Kiln Lane"}})
    assert company(PROSE, head=shop + event)["locations"] == [{"street": "9 Kiln Lane"}]


@pytest.mark.parametrize(
    ("lang", "text", "is_notice"),
    [
        ("en", "The workshop is resting now, and reopens in April.", True),
        ("en", "We are fully booked until the spring.", True),
        ("en", "Due to flooding, orders are paused.", True),
        ("de", "Vom 3.8. bis 21.8. bleibt der Laden geschlossen.", True),
        ("fr", "L'atelier sera fermé du 3 au 21 août.", True),
        ("it", "Il negozio riapre il 2 settembre.", True),
        ("nl", "Wegens verbouwing zijn wij even dicht.", True),
        ("en", "The workshop is closed on Sundays and Mondays.", False),
        ("en", "If the road is closed in winter or December, ring us.", False),
        ("en", "The mill closed in March 1987, and we moved in.", False),
        ("en", "Our April sale has something for everyone.", False),
    ],
)
def test_a_closure_in_the_home_page_s_text_is_a_notice(lang, text, is_notice):
    found = company(f"<p>{text}</p>", lang, path="", title="Larch Cycles").get("notices", [])
    assert [notice["text"] for notice in found] == [text] * is_notice
