"""Rows that give the lengths, sizes or seasons of one offer, and titles that name nothing."""

import pytest

from agentlayer.knowledge.build import build_knowledge
from support.html import page
from support.offers import NOW, claims_of, knowledge_of, offers, prices


def listed(body, path="/prices", title="Prices"):
    return prices({path: page(title, body)})


def rows(*lines):
    return "<ul>" + "".join(f"<li>{line}</li>" for line in lines) + "</ul>"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("90 minute session", "120 minute session"),
        ("2 joueurs", "4 joueurs"),
        ("6” round", "8” round"),
        ("Up to 4 crates", "5 to 9 crates"),
        ("10 hlö", "15 hlö"),
        ("Monday to Thursday", "Friday to Sunday"),
        ("Mon-Fri, 7:30am to 6pm", "Sat-Sun, 9am to 1pm"),
    ],
)
def test_rows_that_only_measure_are_the_prices_of_their_heading(first, second):
    body = "<h2>Boat shed</h2>" + rows(f"{first}: £30", f"{second}: £45")
    assert listed(body) == [("Boat shed", f"30.00 GBP ({first})", f"45.00 GBP ({second})")]


def test_a_count_among_other_dishes_is_a_name():
    body = "<h2>Starters</h2>" + rows("6 oysters £14", "Crab toast £9", "Pea soup £6")
    assert [name for name, _ in listed(body)] == ["6 oysters", "Crab toast", "Pea soup"]


def test_a_services_page_keeps_every_length_as_a_price_of_its_own():
    card = "<div><h3>{} Minute Session</h3><p class='price'>${}</p></div>"
    body = f"<h2>Session options</h2><div>{card.format(60, 80)}{card.format(90, 110)}</div>"
    assert listed(body, "/services/reflexology", "Reflexology") == [
        ("Reflexology", "80.00 USD (60 Minute Session)", "110.00 USD (90 Minute Session)")
    ]


def test_one_treatment_in_two_lengths_is_one_offer():
    body = rows("Physiotherapy 30 min £40", "Physiotherapy 60 min £70", "Taping 15 min £12")
    assert listed(body) == [
        ("Physiotherapy", "40.00 GBP (30 min)", "70.00 GBP (60 min)"),
        ("Taping 15 min", "12.00 GBP"),
    ]


def test_rows_that_every_card_repeats_are_its_prices():
    card = "<div><div>{}</div><div><p>Saloon £{}</p><p>Van £{}</p></div></div>"
    washes = [("Quick Wash", 10, 15), ("Full Valet", 40, 55), ("Ceramic Coat", 200, 260)]
    body = "<div>" + "".join(card.format(*wash) for wash in washes) + "</div>"
    assert listed(body) == [
        (name, f"{saloon}.00 GBP (Saloon)", f"{van}.00 GBP (Van)") for name, saloon, van in washes
    ]


def test_a_ticket_that_recurs_joins_the_others_under_its_heading():
    tour = "<h2>{}</h2><p>Adults £{}</p><p>Children £4</p><p>Household £{}</p>"
    found = listed(tour.format("Tower Tour", 9, 22) + tour.format("Crypt Tour", 7, 18))
    assert [(offer[0], offer[-1]) for offer in found] == [
        ("Tower Tour", "22.00 GBP (Household)"),
        ("Crypt Tour", "18.00 GBP (Household)"),
    ]


def test_a_caption_names_its_table():
    table = "<table><caption>{}</caption><tr><th>Span<th>Price<tr><td>30 min<td>£{}"
    table += "<tr><td>60 min<td>£{}</table>"
    found = listed(table.format("Foot rub", 20, 35) + table.format("Back rub", 25, 45))
    assert [offer[:2] for offer in found] == [
        ("Foot rub", "20.00 GBP (30 min)"),
        ("Back rub", "25.00 GBP (30 min)"),
    ]


def test_a_title_that_each_card_repeats_is_no_name():
    card = "<div><h3>{}</h3><p>A day out.</p><h3>On the way</h3><p>Seals</p><p>£{}</p></div>"
    body = f"<div>{card.format('Island Trip', 40)}{card.format('Cave Trip', 25)}</div>"
    assert listed(body) == [("Island Trip", "40.00 GBP"), ("Cave Trip", "25.00 GBP")]


def test_a_label_of_a_fee_gives_way_to_its_heading():
    part = "<h2>{}</h2><p>Filing fee: £{}</p>"
    found = listed(part.format("Trade marks", 300) + part.format("Designs", 150))
    assert [name for name, _ in found] == ["Trade marks", "Designs"]


def test_a_price_above_its_title_is_not_named_by_a_flag():
    card = "<div>{}<p class='price'>£{}</p><h3>{}</h3></div>"
    body = card.format("", 5, "Sketch") + card.format("<span>Our pick</span>", 9, "Portrait")
    assert listed(f"<div>{body}</div>") == [("Sketch", "5.00 GBP"), ("Portrait", "9.00 GBP")]


