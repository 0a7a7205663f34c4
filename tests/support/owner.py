"""An owner at work on the site `site`, and pages for them to work on."""

from agentlayer.core.access import LOCAL
from agentlayer.core.corrections import NewCorrection
from agentlayer.core.doubts import Doubt
from agentlayer.core.review import Decision
from agentlayer.service.corrections.corrections import correct, undo_corrections
from agentlayer.service.corrections.decisions import decide
from agentlayer.service.corrections.review import review_items
from agentlayer.service.pipeline import draft

from .html import PROSE, json_ld, page


def fix(layer, entity, field="", value=None, hide=False, **more):
    request = NewCorrection(entity=entity, field=field, value=value, hide=hide, **more)
    return correct(layer.runtime, LOCAL, "site", request)


def undo(layer, *reports):
    return undo_corrections(layer.runtime, LOCAL, "site", [report.id for report in reports])


def review(layer, decision=None, *ids, **more):
    """The list or, with a decision, the corrections that it made."""
    if not decision:
        return review_items(layer.runtime, LOCAL, "site")
    return decide(layer.runtime, LOCAL, "site", [Decision(decision=decision, ids=ids, **more)])


def doubt_the_bell(monkeypatch):
    """Every claim about the Bell is in doubt, whatever the extractors make of it."""
    build = draft.build_knowledge

    def with_doubts(claims, *others):
        doubtful = (c.replace(doubt=Doubt.NAME) if c.subject.name == "Bell" else c for c in claims)
        return build(list(doubtful), *others)

    monkeypatch.setattr(draft, "build_knowledge", with_doubts)


def offers(layer):
    listed = layer.get("products.json")["products"] + layer.get("services.json")["services"]
    return {offer["name"]: offer for offer in listed}


def pages_text(layer):
    """Without the heading, which has the date."""
    return layer.client.get("/ai/site/llms-full.txt").text.partition("\n---\n")[2]


def contact(phone="+44 20 7946 0123", email="shop@larch.example", more=""):
    return page(
        "Contact",
        f'<p>Phone: <a href="tel:{phone}">{phone}</a></p>'
        f'<p>Email: <a href="mailto:{email}">{email}</a></p>'
        f"<h2>Opening hours</h2><p>Mon-Fri 8am-6pm</p><p>Saturday 10am-4pm</p>{more}{PROSE}",
    )


def faqs(answers):
    asked = (f"<details><summary>{q}</summary><p>{a}</p></details>" for q, a in answers.items())
    return page("Frequently asked questions", "".join(asked))


def smock(small="InStock", large_price="45.00"):
    sizes = (("Small", "SM-1", "40.00", small), ("Large", "SM-2", large_price, "OutOfStock"))
    variants = [
        {
            "@type": "Product",
            "name": f"Smock {size}",
            "sku": sku,
            "size": size,
            "offers": {"price": price, "priceCurrency": "EUR", "availability": stock},
        }
        for size, sku, price, stock in sizes
    ]
    group = json_ld({"@type": "ProductGroup", "name": "Smock", "hasVariant": variants})
    return page("Smock", "<p>€40.00</p><button>Add to cart</button>" + PROSE, group)
