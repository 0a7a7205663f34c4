"""OAuth for MCP: the whole flow with the official client and a browser, and each way to fail."""

import shutil
import ssl
from datetime import timedelta

import aiohttp
import anyio
import pytest
from mcp import Client
from mcp.client.oauth import BrowserAuth
from playwright.async_api import async_playwright

from agentlayer.core.access import LOCAL
from agentlayer.core.clock import now
from agentlayer.core.oauth import TokenKind
from agentlayer.service.access.audit import audit_entries
from agentlayer.service.access.keys import list_keys
from agentlayer.service.access.revocation import revoke_key
from agentlayer.service.oauth import clients, grants
from support.browser import LOOPBACK_ONLY, QUICK_CHROMIUM
from support.business import ARGUMENTS, business
from support.installation import BASE_URL, Installation
from support.keys import bearer, caller_with, make_key, make_tenant
from support.oauth import CALLBACK, Assistant, DocumentHost, call_tool, register, returned
from support.origin import Origin, Reply

METADATA = f"{BASE_URL}/.well-known/oauth-protected-resource"
ENQUIRY = ("submit_enquiry", ARGUMENTS["submit_enquiry"])


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """A private site called `site`, and a public one called `open`."""
    layer = Installation(tmp_path_factory.mktemp("oauth"), allow_networks="127.0.0.1/32")
    origin = Origin(business())
    layer.analyse(origin.url, "site", "private")
    layer.analyse(origin.url, "open", "public")
    with layer.client:
        yield layer
    origin.close()
    layer.close()


@pytest.fixture
def key(shared):
    return make_key(shared, "write")


@pytest.fixture
def assistant(shared):
    return Assistant(shared)


@pytest.fixture
def host(tmp_path, monkeypatch):
    if not shutil.which("openssl"):
        pytest.skip("needs openssl")
    host = DocumentHost(tmp_path)
    trusting = ssl.create_default_context(cafile=host.certificate)
    monkeypatch.setattr(aiohttp.connector, "_SSL_CONTEXT_VERIFIED", trusting)
    host.publish()
    yield host
    host.close()


def grants_of(layer, key):
    maker = caller_with(layer, key).actor
    return [made for made in list_keys(layer.runtime, LOCAL) if made.created_by == maker]


def test_the_official_client_signs_in_through_a_browser(shared, key, host):
    """By registering, at a private site; then by its document, when a public site's tool asks."""
    pages = []

    async def flow(url):
        async with async_playwright() as playwright:
            browser = await playwright.chromium.launch(
                executable_path=QUICK_CHROMIUM,
                args=LOOPBACK_ONLY,
            )

            async def approve(start):
                page = await browser.new_page()
                page.set_default_timeout(90_000)
                await page.goto(start)
                pages.append(await page.inner_text("main"))
                await page.get_by_label("API key").fill(key)
                await page.get_by_role("button", name="Allow").click()

            registering = BrowserAuth("Larch helper", open_url=approve)
            async with Client(f"{url}/mcp/site", auth=registering) as client:
                assert not (await client.call_tool("get_company", {})).is_error
            documented = BrowserAuth(
                "unused",
                client_metadata_url=host.client_id,
                open_url=approve,
            )
            async with Client(f"{url}/mcp/open", auth=documented) as client:
                assert not (await client.call_tool("get_company", {})).is_error
                assert len(pages) == 1
                assert (await client.call_tool(*ENQUIRY)).structured_content["status"] == "recorded"
            await browser.close()

    with shared.serving() as url:
        anyio.run(flow, url)
    assert "Connect Larch helper?" in pages[0] and "nobody has checked" in pages[0]
    assert "Connect Documented?" in pages[1] and "published by 127.0.0.1" in pages[1]
    made = {grant.site: grant for grant in grants_of(shared, key)}
    assert (made["open"].client, made["open"].tier) == (host.client_id, "authenticated")
    assert made["site"].name == "Larch helper (127.0.0.1)" and not made["site"].scopes


def test_a_private_site_looks_like_one_that_does_not_exist(shared):
    def seen(slug):
        reply = call_tool(shared, f"/mcp/{slug}", "get_company")
        metadata = shared.client.get(f"{METADATA}/mcp/{slug}")
        parts = reply.status_code, reply.headers["www-authenticate"], reply.text, metadata.text
        return str(parts).replace(f"/{slug}", "/SLUG")

    assert seen("site") == seen("none")
    assert seen("site").startswith(f'(401, \'Bearer resource_metadata="{METADATA}/mcp/SLUG"')


