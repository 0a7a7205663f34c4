"""What one page, or a small site, says of its organisation."""

from agentlayer.core.clock import now
from agentlayer.core.page import Page
from agentlayer.extract.pipeline.interpret import interpret
from agentlayer.extract.pipeline.site_context import learn_context
from agentlayer.extract.reading.packing import parse_packed
from agentlayer.knowledge.build import build_knowledge

from .html import extracted, page

HOME = "https://larchcycles.com/"


def company(body, lang="en", path="contact", title="Contact", head="", home=HOME):
    return extracted(page(title, body, head, lang), home + path).get("company", {})


def site(bodies, home="https://larch.co.uk/"):
    """The knowledge of a site with a footer, from its pages' bodies by path."""
    footer = "</main><footer><p>© Larch Cycles. Bicycles built by hand.</p></footer><main>"
    bodies = {"": "", "news": "", "gallery": ""} | bodies
    html = {
        home + path: page(path or "Larch Cycles", body + footer) for path, body in bodies.items()
    }
    pages = [parse_packed(Page(url, text.encode())) for url, text in html.items()]
    context = learn_context(home, pages)
    claims = [claim for packed in pages for claim in interpret(packed.unpack(), context).claims]
    return build_knowledge(claims, dict.fromkeys(html, now()), {})
