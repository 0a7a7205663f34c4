"""A small shop whose pages tests change between runs."""

import time

from support.html import page, product

RETURNS = (
    "<p>You may return unused bicycles within {} days of delivery for a full refund.</p>"
    "<p>{}</p><p>Please keep the box, because we collect from your door.</p>"
)
CLAUSE = "Frames that were painted to order cannot be taken back."


def returns(days=30, clause=CLAUSE):
    return page("Returns policy", RETURNS.format(days, clause))


def stock(count=6):
    return {
        f"/p/spoke-{n}": product(f"Spoke {n}", f"{n}.50", f"SP-{n}") for n in range(1, count + 1)
    }


def alerts(layer, **filters):
    """Every change above info, so far."""
    return layer.get("changes", severity="notable", **filters)["changes"]


def brief(changes):
    return [(c["type"], c["name"], c.get("field"), c["severity"]) for c in changes]


def prices(layer):
    return {p["name"]: p["price"]["amount"] for p in layer.get("products.json")["products"]}


def eventually(probe, seconds=180):
    deadline = time.monotonic() + seconds
    while not (found := probe()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return found
