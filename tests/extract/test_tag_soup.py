"""Whatever a site sends, reading it neither crashes nor misplaces text."""

from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from agentlayer.core.document import SiteContext
from agentlayer.core.errors import Unreadable
from agentlayer.core.page import Page, Reading
from agentlayer.extract.pipeline.interpret import interpret_packed
from agentlayer.extract.reading.packing import parse_packed

URL = "https://larch.example/products/bell"
FRAME = ["html", "head", "body", "main", "nav", "footer", "noscript", "template", "style", "div"]
PROSE = ["h1", "h2", "p", "span", "a", "b", "del", "sup", "code", "pre", "br", "ul", "ol", "li"]
PARTS = ["table", "tr", "td", "caption", "details", "summary", "dt", "dd", "option", "button"]
TAGS = FRAME + PROSE + PARTS
ATTRIBUTES = [
    "",
    "hidden",
    'href="/a b?c#d"',
    'href="tel:+441632960123"',
    'href="http://[x"',
    'class="sr-only"',
    'class="faq price"',
    'style="display:none"',
    'style="color:#fff;font-size:.px"',
    'colspan="9999" rowspan="0"',
    'start="-3"',
    'id="p" aria-controls="p"',
    'itemscope itemtype="https://schema.org/Product"',
    'itemprop="price" content="9,5"',
]
TEXTS = [
    "Bell",
    " ",
    "\n",
    "€9.50",
    "Do you ship?",
    "Mo-Fr 9-17",
    "30 days",
    "\u00ad",
    "&#0;",
    "{}",
]
pieces = st.one_of(
    st.builds("<{} {}>".format, st.sampled_from(TAGS), st.sampled_from(ATTRIBUTES)),
    st.builds("</{}>".format, st.sampled_from(TAGS)),
    st.sampled_from(TEXTS),
    st.text(max_size=4),
)


@given(st.lists(pieces, min_size=10, max_size=80).map("".join))
def test_tag_soup_is_read_with_every_span_inside_its_block(html):
    with suppress(Unreadable):
        packed = parse_packed(Page(URL, html.encode()))
        for block in packed.unpack().blocks:
            assert block.text.strip()
            assert all(0 <= span.start <= span.end <= len(block.text) for span in block.spans)
        content = interpret_packed(packed, SiteContext(url=URL, language="en").to_bytes())
        assert all(claim.url == URL for claim in Reading.model_validate_json(content).claims)
