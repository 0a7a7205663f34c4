import random

import pytest

from agentlayer.core.page import Page
from agentlayer.extract.pipeline.interpret import interpret, interpret_alone
from agentlayer.extract.pipeline.site_context import learn_context
from agentlayer.extract.reading.packing import PackedDocument
from agentlayer.extract.reading.parse import parse
from support.company import site
from support.html import extracted, json_ld, page

HOME = "https://larch.example/"


def limits(body, title="Terms and conditions", path="terms", lang="en"):
    policies = extracted(page(title, body, lang=lang), HOME + path).get("policies", [])
    return [
        f"{policy['kind']} {x['kind']} {x['value']} {x['unit']} {x.get('condition', '')}".strip()
        for policy in policies
        for x in policy.get("limits", [])
    ]


def facts(body, field):
    html = page("Returns policy", body)
    claims = interpret_alone(Page(HOME + "returns", html.encode())).claims
    return {claim.part: claim.value for claim in claims if claim.field == field}


@pytest.mark.parametrize(
    ("lang", "sentence", "expected"),
    [
        (
            "en",
            "Return a bike within 30 days of delivery for a refund.",
            ["returns window 30 days"],
        ),
        ("en", "You have 60 days from delivery to return an order.", ["returns window 60 days"]),
        ("en", "We offer a 45-day money-back guarantee.", ["returns window 45 days"]),
        (
            "en",
            "Refunds reach your card in 5 working days.",
            ["returns refund_time 5 business_days"],
        ),
        ("en", "Returns carry a 15% restocking fee.", ["returns fee 15 percent"]),
        (
            "en",
            "Shipping is £4.95 for orders under £50, and free on orders over £50.",
            ["shipping fee 4.95 GBP for orders under £50", "shipping free_threshold 50 GBP"],
        ),
        ("en", "Spend US$75 or more to get free shipping.", ["shipping free_threshold 75 USD"]),
        ("en", "Delivery to Norway takes 8 days.", ["shipping delivery_time 8 days to Norway"]),
        ("en", "Most orders ship within 48 hours.", ["shipping dispatch_time 48 hours"]),
        (
            "en",
            "The warranty is 10 years for frames and 2 years for paint.",
            ["warranty duration 10 years for frames", "warranty duration 2 years for paint"],
        ),
        ("en", "To cancel, please give us 24 hours' notice.", ["cancellation notice 24 hours"]),
        ("en", "Missed appointments are charged €40.", ["cancellation fee 40 EUR"]),
        ("en", "A 25% deposit secures your frame.", ["payment deposit 25 percent"]),
        ("en", "Gift cards are valid for twelve months.", ["terms validity 12 months"]),
        ("de", "Die Widerrufsfrist beträgt vierzehn Tage.", ["returns window 14 days"]),
        ("de", "Versandkostenfrei ab 49 € Bestellwert.", ["shipping free_threshold 49 EUR"]),
        ("de", "Die Versandkosten betragen 5,90 €.", ["shipping fee 5.9 EUR"]),
        ("fr", "Livraison offerte dès 60 € d'achat.", ["shipping free_threshold 60 EUR"]),
        ("fr", "Vous avez 14 jours pour retourner un article.", ["returns window 14 days"]),
        ("es", "Envío gratis a partir de 30 €.", ["shipping free_threshold 30 EUR"]),
        (
            "it",
            "La consegna avviene in 3 giorni lavorativi.",
            ["shipping delivery_time 3 business_days"],
        ),
        ("pt", "Os quadros têm garantia de três anos.", ["warranty duration 3 years"]),
        ("nl", "Je hebt 30 dagen bedenktijd.", ["returns window 30 days"]),
        (
            "de",
            "Wir haben Ihnen alles samt Lieferkosten binnen 14 Tagen ab dem Tag zurückzuzahlen.",
            ["returns refund_time 14 days"],
        ),
        (
            "en",
            "We reimburse all payments and the costs of delivery within 14 days.",
            ["returns refund_time 14 days"],
        ),
        ("de", "Lieferung 3 Tage nach Zahlungseingang.", ["shipping delivery_time 3 days"]),
        ("fr", "Un colis payé avant 14h est expédié le jour même.", []),
        ("en", "A plan can be refunded within 30 days.", ["returns window 30 days"]),
        ("en", "You will get a refund within 5 days.", ["returns refund_time 5 days"]),
        ("en", "Delivery takes about a week.", ["shipping delivery_time 1 weeks"]),
        ("en", "Delivery takes a day or two.", []),
        ("en", "We deliver twice a week.", []),
        ("en", "You get our report within 24 hours.", []),
        ("en", "Report any damage within 24 hours.", ["returns report_window 24 hours"]),
        (
            "de",
            "Ab 50 € Bestellwert liefern wir Ihnen alle unsere Tees und Kannen versandkostenfrei.",
            ["shipping free_threshold 50 EUR"],
        ),
        ("de", "Bei Nachnahme fällt eine Gebühr von 6 € an.", ["payment fee 6 EUR Nachnahme"]),
        ("en", "Delivery is £5. Returns are free for sale items.", ["shipping fee 5 GBP"]),
        ("en", "Noise cancelling for 40 hours.", []),
        ("en", "Summer sale with up to 30% off everything.", []),
        ("en", "Please arrive 1 hour early.", []),
        ("en", "Cakes must be ordered 72 hours ahead.", ["terms booking_notice 72 hours"]),
        ("en", "We inspect the site with 14 days' notice.", []),
        ("en", "Gift sets from £55 with free delivery.", []),
        ("en", "Our warranty comes from a firm with 20 years' experience.", []),
        ("en", "There is a two-night minimum.", ["terms minimum_term 2 days"]),
        ("en", "It is $49 a month, and you can cancel anytime.", []),
        ("en", "If the fault returns within 90 days, we mend it for free.", []),
        ("en", "Minimum stay 3 nights, maximum 3 weeks.", ["terms minimum_term 3 days"]),
        ("en", "Hire needs a £100 deposit, and a boat is £150.", ["payment deposit 100 GBP"]),
        ("en", "The course is delivered over 6 weeks.", []),
        ("en", "A trial lesson lasts 1 hour.", []),
        ("en", "A return journey is £45.", []),
        ("en", "If we cancel, we tell you 3 hours before.", []),
        ("en", "Cancel an order within 14 days of receiving it.", ["returns window 14 days"]),
        ("en", "Memberships run for a minimum of 6 months.", ["terms minimum_term 6 months"]),
        ("en", "Parties have a 4-hour limit.", ["terms other 4 hours"]),
        ("ja", "返信は通常24時間以内です。", ["terms response_time 24 hours"]),
        ("en", "We stayed for 2 nights.", []),
        ("de", "Endreinigung: 60 €, Zimmer ab 90 €", ["payment surcharge 60 EUR Endreinigung"]),
        ("en", "You must finish the course within 6 months.", ["terms other 6 months"]),
        ("en", "Most riders return to the saddle within 2 weeks.", []),
        ("en", "Our delivery team has 20 years of experience.", []),
        ("en", "We answer delivery calls 7 days a week.", []),
        ("en", "The flask keeps tea hot for 12 hours.", []),
    ],
)
def test_a_limit_in_an_faq_has_its_policy_kind_and_condition(lang, sentence, expected):
    assert sorted(limits(f"<p>{sentence}</p>", "FAQ", "faq", lang)) == sorted(expected)


