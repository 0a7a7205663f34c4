from support.html import extracted, json_ld, page, product


def test_a_malformed_block_does_not_lose_the_others():
    html = product("Saddle", "80.00").replace(
        "</title>", '</title><script type="application/ld+json">{"a": "b"c}</script>'
    )
    assert extracted(html)["products"][0]["price"] == {"amount": "80.00", "currency": "EUR"}


def test_microdata():
    body = (
        '<div itemscope itemtype="https://schema.org/Product"><b itemprop="name">Bell</b>'
        '<p itemprop="offers" itemscope itemtype="https://schema.org/Offer">'
        '<meta itemprop="price" content="12.5"><meta itemprop="priceCurrency" content="GBP"></div>'
    )
    (bell,) = extracted(page("Bell", body))["products"]
    assert bell["price"] == {"amount": "12.50", "currency": "GBP"}


def test_open_graph():
    tags = {
        "og:type": "product",
        "og:title": "Pannier",
        "product:price:amount": "64.00",
        "product:price:currency": "EUR",
    }
    head = "".join(f'<meta property="{name}" content="{value}">' for name, value in tags.items())
    (pannier,) = extracted(page("Pannier", head=head))["products"]
    assert pannier["price"]["amount"] == "64.00"


def test_an_empty_price_is_unknown():
    assert "price" not in extracted(product("Tandem", ""))["products"][0]


def test_faq_markup():
    answer = {"@type": "Answer", "text": "<p>Yes, on Mondays.</p>"}
    question = {"@type": "Question", "name": "Do you paint frames?", "acceptedAnswer": answer}
    head = json_ld({"@graph": [{"@type": "FAQPage", "mainEntity": [question]}]})
    (faq,) = extracted(page("Help", head=head))["faqs"]
    assert (faq["key"], faq["answer"]) == ("faq/do-you-paint-frames", "Yes, on Mondays.")
