"""A wrong clock, a second node, a busy database or two changes at once lose and leak nothing."""

import subprocess
import sys
from contextlib import closing
from datetime import timedelta
from types import SimpleNamespace

import pytest

from agentlayer.core import clock
from agentlayer.core.access import LOCAL
from agentlayer.core.errors import InvalidInput, Unavailable
from agentlayer.core.webhooks import NewWebhook
from agentlayer.service.access.analytics import site_analytics
from agentlayer.service.access.audit import audit_entries
from agentlayer.service.actions.action import Call
from agentlayer.service.actions.owner_tools import OWNER_TOOLS
from agentlayer.service.common.sites import open_site
from agentlayer.service.operations import management
from agentlayer.service.operations.management import SiteChange, update_site
from agentlayer.service.pipeline.lease import holding
from agentlayer.service.pipeline.retention import apply_retention
from agentlayer.service.pipeline.run import fail_job
from agentlayer.service.publishing.export import export_site
from agentlayer.service.publishing.fresh_exports import keep_fresh, refresh_exports
from agentlayer.service.webhooks.subscriptions import create_webhook, delete_webhook, delivery_log
from support.html import product
from support.installation import COMMAND, Installation
from support.owner import contact, fix
from support.shop import eventually


@pytest.fixture
def layer(tmp_path, database):
    with closing(Installation(tmp_path / "home", allow_networks="127.0.0.1/32", **database)) as own:
        yield own


@pytest.fixture
def site(layer, serve):
    origin = serve({"/p/bell": product("Bell", "9.00"), "/contact": contact()})
    return layer.analyse(origin.url).site


@pytest.fixture
def days_ahead(monkeypatch):
    """A function that sets the product's clock."""
    real, offset = clock.now, [0]

    def ahead(*_):
        return real() + timedelta(days=offset[0])

    monkeypatch.setattr("agentlayer.store.webhooks.datetime", SimpleNamespace(now=ahead))
    for name, module in list(sys.modules.items()):
        if name.startswith("agentlayer.") and vars(module).get("now") is real:
            monkeypatch.setattr(module, "now", ahead)
    return lambda days: offset.__setitem__(0, days)


def change(layer, **settings):
    return update_site(layer.runtime, LOCAL, "site", SiteChange(**settings))


@pytest.mark.both_databases
def test_logs_age_only_after_seven_days_of_use(layer, site, days_ahead):
    runtime = layer.runtime
    hook = create_webhook(runtime, LOCAL, NewWebhook(url=f"{site.url}hook"))
    fix(layer, "Bell", "price", "7")
    delete_webhook(runtime, LOCAL, hook.id)  # which ends its message
    create_webhook(runtime, LOCAL, NewWebhook(url=f"{site.url}hook"))
    layer.get("products.json")
    (first_entry,) = audit_entries(runtime, LOCAL, 1)
    (first_message,) = delivery_log(runtime, LOCAL)

    def kept_after_using_it(day):
        days_ahead(day)
        layer.ask("Is there parking?")
        runtime.store.runs.request(site, rebuild_only=False)
        fail_job(runtime, site, runtime.store.runs.of(site).job, "Its certificate has expired.")
        with holding(runtime, site, lambda _: None) as run:
            apply_retention(run, failed=True)
        return (
            first_entry in audit_entries(runtime, LOCAL, 100),
            bool(site_analytics(runtime, LOCAL, "site", 3650).files),
            first_message in delivery_log(runtime, LOCAL),
        )

    for day in (365, 366, 380, 730, 731, 732, 733):
        assert kept_after_using_it(day) == (True, True, True), day
    assert kept_after_using_it(734) == (False, False, False)


@pytest.mark.both_databases
def test_entries_wait_for_a_database_that_is_down(layer, site, monkeypatch):
    def refuse(_):
        raise Unavailable("The database cannot be used.")

    with monkeypatch.context() as patch:
        patch.setattr(layer.runtime.store.audit, "add", refuse)
        change(layer, name="Larch")
        layer.ask("Is there parking?")
        layer.runtime.recorder.flush()
    events = [entry.event for entry in audit_entries(layer.runtime, LOCAL, 10)]
    assert events == ["action.called", "site.updated"]
    assert site_analytics(layer.runtime, LOCAL, "site").requests == 1


@pytest.mark.both_databases
def test_a_server_deletes_its_index_of_a_site_that_was_removed_elsewhere(layer, site):
    cache = layer.home / "cache"
    kept = layer.analyse(site.url, "other").site
    layer.runtime.store.sites.remove(site)  # all that another node's `remove` does here
    assert any((cache / site.id).iterdir())
    words = [*COMMAND, "serve", "--no-worker", "--port", "0"]
    with subprocess.Popen(words, env=layer.env, stdout=subprocess.DEVNULL) as server:
        try:
            eventually(lambda: server.poll() is not None or not (cache / site.id).exists())
        finally:
            server.terminate()
    assert [folder.name for folder in cache.iterdir()] == [kept.id]


@pytest.mark.both_databases
def test_a_change_of_settings_does_not_undo_one_made_meanwhile(layer, site, monkeypatch):
    find = management.managed_site

    def find_and_be_overtaken(*arguments):
        found = find(*arguments)
        monkeypatch.undo()
        change(layer, visibility="private")
        return found

    monkeypatch.setattr(management, "managed_site", find_and_be_overtaken)
    details = change(layer, name="Larch")
    assert (details.name, details.visibility) == ("Larch", "private")


def test_the_export_of_a_site_made_private_goes_but_for_edited_files(layer, site, tmp_path):
    runtime, folder = layer.runtime, tmp_path / "public"
    change(layer, visibility="private")
    snapshot = open_site(runtime, LOCAL, "site")
    export = export_site(runtime, snapshot, folder, None)
    keep_fresh(runtime, snapshot.site, export.folder, export.base_url)
    change(layer, visibility="public")
    refresh_exports(runtime)
    (folder / "llms.txt").write_text("Edited by hand.")
    change(layer, visibility="private")
    refresh_exports(runtime)
    assert [path.name for path in folder.rglob("[!.]*") if path.is_file()] == ["llms.txt"]
    assert "llms.txt" in management.site_details(runtime, LOCAL, "site").export_problem


def test_what_an_agent_does_without_a_quote_is_checked_or_marked(layer, site):
    def correct(**item):
        call = Call(layer.runtime, LOCAL, open_site(layer.runtime, LOCAL, "site"))
        tool = OWNER_TOOLS["correct_facts"]
        tool.run(call, tool.parse({"items": [item]}))
        details = audit_entries(layer.runtime, LOCAL, 1)[0].details
        return details.get("fromOwner"), details.get("quotedFrom", "").rpartition("/")[2]

    with pytest.raises(InvalidInput, match="does not hold the word 'Birch'"):
        correct(entity="company", field="name", value="Birch Cycles")
    assert correct(entity="company", field="name", value="Birch", fromOwner=True) == (True, "")
    price = {"entity": "Bell", "field": "price"}
    assert correct(**price, value="9", url="/p/bell", quote="€9.00") == (None, "bell")
    assert correct(**price, value="7", fromOwner=True) == (True, "")
    (cited,) = layer.ask("How much is the Bell?")["citations"]
    assert cited["source"] == "owner" and "9.00" not in str(cited)
