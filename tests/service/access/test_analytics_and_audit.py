import json
from contextlib import closing
from datetime import timedelta
from sqlite3 import connect

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentlayer.core.access import LOCAL
from agentlayer.core.analytics import AgentRequest
from agentlayer.core.clock import now
from agentlayer.service.access.analytics import site_analytics
from agentlayer.service.common.recorder import agent_name
from agentlayer.service.common.redaction import redact_text
from agentlayer.service.common.sites import remove_site
from support.business import act
from support.command import command
from support.keys import bearer, caller_with, make_key, make_tenant

ROBOT = {"User-Agent": "Mozilla/5.0 (compatible; ScoutBot/1.2; +https://scout.example/bot)"}


@pytest.fixture
def site(layer, serve):
    return layer.analyse(serve({}).url).site


@pytest.mark.both_databases
def test_unanswered_questions_lead_grouped_and_counted(layer, site):
    asked = ["Do you rent kayaks?", "do you rent a KAYAK", "Do you rent kayaks?", "Is there wifi?"]
    for question in asked:
        layer.ask(question)
    for _ in range(3):
        layer.client.get("/ai/site/context.json", headers=ROBOT)
    layer.get("search", q="bicycles")
    owner = bearer(make_key(layer, "read"))
    report = layer.client.get("/api/v1/sites/site/analytics", headers=owner).json()
    assert next(iter(report)) == "unanswered"
    gaps = [(gap["question"], gap["count"]) for gap in report["unanswered"]]
    assert gaps == [("Do you rent kayaks?", 3), ("Is there wifi?", 1)]
    assert {"name": "ScoutBot", "requests": 3} in report["agents"]
    assert report["files"] == [{"name": "context.json", "requests": 3}]
    assert [tally["requests"] for tally in report["actions"]] == [4, 1]
    assert sum(day["requests"] for day in report["days"]) == report["requests"] == 8
    assert "estimate" in report["tokensSaved"]


@pytest.mark.both_databases
def test_a_read_does_not_wait_for_the_databases(layer, site):
    layer.ask("Who are you?")
    layer.runtime.recorder.flush()
    with layer.runtime.store.transaction(), closing(connect(layer.home / "analytics.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        layer.get("context.json")
        layer.ask("Is there wifi?")
    assert site_analytics(layer.runtime, LOCAL, "site").requests == 3


def test_a_command_records_before_it_exits(layer, site):
    layer.run("ask", "site", "Is there wifi?")
    report = json.loads(command(layer, "analytics", "site", "--json").stdout)
    assert report["unanswered"][0]["question"] == "Is there wifi?"


@pytest.mark.both_databases
def test_old_traffic_and_a_removed_sites_are_forgotten(layer, site):
    recorder = layer.runtime.recorder
    for age in (*range(8), 400):
        recorder.note(AgentRequest(site.id, now() - timedelta(days=age), "", "file", "llms.txt", 1))
    assert site_analytics(layer.runtime, LOCAL, "site", days=1000).requests == 8
    remove_site(layer.runtime, site)
    assert layer.runtime.store.traffic.requests_by("name", site.id, now().date()) == []


@pytest.mark.both_databases
def test_the_log_says_who_did_what_without_personal_data(layer, site):
    admin, tenant = make_key(layer, "admin"), make_tenant(layer, "elm")
    question = {"question": "Can you ring ada@mail.example on +44 1632 960123?"}
    act(layer, "answer_question", question, admin, **ROBOT)
    rule = {"tier": "restricted"}
    layer.client.patch("/api/v1/sites/site/actions/read_page", json=rule, headers=bearer(admin))
    act(layer, "read_page", key=tenant)
    entries = layer.client.get("/api/v1/audit", headers=bearer(admin)).json()["entries"]
    denied, changed, asked = entries[:3]
    assert (denied["event"], denied["actor"]) == ("action.denied", "anonymous")
    assert (changed["event"], changed["target"]) == ("action.updated", "read_page")
    assert asked["actor"] == caller_with(layer, admin).actor
    assert asked["userAgent"] == ROBOT["User-Agent"]
    redacted = "Can you ring [redacted] on [redacted]?"
    assert asked["details"] == {"arguments": {"question": redacted}}
    assert site_analytics(layer.runtime, LOCAL, "site").unanswered[0].question == redacted


@pytest.mark.parametrize(
    "personal",
    ["(020) 7946-0000", "4111 1111 1111 1111", "DE89 3704 0044 0532 0130 00", "al_" + "ab" * 24],
)
def test_numbers_and_keys_are_redacted(personal):
    assert redact_text(f"It is {personal}, thanks") == "It is [redacted], thanks"


def test_dates_prices_and_part_numbers_are_not():
    text = "Is the FW10-2000 under €1,299.00 on 2030-01-31 or 2030-02-01T10:00:00Z?"
    assert redact_text(text) == text


@given(st.emails(), st.text(max_size=40))
def test_no_email_address_survives(address, other):
    assert address not in redact_text(f"{other} {address}")


@pytest.mark.parametrize(
    ("header", "name"),
    [
        (
            "Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko); compatible; Pal-User/1.0",
            "Pal-User",
        ),
        ("Mozilla/5.0 (X11; Linux x86_64) Gecko/20100101 Firefox/140.0", "browser"),
        ("python-httpx/0.28", "python-httpx"),
        ("", "unknown"),
    ],
)
def test_agents_are_named(header, name):
    assert agent_name(header) == name