def test_a_question_or_a_row_says_what_a_bare_figure_is():
    answer = (
        "<details><summary>How long does delivery take?</summary><p>About 3 days.</p></details>"
    )
    assert limits(answer, "FAQ", "faq") == ["shipping delivery_time 3 days"]
    table = "<table><tr><th>Zone<th>Price<tr><td>Wales<td>£5<tr><td>Orkney<td>£12</table>"
    assert limits(table, "Delivery", "delivery") == [
        "shipping fee 5 GBP Wales",
        "shipping fee 12 GBP Orkney",
    ]


def test_a_column_says_which_amount_is_no_fee():
    table = "<table><tr><th><th>Cost<th>Free over<tr><td>Wales<td>£5<td>£50</table>"
    assert limits(table, "Delivery", "delivery") == [
        "shipping fee 5 GBP Wales",
        "shipping free_threshold 50 GBP Wales",
    ]


@pytest.mark.parametrize(
    ("category", "expected"),
    [("FiniteReturnWindow", ["returns window 30 days"]), ("NotPermitted", [])],
)
def test_a_return_window_comes_from_markup_too(category, expected):
    policy = {
        "returnPolicyCategory": f"https://schema.org/MerchantReturn{category}",
        "merchantReturnDays": 30,
    }
    shop = json_ld({"@type": "OnlineStore", "hasMerchantReturnPolicy": policy})
    assert limits(shop, "Frames", "frames") == expected


def test_a_page_is_no_policy_for_one_word_of_its_name():
    html = page("Parser return codes", "<p>The callback must return one of these constants.</p>")
    assert not extracted(html, HOME + "codes").get("policies")


def test_a_policy_keeps_a_figure_of_no_known_kind():
    assert limits("<p>Bicycles left for 90 days are sold.</p>") == ["terms other 90 days"]


