"""The owner's commands, as a person reads them."""

import shlex

from support.command import command
from support.html import product
from support.owner import contact, doubt_the_bell, faqs, offers, smock
from support.shop import returns, stock

RETURNING = {"Can I return it?": "You may return unused bicycles within 14 days of delivery."}
STEPS = {
    "review site": "Waiting: 1 conflict, 1 offer.",
    "review site --accept conflict --reject offers": "(rejected: Bell)",
    "correct site Smock price.Large 47": "47.00 EUR  45.00 EUR",
    "correct site Smock availability.Large 'in stock'": "in stock  out of stock",
    "correct site company hours 'Mon-Fri 9-5, Sat closed'": "hours.Sa  closed",
    "correct site company emails 'a@larch.example, b@larch.example'": "a@larch.example, b@",
    "correct site company phones '0113 496 0101' --add": "+441134960101",
    "correct site 'Spoke 1' price 'on request'": "“on request”",
    "answer site 'Is there parking?' 'Yes, six spaces.'": "(added: Is there parking?)",
    "add site service Truing 'price=from €17.50'": "(added: Truing)",
    "add site notice 'Closed for stocktaking, sorry.'": "notices  Closed for stocktaking, sorry.",
    "merge site 'Spoke 2' 'Spoke 1'": "merged into product/spoke-1",
    "correct site": "(rejected: Bell)",
    "correct site Smock price.Large --undo": "Undone: product/smock price.",
    "correct site company phones '0113 496 0101' --undo": "larch-cycles phones.",
    "correct site 'Spoke 2' --undo": "Undone: product/spoke-2.",
}


def test_each_command_says_what_it_did(layer, serve, monkeypatch):
    doubt_the_bell(monkeypatch)
    routes = {"/returns": returns(), "/faq": faqs(RETURNING), "/contact": contact(), **stock(2)}
    layer.analyse(serve(routes | {"/p/smock": smock(), "/p/bell": product("Bell", "9.00")}).url)
    for typed, printed in STEPS.items():
        done = command(layer, *shlex.split(typed))
        assert " ".join(printed.split()) in " ".join(done.stdout.split()), (typed, done.stderr)
    assert set(offers(layer)) == {"Smock", "Spoke 1", "Spoke 2", "Truing"}
    large = offers(layer)["Smock"]["variants"][1]
    assert (large["price"]["amount"], large["availability"]) == ("45.00", "InStock")
