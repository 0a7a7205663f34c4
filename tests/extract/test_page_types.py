import pytest

from agentlayer.core.document import SiteContext
from agentlayer.core.page import Page
from agentlayer.extract.page.view import PageView
from agentlayer.extract.pipeline.page_types import type_of
from agentlayer.extract.reading.parse import parse
from support.html import page, product

HOME = "https://larch.example/"


@pytest.mark.parametrize(
    ("path", "html", "group", "expected"),
    [
        ("", page("Larch"), "", "home"),
        ("kontakt.html", page("Hallo"), "", "contact"),
        ("pages/refund-policy", page("Refunds"), "pages", "policy"),
        ("blog/returns", page("Returns"), "", "article"),
        ("x1", page("Frequently asked questions"), "", "faq"),
        ("pyora", page("Pyörä"), "product", "product"),
        ("pyorat", page("Pyörät"), "product-cat", "listing"),
        ("contact", page("Contact"), "product", "contact"),
        ("saddle", product("Saddle", "80"), "post", "product"),
        ("x3", page("Bell", "<p>In stock</p><button>Add to cart</button>"), "", "product"),
        ("x4", page("Bell", "<p>In stock</p><input name=search>"), "", "other"),
        ("x2", page("Larch"), "", "other"),
    ],
)
def test_page_types(path, html, group, expected):
    document = parse(Page(HOME + path, html.encode(), group=group))
    assert type_of(PageView(document, SiteContext(url=HOME))) == expected
