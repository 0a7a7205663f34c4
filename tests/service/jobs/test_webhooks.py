import json
from datetime import timedelta

import pytest
from standardwebhooks import Webhook

from agentlayer.core.access import LOCAL
from agentlayer.core.clock import now
from agentlayer.core.destinations import WebhookFormat
from agentlayer.core.errors import CrawlFailed, InvalidInput
from agentlayer.core.webhooks import Message, NewWebhook
from agentlayer.service.jobs.sweep import sweep
from agentlayer.service.pipeline import commit
from agentlayer.service.webhooks import sending
from agentlayer.service.webhooks.subscriptions import (
    create_webhook,
    delete_webhook,
    delivery_log,
    list_webhooks,
)
from agentlayer.store import webhooks
from support.html import product
from support.installation import Installation
from support.origin import Reply
from support.shop import prices, stock


@pytest.fixture
def receiver(serve):
    return serve({"*": Reply("", 200)})


def subscribe(layer, url, **options):
    return create_webhook(layer.runtime, LOCAL, NewWebhook(url=url, **options))


def raise_price(layer, shop, price="11.00"):
    shop.routes["/p/bell"] = product("Bell", price)
    layer.analyse(shop.url)


@pytest.mark.both_databases
def test_a_run_sends_one_signed_message_to_each_webhook_that_wants_it(layer, shop, receiver, serve):
    layer.analyse(serve({}).url, "other")
    everything = subscribe(layer, f"{receiver.url}/org")
    subscribe(layer, f"{receiver.url}/other", site="other")
    shop.routes["/p/spoke-1"] = product("Spoke 1", "5.00", "SP-1")
    raise_price(layer, shop)
    assert (sweep(layer.runtime).delivered, sweep(layer.runtime).delivered) == (1, 0)
    (request,) = receiver.requests
    message = Webhook(everything.secret).verify(request.body, request.headers)
    assert (request.path, message["type"]) == ("/org", "site.changed")
    assert message["data"] == {
        "site": "site",
        "revision": 2,
        "changes": layer.get("changes")["changes"],
    }


def test_a_change_below_the_wanted_severity_sends_nothing(layer, shop, receiver):
    subscribe(layer, receiver.url, min_severity=" Critical")
    shop.routes["/p/bell"] = product("Bell", "9.00", "BE-1")
    layer.analyse(shop.url)
    assert layer.get("changes")["changes"] and delivery_log(layer.runtime, LOCAL) == []


def test_a_blocked_site_does_not_look_quiet(layer, shop, receiver):
    subscribe(layer, receiver.url)
    shop.routes |= dict.fromkeys(stock(3), Reply("", 403))
    layer.analyse(shop.url)
    shop.routes = {"/robots.txt": Reply("", 404), "*": Reply("", 403)}
    with pytest.raises(CrawlFailed):
        layer.analyse(shop.url)
    sweep(layer.runtime)
    partly, wholly = (json.loads(request.body) for request in receiver.requests)
    assert (partly["type"], partly["data"]["partial"]) == ("crawl.failed", True)
    assert wholly["type"] == "crawl.failed" and "403" in wholly["data"]["error"]


@pytest.mark.both_databases
def test_a_change_is_not_published_without_its_webhook(layer, shop, monkeypatch):
    def full_disk(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr(commit, "queue_changes", full_disk)
    with pytest.raises(OSError):
        raise_price(layer, shop)
    assert (layer.get("changes")["changes"], prices(layer)["Bell"]) == ([], "9.00")


@pytest.mark.both_databases
def test_failures_are_retried_with_backoff_and_then_given_up(layer, shop, receiver, monkeypatch):
    receiver.routes["/hook"] = Reply("", 302, headers={"Location": "/elsewhere"})
    subscribe(layer, f"{receiver.url}/hook")
    raise_price(layer, shop)
    clock = [now()]
    for module in (sending, webhooks):
        monkeypatch.setattr(module, "now", lambda: clock[0])
    for wait in (0, *sending.BACKOFF_SECONDS):
        clock[0] += timedelta(seconds=wait * (1 + sending.JITTER))
        assert (sweep(layer.runtime).undelivered, sweep(layer.runtime).undelivered) == (1, 0)
    (delivery,) = delivery_log(layer.runtime, LOCAL)
    assert (delivery.status, delivery.next_attempt_at) == ("failed", None)
    assert [attempt.status for attempt in delivery.attempts] == [302] * 10
    assert {(r.path, r.headers["webhook-id"]) for r in receiver.requests} == {
        ("/hook", delivery.id)
    }


@pytest.mark.parametrize(("asked", "seconds"), [("900", 900), ("1e99", 86400), ("soon", 5)])
def test_a_retry_waits_as_long_as_the_receiver_asks(layer, shop, receiver, asked, seconds):
    receiver.routes["/"] = Reply("", 429, headers={"Retry-After": asked})
    subscribe(layer, receiver.url)
    raise_price(layer, shop)
    sweep(layer.runtime)
    (delivery,) = delivery_log(layer.runtime, LOCAL)
    assert delivery.next_attempt_at >= delivery.attempts[0].at + timedelta(seconds=seconds)
    assert delivery.next_attempt_at <= now() + timedelta(seconds=seconds * (1 + sending.JITTER))


@pytest.mark.both_databases
def test_an_address_that_is_gone_is_sent_nothing_more(layer, shop, receiver):
    receiver.routes["/"] = Reply("", 410)
    subscribe(layer, receiver.url)
    raise_price(layer, shop)
    raise_price(layer, shop, "12.00")
    sweep(layer.runtime)
    raise_price(layer, shop, "13.00")
    assert [delivery.status for delivery in delivery_log(layer.runtime, LOCAL)] == ["failed"] * 2
    assert len(receiver.requests) == 1 and list_webhooks(layer.runtime, LOCAL)[0].disabled_at


@pytest.mark.both_databases
def test_a_deleted_webhook_is_sent_nothing_more(layer, shop, receiver):
    webhook = subscribe(layer, receiver.url)
    raise_price(layer, shop)
    delete_webhook(layer.runtime, LOCAL, webhook.id)
    sweep(layer.runtime)
    assert receiver.requests == []


def test_a_private_address_is_refused_when_named_and_when_connecting(tmp_path, serve, receiver):
    layer = Installation(tmp_path / "guarded")
    with pytest.raises(InvalidInput, match="ALLOW_NETWORKS"):
        subscribe(layer, receiver.url)
    site = layer.analyse(serve({}).url).site
    message = Message(
        receiver.url.replace("127.0.0.1", "localhost"), "site.changed", WebhookFormat.JSON, {}
    )
    layer.runtime.store.outbox.add(site, [message])
    sweep(layer.runtime)
    (delivery,) = delivery_log(layer.runtime, LOCAL)
    assert "private address" in delivery.attempts[0].error and receiver.requests == []
    layer.close()
