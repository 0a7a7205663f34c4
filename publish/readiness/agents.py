"""Agent compatibility: whether agents are let in, shown the way, and able to act."""

from ...core.page import PageType
from ...core.readiness import Example, Snippet
from ...core.robots import RobotsRules
from ...core.urls import origin_of
from ..llms_txt import starter_llms_txt
from .check import Check, CheckOutcome, could_not_check, listed, not_applicable, scored, share
from .inspection import Inspection, Kind
from .questions import contact_url

ANSWERING_AGENTS = (
    "OAI-SearchBot",
    "ChatGPT-User",
    "Claude-SearchBot",
    "Claude-User",
    "PerplexityBot",
    "Perplexity-User",
    "Googlebot",
    "Bingbot",
)
"""Agents that fetch pages to answer people. Barring one that only trains models costs nothing."""
_PAGES_TRIED = 50


def _robots(site: Inspection) -> CheckOutcome:
    place = f"{origin_of(site.url)}/robots.txt"
    rules = {agent: RobotsRules(site.survey.robots_txt, agent) for agent in ANSWERING_AGENTS}
    urls = [page.url for page in site.page_list.read[:_PAGES_TRIED]]
    barred = {
        agent: count
        for agent in ANSWERING_AGENTS
        if (count := sum(not rules[agent].allows(url) for url in urls))
    }
    faults = [
        Example(url=place, note=f"{agent} is barred from {count} of {len(urls)} main pages")
        for agent, count in barred.items()
    ]
    fix = (
        f"Remove the Disallow rules that bar {listed(barred)} from public pages." if barred else ""
    )
    return share(faults, len(ANSWERING_AGENTS), "answering agents may read the site", fix)


def _bot_checks(site: Inspection) -> CheckOutcome:
    challenged, read = site.survey.bot_checks, len(site.page_list.read)
    return scored(
        read / (read + challenged),
        f"Pages that answered with a bot check: {challenged}.",
        "Let verified agents past the firewall's challenge on public pages.",
    )


def _llms_txt(site: Inspection) -> CheckOutcome:
    own = site.survey.llms_txt
    if site.survey.llms_txt_failed:
        return could_not_check("The request for llms.txt failed.")
    if not own or not own.links:
        place = own.url if own else f"{origin_of(site.url)}/llms.txt"
        sources = site.revision, site.published, site.pages
        return scored(
            0.25 if own else 0,
            "llms.txt links to no page of the site." if own else "The site has no llms.txt.",
            "Publish /llms.txt. A short one is ready to paste. "
            "Agent Layer can export a fuller one.",
            snippets=[lambda: Snippet(url=place, text=starter_llms_txt(*sources))],
        )
    broken = [Example(url=url, note="broken") for url in own.broken_links]
    titled = own.text.lstrip("\ufeff \r\n").startswith("# ")
    working = 1 - len(broken) / max(own.working_links + len(broken), 1)
    fixes = ["Mend or remove the broken links in llms.txt."] if broken else []
    fixes += [] if titled else ['Begin llms.txt with "# " and the site\'s name.']
    text = f"Links in llms.txt: {own.links}, of which broken: {len(broken)}."
    return scored(0.25 + 0.25 * titled + 0.5 * working, text, " ".join(fixes), broken)


def _markdown(site: Inspection) -> CheckOutcome:
    if site.survey.offers_markdown:
        return scored(1, "The site offers Markdown versions of its pages.")
    if site.survey.llms_txt_failed:
        return could_not_check("llms.txt may link to Markdown versions, but it could not be read.")
    return scored(
        0,
        "No page links to a Markdown version, and none is sent when asked for.",
        "Serve a Markdown version of each page, and link to it from llms.txt or with "
        '`<link rel="alternate" type="text/markdown">`. Agent Layer can export them.',
    )


def _missing_pages(site: Inspection) -> CheckOutcome:
    if site.survey.soft_404:
        fix = "Answer 404 for a page that does not exist, so that agents do not quote the error."
        return scored(0, "A page that does not exist is answered with status 200.", fix)
    return scored(1, "No missing page was passed off as a real one.")


def _cart(site: Inspection) -> CheckOutcome:
    if Kind.SHOP not in site.kinds:
        return not_applicable("The site is not a shop.")
    if url := next((url for url, traits in site.traits.items() if traits.has_cart), ""):
        return scored(1, f"A product can be put in a cart at {url}")
    return could_not_check("No cart is in the HTML. Only using the site would show if it has one.")


def _enquiry(site: Inspection) -> CheckOutcome:
    if url := contact_url(site):
        return scored(1, f"A form, a booking link or an address to write to is at {url}")
    if contact_url(site.with_doubts) or site.may_have_missed(PageType.CONTACT):
        return could_not_check("No way to get in touch was found for sure on the pages read.")
    fix = "Add a contact form or a booking link, so that an agent has somewhere to send its user."
    return scored(0, "No form, booking link, e-mail address or phone number was found.", fix)


CHECKS = (
    Check("robots", 4, _robots, "robots.txt lets AI agents in", "Let AI agents in"),
    Check("bot_checks", 2, _bot_checks, "No bot check stands in the way", "Lift the bot check"),
    Check("llms_txt", 3, _llms_txt, "llms.txt shows the way", "Publish a working llms.txt"),
    Check("markdown", 2, _markdown, "Pages have Markdown versions", "Offer Markdown versions"),
    Check(
        "missing_pages", 1, _missing_pages, "Missing pages say so", "Answer 404 for missing pages"
    ),
    Check("cart", 1, _cart, "Products can be ordered", "Add a cart"),
    Check("enquiry", 1, _enquiry, "Customers can get in touch", "Add a way to get in touch"),
)
