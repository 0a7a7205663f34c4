import json
import subprocess
from contextlib import contextmanager
from datetime import timedelta
from threading import Event

import psutil
import pytest
from sqlalchemy import select, update

from agentlayer.core.access import LOCAL
from agentlayer.core.clock import now
from agentlayer.core.errors import Clash
from agentlayer.core.progress import ignore_progress
from agentlayer.core.webhooks import NewWebhook
from agentlayer.service.jobs.children import Children
from agentlayer.service.jobs.sweep import sweep
from agentlayer.service.operations import management
from agentlayer.service.operations.management import RunRequest, site_details, start_run
from agentlayer.service.pipeline.lease import holding
from agentlayer.service.webhooks.subscriptions import create_webhook, delivery_log
from agentlayer.store import runs
from agentlayer.store.blobs import blobs
from agentlayer.store.runs import workers
from agentlayer.store.sites import site_runs
from agentlayer.store.webhooks import deliveries
from support.html import page, product
from support.installation import COMMAND
from support.origin import Reply
from support.shop import alerts, eventually, prices


def details(layer):
    return site_details(layer.runtime, LOCAL, "site")


@contextmanager
def worker(layer):
    with subprocess.Popen([*COMMAND, "worker"], env=layer.env, cwd=layer.home) as process:
        try:
            yield process
        finally:
            process.kill()


def kill(process, layer):
    """With its crawls. Then its heartbeat, lease and claims run out, as they would in time."""
    for victim in (process, *psutil.Process(process.pid).children()):
        victim.kill()
    process.wait()
    past, pending = now() - timedelta(minutes=1), deliveries.c.next_attempt_at.is_not(None)
    for ageing in (
        update(workers).values(seen_at=past),
        update(site_runs).values(held_until=past),
        update(deliveries).where(pending).values(next_attempt_at=past),
    ):
        layer.runtime.store.database.change(ageing)


class Stall:
    """A route that hangs on its first request."""

    def __init__(self, reply):
        self.reply, self.reached, self.released = reply, Event(), Event()

    def __call__(self, _):
        if not self.reached.is_set():
            self.reached.set()
            self.released.wait(300)
        return self.reply


@pytest.mark.both_databases
def test_a_worker_killed_in_mid_crawl_and_in_mid_delivery_loses_nothing(layer, shop, serve):
    crawl = shop.routes["/p/bell"] = Stall(product("Bell", "11.00"))
    delivery = Stall(Reply("", 200))
    receiver = serve({"/hook": delivery})
    create_webhook(layer.runtime, LOCAL, NewWebhook(url=f"{receiver.url}/hook"))
    start_run(layer.runtime, LOCAL, "site", RunRequest())
    with worker(layer) as process:
        assert crawl.reached.wait(180)
        assert (details(layer).status, prices(layer)["Bell"]) == ("running", "9.00")
        kill(process, layer)
    assert (layer.get("context.json")["revision"], prices(layer)["Bell"]) == (1, "9.00")
    with worker(layer) as process:
        assert delivery.reached.wait(180)
        kill(process, layer)
    assert delivery_log(layer.runtime, LOCAL)[0].status == "pending"
    with worker(layer):
        eventually(lambda: delivery_log(layer.runtime, LOCAL)[0].status == "delivered")
        eventually(lambda: details(layer).status == "ready")
    (event,), (logged,), (request,) = (
        alerts(layer),
        delivery_log(layer.runtime, LOCAL),
        receiver.requests,
    )
    assert (details(layer).revision, prices(layer)["Bell"]) == (2, "11.00")
    assert request.headers["webhook-id"] == logged.id
    assert json.loads(request.body)["data"]["changes"] == [event]
    crawl.released.set()
    delivery.released.set()


def test_a_worker_that_is_asked_to_stop_hands_its_job_back(layer, shop):
    crawl = shop.routes["/p/bell"] = Stall(product("Bell", "11.00"))
    start_run(layer.runtime, LOCAL, "site", RunRequest())
    with worker(layer) as process:
        assert crawl.reached.wait(180)
        process.terminate()
        assert process.wait(180) == 0
    crawl.released.set()
    assert (details(layer).status, details(layer).last_error) == ("queued", "")
    assert [site.status for site in sweep(layer.runtime).sites] == ["ready"]


