import pytest

from agentlayer.core.claims import Method
from agentlayer.core.clock import now
from agentlayer.core.entities import Entity, Evidence, Fact, Knowledge
from agentlayer.core.values import Money
from agentlayer.search.answers.answering import Inquiry
from agentlayer.search.index.chunks import card
from agentlayer.search.ranking.corpus import Corpus
from support.html import json_ld, page, product
from support.index import index_of


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("How much is the brass bell?", "Brass Bell costs 14.50 EUR"),
        ("hi, tr200 price please", "79.00 EUR"),
        ("Was kostet die Brass Bell?", "Brass Bell kostet 14.50 EUR"),
        ("Is the TR-300 in stock?", "out of stock"),
        ("What is the SKU of the brass bell?", "BEL-1"),
        ("What does the TR-200 weigh?", "640 g"),
        ("phone?", "+442079460123"),
        ("What's your email address?", "hello@larch-cycles.co.uk"),
        ("Where is your shop located?", "12 Mill Lane"),
        ("What are your opening hours?", "Monday–Friday 09:00-17:30; Saturday 10:00-14:00"),
        ("When do you close on Saturdays?", "Opening hours: Saturday 10:00-14:00."),
        ("I bought the wrong one. How long do I have to send it back?", "30 days"),
        ("How long does shipping take?", "2-4 business days"),
        ("How much is postage?", "€6.90"),
        ("Do you deliver to Norway?", "We do not ship to Norway."),
        ("do you repaint old frames", "Yes, in spring."),
        ("What is your cheapest product?", "the lowest: Brass Bell costs 14.50 EUR."),
        ("Which is the most expensive rack?", "the highest: Touring Rack TR-300 costs 119.00"),
        ("Are you open on Saturday at 1pm?", "Saturday 13:00: open. Opening hours: Saturday 10:00"),
        ("Are you open at 17:30 on Monday?", "Monday 17:30: closed."),
        ("Are you open at 5 on Monday?", "Opening hours: Monday 09:00-17:30."),
    ],
)
def test_answers(shop, question, said):
    reply = shop.ask(question)
    assert said in reply.get("answer", ""), reply
    assert all(citation["url"] and citation["quote"] for citation in reply["citations"])


@pytest.mark.parametrize(
    "question",
    [
        "How much is the touring rack TR-900?",
        "Do you deliver to Iceland?",
        "How long does delivery to Iceland take?",
        "How much does it cost to repaint a frame?",
        "How much is it to install the dynamo lamp?",
        "What does the brass bell weigh?",
        "Is the leather saddle in stock?",
        "Is the leather saddle vegan?",
        "Are you open on Sunday?",
        "What is the phone number of your Bristol branch?",
        "What is your fax number?",
        "What is the cheapest helmet?",
    ],
)
def test_refusals(shop, question):
    reply = shop.ask(question)
    assert not reply["answered"], reply
    assert reply["coverage"]["pagesRead"] == 10 and reply["receipt"]


@pytest.mark.parametrize(
    ("question", "first", "second"),
    [
        ("How much is the brass bell and how long do I have to return it?", "14.50", "30 days"),
        ("What does the TR-300 cost? Is it in stock?", "119.00", "out of stock"),
        ("How much are the brass bell and the leather saddle?", "14.50", "95.00"),
        ("What are your phone number and opening hours?", "+442079460123", "09:00"),
    ],
)
def test_two_questions_in_one(shop, question, first, second):
    answer = shop.ask(question)["answer"]
    assert first in answer and second in answer


def test_half_an_answer_is_handed_over_but_not_claimed(shop):
    reply = shop.ask("How much is the brass bell, and can you engrave it?")
    assert reply["reason"] == "unsure" and "14.50" in str(reply["closest"])


def test_a_refusal_says_why(shop):
    on_topic, off_topic = shop.ask("Is the saddle vegan?"), shop.ask("Who wrote Hamlet?")
    assert on_topic["reason"] == "unsure" and "Saddle" in on_topic["closest"][0]["title"]
    assert off_topic["reason"] == "no_vocabulary_overlap" and "closest" not in off_topic


