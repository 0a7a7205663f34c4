"""A small business that can be written to, booked and bought from, and valid calls to it."""

from .html import PROSE, json_ld, links, page, product

PERSON = {"name": "Ada Quill", "email": "ada@mail.example"}
ARGUMENTS = {
    "search_site": {"query": "tourer"},
    "answer_question": {"question": "What does the Tourer cost?"},
    "search_products": {"query": "tourer"},
    "check_receipts": {"receipts": ["unknown"]},
    "read_page": {"url": "/"},
    "get_company": {},
    "get_products": {"keys": ["product/tourer"]},
    "list_services": {},
    "get_policy": {"kind": "returns"},
    "get_changes": {},
    "submit_enquiry": PERSON | {"message": "Do you ship to Malta?"},
    "request_quote": PERSON | {"message": "Twelve bicycles for a hotel."},
    "book_appointment": PERSON | {"preferredTime": "2999-01-31T14:30"},
    "create_order": PERSON | {"items": [{"key": "product/tourer", "quantity": 2}]},
}
TIERS = dict.fromkeys(ARGUMENTS, "public") | {
    "submit_enquiry": "authenticated",
    "request_quote": "authenticated",
    "book_appointment": "authenticated",
    "create_order": "restricted",
}


def business():
    navigation = (
        '<nav><a href="/contact">Contact us</a> <a href="/book">Book an appointment</a> '
        '<a href="/quote">Request a quote</a> <a href="/cart">Cart</a></nav>'
    )
    company = json_ld({"@type": "Organization", "name": "Larch Cycles"})
    fitting = json_ld({"@type": "Service", "name": "Bike fitting"})
    routes = {
        "/products/tourer": product("Tourer", "900.00", "T-1", availability="InStock"),
        "/products/tandem": product("Tandem", "2100.00", "T-2", availability="OutOfStock"),
        "/services/fitting": page("Bike fitting", "<p>We fit the frame to you.</p>", fitting),
        "/returns": page("Returns policy", "<p>You may return unused items within 30 days.</p>"),
    }
    return routes | {
        "/": page("Larch Cycles", navigation + PROSE + links(*routes), company),
        "/contact": page("Contact", '<p><a href="mailto:shop@larch.example">Write to us</a></p>'),
        "/book": page("Book an appointment", _form("date", "Book now")),
        "/quote": page("Request a quote", _form("text", "Request a quote")),
    }


def _form(kind, button):
    fields = f'<input type="{kind}" name="a"><input type="email" name="email">'
    return f'<p>Tell us more.</p><form method="post">{fields}<button>{button}</button></form>'


def act(layer, action, arguments=None, key=None, slug="site", **headers):
    headers |= {"Authorization": f"Bearer {key}"} if key else {}
    body = ARGUMENTS[action] if arguments is None else arguments
    return layer.client.post(f"/ai/{slug}/actions/{action}", json=body, headers=headers)
