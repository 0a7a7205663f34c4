"""After any sequence of corrections, undos and recrawls, every door gives the same values."""

import random
import re

import pytest

from support.business import PERSON, act
from support.html import PROSE, page, product
from support.keys import make_key
from support.owner import contact, faqs, fix, offers, pages_text, undo

NAMES = ("Tourer", "Tandem", "Cargo Trike")
STEPS = 12


class Shop:
    """The site and its owner's corrections, with what should follow from them."""

    def __init__(self, layer, serve, seed):
        self.layer, self.random = layer, random.Random(seed)
        self.unused = self.random.sample(range(100, 999), 200)
        self.stated = {name: self.unused.pop() for name in (*NAMES, "phone")}
        self.corrected, self.hidden = {}, {}
        self.site = serve(self.routes())
        layer.analyse(self.site.url)

    def routes(self):
        phone = f"+44 20 7946 0{self.stated['phone']}"
        prices = {name: f"{self.stated[name]}.25" for name in NAMES}
        cards = "".join(f"<h2>{name}</h2><p>€{price}</p>" for name, price in prices.items())
        asked = {"How do I reach you?": f"Ring {phone} today.", "Do you deliver?": "Yes, we do."}
        return {
            f"/p/{n}": product(name, prices[name], f"S-{n}") for n, name in enumerate(NAMES)
        } | {
            "/shop": page("Shop", cards + '<a href="/cart">Cart</a>' + PROSE),
            "/contact": contact(phone),
            "/faq": faqs(asked),
        }

    def step(self):
        name, number = self.random.choice([*NAMES, "phone"]), self.unused.pop()
        target = ("company", "phones") if name == "phone" else (name, "price")
        match self.random.choice(
            ["correct", "correct", "hide", "undo", "undo", "recrawl", "recrawl"]
        ):
            case "correct" if name not in self.hidden or name != "phone":
                value = f"020 7946 0{number}" if name == "phone" else f"{number}.25"
                self.corrected[name] = number, fix(self.layer, *target, value)
            case "hide" if name not in self.hidden:
                self.hidden[name] = fix(self.layer, *target[: 1 + (name == "phone")], hide=True)
            case "undo" if name in self.hidden:
                undo(self.layer, self.hidden.pop(name))
            case "undo" if name in self.corrected:
                undo(self.layer, self.corrected.pop(name)[1])
            case "recrawl":
                self.stated[name] = number
                self.site.routes |= self.routes()
                self.layer.analyse(self.site.url)

    def expected(self, name):
        value = self.corrected[name][0] if name in self.corrected else self.stated[name]
        return set() if name in self.hidden else {value}


def amounts(reply):
    return set(map(int, re.findall(r"\b(\d{3})\.25\b", str(reply))))


def phones(reply):
    return set(map(int, re.findall(r"7946 ?0(\d{3})", str(reply))))


@pytest.mark.parametrize("seed", [1, 2])
def test_every_door_gives_the_same_values(layer, serve, seed):
    shop, key = Shop(layer, serve, seed), make_key(layer)
    keys = {name: offer["key"] for name, offer in offers(layer).items()}
    for _ in range(STEPS):
        shop.step()
        text, context = pages_text(layer), layer.get("context.json")
        prices = set().union(*map(shop.expected, NAMES))
        listed = act(layer, "search_products", {}).json()
        for reply in (offers(layer), context, text, listed):
            assert amounts(reply) == prices
        for name in NAMES:
            asked = layer.ask(f"What does the {name} cost?")
            assert amounts(asked) <= prices and shop.expected(name) <= amounts(asked)
            order = act(layer, "create_order", PERSON | {"items": [{"key": keys[name]}]}, key)
            assert amounts(order.text) == shop.expected(name), order.text
        answer = layer.ask("What is your phone number?")
        for reply in (layer.get("company.json"), layer.get("faqs.json"), context, text, answer):
            assert phones(reply) == shop.expected("phone")