def test_a_title_may_run_into_its_price():
    body = "<h3>Refresher course for £200</h3><h3>Full course for £900</h3>"
    assert listed(body) == [("Refresher course", "200.00 GBP"), ("Full course", "900.00 GBP")]


def test_the_words_after_each_amount_are_its_condition():
    body = "<h2>Hall hire</h2><p>£12 – before noon</p><p>£18 – after dark</p>"
    assert listed(body) == [("Hall hire", "12.00 GBP (before noon)", "18.00 GBP (after dark)")]


@pytest.mark.parametrize("name", ["Gift basket", "Round with cart", "Trim (under 12)", "Superior"])
def test_a_name_may_hold_a_word_that_elsewhere_makes_no_price(name):
    assert (name, "14.00 GBP") in listed(rows("Day pass £9", f"{name} £14", "Locker £2"))


def test_extras_to_choose_are_offers_and_say_so():
    extras = rows("Oven +£20", "Fridge +£15", "Balcony +£10")
    assert listed(f"<h2>Add-ons</h2>{extras}")[0] == ("Oven", "20.00 GBP (add-on)")
    assert listed(f"<h2>Surcharges</h2>{extras}") == []


def test_a_dash_for_the_cents_is_a_price_in_the_local_currency():
    body = rows("Klipp 450,-", "Farge 1100,-", "Striper 1.300,-")
    found = prices({"/frisor": page("Frisør", body)}, country="NO")
    assert [price for _, price in found] == ["450.00 NOK", "1100.00 NOK", "1300.00 NOK"]


def test_a_list_in_a_header_that_is_never_closed_is_read():
    table = "".join(f"<tr><td>Window frame no. {n}, oiled<td>£{n}" for n in range(10, 50))
    html = f"<title>Prices</title><header><a href='/'>Larch</a><table>{table}</table>"
    assert len(prices({"/prices": html})) == 40


def test_one_name_in_two_seasons_lists_is_one_offer():
    part = "<h2>{} prices</h2><ul><li>Loft £{}<li>Barn £{}</ul>"
    found = listed(part.format("Summer", 90, 120) + part.format("Winter", 60, 80))
    assert found[0] == ("Loft", "90.00 GBP (Summer prices)", "60.00 GBP (Winter prices)")


def test_a_tiles_name_follows_its_tag_and_loses_its_emoji():
    tile = "<p><span>Trousers</span> <span class='name'>{}</span> <span>£{}</span></p>"
    found = listed(tile.format("🌿 Pia linen", 90) + tile.format("Ada wool", 120))
    assert [name for name, _ in found] == ["Pia linen", "Ada wool"]


def test_a_menu_may_stand_in_asides_with_bare_numbers():
    dish = "<aside><h5><span>{}</span><span class='menu-price'>{}</span></h5></aside>"
    body = dish.format("Muffin", "2.10") + dish.format("Scone", "2.45")
    assert listed(body, "/menu", "Menu") == [("Muffin", "2.10 USD"), ("Scone", "2.45 USD")]


def test_a_note_on_the_list_yields_to_a_rows_own_count():
    body = "<p>Our rates are per person</p>" + rows("Twin: £40", "Suite: £150 for 3 adults")
    assert listed(body) == [
        ("Twin", "40.00 GBP per person"),
        ("Suite", "150.00 GBP (for 3 adults)"),
    ]


def test_a_logo_that_is_a_heading_is_not_the_products_name():
    logo = "<title>Larch</title><header><h1><a href='/'>Larch</a></h1></header>"
    html = f"{logo}<h1>Brass bell</h1><p class='price'>£9</p><button>Add to cart</button>"
    assert prices({"/products/p1": html}) == [("Brass bell", "9.00 GBP")]


def test_a_tables_corner_names_what_its_columns_count():
    table = "<table><tr><th>Cat sitting<th>1 cat<th>2 cats<tr><th>Per day<td>£12<td>£15</table>"
    assert listed(table) == [
        ("Cat sitting", "12.00 GBP per day (1 cat)", "15.00 GBP per day (2 cats)")
    ]


def test_a_remark_in_brackets_does_not_spoil_a_title():
    title = "Forest school (all day, with lunch and a snack, from March on)"
    found = listed(f"<h2>{title}</h2>" + rows("2 days: £70", "3 days: £95"))
    assert found == [(title, "70.00 GBP (2 days)", "95.00 GBP (3 days)")]
    plans = "<h3>{}</h3><h4>(twice a week)</h4><p>£{}</p>"
    found = listed(plans.format("Minnows", 40) + plans.format("Otters", 48))
    assert [name for name, *_ in found] == ["Minnows", "Otters"]


