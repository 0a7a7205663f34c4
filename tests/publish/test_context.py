"""The demo site's organisation and policies, as an agent reads them."""

import pytest

from agentlayer.publish.context import context
from agentlayer.publish.evidence import conflict
from agentlayer.publish.items import distinct_limits
from agentlayer.service.publishing.files import file_text, publication_of


@pytest.fixture(scope="module")
def site(demo):
    snapshot = demo.runtime.snapshot(demo.runtime.store.sites.find("site"))
    return publication_of(demo.runtime, snapshot, "https://layer.example")


def test_the_organisation_is_whole_and_said_once(site):
    index = context(site)
    company = index["company"]
    assert company["phones"] == ["+353209115550"]
    assert company["locations"] == [
        {"street": "14 Mill Street", "postalCode": "H91 X2K4", "city": "Galway", "country": "IE"}
    ]
    assert [company["hours"][day] for day in ("Fr", "Sa", "Su")] == [
        ["08:30-17:30"],
        ["09:00-13:00"],
        [],
    ]
    assert {link["kind"] for link in company["links"]} == {"booking", "contact", "quote", "cart"}
    assert "We do not drill wells." in [x["text"] for x in company["doesNotOffer"]]
    assert "closed from 3 to 14 August" in index["notices"][0]["text"]


def test_an_faq_that_contradicts_the_policy_is_a_conflict(site):
    policy = site.knowledge.by_key["policy/returns"]
    (found,) = (conflict(policy, fact) for fact in policy.facts if fact.rivals)
    assert [claim["value"]["value"] for claim in found["claims"]] == [30, 14]
    index = context(site)
    assert (index["policies"][0]["kind"], index["policies"][0]["disputed"]) == (
        "returns",
        ["limits"],
    )
    assert {"changes", "conflicts"} <= index["links"].keys()


def test_it_says_how_to_ask_and_what_reading_everything_costs(demo, site):
    index = context(site)
    snapshot = demo.runtime.snapshot(demo.runtime.store.sites.find("site"))
    full, short = (
        "".join(file_text(snapshot, site, name)) for name in ("llms-full.txt", "llms.txt")
    )
    assert index["fullText"]["tokens"] == pytest.approx(len(full.encode()) / 3, rel=0.05)
    assert "`phrasings`" in index["ask"] and "phrasings" in short
    assert "privacy" not in [policy["kind"] for policy in index["policies"]]


def test_a_limit_restated_in_more_words_is_given_once():
    conditions = ["for members who pay", "for members", "for students", "For members"]
    limits = [
        {"kind": "discount", "value": 5, "unit": "percent", "condition": c} for c in conditions
    ]
    assert [x["condition"] for x in distinct_limits(limits)] == ["for members", "for students"]