def test_the_metadata_has_what_hosted_assistants_look_for(shared):
    server = shared.client.get("/.well-known/oauth-authorization-server").json()
    assert server["issuer"] == BASE_URL and server["token_endpoint"] == f"{BASE_URL}/oauth/token"
    assert server["code_challenge_methods_supported"] == ["S256"]
    assert "none" in server["token_endpoint_auth_methods_supported"]
    assert server["client_id_metadata_document_supported"]


def test_a_tool_that_needs_a_key_starts_sign_in(shared, key):
    denied = call_tool(shared, "/mcp/open", *ENQUIRY)
    assert denied.status_code == 401 and "Send your user to" in denied.text
    assert denied.headers["www-authenticate"].endswith('/mcp/open", scope="authenticated"')

    reader = Assistant(shared, "/mcp/open").sign_in(key, tier="public")["access_token"]
    denied = call_tool(shared, "/mcp/open", *ENQUIRY, token=reader)
    assert denied.status_code == 403 and "insufficient_scope" in denied.headers["www-authenticate"]

    with_api_key = call_tool(shared, "/mcp/open", *ENQUIRY, token=make_key(shared, tier="public"))
    assert with_api_key.status_code == 200 and with_api_key.json()["result"]["isError"]


def test_chatgpt_is_asked_to_sign_in_by_a_result(shared):
    agent = {"User-Agent": "openai-mcp/1.0.0"}
    denied = call_tool(shared, "/mcp/open", *ENQUIRY, **agent)
    (challenge,) = denied.json()["result"]["_meta"]["mcp/www_authenticate"]
    assert denied.status_code == 200 and METADATA in challenge and "error_description" in challenge
    listing = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    tools = shared.client.post("/mcp/open", json=listing, headers=agent).json()["result"]["tools"]
    schemes = {tool["name"]: tool["securitySchemes"] for tool in tools}
    assert schemes["submit_enquiry"] == [{"type": "oauth2", "scopes": ["authenticated"]}]
    assert {"type": "noauth"} in schemes["get_company"]


def test_an_address_can_ask_for_sign_in_at_once(shared, key):
    path = "/mcp/open?signIn=required"
    challenge = call_tool(shared, path, "get_company").headers["www-authenticate"]
    assert shared.client.get(challenge.split('"')[1]).json()["resource"] == BASE_URL + path
    assistant = Assistant(shared, path)
    assert assistant.read(assistant.sign_in(key)).status_code == 200


def test_a_sites_own_domain_signs_in_for_that_site_only(shared, key):
    domain, admin = "https://ai.larch.example", bearer(make_key(shared, "operator"))
    assert shared.client.patch(
        "/api/v1/sites/site", json={"publicUrl": domain}, headers=admin
    ).is_success
    shared.client.base_url = domain
    try:
        challenge = call_tool(shared, "/mcp", "get_company").headers["www-authenticate"]
        metadata = shared.client.get(challenge.split('"')[1]).json()
        assert metadata["resource"] == f"{domain}/mcp"
        assert metadata["authorization_servers"] == [domain]
        assistant = Assistant(shared, "/mcp")
        assert assistant.consent(key, resource=f"{domain}/mcp/open").status_code == 422
        tokens = assistant.sign_in(key)
        assert assistant.read(tokens).status_code == 200
    finally:
        shared.client.base_url = BASE_URL
    assert [grant.site for grant in grants_of(shared, key)] == ["site"]
    assert assistant.read(tokens).status_code == 401


def test_the_client_gets_its_state_and_the_issuer_back(assistant, key):
    allowed, cancelled = assistant.consent(key), assistant.consent("", {"deny": "yes"})
    assert returned(allowed).items() > {"state": "a b&c", "iss": BASE_URL}.items()
    assert returned(cancelled) == {"error": "access_denied", "state": "a b&c", "iss": BASE_URL}


