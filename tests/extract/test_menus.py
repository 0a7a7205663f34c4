from support.html import PROSE, links

HEADER = (
    '<header><ul><li><a href="/">Tandems</a></li>'
    '<li><a href="tel:+353209115550">020 911 5550</a></li></ul></header>'
)


def test_a_headers_menu_is_not_published_but_its_phone_is(layer, serve):
    paths = ["/", "/frames", "/wheels", "/paint"]
    pages = {
        p: f"<body>{HEADER}<main><h1>Page {p}</h1>{PROSE}{links(*paths)}</main>" for p in paths
    }
    layer.analyse(serve(pages).url)
    text = layer.client.get("/ai/site/llms-full.txt").text
    assert "020 911 5550" in text and "Tandems" not in text
