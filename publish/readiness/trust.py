"""Trust signals: whether an agent can rely on the site, and say who stands behind it."""

from ...core.readiness import Example
from ...core.urls import host_of, is_local
from ...core.values import FIELDS, value_text
from .check import Check, CheckOutcome, could_not_check, found, listed, not_applicable, share
from .inspection import Inspection, Kind, stated

_CONTACTS = {
    "an e-mail address": "emails",
    "a phone number": "phones",
    "a postal address": "street",
}
_MEASURABLE_POLICIES = ("returns", "shipping", "warranty", "cancellation")
_NO_WORDS = "The site's language is not one whose prose can be read."


def _contacts(site: Inspection) -> CheckOutcome:
    wanted = {n: f for n, f in _CONTACTS.items() if f != "street" or site.reads_prose}
    missing = [name for name, field in wanted.items() if not site.company(field)]
    if not missing:
        return found(1, f"The site gives {listed(wanted)}.")
    return found(
        1 - len(missing) / len(wanted),
        f"Not found: {listed(missing)}.",
        f"Give {listed(missing)} as text, on the contact page or in the footer.",
        [Example(url=site.url)],
    )


def _policy_numbers(site: Inspection) -> CheckOutcome:
    if not site.reads_prose:
        return could_not_check(_NO_WORDS)
    due = ("returns", "shipping") if Kind.SHOP in site.kinds else ()
    policies = {k: site.policy(k) for k in _MEASURABLE_POLICIES if k in due or site.policy(k)}
    if not policies:
        return not_applicable("The site is not a shop, and has no policy that needs figures.")
    vague = {kind: policy for kind, policy in policies.items() if not stated(policy, "limits")}
    faults = [
        Example(url=policy.url, note=f"{kind}: no figure")
        if policy
        else Example(url=site.url, note=f"{kind}: no policy")
        for kind, policy in vague.items()
    ]
    fix = f'State the {listed(vague)} terms in figures, such as "within 30 days".' if vague else ""
    return share(faults, len(policies), "policies give figures", fix)


def _contradictions(site: Inspection) -> CheckOutcome:
    fields = [name for name, spec in FIELDS.items() if spec.disputable]
    facts = [(e, fact) for e in site.knowledge.entities for fact in stated(e, *fields)]
    if not facts:
        return not_applicable("The site states no price, stock, hours or limit.")
    disputed = [
        Example(
            url=fact.rivals[0].evidence.url,
            note=f"{entity.name}: {value_text(fact.rivals[0].value)} against "
            f"{value_text(fact.value)}",
        )
        for entity, fact in facts
        if fact.rivals
    ]
    # One wrong return window misleads as much on a large site as on a small one.
    score = 3 / (3 + len(disputed))
    text = f"Contradicted: {len(disputed)} of {len(facts)} prices, stock levels, hours and limits."
    return found(score, text, "Make these pages and their markup agree.", disputed)


def _broken_links(site: Inspection) -> CheckOutcome:
    broken = sorted(site.survey.broken_links, key=lambda link: link.url)
    faults = [
        Example(url=link.found_on or site.url, note=f"links to {link.url}") for link in broken
    ]
    total = len(site.page_list.read) + len(broken)
    return share(faults, total, "linked pages exist", "Mend or remove the links on these pages.")


def _https(site: Inspection) -> CheckOutcome:
    if site.url.startswith("https://"):
        return found(1, "The site is served over HTTPS with a valid certificate.")
    if is_local(host_of(site.url)):
        return not_applicable("The site is at a private address.")
    fix = "Serve the site over HTTPS, and redirect HTTP to it."
    return found(0, "The site is served over plain HTTP.", fix, [Example(url=site.url)])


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
