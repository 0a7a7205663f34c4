"""Schemathesis, against the server's own OpenAPI and a site's."""

import json
import socket
from functools import cache

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from support.business import ARGUMENTS, business
from support.keys import bearer, make_key

EXAMPLES = 6
"""For each operation, valid and invalid together."""


@pytest.fixture
def shop(layer, serve, monkeypatch):
    layer.analyse(serve(business()).url)
    layer.client.headers.update(bearer(make_key(layer, "operator")))
    resolve = socket.getaddrinfo

    def only_loopback(host, *rest, **options):
        if host != "127.0.0.1":
            raise socket.gaierror("made-up hosts are not looked up")
        return resolve(host, *rest, **options)

    # No worker runs either, so a made-up URL is stored and never requested.
    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)
    return layer


@cache
def generated(spec):
    """Each operation with its cases. Making them outlasts sending them, so both databases share."""
    found = schemathesis.openapi.from_dict(json.loads(spec)).get_all_operations()
    deletions_last = sorted((r.ok() for r in found), key=lambda o: o.method.upper() == "DELETE")
    return [(operation, cases_of(operation)) for operation in deletions_last]


def cases_of(operation):
    cases = []

    @settings(
        max_examples=EXAMPLES, suppress_health_check=list(HealthCheck), phases=[Phase.generate]
    )
    @given(
        st.one_of(operation.as_strategy(generation_mode=mode) for mode in GenerationMode),
        st.sampled_from(sorted(ARGUMENTS)),
        st.integers(0, 4),
    )
    def keep(case, action, made_up):
        real = {"site": "site", "action": action} if made_up < 4 else {}
        case.path_parameters |= {k: v for k, v in real.items() if k in case.path_parameters}
        cases.append(case)

    keep()
    return cases


def send(shop, case, base):
    sent = case.as_transport_kwargs(base_url=base)
    headers = {k: v for k, v in sent["headers"].items() if k.lower() != "authorization"}
    reply = shop.client.request(
        sent["method"],
        sent["url"],
        params=sent["params"],
        headers={name: value.encode("latin-1") for name, value in headers.items()},
        json=sent.get("json"),
    )
    assert reply.status_code < 500, (sent, reply.text)
    return reply


@pytest.mark.both_databases
def test_no_route_fails(shop):
    for _, cases in generated(shop.client.get("/openapi.json").text):
        for case in cases:
            reply = send(shop, case, str(shop.client.base_url))
            assert reply.status_code < 400 or reply.json()["status"] == reply.status_code, case


@pytest.mark.both_databases
def test_no_action_fails_or_departs_from_the_sites_openapi(shop):
    spec = shop.get("openapi.json")
    for operation, cases in generated(json.dumps(spec)):
        name = operation.path.rpartition("/")[2]
        valid = shop.client.post(f"/ai/site/actions/{name}", json=ARGUMENTS[name])
        assert valid.status_code == 200, valid.text
        operation.validate_response(valid)
        for case in cases:
            operation.validate_response(send(shop, case, spec["servers"][0]["url"]))
