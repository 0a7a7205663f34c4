"""What a visitor sees, where the order or the letters of the source say otherwise."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentlayer.core.page import Page
from agentlayer.extract.reading.markdown import markdown_of
from agentlayer.extract.reading.parse import parse
from support.html import PROSE, page


def document(body, css=""):
    html = page("Frames", body, f"<style>{css}</style>")
    return parse(Page("https://larch.example/frames", html.encode()))


def lines(body, css=""):
    return [block.text for block in document(body, css).blocks[1:]]


def markdown(body, css=""):
    parsed = document(body, css)
    return markdown_of(parsed.blocks[1:], parsed)


def masked(text):
    return bytes([0x5A, *(byte ^ 0x5A for byte in text.encode())]).hex()


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("<p>€ 47\n <sup>95</sup></p>", "€ 47.95"),
        ("<p><sup>$</sup>47<sup> 95</sup></p>", "$47.95"),
        ("<p><b>47 </b><sup>,95</sup> €</p>", "47,95 €"),
        ("<p>1.299<sup>95 €</sup></p>", "1.299,95 €"),
        ("<p>$1,299<small>95</small></p>", "$1,299.95"),
        ('<p>£47<span style="vertical-align:super">95</span></p>', "£47.95"),
        ('<p class="price"><span>47</span> <span class="price-cents">95</span></p>', "47.95"),
        ('<div><div>€47</div><div class="fraction">95</div></div>', "€47.95"),
        ("<p>€47.50<sup>12</sup></p>", "€47.50¹²"),
        ('<p>€47<sup><a href="#n">12</a></sup></p>', "€47¹²"),
        ("<p>€47 <small>12 months</small></p>", "€47 12 months"),
        ("<p>Tested to 10<sup>12</sup> cycles</p>", "Tested to 10¹² cycles"),
    ],
)
def test_raised_digits_are_cents_only_in_a_price(body, text):
    assert lines(body) == [text]


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("<div>Within <shop-value>30</shop-value> days</div>", "Within 30 days"),
        ("<p><x-a>30</x-a> <x-b><x-c>days</x-c></x-b></p>", "30 days"),
        ("<div><x-a>30</x-a> <span>days</span></div>", "30 days"),
        ("<p>Within <button>30</button> days</p>", "Within 30 days"),
        ('<div>Within <div style="display:inline">30</div> days</div>', "Within 30 days"),
        ("<p><ruby>返品<rp>(</rp><rt>へんぴん</rt><rp>)</rp></ruby>は可</p>", "返品は可"),
        ("<p><ruby><rb>返<rt>へん<rb>品<rt>ぴん</ruby>は可</p>", "返品は可"),
        (
            "<p>Take <math><mfrac><mi>a</mi><msup><mi>d</mi><mn>3</mn></msup></mfrac></math>.</p>",
            "Take a/(d^3).",
        ),
        (
            '<p>Take <span class="katex"><span class="katex-mathml"><math><mi>d</mi>'
            '<annotation encoding="application/x-tex">d^3</annotation></math></span>'
            '<span class="katex-html" aria-hidden="true">d3</span></span> mm</p>',
            "Take d^3 mm",
        ),
        (
            '<p>Take <span class="MathJax_Preview">d3</span>'
            '<script type="math/tex">d^3</script>.</p>',
            "Take d^3.",
        ),
        (
            f'<pre>npm i <a data-cfemail="{masked("kit@2.4")}">[email]</a></pre>',
            "npm i kit@2.4",
        ),
        ('<p><span data-to-value="850">0</span>+ frames</p>', "850+ frames"),
        ('<p class="counter" data-count="12"><b>0%</b> lighter</p>', "12% lighter"),
        ('<p><span class="num" data-val="40">0</span> frames</p>', "40 frames"),
        ('<p><span data-max="40">0</span> frames</p>', "0 frames"),
        ('<p><span class="odometer">0</span> frames</p>', "frames"),
        ('<p><span data-target="#more">0</span> grams</p>', "0 grams"),
    ],
)
def test_a_sentence_stays_whole(body, text):
    assert lines(body) == [text]


def test_cards_made_of_unknown_elements_stay_apart():
    card = "<shop-card><card-name>{}</card-name><card-price>€9</card-price></shop-card>"
    assert lines(card.format("Bell") + card.format("Pump")) == ["Bell", "€9", "Pump", "€9"]


def test_text_struck_by_a_rule_or_as_a_whole_is_marked():
    body = '<p><span class="a">€64</span> €52</p><p style="text-decoration:line-through">€70</p>'
    assert markdown(body, ".a{text-decoration:line-through}") == "~~€64~~ €52\n\n~~€70~~"


TABS = {
    "ARIA": (
        '<div role="tablist"><button role="tab" aria-controls="b">Ireland</button>'
        '<button role="tab" aria-controls="a">Norway</button></div>',
        '<div id="b">{}</div><div id="a" hidden>{}</div>',
    ),
    "Bootstrap": (
        '<ul><li><a data-toggle="tab" href="#a">Ireland</a></li>'
        '<li><a data-toggle="tab" href="#b">Norway</a></li></ul>',
        '<div><div id="a">{}</div><div id="b">{}</div></div>',
    ),
    "by order": (
        '<ul role="tablist"><li role="tab">Ireland</li><li role="tab">Norway</li></ul>',
        '<div><div role="tabpanel">{}</div><div role="tabpanel" hidden>{}</div></div>',
    ),
    "by script": (
        '<div><button class="tablinks">Ireland</button>'
        '<button class="tablinks">Norway</button></div>',
        '<div class="tabcontent">{}</div><div class="tabcontent" style="display:none">{}</div>',
    ),
    "with copies for small screens": (
        '<div class="tabs"><div role="tab" aria-controls="a">Ireland</div>'
        '<div role="tab" aria-controls="b">Norway</div></div>',
        '<div><div role="tab">Ireland</div><div id="a" role="tabpanel">{}</div>'
        '<div role="tab">Norway</div><div id="b" role="tabpanel">{}</div></div>',
    ),
}


@pytest.mark.parametrize("kind", TABS)
def test_a_tab_heads_its_own_panel_and_nothing_else(kind):
    strip, panels = TABS[kind]
    panels = panels.format("<h2>Post</h2><p>2 days</p>", "<p>9 days</p>")
    blocks = document(f"<h2>Delivery</h2><div>{strip}{panels}</div><p>Ask us.</p>").blocks[2:]
    assert [(block.text, block.trail[2:]) for block in blocks] == [
        ("Ireland", ()),
        ("Post", ("Ireland",)),
        ("2 days", ("Ireland", "Post")),
        ("Norway", ()),
        ("9 days", ("Norway",)),
        ("Ask us.", ()),
    ]


def test_a_table_of_contents_is_no_strip_of_tabs():
    body = '<ul class="tabs"><li><a href="#a">A</a></li><li><a href="#b">B</a></li></ul>'
    assert lines(body + '<p id="a">One</p><p id="b">Two</p>') == ["A", "B", "One", "Two"]


ICONS = [
    ('<i class="fa fa-times"></i>', '<i class="fa fa-check"></i>'),
    ('<svg class="lucide lucide-x"></svg>', '<svg class="lucide lucide-circle-check"></svg>'),
    ('<svg><use href="/s.svg#icon-cross"/></svg>', '<svg><use href="/s.svg#icon-tick"/></svg>'),
    ('<img src="/i/no.png">', '<img src="/i/yes.png">'),
    ('<i class="material-icons">close</i>', '<i class="material-icons">done</i>'),
    ('<input type="checkbox" disabled>', '<input type="checkbox" disabled checked>'),
    ('<svg><path d="M6 18L18 6M6 6l12 12"/></svg>', '<svg><path d="M5 13l4 4L19 7"/></svg>'),
]


@pytest.mark.parametrize(("no", "yes"), ICONS)
def test_ticks_and_crosses_are_read(no, yes):
    table = f"<table><tr><td><th>Solo<th>Crew<tr><td>Fitting<td>{no}<td><b>{yes}</b></table>"
    assert lines(table) == ["Solo | Crew\nFitting | ✗ | ✓"]
    grid = f"<div><div>Fitting</div><div>{no}</div><div>{yes}</div></div>"
    assert lines(grid) == ["Fitting", "✗", "✓"]
    listed = (
        f"<ul><li>{yes} Parts<li>{no}<p>Fitting</p><li>Paint {no}</ul><button>{no} Shut</button>"
    )
    assert lines(listed) == ["Parts", "✗ Fitting", "Paint ✗", "Shut"]


def test_the_cross_that_closes_a_panel_is_no_mark():
    assert lines('<div><i class="icon-close"></i><p>Free fitting</p></div>') == ["Free fitting"]


def test_a_labelled_icon_is_its_cells_value():
    cells = '<td><svg><title>Nein</title></svg><td><img alt="Ja"><td class="yes"><td>'
    table = f'<table><tr><th>A<th>B<th>C<th>D<th>E<tr><td><img alt="A bell">{cells}</table>'
    assert document(table).blocks[1].rows[1] == ("", "Nein", "Ja", "✓", "")


@pytest.mark.parametrize(
    "body",
    [
        '<div role="dialog"><p>We store cookies.</p><button>Accept all</button></div>',
        '<div class="fixed bottom-0">Wir nutzen Cookies. <a href="#">Einverstanden</a></div>',
        '<div class="cookie-bar">This site uses cookies. <span class="btn">OK</span></div>',
        '<div class="cookie-banner"><p>This site uses cookies.</p></div>',
        '<div id="onetrust-consent-sdk"><h2>Your choices</h2></div>',
        '<dialog><h2>10% off</h2><input type="email"><button>Join</button></dialog>',
        '<div class="popup"><p>Get our newsletter</p></div>',
    ],
)
def test_consent_and_newsletter_dialogs_are_left_out(body):
    assert len(lines(PROSE + body)) == 1


@pytest.mark.parametrize(
    "body",
    [
        '<div role="dialog"><p>Closed until May.</p><button>OK</button></div>',
        '<div class="cookie-box"><p>Six oat cookies, €4</p><button>Add to cart</button></div>',
        '<div role="dialog"><p>Six oat cookies, €4</p></div>',
        '<div class="cookie-policy"><p>We set two cookies.</p></div>',
        '<div style="background:url(a) fixed"><p>Since 1991</p><input type="email"></div>',
        '<div class="consent-form"><p>I consent to treatment.</p><button>Agree</button></div>',
        '<div class="newsletter"><p>Our newsletter</p><input type="email"></div>',
    ],
)
def test_other_dialogs_and_boxes_are_kept(body):
    assert len(lines(PROSE + body)) > 1


def test_a_long_note_across_a_table_is_written_once():
    note = "All of these prices include the parts, the labour and the tax."
    rows = f"<tr><th>A<th>B<th>C<tr><td>1<td colspan=2>Free<tr><td colspan=3>{note}"
    assert markdown(f"<table>{rows}</table>").endswith(f"| 1 | Free | Free |\n| {note} |  |  |")


@pytest.mark.parametrize("cells", [1, 100])
def test_spanning_cannot_multiply_a_table(cells):
    wide = f"<td colspan={100 // cells} rowspan=300>{'Oak and elm. ' * 40}" * cells
    body = f"<table><tr><th>Wood<th>Size<tr>{wide}<td>1{'<tr><td>2' * 299}</table>"
    assert "elm" in (text := markdown(body)) and len(text) < 12 * len(body)


def test_the_deepest_page_that_is_accepted_is_read():
    body = '<div class="a">' * 245 + '<p class="x">Hidden</p>Seen'
    assert lines(body, "main .x{display:none}") == ["Seen"]


PIECES = [
    *(
        "€",
        "47",
        " ",
        "95",
        "0",
        ",95",
        "Bell",
        "\x0b",
        "<br>",
        "<sup>",
        "</sup>",
        "<small>",
        "<a>",
    ),
    *("<div>", "</div>", "<p>", "<li>", "<span>", "</span>", "<x-y>", "</x-y>", "<code>", "<rt>"),
    *('<div class="cents">', '<span class="cents">', '<b class="counter">', "<b hidden>"),
    *("<table><tr><td>", "<td rowspan=3>", "<td colspan=2>", "<tr><td>", "</table>", "<math>"),
    *(icon for pair in ICONS[:2] for icon in pair),
    *(part.format("1", "<h2>2") for part in TABS["ARIA"]),
]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=25), min_size=10, max_size=10))
def test_any_jumble_gives_blocks_whose_ranges_lie_in_their_text(jumbles):
    for pieces in jumbles:
        parsed = document("".join(pieces))
        assert markdown_of(parsed.blocks, parsed).startswith("# Frames")
        for block in parsed.blocks:
            ranges = [(part.start, part.end) for part in (*block.spans, *block.cells)]
            assert all(0 <= start <= end <= len(block.text) for start, end in ranges)