def test_a_changed_figure_is_the_same_fact():
    text = "<p>You may return unused tools within {} days of delivery.</p>"
    for field in ("limits", "keyPoints"):
        before, after = (facts(text.format(n), field) for n in ("30", "fourteen (14)"))
        assert before.keys() == after.keys()
        assert before != after


def test_the_order_of_paragraphs_changes_no_fact():
    goods = ["Lamps", "Bells", "Racks", "Tyres", "Locks", "Pumps", "Seats", "Forks"]
    paragraphs = [f"<p>{g} can be returned within {n + 9} days.</p>" for n, g in enumerate(goods)]
    expected = [facts("".join(paragraphs), field) for field in ("limits", "keyPoints")]
    assert len(expected[0]) == len(goods)
    lots = random.Random(1)
    for _ in range(5):
        lots.shuffle(paragraphs)
        assert [facts("".join(paragraphs), f) for f in ("limits", "keyPoints")] == expected


def test_archived_terms_are_not_current():
    term = "<p>Invoices are due within 30 days.</p>"
    assert limits(term) == ["payment payment_due 30 days"]
    assert limits("<p>This version is archived.</p>" + term) == []
    urls = [f"{HOME}legal/terms/v{version}/" for version in (9, 10)]
    documents = [parse(Page(url, page("Terms of sale", term).encode())) for url in urls]
    context = learn_context(HOME, [PackedDocument.of(document) for document in documents])
    read = [{claim.field for claim in interpret(d, context).claims} for d in documents]
    assert ["limits" in fields for fields in read] == [False, True]


def test_the_time_to_send_goods_back_is_not_the_window():
    body = (
        "<p>Sie können den Vertrag binnen dreißig Tagen widerrufen.</p><p>Die Waren sind binnen "
        "vierzehn Tagen, nachdem Sie uns über den Widerruf informiert haben, zurückzusenden.</p>"
    )
    assert limits(body, "Widerrufsbelehrung", "widerruf", "de") == [
        "returns window 30 days",
        "returns other 14 days",
    ]


@pytest.mark.parametrize(
    "sentence",
    [
        "Allow 2 days for the tracking information to appear.",
        "The post office holds parcels for 2 days.",
        "We keep uncollected orders for 2 days.",
        "An order can be changed within 2 days.",
        "Write to us if delivery takes more than 2 days.",
    ],
)
def test_not_every_wait_on_a_shipping_page_is_the_delivery_time(sentence):
    assert limits(f"<p>{sentence}</p>", "Delivery", "delivery") == ["shipping other 2 days"]


@pytest.mark.parametrize(
    ("policy", "sentence"),
    [
        ("returns", "It can take 5 days for your return to reach us."),
        ("returns", "Exchanges are processed within 3 days."),
        ("warranty", "Warranty repairs are completed within 14 days."),
        ("warranty", "Please register your warranty within 30 days."),
        ("cancellation", "Cancel early and receive a 90% refund."),
        ("shipping", "Heavy items cost £3 extra."),
    ],
)
def test_a_figure_beside_a_cue_may_be_no_limit_of_that_kind(policy, sentence):
    (found,) = limits(f"<p>{sentence}</p>", f"{policy} policy", policy)
    assert found.startswith(f"{policy} other")


def test_markup_gives_a_shop_s_return_terms():
    terms = {
        "returnPolicyCategory": "https://schema.org/MerchantReturnUnlimitedWindow",
        "returnShippingFeesAmount": {"value": 4.5, "currency": "EUR"},
    }
    shop = json_ld({"@type": "OnlineStore", "hasMerchantReturnPolicy": terms})
    (policy,) = extracted(page("Frames", shop), HOME + "frames")["policies"]
    assert policy["keyPoints"] == ["Returns are accepted at any time."]
    assert limits(shop, "Frames", "frames") == ["returns fee 4.5 EUR return shipping"]


@pytest.mark.parametrize(
    "body",
    [
        "<p>If you cancel:</p><ul><li>More than 30 days before arrival: free<li>8-30 days before "
        "arrival: 75% is refunded<li>Less than 7 days before arrival: 90% is charged</ul>",
        "<p>Cancel for free more than 30 days before arrival. We refund 75% if you cancel 8-30 days"
        " before arrival. If you cancel less than 7 days before arrival, we charge 90%.</p>",
    ],
)
def test_each_tier_of_cancellation_keeps_its_time(body):
    assert sorted(found.lower() for found in limits(body)) == [
        "cancellation fee 90 percent less than 7 days before arrival",
        "cancellation notice 30 days",
        "cancellation refund 75 percent 8-30 days before arrival",
    ]


