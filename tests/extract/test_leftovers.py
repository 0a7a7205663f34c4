import pytest

from agentlayer.core.page import Page
from agentlayer.extract.pipeline.interpret import interpret
from agentlayer.extract.pipeline.site_context import learn_context
from agentlayer.extract.reading.packing import parse_packed

HOME = "https://alerce.es/"
FRAME = (
    "<html lang=es><title>Alerce</title><body><main>{}</main><footer><p>Alerce hace las bicicletas"
    " para los viajes por el mundo, con el acero y las manos de su taller.</p></footer>"
)
RETURNS = "<h1>Devoluciones</h1><p>Tienes 14 días para devolver el pedido.</p>"


def fields(body):
    bodies = {"": "<p>Hola</p>", "a": "<p>Uno</p>", "b": "<p>Dos</p>", "devoluciones": body}
    pages = [parse_packed(Page(HOME + p, FRAME.format(b).encode())) for p, b in bodies.items()]
    return {
        claim.field for claim in interpret(pages[-1].unpack(), learn_context(HOME, pages)).claims
    }


@pytest.mark.parametrize(
    "body",
    [
        "<h1>Returns</h1><p>You have 14 days to return the goods, and the post is for you.</p>",
        RETURNS + "<p>Escribe a info@yourdomain.com</p>",
        RETURNS
        + "<p>En Modalia te ayudamos. Modalia paga. Escribe a Modalia: hola@modalia.com</p>",
    ],
)
def test_a_demo_or_a_copied_page_gives_no_facts(body):
    assert fields(body) == set()


@pytest.mark.parametrize(
    "more",
    [
        "<p>Escribe a la transportista: hola@modalia.com</p>",
        "<p>Alerce es de Modalia. Modalia paga. Escribe a Modalia: hola@modalia.com</p>",
    ],
)
def test_a_page_may_name_another_firm(more):
    assert "limits" in fields(RETURNS + more)


def test_an_english_page_that_names_the_business_is_its_own():
    terms = "<p>You have 14 days to return the goods to Alerce, and the post is for you.</p>"
    assert "limits" in fields(f"<h1>Returns</h1>{terms}")
