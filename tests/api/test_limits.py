import os
import socket
from uuid import uuid4

import pytest
from fastapi.testclient import TestClient

from agentlayer.api.server.app import create_app
from agentlayer.api.server.middleware import MAX_BODY_BYTES, MAX_URL_BYTES
from support.installation import BASE_URL, Installation
from support.keys import bearer, make_key

PATH = "/.well-known/ai-agent-layer"


def server(layer):
    """A function from a peer's address and headers to the reply. Nothing is connected to."""
    app = create_app(layer.runtime, BASE_URL)
    return lambda address, headers=None, path=PATH: TestClient(
        app, BASE_URL, client=(address, 1)
    ).get(path, headers=headers)


def test_an_address_is_limited_and_told_when_to_return(tmp_path):
    get = server(Installation(tmp_path, rate_limit=2))
    first, _, third = (get("192.0.2.1") for _ in range(3))
    assert first.headers["ratelimit"].startswith('"default";r=1;t=')
    assert third.status_code == third.json()["status"] == 429
    assert 1 <= int(third.headers["retry-after"]) <= 60
    assert get("192.0.2.2").status_code == get("192.0.2.1", path="/healthz").status_code == 200


def test_a_key_has_its_own_limit_and_a_wrong_key_counts_against_the_address(tmp_path):
    layer = Installation(tmp_path, rate_limit=1)
    get, limited, free = server(layer), make_key(layer, rate_limit=2), make_key(layer)
    assert [get(f"192.0.2.{n}", bearer(limited)).status_code for n in range(3)] == [200, 200, 429]
    assert [get("192.0.2.1", bearer("al_no")).status_code for _ in range(2)] == [401, 429]
    assert {get("192.0.2.1", bearer(free)).status_code for _ in range(3)} == {200}


def test_one_ipv6_subscriber_is_one_address(tmp_path):
    get = server(Installation(tmp_path, rate_limit=1))
    peers = ["2001:db8::1", "2001:db8::2", "2001:db8:0:1::1", "::ffff:192.0.2.1", "192.0.2.1"]
    assert [get(peer).status_code for peer in peers] == [200, 429, 200, 200, 429]


@pytest.mark.parametrize(
    ("peer", "forwarded", "address"),
    [
        ("192.0.2.1", "198.51.100.7", "192.0.2.1"),
        ("10.0.0.1", "203.0.113.9, 198.51.100.7", "198.51.100.7"),
        ("10.0.0.1", "198.51.100.7:4711, 10.0.0.2", "198.51.100.7"),
        ("10.0.0.1", "[2001:db8::7]:4711", "2001:db8::7"),
        ("10.0.0.1", "198.51.100.7, nonsense", None),
    ],
)
def test_only_a_configured_proxy_is_believed(tmp_path, peer, forwarded, address):
    layer = Installation(tmp_path, trusted_proxies="10.0.0.0/8")
    client = TestClient(create_app(layer.runtime, BASE_URL), BASE_URL, client=(peer, 1))
    client.headers.update(bearer(make_key(layer, "admin")) | {"X-Forwarded-For": forwarded})
    client.post("/api/v1/keys", json={})
    assert client.get("/api/v1/audit").json()["entries"][0].get("address") == address


@pytest.mark.skipif("TEST_REDIS_URL" not in os.environ, reason="needs Redis: `.ci/with-services`")
def test_servers_share_a_limit_through_redis(tmp_path):
    layer = Installation(tmp_path, rate_limit=2, redis_url=os.environ["TEST_REDIS_URL"])
    peer = f"2001:db8:{uuid4().hex[:4]}::1"
    assert [server(layer)(peer).status_code for _ in range(3)] == [200, 200, 429]


def test_while_redis_is_down_each_server_limits_alone(tmp_path):
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        url = f"redis://127.0.0.1:{refusing.getsockname()[1]}"
        get = server(Installation(tmp_path, rate_limit=1, redis_url=url))
        assert [get("192.0.2.1").status_code for _ in range(2)] == [200, 429]


@pytest.mark.parametrize("path", ["/ai/site/actions/search_site", "/mcp/site", "/api/v1/keys"])
def test_a_large_body_is_refused_whether_or_not_it_declares_its_length(demo, path):
    body = b" " * (MAX_BODY_BYTES + 1)
    statuses = [demo.client.post(path, content=sent).status_code for sent in (body, iter([body]))]
    assert statuses == [413, 413]


def test_a_long_query_is_refused(demo):
    assert demo.client.get(f"/ai/site/search?q={'a' * MAX_URL_BYTES}").status_code == 414


@pytest.mark.parametrize(
    "body", [b"[" * 100_000, b'{"query": "\\ud800"}', b'{"\\ud800": 1}', b"\xff", b"[]", b"{"]
)
def test_a_malformed_body_is_the_callers_fault(demo, body):
    headers = {"Content-Type": "application/json"}
    reply = demo.client.post("/ai/site/actions/search_site", content=body, headers=headers)
    assert reply.status_code == reply.json()["status"] in (400, 422)


def test_a_body_that_is_not_declared_as_json_is_told_so(demo):
    reply = demo.client.post("/ai/site/actions/search_site", data={"query": "pump"})
    assert reply.status_code == 415 and "Content-Type" in reply.json()["detail"]
