"""Which of a site's sentences are quoted, when several have the question's words."""

import pytest

from support.html import PROSE, json_ld, links, page, product
from support.installation import Installation
from support.origin import Origin

RECIPE = json_ld({"@type": "BlogPosting", "headline": "Winter pancakes"})


def described(name, price, *lines):
    data = {"@type": "Product", "name": name, "offers": {"price": price, "priceCurrency": "EUR"}}
    body = "".join(f"<p>{line}</p>" for line in (f"€{price}", *lines))
    return page(name, f"{body}<button>Add to cart</button>", json_ld(data))


PANTRY = {
    "/p/picnic-hamper": described(
        "Picnic Hamper",
        "30.00",
        "It feeds four people.",
        "Strap: 90 cm",
        "It is woven from oak splints.",
        "I love it, and my neighbour says that it is waterproof.",
    ),
    "/p/feast-hamper": described(
        "Feast Hamper",
        "70.00",
        "This hamper feeds 10 people at a picnic, and looks well beside a parasol in any garden.",
    ),
    "/p/jam-fig": product("Jam Fig", "4.00"),
    "/p/jam-lime": product("Jam Lime", "4.00"),
    "/p/jam-pear": product("Jam Pear", "4.00"),
    "/p/quince": described("Quince Tea", "6.00", "It is good with jam."),
    "/blog/winter-pancakes": page(
        "Winter pancakes",
        "<article><p>Whisk in kosher salt and maple syrup.</p>"
        "<p>Pancakes are ready when the bubbles burst.</p></article>",
        RECIPE,
    ),
    "/privacy": page(
        "Privacy policy",
        "<p>A mobile app of the advertisers' association lets you refuse tracking.</p>"
        "<p>We never share your data with advertisers.</p>",
    ),
    "/returns": page("Returns policy", "<p>Flowers and candles cannot be returned.</p>"),
    "/shipping": page("Shipping policy", "<p>We do not offer international shipping.</p>"),
    "/about": page(
        "About us",
        "<p>The shop opened in 1994.</p><p>We also sell loose tea by the ounce.</p>"
        "<p>Our engineers install every tea urn.</p>"
        "<h2>Opening hours</h2><p>Monday to Friday 9:00-17:00</p><p>Closed on public holidays.</p>",
    ),
}


@pytest.fixture(scope="module")
def pantry(tmp_path_factory):
    origin = Origin({"/": page("Alder Pantry", PROSE + links(*PANTRY))} | PANTRY)
    installation = Installation(tmp_path_factory.mktemp("pantry"))
    installation.analyse(origin.url)
    origin.close()
    yield installation
    installation.close()


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("How long is the strap of the picnic hamper?", "90 cm"),
        ("What is the picnic hamper made of?", "oak"),
        ("When are pancakes ready?", "bubbles"),
        ("Do you share my data with advertisers?", "never share"),
        ("Do you sell loose tea?", "by the ounce"),
        ("Do you ship to Canada?", "international"),
        ("When did the shop open?", "1994"),
        ("Are you open on bank holidays?", "public holidays"),
    ],
)
def test_the_sentence_that_answers_comes_first(pantry, question, said):
    reply = pantry.ask(question)
    assert said in (reply.get("answer") or reply["closest"][0]["text"])
    assert reply["answered"] or reply["reason"] == "unsure"


@pytest.mark.parametrize(
    "question",
    [
        "Is it kosher?",
        "Do you sell maple syrup?",
        "Is there a mobile app?",
        "Do you sell candles?",
        "Do you sell parasols?",
        "Is the picnic hamper waterproof?",
        "Is there a warranty on the oak splints?",
        "Do you offer financing?",
        "How heavy is the feast hamper?",
        "How wide is the quince tea?",
    ],
)
def test_shared_words_are_no_answer(pantry, question):
    reply = pantry.ask(question)
    assert not reply["answered"], reply["answer"]


def test_another_products_figure_is_not_the_answer(pantry):
    reply = pantry.ask("How many people does the picnic hamper feed?")
    assert "10 people" not in reply.get("answer", "") and "four people" in str(reply)


def test_an_offer_of_another_kind_does_not_give_its_price(pantry):
    assert "entities" not in pantry.ask("How much is the quince jam?")
