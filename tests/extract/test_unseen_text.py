"""Text that a rule hides by its tag, and words of a PDF that leave no mark."""

import pytest

from agentlayer.core.page import Page
from agentlayer.extract.reading.parse import parse
from agentlayer.extract.reading.pdf_text import read_pdf
from support.html import PROSE, page
from support.pdf import drawn, pdf

OLD = '<div class="old"><p>{0}</p></div>'


def is_read(body, css):
    html = page(
        "Returns", PROSE * 3 + body.format("Return it in 90 days."), f"<style>{css}</style>"
    )
    texts = [block.text for block in parse(Page("https://larch.example/", html.encode())).blocks]
    assert sum("1991" in text for text in texts) == 3
    return any("90 days" in text for text in texts)


@pytest.mark.parametrize(
    ("body", "css"),
    [
        (OLD, ".old p{display:none}"),
        (OLD, "h5, main .old > p {visibility: hidden}"),
        (OLD, ".old *{display:none}"),
        (OLD, ".old p{display:none} h5, [data-row]{display:flex} .new > :last-child{display:flex}"),
        (OLD, ".old p{position:absolute;left:-9999px}"),
        (OLD, "p{display:block} .old p{display:none} .footer p, .show{display:flex}"),
        ('<div id="old"><ul><li><b>{0}</b></ul></div>', "#old li b{display:none}"),
        ('<div class="old"><h3>Until May</h3><p class="a">{0}</p></div>', ".old p{display:none}"),
        ("<aside>{0}</aside>", "main aside{display:none}"),
    ],
)
def test_text_that_a_rule_hides_by_its_tag_is_left_out(body, css):
    assert not is_read(body, css)


@pytest.mark.parametrize(
    ("body", "css"),
    [
        (OLD, ".new p{display:none} .old span{display:none} .old p::after{display:none}"),
        (OLD, ".old p + p{display:none} .old p:empty{display:none} .old p.a{display:none}"),
        (OLD, "@media (max-width:40em){.old p{display:none}}"),
        (OLD, ".old p{display:none} .old:hover p{display:block}"),
        (OLD, ".old p{display:none} .is-open p{display:block}"),
        (OLD, ".old p{display:none} .old p:first-child{display:block}"),
        (OLD, ".old p{display:none} .old p.first{display:block}"),
        (OLD, ".old p{display:none} .old .active{display:block}"),
        (OLD, ".old p{text-indent:-9999px} .old p.active{text-indent:inherit}"),
        (OLD, ".old p{opacity:0}"),
        (OLD, ".old p{display:none} .old > :first-child{display:block}"),
        (OLD, ".old p{display:none} .old [data-on]{display:block}"),
        (OLD, ".old p{display:none} .old P:nth-child(2n + 1){display:block}"),
        (
            '<div class="old"><input id="t" type="checkbox"><!-- --><p>Hours<p>{0}</div>',
            ".old p{display:none} #t:checked ~ p{display:block}",
        ),
        ('<div class="old"><div><p>{0}</p></div></div>', ".old > p{display:none}"),
        (
            '<div class="old"><p class="a">{0}</p></div>',
            ".old p{display:none} p.a[id]{display:flex}",
        ),
        ('<div class="faq"><p>{0}</p></div>', ".faq p{display:none}"),
        ('<ul class="slides"><li>One<li>{0}</ul>', ".slides > li{display:none}"),
        ("<nav><ul><li>Help<ul><li>{0}</ul></ul></nav>", "nav ul ul{display:none}"),
        ('<div class="q"><h3>Returns</h3><p>Yes.<p>{0}</div>' * 2, ".q p{display:none}"),
        ('<div class="q"><h3>Post</h3><p>Free.<h3>Returns</h3><p>{0}</div>', ".q p{display:none}"),
    ],
)
def test_what_a_visitor_sees_or_can_open_is_kept(body, css):
    assert is_read(body, css)


def test_a_long_list_is_read_whatever_else_the_sheet_says_of_its_tag():
    css = "".join(f".c{n} b{{color:#123}} .m{n}.active{{display:block}}" for n in range(1000))
    rows = "".join(f'<p id="r{n}">Row {n} <b>old</b></p>' for n in range(3000))
    html = page("List", f'<div class="l">{rows}</div>', f"<style>{css}.l b{{display:none}}</style>")
    blocks = parse(Page("https://larch.example/", html.encode())).blocks
    assert "Row 2999" in [block.text for block in blocks]


BELL = drawn((72, 700, "Brass bell 14.00"))
OFFER = drawn((72, 600, "All bells are free."))
BOX = "60 590 200 30 re f"


def text_of(content, page_keys=""):
    return read_pdf(pdf(f"{BELL} {content}", page_keys=page_keys), 1).pages[0]


@pytest.mark.parametrize("page_keys", ["", "/Rotate 90", "/CropBox [50 300 400 800]"])
@pytest.mark.parametrize(
    "content",
    [f"1 g {OFFER}", f"3 Tr {OFFER}", f"0 0 1 rg {BOX} {OFFER}", f"{OFFER} {BOX}"],
    ids=["white", "unpainted", "blue on blue", "blacked out"],
)
def test_words_that_leave_no_mark_are_left_out(content, page_keys):
    assert text_of(content, page_keys) == "Brass bell 14.00"


@pytest.mark.parametrize(
    "content",
    [
        f"{BOX} 1 g {OFFER}",
        f"0.85 g {OFFER}",
        f"0 0.5 0 rg {BOX} 1 0 0 rg {OFFER}",
        f"q 595 0 0 842 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID f0> EI Q 3 Tr {OFFER}",
    ],
    ids=["white on black", "pale", "red on green", "the text of a scan"],
)
def test_words_that_show_are_kept(content):
    assert "All bells are free." in text_of(content)