def test_a_child_does_job_after_job_and_a_job_that_kills_two_is_given_up(layer, shop):
    def run_in(children):
        start_run(layer.runtime, LOCAL, "site", RunRequest())
        children.run(*management.waiting_jobs(layer.runtime)[0])

    def ours():
        return [p for p in psutil.Process().children() if "jobs.child" in " ".join(p.cmdline())]

    def crash(_):
        for process in ours():
            process.kill()
        layer.runtime.store.database.change(update(site_runs).values(held_until=None))
        return Reply("", 500)

    children = Children(layer.runtime)
    try:
        run_in(children)
        first = ours()
        run_in(children)
        assert details(layer).revision == 3 and len(first) == 1 and ours() == first
        shop.routes["/p/bell"] = crash
        run_in(children)
    finally:
        children.stop()
    assert (details(layer).status, details(layer).revision) == ("error", 3)
    assert "process died" in details(layer).last_error


@pytest.mark.both_databases
def test_each_site_is_recrawled_on_its_own_interval(layer, shop, serve, monkeypatch):
    layer.analyse(serve({}).url, "hourly", recrawl_interval_ms=3_600_000)
    assert sweep(layer.runtime).sites == ()
    for hours, due in ((2, ["hourly"]), (7, ["hourly", "site"])):
        monkeypatch.setattr(management, "now", lambda hours=hours: now() + timedelta(hours=hours))
        assert [site.slug for site in sweep(layer.runtime).sites] == due


@pytest.mark.both_databases
def test_a_failed_crawl_shows_its_error_until_one_succeeds(layer, shop):
    routes, shop.routes = shop.routes, {"/robots.txt": Reply("", 404), "*": Reply("", 403)}
    (failed,) = sweep(layer.runtime, force=True).sites
    assert (failed.status, failed.revision) == ("error", 1) and "403" in failed.last_error
    shop.routes = routes
    (mended,) = sweep(layer.runtime, force=True).sites
    assert (mended.status, mended.last_error) == ("ready", "")


@pytest.mark.both_databases
def test_a_site_is_never_read_twice_at_once(layer, shop):
    with holding(layer.runtime, layer.runtime.store.sites.find("site"), ignore_progress):
        with pytest.raises(Clash, match="is reading"):
            layer.analyse(shop.url)
        assert sweep(layer.runtime, force=True).sites == ()
    assert (details(layer).status, details(layer).revision) == ("ready", 1)


@pytest.mark.both_databases
def test_a_dead_holder_is_waited_out_and_can_write_no_more(layer, shop, monkeypatch):
    store = layer.runtime.store
    with monkeypatch.context() as short:
        short.setattr(runs, "LEASE", timedelta(seconds=1))
        dead = store.runs.take(store.sites.find("site"))
    assert layer.analyse(shop.url).revision.number == 2
    with pytest.raises(Clash):
        store.runs.confirm(dead)


@pytest.mark.both_databases
def test_retention_bounds_the_store_and_keeps_what_backs_a_fact(layer, shop, monkeypatch):
    def stored():
        return set(layer.runtime.store.database.values(select(blobs.c.digest)))

    kept = []
    shop.routes["/p/spoke-1"] = Reply("", 500)
    for price in range(10, 16):
        shop.routes["/p/bell"] = product("Bell", f"{price}.00")
        layer.analyse(shop.url)
        kept.append(stored())
    # Runs within one second share the blob of their times, so the count varies a little.
    added, dropped = kept[-1] - kept[-3], kept[-3] - kept[-1]
    assert len(dropped) > len(added) / 2
    shop.routes["/p/spoke-2"] = page("Our story")
    snapshot = layer.analyse(shop.url)
    first, last = (layer.get("changes", limit=limit)["cursor"] for limit in (1, 100))
    shop.routes["/p/spoke-2"] = Reply("", 500)
    for days in (91, 94, 97, 100):
        for module in ("crawling", "retention"):
            later = now() + timedelta(days=days)
            monkeypatch.setattr(f"agentlayer.service.pipeline.{module}.now", lambda at=later: at)
        snapshot = layer.analyse(shop.url)
    assert {"Spoke 1", "Spoke 2"} <= prices(layer).keys()
    (copy,) = snapshot.revision.earlier_bodies.values()
    assert b"Spoke 2" in layer.runtime.store.blobs(snapshot.site).get(copy)
    assert layer.client.get(f"/ai/site/changes?after={first}").status_code == 410
    assert layer.get("changes") == {"changes": [], "cursor": last, "revision": 12}
