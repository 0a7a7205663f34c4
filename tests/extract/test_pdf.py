import pytest

from agentlayer.core.page import Page
from agentlayer.extract.reading.parse import parse
from agentlayer.extract.reading.pdf_text import read_pdf
from support.installation import reasons
from support.origin import Reply
from support.pdf import drawn, pdf


def test_a_linked_pdf_is_read_and_a_broken_one_is_named(layer, serve):
    routes = {
        "/frames.pdf": Reply(pdf("Frames", "The tandem weighs 19 kg."), type="application/pdf"),
        "/torn.pdf": Reply(b"%PDF-1.4 and no more", type="application/pdf"),
    }
    snapshot = layer.analyse(serve(routes).url)
    assert "19 kg" in layer.get("search", q="tandem")["results"][0]["text"]
    assert reasons(snapshot) == {"/torn.pdf": "a broken PDF"}


def column(x, *lines, top=700):
    return [(x, top - 14 * number, line) for number, line in enumerate(lines) if line]


def by_rows(texts):
    return sorted(texts, key=lambda text: -text[1])


def lines_of(content, **options):
    return read_pdf(pdf(content, **options), 1).pages[0].split("\n")


NAMES = column(72, "Wheel truing", "Brake bleed", "New chain")
PRICES = column(220, "$14.00", "$32.00", "$21.00")
LISTED = ["Wheel truing $14.00", "Brake bleed $32.00", "New chain $21.00"]
LEFT = [
    "We take back any bicycle that has",
    "not been ridden, within thirty days",
    "of its delivery.",
]
RIGHT = ["Frames that were painted to order", "cannot be returned, unless they have", "a fault."]
TITLE = "The price list of the Larch Cycles workshop"
FOOTNOTE = "All of these prices include the parts and the tax."
LAYOUTS = {
    "prices drawn after all the names": (NAMES + PRICES, LISTED),
    "prices drawn first, from the bottom up": (PRICES[::-1] + NAMES, LISTED),
    "a title and a footnote across the table": (
        [*PRICES, (72, 658, FOOTNOTE), *NAMES, (72, 716, TITLE)],
        [TITLE, *LISTED, FOOTNOTE],
    ),
    "two price lists side by side": (
        by_rows(NAMES + PRICES + column(320, "Tea", "Cake") + column(480, "$2.00", "$3.50")),
        [*LISTED, "Tea $2.00", "Cake $3.50"],
    ),
    "an empty cell": (
        column(72, "", "Service", "Respray")
        + column(200, "Road", "$60", "")
        + column(300, "Tandem", "$90", "$400"),
        ["| Road | Tandem", "Service | $60 | $90", "Respray |  | $400"],
    ),
    "a figure before a price": (
        column(72, "Tube 700", "Tube 650") + column(220, "120.00", "110.00"),
        ["Tube 700 | 120.00", "Tube 650 | 110.00"],
    ),
    "opening hours": (
        column(72, "Monday", "Tuesday", "Sunday") + column(200, "closed", "9 to 5", "closed"),
        ["Monday closed", "Tuesday 9 to 5", "Sunday closed"],
    ),
    "columns of prose": (column(320, *RIGHT) + column(72, *LEFT), LEFT + RIGHT),
    "columns of prose drawn row by row": (
        by_rows(column(72, *LEFT) + column(320, *RIGHT)),
        LEFT + RIGHT,
    ),
    "bold by overprinting": (
        NAMES + PRICES + [(x + 0.4, y, text) for x, y, text in NAMES + PRICES],
        LISTED,
    ),
    "text off the page": ([*NAMES, *PRICES, (700, 700, "$9.00"), (72, -40, "Old prices")], LISTED),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_text_is_read_by_its_position(layout):
    texts, lines = LAYOUTS[layout]
    assert lines_of(drawn(*texts)) == lines


def test_what_the_crop_box_cuts_away_is_left_out():
    content = drawn(*NAMES, *PRICES, (72, 200, "Wheel truing $9.00"))
    assert lines_of(content, page_keys="/CropBox [0 421 595 842]") == LISTED


@pytest.mark.parametrize(
    ("matrix", "turn"),
    [
        ("0 1 -1 0", lambda x, y: (800 - y, x)),
        ("-1 0 0 -1", lambda x, y: (595 - x, 842 - y)),
        ("0 -1 1 0", lambda x, y: (y - 300, 842 - x)),
    ],
)
def test_a_turned_page_reads_the_same(matrix, turn):
    texts = [(*turn(x, y), text) for x, y, text in NAMES + PRICES]
    assert lines_of(drawn(*texts, matrix=matrix)) == LISTED


def test_a_leading_newline_and_a_bad_title_do_not_lose_the_file():
    body = b"\r\n" + pdf("The tan-\ndem weighs 19 kg.", title="<FEFF0041D83D>")
    document = parse(Page("https://larch.example/files/7", body))
    assert (document.title, document.blocks[0].text) == ("7", "The tandem weighs 19 kg.")