def test_a_table_of_tiers_is_known_by_the_line_above_it():
    body = (
        "<p>See our cancellation terms below.</p><table><tr><th>Before arrival<th>Refunded"
        "<tr><td>More than 1 month<td>80%<tr><td>Between 7 days and 30 days<td>25%</table>"
    )
    assert sorted(limits(body, "Rates", "rates")) == [
        "cancellation notice 1 months",
        "cancellation refund 25 percent Between 7 days and 30 days",
        "cancellation refund 80 percent More than 1 month",
    ]


def test_a_question_about_returns_bears_out_a_window():
    body = "<h2>Can I return a tool?</h2><p>You may return tools within 14 days.</p>"
    assert limits(body, "FAQ", "faq") == ["returns window 14 days"]


@pytest.mark.parametrize(("days", "is_disputed"), [(14, False), (30, False), (21, True)])
def test_another_page_disputes_a_policy_only_with_a_figure_that_it_lacks(days, is_disputed):
    policy = "<h2>By law</h2><p>Return it in 14 days.<h2>Our promise</h2><p>Return it in 30 days."
    known = site({"returns": policy, "faq": f"<p>Return an order within {days} days.</p>"})
    facts = known.by_key["policy/returns"].facts_of("limits")
    assert sorted(fact.value.value for fact in facts) == [14, 30]
    assert any(fact.rivals for fact in facts) == is_disputed


def test_a_sentence_on_every_product_s_page_is_one_limit():
    def body(name):
        marked = json_ld({"@type": "Product", "name": name, "offers": {"price": 9}})
        return f"{marked}<p>The {name} is new. It is dispatched within 3 days.</p>"

    known = site({f"products/{name}": body(name) for name in ("bell", "lamp", "rack")})
    (fact,) = known.by_key["policy/shipping"].facts_of("limits")
    assert str(fact.value) == "dispatch_time 3 days"


def test_tiers_in_one_sentence_keep_their_own_times():
    body = (
        "<p>Cancel up to 8 weeks before and pay nothing; we refund 50% between 8 and 4 weeks"
        " before; less than 4 weeks before, we refund all minus the 90% fee.</p>"
    )
    assert sorted(limits(body)) == [
        "cancellation fee 90 percent less than 4 weeks before",
        "cancellation notice 8 weeks",
        "cancellation refund 50 percent between 8 and 4 weeks before",
    ]


def test_a_manual_s_lifetimes_are_no_terms():
    body = "<p>A token is valid for 30 days.</p><pre>client.token()</pre>"
    assert limits(body, "Tokens", "tokens") == []


def test_a_row_is_quoted_under_its_heading_and_column():
    table = "<h2>Parcels</h2><table><tr><th>Zone<th>Cost<tr><td>Wales<td>£5</table>"
    (fact,) = site({"delivery": table}).by_key["policy/shipping"].facts_of("limits")
    assert fact.evidence[0].quote == "Wales | £5"
    assert fact.evidence[0].context.endswith("Parcels > Cost")


@pytest.mark.parametrize(
    ("lang", "sentence"),
    [
        ("en", "Students (18 years and up) get in with a valid student card."),
        ("en", "Drivers must have held a valid licence for 2 years."),
        ("en", "Your deposit will be returned within 7 days of departure."),
        ("en", "Garments are cleaned and returned within 48 hours."),
        ("en", "Repaired items are returned to you within 5 working days."),
        ("en", "Quotes are guaranteed for 14 days."),
        ("en", "Warranty claims are answered in 10 days."),
        ("en", "If you cancel, your data is removed within 30 days."),
        ("en", "We will give you 14 days notice before we terminate your account."),
        ("en", "We will fix defects within 14 days."),
        ("en", "We deduct £30 from the deposit for lost keys."),
        ("en", "The deposit holds your date for 14 days."),
        ("en", "Unpaid bookings will be cancelled within 48 hours."),
        ("en", "Shipping insurance covers up to $100."),
        ("en", "The remaining 70% is due after the deposit has been paid."),
        ("de", "Die Kaution wird innerhalb von 14 Tagen zurückgezahlt."),
        ("fr", "Report demandé plus de 15 jours avant : gratuit."),
    ],
)
def test_a_cue_in_another_sense_gives_no_kind(lang, sentence):
    assert {found.split()[1] for found in limits(f"<p>{sentence}</p>", lang=lang)} <= {"other"}


def test_general_terms_give_a_window_for_what_the_customer_may_return():
    assert limits("<p>You may return your bike within 30 days.</p>") == ["returns window 30 days"]


def test_half_of_a_compound_begins_no_condition():
    assert limits("<p>A 5-year warranty, on-site testing included.</p>") == [
        "warranty duration 5 years"
    ]
