"""Trust signals: whether an agent can rely on the site, and say who stands behind it."""

from collections import defaultdict
from urllib.parse import unquote

from ...core.claims import Method
from ...core.entities import Entity, Fact, Rival
from ...core.page import PageType
from ...core.readiness import Example
from ...core.urls import host_of, is_local, origin_of
from ...core.values import FIELDS, value_text
from ...extract.page.names import page_name
from ...language.lexicon import every_lexicon
from .check import Check, CheckOutcome, could_not_check, listed, not_applicable, scored, share
from .inspection import Inspection, Kind, stated

_CONTACTS = {
    "an e-mail address": "emails",
    "a phone number": "phones",
    "a postal address": "street",
}
_MEASURABLE_POLICIES = ("returns", "shipping", "warranty", "cancellation")


def _contacts(site: Inspection) -> CheckOutcome:
    wanted = {n: f for n, f in _CONTACTS.items() if f != "street" or site.has_lexicon}
    missing = [name for name, field in wanted.items() if not site.company(field)]
    if not missing:
        return scored(1, f"The site gives {listed(wanted)}.")
    if all(site.with_doubts.company(wanted[name]) for name in missing):
        return could_not_check(f"The site may give {listed(missing)}, but not clearly.")
    if site.may_have_missed(PageType.CONTACT):
        return could_not_check(f"Pages that were not read may give {listed(missing)}.")
    return scored(
        1 - len(missing) / len(wanted),
        f"Not found: {listed(missing)}.",
        f"Give {listed(missing)} as text, on the contact page or in the footer.",
        [Example(url=site.url)],
    )


def _policy_numbers(site: Inspection) -> CheckOutcome:
    if not site.has_lexicon:
        return could_not_check("Policies in the site's language cannot be read for figures.")
    due = ("returns", "shipping") if Kind.SHOP in site.kinds else ()
    policies = {k: site.policy(k) for k in _MEASURABLE_POLICIES if k in due or site.policy(k)}
    vague = {kind: policy for kind, policy in policies.items() if not stated(policy, "limits")}
    if (vague or not policies) and site.may_have_missed(PageType.POLICY):
        return could_not_check("Pages that were not read may hold the policies.")
    if not policies:
        return not_applicable("The site is not a shop, and has no policy that needs figures.")
    if vague and all(stated(site.with_doubts.policy(kind), "limits") for kind in vague):
        return could_not_check(f"The {listed(vague)} terms may give figures, but not clearly.")
    faults = [
        Example(url=policy.url, note=f"{kind}: no figure was found")
        if policy
        else Example(url=site.url, note=f"{kind}: no policy was found")
        for kind, policy in vague.items()
    ]
    fix = f'State the {listed(vague)} terms in figures, such as "within 30 days".' if vague else ""
    return share(faults, len(policies), "policies give figures", fix)


def _contradictions(site: Inspection) -> CheckOutcome:
    fields = [name for name, spec in FIELDS.items() if spec.disputable]
    facts = [(e, fact) for e in site.knowledge.entities for fact in stated(e, *fields)]
    if not facts:
        return not_applicable("No price, stock level, hours or limit was found.")
    policy_kinds = _kinds_of_policy_pages(site)
    disputed = []
    for entity, fact in facts:
        own_pages = policy_kinds.get(entity.text("kind"), set())
        rivals = [rival for rival in fact.rivals if _contradicts(rival, fact, own_pages)]
        disputed += [_dispute(entity, fact, rival) for rival in rivals[:1]]
    # One wrong return window misleads as much on a large site as on a small one.
    score = 3 / (3 + len(disputed))
    text = f"Contradicted: {len(disputed)} of {len(facts)} prices, stock levels, hours and limits."
    return scored(score, text, "Make these pages and their markup agree.", disputed)


def _kinds_of_policy_pages(site: Inspection) -> dict[str | None, set[str]]:
    """The URLs of the policy pages, by the kind of policy that their address or title names."""
    kinds: dict[str | None, set[str]] = defaultdict(set)
    for page in site.page_list.read:
        for name in (page_name(page.url), page.title) if page.type is PageType.POLICY else ():
            kinds[every_lexicon().label("policy.kind", name)].add(page.url)
    return kinds


def _contradicts(rival: Rival, fact: Fact, policy_pages: set[str]) -> bool:
    """Whether two values are surely about the same thing, so that one of them is wrong."""
    theirs = rival.evidence
    on_that_page = [evidence for evidence in fact.evidence if evidence.url == theirs.url]
    if on_that_page:
        # Side by side, values are columns or cases. Only markup can be at odds with its page.
        is_markup = theirs.method is Method.MARKUP
        return all((ours.method is Method.MARKUP) != is_markup for ours in on_that_page)
    if fact.field == "limits":
        # Each product's page may set its own limit. Only the policy's own page speaks for all.
        return not policy_pages.isdisjoint(e.url for e in (theirs, *fact.evidence))
    return True


def _dispute(entity: Entity, fact: Fact, rival: Rival) -> Example:
    elsewhere = fact.evidence[0].url
    where = "on the same page" if elsewhere == rival.evidence.url else f"at {_readable(elsewhere)}"
    note = f"{entity.name}: {value_text(rival.value)}, against {value_text(fact.value)} {where}"
    return Example(url=rival.evidence.url, note=note)


def _broken_links(site: Inspection) -> CheckOutcome:
    broken = sorted(site.survey.broken_links, key=lambda link: link.url)
    if not broken and site.is_provisional:
        return could_not_check(f"Links that were not followed: {len(site.unread)}.")
    faults = [
        Example(url=link.found_on or site.url, note=f"links to {_readable(link.url)}")
        for link in broken
    ]
    total = len(site.page_list.read) + len(broken)
    fix = "Mend or remove the links on these pages."
    return share(faults, total, "links that were followed lead to a page", fix)


def _readable(url: str) -> str:
    """A URL of the site without its origin, and with letters in place of their escapes."""
    rest = url.removeprefix(origin_of(url))
    return decoded if (decoded := unquote(rest)).isprintable() else rest


def _https(site: Inspection) -> CheckOutcome:
    if site.url.startswith("https://"):
        return scored(1, "The site is served over HTTPS with a valid certificate.")
    if is_local(host_of(site.url)):
        return not_applicable("The site is at a private address.")
    fix = "Serve the site over HTTPS, and redirect HTTP to it."
    return scored(0, "The site is served over plain HTTP.", fix, [Example(url=site.url)])


CHECKS = (
    Check("contacts", 3, _contacts, "Contact details are given", "Complete the contact details"),
    Check(
        "policy_numbers", 3, _policy_numbers, "Policies give figures", "Put figures in the policies"
    ),
    Check(
        "contradictions",
        3,
        _contradictions,
        "The site agrees with itself",
        "Settle the contradictions",
    ),
    Check("broken_links", 2, _broken_links, "Links lead somewhere", "Mend the broken links"),
    Check("https", 2, _https, "The site uses HTTPS", "Move to HTTPS"),
)
