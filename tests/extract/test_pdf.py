from support.installation import reasons
from support.origin import Reply
from support.pdf import pdf


def test_a_linked_pdf_is_read_and_a_broken_one_is_named(layer, serve):
    routes = {
        "/frames.pdf": Reply(pdf("Frames", "The tandem weighs 19 kg."), type="application/pdf"),
        "/torn.pdf": Reply(b"%PDF-1.4 and no more", type="application/pdf"),
    }
    snapshot = layer.analyse(serve(routes).url)
    assert "19 kg" in layer.get("search", q="tandem")["results"][0]["text"]
    assert reasons(snapshot) == {"/torn.pdf": "a broken PDF"}
