"""A key's reach ends with it, and a key for reading can only read."""

from contextlib import closing

import pytest

from agentlayer.core.access import LOCAL
from agentlayer.core.webhooks import masked
from agentlayer.service.access.revocation import revoke_key
from agentlayer.service.jobs.sweep import sweep
from support.command import command
from support.html import page
from support.installation import Installation
from support.keys import bearer, caller_with, make_key
from support.released_home import RELEASES, open_copy

ENQUIRY = {"name": "Ann", "email": "ann@larch.example", "message": "Are you open?"}


@pytest.fixture
def layer(tmp_path, database, serve):
    with closing(Installation(tmp_path, allow_networks="127.0.0.1/32", **database)) as layer:
        contact = page("Contact", '<a href="mailto:hello@larch.example">hello@larch.example</a>')
        layer.analyse(serve({"/contact": contact}).url)
        yield layer


def api(layer, key, method, path, body=None):
    return layer.client.request(method, f"/api/v1/{path}", json=body, headers=bearer(key))


def made_by(layer, key, *scopes):
    return api(layer, key, "POST", "keys", {"name": "Made", "scopes": scopes}).json()


def set_webhooks(layer, key, url, name="default"):
    api(layer, key, "PATCH", "sites/site", {"config": {"webhooks": {name: url}}})
    return api(layer, key, "POST", "webhooks", {"url": url}).json()["id"]


def enquire(layer, key):
    return layer.client.post("/ai/site/actions/submit_enquiry", json=ENQUIRY, headers=bearer(key))


@pytest.mark.both_databases
def test_revoking_ends_what_the_key_made_and_nothing_else(layer, serve):
    receiver, owner = serve({"*": "ok"}), make_key(layer, "admin")
    leaked = made_by(layer, owner, "admin")
    child = made_by(layer, leaked["key"], "admin")
    grandchild = made_by(layer, child["key"], "write")
    theirs = set_webhooks(layer, grandchild["key"], f"{receiver.url}/theirs")
    ours = set_webhooks(layer, owner, f"{receiver.url}/ours", "create_order")
    assert enquire(layer, owner).status_code == 200  # its message waits in the outbox

    ended = api(layer, owner, "DELETE", f"keys/{leaked['id']}").json()
    assert ended["revokedKeys"] == [child["id"], grandchild["id"]]
    assert (ended["disabledWebhooks"], ended["removedSiteWebhooks"]) == ([theirs], ["site/default"])
    assert api(layer, grandchild["key"], "GET", "sites").status_code == 401
    assert "disabledAt" not in api(layer, owner, "GET", f"webhooks/{ours}").json()
    assert [*api(layer, owner, "GET", "sites/site").json()["config"]["webhooks"]] == [
        "create_order"
    ]
    enquire(layer, owner)
    sweep(layer.runtime)
    assert receiver.paths == []


@pytest.mark.both_databases
def test_a_key_is_rotated_with_keep_and_can_be_ended_later(layer):
    old = make_key(layer, "admin")
    agent, old_id = made_by(layer, old, "read"), caller_with(layer, old).key.id
    assert command(layer, "keys", "revoke", old_id, "--keep").returncode == 0
    assert [api(layer, key, "GET", "sites").status_code for key in (old, agent["key"])] == [
        401,
        200,
    ]
    assert f"{agent['id']} (Made)" in command(layer, "keys", "revoke", old_id).stdout
    assert api(layer, agent["key"], "GET", "sites").status_code == 401


def test_a_key_that_revokes_its_maker_is_not_locked_out(layer):
    old = make_key(layer, "admin")
    new = made_by(layer, old, "admin")["key"]
    assert api(layer, new, "DELETE", f"keys/{caller_with(layer, old).key.id}").status_code == 204
    assert api(layer, new, "GET", "sites").status_code == 200


def test_webhooks_stored_by_the_first_release_end_with_their_key(tmp_path):
    with closing(open_copy(RELEASES / "0.1.0/home", tmp_path / "home")) as layer:
        (maker,) = (key for key in layer.runtime.store.keys.of("default") if "admin" in key.scopes)
        ended = revoke_key(layer.runtime, LOCAL, maker.id)
    assert (len(ended.disabled_webhooks), ended.removed_site_webhooks) == (1, ("site/default",))


def test_a_read_key_sees_no_webhooks_address_and_sends_no_enquiry(layer):
    admin = make_key(layer, "admin")
    webhook = set_webhooks(layer, admin, "http://127.0.0.1:9/hooks/T0PSECRET")
    enquire(layer, admin)
    reader = made_by(layer, admin, "read")["key"]
    for path in ("sites", "sites/site", "webhooks", f"webhooks/{webhook}", "webhooks/deliveries"):
        assert "T0PSECRET" in api(layer, admin, "GET", path).text
        shown = api(layer, reader, "GET", path).text
        assert "127.0.0.1:9/" in shown and "T0PSECRET" not in shown
    assert enquire(layer, reader).status_code == 403
    assert enquire(layer, made_by(layer, admin)["key"]).status_code == 200
    assert enquire(layer, make_key(layer, "read", tier="authenticated")).status_code == 200


def test_a_secret_in_the_hosts_name_is_masked_too():
    assert masked("https://t0psecret.m.hooks.example/") == "https://….hooks.example/"
