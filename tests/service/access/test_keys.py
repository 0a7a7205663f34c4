import json
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from agentlayer.core.clock import now, rfc3339
from agentlayer.core.errors import Unauthenticated
from agentlayer.service.access.keys import first_admin_key
from support.command import command
from support.installation import Installation
from support.keys import bearer, caller_with, make_key, make_tenant

KEYS = "/api/v1/keys"


def mint(layer, maker, **request):
    return layer.client.post(KEYS, json=request, headers=bearer(maker))


def test_a_key_is_stored_only_as_a_digest_under_a_private_secret(tmp_path):
    layer = Installation(tmp_path)
    key = make_key(layer, "admin")
    assert key not in layer.client.get(KEYS, headers=bearer(key)).text
    layer.close()
    assert not any(key.encode() in file.read_bytes() for file in tmp_path.iterdir())
    assert (tmp_path / "secret").stat().st_mode & 0o777 == 0o600
    assert caller_with(Installation(tmp_path), key).key.name == "test"
    with pytest.raises(Unauthenticated):
        caller_with(Installation(tmp_path, secret="another secret, long enough to be one"), key)


@pytest.mark.both_databases
def test_servers_that_start_together_make_one_first_key(layer):
    with ThreadPoolExecutor(4) as pool:
        (first,) = filter(None, pool.map(first_admin_key, [layer.runtime] * 4))
    assert layer.client.delete(f"{KEYS}/{first.id}", headers=bearer(first.key)).status_code == 204
    assert "revoked" in layer.client.get(KEYS, headers=bearer(first.key)).json()["detail"]
    assert first_admin_key(layer.runtime) is None


def test_no_key_makes_a_stronger_one(layer, serve):
    url, tomorrow = serve({}).url, now() + timedelta(days=1)
    for slug in ("site", "other"):
        layer.analyse(url, slug)
    bounds = {"tier": "authenticated", "site": "site", "expires_at": tomorrow, "rate_limit": 500}
    maker = make_key(layer, "admin", **bounds)
    for request, status in [
        ({"tier": "restricted"}, 403),
        ({"scopes": ["operator"]}, 403),
        ({"expiresAt": rfc3339(tomorrow + timedelta(seconds=1))}, 403),
        ({"rateLimit": 501}, 403),
        ({"site": "other"}, 404),
        ({"org": "default"}, 422),
        ({"expiresAt": "2001-01-01"}, 422),
    ]:
        assert mint(layer, maker, **request).status_code == status, request
    child = mint(layer, maker, scopes=[" Read "], site="").json()
    inherited = {"site": "site", "expiresAt": rfc3339(tomorrow), "rateLimit": 500}
    assert child.items() > (inherited | {"scopes": ["read"]}).items()
    assert mint(layer, child["key"]).status_code == 403


def test_an_admin_cannot_revoke_the_operator(layer):
    operator, admin = first_admin_key(layer.runtime), make_key(layer, "admin")
    assert layer.client.delete(f"{KEYS}/{operator.id}", headers=bearer(admin)).status_code == 403


@pytest.mark.both_databases
def test_only_the_operator_makes_organisations_and_they_see_only_themselves(layer):
    def found(key, name):
        return layer.client.post("/api/v1/orgs", json={"name": name}, headers=bearer(key))

    operator, tenant = make_key(layer, "operator"), make_tenant(layer, "elm")
    assert found(tenant, "Oak").status_code == 403
    oak = bearer(found(operator, "Oak & Sons").json()["adminKey"]["key"])
    assert found(operator, "oak sons").status_code == 409
    orgs = layer.client.get("/api/v1/orgs", headers=oak).json()["orgs"]
    assert orgs == [{"slug": "oak-sons", "name": "Oak & Sons"}]
    (key,) = layer.client.get(KEYS, headers=oak).json()["keys"]
    (entry,) = layer.client.get("/api/v1/audit", headers=oak).json()["entries"]
    assert (entry["event"], entry["target"]) == ("key.created", key["id"])
    assert layer.client.get(f"{KEYS}/{key['id']}", headers=bearer(operator)).status_code == 404


@pytest.mark.both_databases
def test_removing_a_site_voids_its_keys(layer, serve):
    site = layer.analyse(serve({}).url).site
    key = make_key(layer, site="site")
    layer.runtime.store.sites.remove(site)
    with pytest.raises(Unauthenticated):
        caller_with(layer, key)


def test_the_command_line_can_always_make_an_admin_key(tmp_path):
    layer = Installation(tmp_path)
    key = command(layer, "keys", "create", "--admin", "--expires", "2999-01-31").stdout.strip()
    (listed,) = json.loads(command(layer, "keys", "list", "--json").stdout)["keys"]
    assert "operator" in listed["scopes"] and listed["expiresAt"] == "2999-01-31T00:00:00Z"
    assert layer.client.get(KEYS, headers=bearer(key)).status_code == 200
    command(layer, "keys", "revoke", listed["id"])
    assert layer.client.get(KEYS, headers=bearer(key)).status_code == 401