def test_lengths_of_time_take_even_a_heading_about_prices():
    cells = (("Open studio", 15), ("1 hour", 40), ("2 hours", 70), ("3 hours", 95))
    table = "".join(f"<tr><td>{name}<td>${amount}" for name, amount in cells)
    found = listed(f"<h2>Monthly tuition</h2><table>{table}</table>")
    assert [(name, len(own)) for name, *own in found] == [
        ("Open studio", 1),
        ("Monthly tuition", 3),
    ]


def test_a_plain_line_tells_apart_two_lists_with_the_same_names():
    lines = ["Indoor courts", "Singles match £9", "Doubles match £14"]
    lines += ["Grass courts", "Singles match £12", "Doubles match £18"]
    found = listed("".join(f"<p>{line}</p>" for line in lines))
    amounts = [price[:5].rstrip() for _, *own in found for price in own]
    assert sorted(amounts) == ["12.00", "14.00", "18.00", "9.00"]


def test_a_row_of_buttons_gives_an_offer_each():
    button = "<a class='button'>{} <strong>${}</strong></a> "
    trips = (("Harbour tour", 40), ("Seal watch", 65), ("Night sail", 90))
    found = listed("<div>" + "".join(button.format(*trip) for trip in trips) + "</div>")
    assert found == [(name, f"{amount}.00 USD") for name, amount in trips]


def test_what_each_further_guest_pays_is_not_the_price():
    trip = "<div><h3>{}</h3><p>Covers 2 guests, add $25/additional guest</p></div>"
    assert listed(trip.format("Harbour tour") + trip.format("Seal watch")) == []


def test_rows_under_the_next_heading_are_no_features_of_the_offer_above():
    body = "<div><h3>Shiatsu</h3>" + rows("30 minutes.....$40", "60 minutes.....$70")
    body += "<h3>Pilates</h3>" + rows("Mat class.....$15", "Private class.....$55") + "</div>"
    found = listed(body, "/studio", "Studio")
    assert [name for name, *_ in found] == ["Shiatsu", "Mat class", "Private class"]


def test_a_van_is_a_vehicle():
    found = listed(rows("Estate car £30", "Small van £40", "Long van £55"))
    assert [name for name, *_ in found] == ["Estate car", "Small van", "Long van"]


def test_a_heading_that_says_what_its_prices_are_of_is_a_name():
    found = listed("<h2>Lesson prices</h2>" + rows("1 hour: £32", "5 hours: £150"))
    assert found == [("Lesson prices", "32.00 GBP (1 hour)", "150.00 GBP (5 hours)")]


def test_the_only_item_below_a_title_is_its_price():
    body = "<h3>Jam</h3>" + rows("£5 the jar") + "<h3>Honey</h3>" + rows("£8 the jar")
    assert [name for name, *_ in listed(body)] == ["Jam", "Honey"]


def test_links_that_css_stacks_are_the_rows_of_a_list():
    link = "<a href='/{0}'><span><b>{0}</b><small>by hand</small></span> <span>from £{1}</span></a>"
    body = "<div>" + link.format("Polishing", 70) + link.format("Waxing", 45) + "</div>"
    assert listed(body) == [("Polishing", "from 70.00 GBP"), ("Waxing", "from 45.00 GBP")]


def test_a_headings_second_line_is_no_name_by_itself():
    card = "<div><h3>{}<br><span>Across the whole county</span></h3><p>From £{}</p></div>"
    found = offers(
        {"/": page("Larch", card.format("Deep clean", 200) + card.format("Oven clean", 75))}
    )
    assert [(o.type, o.name) for o in found] == [
        ("service", "Deep clean"),
        ("service", "Oven clean"),
    ]


def test_the_line_below_an_offers_worth_is_its_price():
    card = "<div><h3>{}</h3><p>Total package value: ${}</p><p>Launch week price: ${}</p></div>"
    body = card.format("Six weeks", 900, 600) + card.format("Full year", 4000, 2900)
    assert [own[0][:3] for _, *own in listed(body)] == ["600", "290"]


def test_april_is_no_interest_rate():
    table = "<table><tr><th>Room<th>Low season (Nov-Mar)<th>High season (Apr-Oct)"
    table += "<tr><td>Garden room<td>£70<td>£95<tr><td>Loft<td>£80<td>£110</table>"
    assert [len(own) for _, *own in listed(table)] == [2, 2]


def test_an_offer_stays_in_its_list_when_its_wording_changes():
    cards = "<div><h3>Bouquet</h3><p>{}</p></div><div><h3>Wreath</h3><p>£60</p></div>"
    earlier = knowledge_of({"/": page("Larch", cards.format("£30"))})
    claims = claims_of({"/": page("Larch", cards.format("From £30"))})
    later = build_knowledge(claims, {claim.url: NOW for claim in claims}, earlier.keys)
    assert [offer.key for offer in later.of_type("product")] == [
        "product/bouquet",
        "product/wreath",
    ]