@pytest.mark.parametrize(
    "changes",
    [
        {"redirect_uri": "https://elsewhere.example/callback"},
        {"redirect_uri": f"{CALLBACK}/more"},
        {"redirect_uri": f"{CALLBACK}?next=x"},
        {"redirect_uri": "https://assistant.example:8443/callback"},
        {"client_id": "unknown\0"},
        {"code_challenge": ""},
        {"code_challenge_method": "plain"},
        {"response_type": "token"},
        {"resource": "https://elsewhere.example/mcp/site"},
        {"resource": f"{BASE_URL}/api/v1"},
        {"resource": ""},
    ],
)
def test_a_faulty_request_is_explained_and_never_redirected(shared, assistant, key, changes):
    page = shared.client.get("/oauth/authorize", params=assistant.request(**changes))
    for reply in (page, assistant.consent(key, **changes)):
        assert reply.status_code == 422 and "API key" not in reply.text
    assert not grants_of(shared, key)


@pytest.mark.parametrize(
    "uri",
    [
        "http://assistant.example/callback",
        "javascript:alert(1)",
        "https://user@assistant.example/",
        "https://assistant.example/#part",
        "http://localhost.assistant.example/",
    ],
)
def test_an_unsafe_redirect_cannot_be_registered(shared, uri):
    assert register(shared, redirect_uris=[uri]).json()["error"] == "invalid_redirect_uri"


def test_a_clients_name_stays_text(shared):
    registered = register(shared, client_name="<b>Bank</b>\u202e").json()
    request = Assistant(shared, client_id=registered["client_id"]).request()
    page = shared.client.get("/oauth/authorize", params=request)
    assert "<bdi>&lt;b&gt;Bank&lt;/b&gt;</bdi>" in page.text and "assistant.example" in page.text
    assert "frame-ancestors 'none'" in page.headers["content-security-policy"]


@pytest.mark.parametrize(
    ("changes", "error"),
    [
        ({"code_verifier": "another"}, "invalid_grant"),
        ({"redirect_uri": "https://elsewhere.example/"}, "invalid_request"),
        ({"resource": f"{BASE_URL}/mcp/open"}, "invalid_target"),
        ({"client_secret": "wrong"}, "invalid_client"),
        ({"client_id": "https://elsewhere.example/client.json"}, "invalid_grant"),
    ],
)
def test_a_code_is_bound_to_its_request(assistant, key, changes, error):
    code = assistant.code(key)
    assert assistant.redeem(code, **changes).json()["error"] == error
    assert assistant.redeem(code).status_code == 200


def test_a_reused_code_ends_the_grant(assistant, key):
    code = assistant.code(key)
    tokens = assistant.redeem(code).json()
    assert assistant.redeem(code).json()["error"] == "invalid_grant"
    assert assistant.read(tokens).status_code == 401


def test_refresh_tokens_rotate_and_a_reused_one_ends_the_grant(shared, assistant, key):
    first = assistant.sign_in(key)
    second = assistant.refresh(first, scope="restricted offline_access").json()
    assert second["scope"] == "public authenticated" and assistant.read(second).status_code == 200
    assert assistant.refresh(first).json()["error"] == "invalid_grant"
    assert assistant.read(second).status_code == 401
    assert assistant.refresh(second).json()["error"] == "invalid_grant"
    (entry,) = audit_entries(shared.runtime, LOCAL, 1, event="key.revoked")
    assert "used twice" in entry.details["reason"]


@pytest.mark.both_databases
def test_tokens_are_stored_and_replaced_in_either_database(layer, serve):
    layer.analyse(serve({}).url, "site", "private")
    with layer.client:
        assistant = Assistant(layer)
        first = assistant.sign_in(make_key(layer, "write"))
        assert assistant.read(assistant.refresh(first).json()).status_code == 200
        assert assistant.refresh(first).json()["error"] == "invalid_grant"


def test_a_token_works_only_at_its_own_address(shared, assistant, key):
    tokens = assistant.sign_in(key, owner="on")
    for path in ("/mcp/open", "/mcp"):
        refused = call_tool(shared, path, "get_company", token=tokens["access_token"])
        assert refused.status_code == 401 and "invalid_token" in refused.headers["www-authenticate"]
    for path in ("/ai/site/context.json", "/api/v1/sites"):
        assert shared.client.get(path, headers=bearer(tokens["access_token"])).status_code == 401
    assert assistant.read({"access_token": tokens["refresh_token"]}).status_code == 401
    assert "access_token" not in assistant.refresh({"refresh_token": tokens["access_token"]}).json()
    assert assistant.consent(tokens["access_token"]).status_code == 401