def test_a_passage_is_a_few_sentences_in_the_sites_own_words(shop):
    reply = shop.ask("What tubing is a frame brazed from?")
    assert reply["extractive"] and "Reynolds" in reply["answer"]
    assert reply["answer"].count(".") <= 3
    assert [citation["quote"] for citation in reply["citations"]] == [reply["answer"]]


def test_several_products_are_listed(shop):
    reply = shop.ask("How much is a touring rack?")
    assert "79.00" in reply["answer"] and "119.00" in reply["answer"]
    assert len(reply["entities"]) == 2 and "last crawl" in reply["note"]


def test_a_conflict_gives_both_sides(shop):
    reply = shop.ask("Is the dynamo lamp in stock?")
    assert "out of stock" in reply["answer"] and "also gives in stock" in reply["answer"]
    assert len(reply["citations"]) == 2


def test_a_notice_is_added_where_it_bears(layer, serve):
    business = {"@type": "Store", "name": "Larch Cycles", "openingHours": "Mo-Fr 09:00-17:00"}
    notice = "<div class='announcement-bar'>We are closed for holidays until 6 January.</div>"
    home = page("Larch Cycles", notice + '<a href="/p/bell">Bell</a>', json_ld(business))
    layer.analyse(serve({"/": home, "/p/bell": product("Bell", "9.00", "B-1")}).url)
    assert "until 6 January" in layer.ask("What are your opening hours?")["answer"]
    assert "January" not in layer.ask("What is the SKU of the bell?")["answer"]


@pytest.mark.parametrize(
    ("language", "question", "said"),
    [
        ("de", "Wie teuer ist die Lumo?", "Lumo kostet 9.00 EUR."),
        ("es", "Hola, ¿cuánto cuesta la Lumo?", "Lumo cuesta 9.00 EUR."),
        ("fr", "Quel est le prix de la Lumo ?", "Lumo coûte 9.00 EUR."),
        ("it", "Quanto costa la Lumo?", "Lumo costa 9.00 EUR."),
        ("pt", "Qual é o preço da Lumo?", "Lumo custa 9.00 EUR."),
        ("nl", "Wat kost de Lumo?", "Lumo kost 9.00 EUR."),
        ("pl", "Ile kosztuje Lumo?", "Lumo costs 9.00 EUR."),
        ("ru", "Сколько стоит Lumo?", "Lumo costs 9.00 EUR."),
        ("tr", "Lumo ne kadar?", "Lumo costs 9.00 EUR."),
        ("ja", "Lumoはいくらですか", "Lumo costs 9.00 EUR."),
        ("zh", "请问Lumo多少钱？", "Lumo costs 9.00 EUR."),
        ("fa", "قیمت Lumo چنده؟", "قیمت Lumo: 9.00 EUR."),
    ],
)
def test_every_lexicon_asks_and_replies(tmp_path, language, question, said):
    evidence = (Evidence(method=Method.MARKUP, url="https://larch.example/", quote="9"),)
    price = Money(amount=9, currency="EUR")
    fact = Fact(field="price", value=price, evidence=evidence, last_seen=now())
    lamp = Entity(key="product/lumo", type="product", name="Lumo", url="", facts=(fact,))
    knowledge = Knowledge(entities=(lamp,))
    index = index_of(tmp_path, [card(lamp, knowledge)], language=language)
    assert Inquiry(Corpus(index, knowledge), question).answer.text == said


@pytest.mark.parametrize(
    ("question", "said", "unsaid"),
    [
        ("What do you sell?", "water pumps", "do not"),
        ("What's the warranty?", "5 years", "frost"),
        ("What is the FW10?", "submersible", "B-450"),
        ("How many employees do you have?", "18", "August"),
    ],
)
def test_the_first_things_that_people_ask(demo, question, said, unsaid):
    answer = demo.ask(question)["answer"]
    assert said in answer and unsaid not in answer


def test_an_icon_between_lines_is_no_quote(layer, serve):
    tiles = "<p>♙</p><p>Free for guests</p><p>♕</p><p>Locked at night</p>"
    layer.analyse(serve({"/visit": page("Visit", f"<h2>Bicycle parking</h2>{tiles}")}).url)
    quotes = [cited["quote"] for cited in layer.ask("Is bicycle parking free?")["citations"]]
    assert quotes == ["Bicycle parking", "Free for guests", "Locked at night"]
