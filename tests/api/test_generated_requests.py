"""Schemathesis, against the server's own OpenAPI and a site's."""

import socket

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


def operations(spec):
    found = [result.ok() for result in schemathesis.openapi.from_dict(spec).get_all_operations()]
    return sorted(found, key=lambda operation: operation.method.upper() == "DELETE")


def exercise(shop, operation, base, check):
    cases = st.one_of(operation.as_strategy(generation_mode=mode) for mode in GenerationMode)

    @settings(
        max_examples=EXAMPLES, suppress_health_check=list(HealthCheck), phases=[Phase.generate]
    )
    @given(cases, st.sampled_from(sorted(ARGUMENTS)), st.integers(0, 4))
    def send(case, action, made_up):
        real = {"site": "site", "action": action} if made_up < 4 else {}
        case.path_parameters |= {k: v for k, v in real.items() if k in case.path_parameters}
        sent = case.as_transport_kwargs(base_url=base)
        headers = {k: v for k, v in sent["headers"].items() if k.lower() != "authorization"}
        reply = shop.client.request(
            sent["method"],
            sent["url"],
            params=sent["params"],
            headers={name: value.encode("latin-1") for name, value in headers.items()},
            json=sent.get("json"),
        )
        assert reply.status_code < 500, (operation.label, reply.text)
        check(reply)

    send()


@pytest.mark.both_databases
def test_no_route_fails(shop):
    def errors_are_problems(reply):
        assert reply.status_code < 400 or reply.json()["status"] == reply.status_code

    for operation in operations(shop.client.get("/openapi.json").json()):
        exercise(shop, operation, str(shop.client.base_url), errors_are_problems)


@pytest.mark.both_databases
def test_no_action_fails_or_departs_from_the_sites_openapi(shop):
    spec = shop.get("openapi.json")
    for operation in operations(spec):
        name = operation.path.rpartition("/")[2]
        valid = shop.client.post(f"/ai/site/actions/{name}", json=ARGUMENTS[name])
        assert valid.status_code == 200, valid.text
        operation.validate_response(valid)
        exercise(shop, operation, spec["servers"][0]["url"], operation.validate_response)