@pytest.mark.parametrize("by", ["the operator", "its maker's end", "the client"])
def test_a_revoked_grant_stops_at_once(shared, assistant, key, by):
    tokens = assistant.sign_in(key)
    (grant,) = grants_of(shared, key)
    assert assistant.read(tokens).status_code == 200
    if by == "the client":
        form = assistant.identity | {"token": tokens["refresh_token"]}
        assert shared.client.post("/oauth/revoke", data=form).status_code == 200
    else:
        ended = grant if by == "the operator" else caller_with(shared, key).key
        revoke_key(shared.runtime, LOCAL, ended.id)
    assert assistant.read(tokens).status_code == 401
    assert assistant.refresh(tokens).json()["error"] == "invalid_grant"


def test_an_expired_token_is_refused_and_can_be_renewed(assistant, key, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setitem(grants.LIFETIMES, TokenKind.ACCESS, timedelta(seconds=-1))
        tokens = assistant.sign_in(key)
    assert assistant.read(tokens).status_code == 401
    assert assistant.read(assistant.refresh(tokens).json()).status_code == 200


def test_a_grant_is_never_stronger_than_its_maker(shared, assistant):
    expiry = now() + timedelta(days=2)
    weak = make_key(shared, tier="authenticated", site="site", expires_at=expiry, rate_limit=3)
    for key, form in [
        (weak, {"tier": "restricted"}),
        (weak, {"owner": "on"}),
        (make_key(shared, site="open"), {}),
        (make_tenant(shared, "elm"), {}),
    ]:
        assert assistant.consent(key, form).status_code == 403
    everywhere = Assistant(shared, "/mcp")
    for_all, for_one = everywhere.sign_in(weak), assistant.sign_in(weak)
    assert {(g.site, g.expires_at) for g in grants_of(shared, weak)} == {("site", expiry)}
    call_tool(shared, "/mcp", "list_sites", token=for_all["access_token"])
    assert [assistant.read(for_one).status_code for _ in range(3)] == [200, 200, 429]


@pytest.mark.both_databases
def test_registrations_without_a_grant_are_capped(layer, monkeypatch):
    monkeypatch.setattr(clients, "MAX_UNUSED_CLIENTS", 2)
    connected = Assistant(layer, "/mcp")
    tokens = connected.sign_in(make_key(layer))
    idle = [register(layer).json()["client_id"] for _ in range(3)]
    kept = [bool(clients.registered_client(layer.runtime, client_id)) for client_id in idle]
    assert kept == [False, True, True] and connected.refresh(tokens).status_code == 200


def test_a_document_may_prefer_a_signed_assertion_if_it_allows_none(shared, key, host):
    methods = {"token_endpoint_auth_methods_supported": ["none", "private_key_jwt"]}
    host.publish(token_endpoint_auth_method="private_key_jwt", **methods)
    assistant = Assistant(shared, client_id=host.client_id)
    assert assistant.read(assistant.sign_in(key)).status_code == 200


@pytest.mark.parametrize(
    "changes",
    [
        {"client_id": "https://elsewhere.example/client.json"},
        {"redirect_uris": ["https://elsewhere.example/"]},
        {"redirect_uris": CALLBACK},
        {"token_endpoint_auth_method": "client_secret_basic"},
        {"padding": "x" * clients.MAX_DOCUMENT_BYTES},
    ],
)
def test_a_faulty_document_is_refused(shared, key, host, changes):
    host.publish(**changes)
    assert Assistant(shared, client_id=host.client_id).consent(key).status_code == 422


def test_a_document_is_fetched_through_the_guard_and_by_no_redirect(shared, key, host, tmp_path):
    guarded = Installation(tmp_path / "guarded")
    refused = Assistant(guarded, client_id=host.client_id).consent("")
    guarded.close()
    assert "a private address" in refused.text and not host.requests

    host.routes["/moved"] = host.routes["/client.json"]
    host.routes["/client.json"] = Reply(status=302, headers={"Location": "/moved"})
    assert Assistant(shared, client_id=host.client_id).consent(key).status_code == 422
    assert host.paths == ["/client.json"]
