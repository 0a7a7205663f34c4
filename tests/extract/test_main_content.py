import random

import pytest

from support.html import extracted

MENU = "<div class='menu'>" + "".join(f"<p><a href='/{n}'>Aisle {n}</a></p>" for n in range(20))
AROUND = (
    "<div class='cookie-banner'><p>We use cookies to measure visits. Choose what you allow.</p>"
    "<button>Accept</button></div><footer><p>© Larch Cycles. All rights reserved.</p></footer>"
)


def prose(count):
    return "".join(
        f"<p>On day {day} we rode over the pass in the rain, and mended two spokes by the lake. "
        f"The frame carried {day + 20} kilos without a creak, and the brakes held all the way.</p>"
        for day in range(count)
    )


def main_content(body, path):
    html = f"<title>Larch</title><body>{MENU}</div><main>{body}</main>{AROUND}"
    return extracted(html, f"https://larch.example{path}")["markdown"]


def test_a_product_keeps_its_price_and_table_and_loses_the_shop_around_it():
    table = "<table><tr><th>Size<th>Reach<tr><td>S<td>370 mm</table>"
    related = "".join(
        f"<div class=card><a href=/p/{n}><p>Saddle {n}</p></a></div>" for n in range(6)
    )
    body = f"<h1>Tourer</h1><p>€840</p>{prose(5)}{table}<div class=related>{related}</div>"
    text = main_content(body, "/products/tourer")
    assert all(kept in text for kept in ("# Tourer", "€840", "day 4", "370 mm"))
    assert not any(lost in text for lost in ("Aisle", "Saddle", "cookies", "rights"))


def test_a_manual_keeps_its_code_and_headings():
    body = f"<h1>Fitting</h1>{prose(4)}<h2>Torque</h2><pre>tighten(5)</pre>{prose(2)}"
    assert "## Torque\n\n```\ntighten(5)\n```" in main_content(body, "/docs/fitting")


def test_a_contact_page_keeps_its_shortest_lines():
    body = f"<h1>Contact</h1>{prose(5)}<div><p>4 Mill Lane</p><p>Mon–Fri</p></div>"
    assert "4 Mill Lane\n\nMon–Fri" in main_content(body, "/contact")


def test_any_tag_soup_is_read():
    tags = "div p h1 h3 li ol table tr td a span pre details summary button nav br dt sup style"
    pieces = [f"<{end}{tag}>" for tag in tags.split() for end in ("", "", "/")]
    pieces += ["Why?", "FAQ", " ", "€5", "x", "<p hidden>", "<b style='color:#fff'>", "a{b:c}"] * 5
    chance = random.Random(4)
    for _ in range(60):
        soup = "".join(chance.choices(pieces, k=chance.randrange(1, 80)))
        assert "Opening" in extracted(f"<h1>Opening</h1>{soup}")["markdown"], soup


@pytest.mark.parametrize("tag", ["aside", "header", "footer"])
def test_a_short_article_is_read_wherever_the_theme_puts_it(tag):
    text = "<p>Wipe the chain dry after each ride, and oil every link.</p>" * 3
    html = f"<body><nav><a href='/'>Home</a></nav><{tag}><h1>Care</h1>{text}</{tag}><p>Top</p>"
    markdown = extracted(html)["markdown"]
    assert "every link" in markdown and "Home" not in markdown
