"""Every route and tool, with every kind of caller. Routes are found, so a new one is covered."""

import re
from datetime import timedelta

import pytest
from fastapi.routing import iter_route_contexts
from sqlalchemy import update

from agentlayer.api.dashboard.visit import COOKIE
from agentlayer.core.access import ANONYMOUS, LOCAL, Tier
from agentlayer.core.clock import now
from agentlayer.core.errors import Forbidden
from agentlayer.service.access.audit import audit_entries
from agentlayer.service.access.revocation import revoke_key
from agentlayer.service.access.sessions import form_token, open_session
from agentlayer.service.actions.registry import ACTIONS
from agentlayer.store.access import keys
from support.business import ARGUMENTS, TIERS, act, business
from support.installation import Installation
from support.keys import bearer, caller_with, make_key, make_tenant

SLUG = "larch-inner"
DOMAIN = "ai.larch.example"
OPEN_TO_ALL = {
    *("/healthz", "/metrics", "/openapi.json", "/.well-known/ai-agent-layer"),
    *("/sign-in", "/sign-out", "/static/{name}", "/mcp", "/domains/check"),
    *(
        "/.well-known/oauth-authorization-server",
        "/.well-known/oauth-protected-resource/{path:path}",
    ),
}
FOR_ADMINS = ("/api/v1/keys", "/api/v1/audit", "/keys", "/audit")
INVALID = ("expired", "revoked", "made up")
OUTSIDERS = ("other site", "other tenant")
PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}


class World:
    """One site with one of everything, and callers by name."""

    def __init__(self, layer, origin, visibility):
        self.layer, self.private = layer, visibility == "private"
        page = layer.analyse(origin.url, SLUG, visibility).pages.read[0]
        layer.analyse(origin.url, "other", max_pages=1)
        self.keys = {
            "nobody": None,
            **{tier.value: make_key(layer, tier=tier) for tier in Tier},
            **{scope: make_key(layer, scope) for scope in ("read", "write", "operator")},
            "this site": make_key(layer, "read", site=SLUG),
            "other site": make_key(layer, "admin", site="other"),
            "other tenant": make_tenant(layer, "elm"),
            "expired": make_key(layer, "operator"),
            "revoked": make_key(layer, "operator"),
        }
        self.sessions = {name: self._session(key) for name, key in self.keys.items()}
        self.keys["made up"], self.sessions["made up"] = "al_0", "first.9999999999.0"
        revoke_key(layer.runtime, LOCAL, self._id("revoked"))
        expire = update(keys).filter_by(id=self._id("expired"))
        with layer.runtime.store.database.write() as connection:
            connection.execute(expire.values(expires_at=now() - timedelta(seconds=1)))
        self.bodies = {
            "/api/v1/sites": {"url": origin.url, "slug": "new"},
            "/api/v1/orgs": {"name": "Oak"},
            "/api/v1/webhooks": {"url": f"{origin.url}/hook", "site": SLUG},
            "/api/v1/sites/{site}/corrections": {"entity": "product/tandem", "hide": True},
            "/api/v1/sites/{site}/answers": {"question": "Do you paint?", "answer": "Yes."},
            "/api/v1/sites/{site}/entities": {"type": "service", "name": "Respray"},
            "/api/v1/sites/{site}/merges": {"entity": "Respray", "into": "Bike fitting"},
            "/api/v1/sites/{site}/review": {"decision": "dismiss", "kind": "question"},
            "/ai/{site}/actions/{action}": ARGUMENTS["search_site"],
            "/mcp/{site}": PING,
        }
        self.samples = {"site": SLUG, "slug": SLUG, "action": "search_site", "page": page.id}
        self.samples |= {"key": self._id("public"), "key:path": "product/tourer", "name": "x"}
        self.samples |= {"path:path": f"mcp/{SLUG}", "kind": "answer"}
        self.samples["check"] = self._listed("/api/v1/sites/{site}/score", "fixes")["check"]
        settings = {"webhooks": {"submit_enquiry": f"{origin.url}/hook"}}
        self.send("operator", "PATCH", "/api/v1/sites/other", {"publicUrl": f"https://{DOMAIN}"})
        self.send("operator", "PATCH", "/api/v1/sites/{site}", {"config": settings})
        correction = {"entity": "product/tourer", "field": "brand", "value": "Larch"}
        for name, path, body in [
            ("webhook", "/api/v1/webhooks", None),
            ("correction", "/api/v1/sites/{site}/corrections", correction),
        ]:
            self.samples[name] = self.send("operator", "POST", path, body).json()["id"]
        answer = act(layer, "answer_question", key=self.keys["read"], slug=SLUG)
        self.samples["receipt"] = answer.json()["receipt"]
        act(layer, "submit_enquiry", key=self.keys["read"], slug=SLUG)
        act(
            layer,
            "answer_question",
            {"question": "Do you hire out trailers?"},
            slug=SLUG,
            key=self.keys["read"],
        )
        layer.runtime.recorder.flush()
        for name, path, listed in [
            ("submission", "/api/v1/sites/{site}/submissions", "submissions"),
            ("delivery", "/api/v1/webhooks/deliveries", "deliveries"),
        ]:
            self.samples[name] = self._listed(path, listed)["id"]

    def _listed(self, path, name):
        return self.send("operator", "GET", path).json()[name][0]

    def _id(self, name):
        return caller_with(self.layer, self.keys[name]).key.id

    def _session(self, key):
        try:
            return key and open_session(self.layer.runtime, key, ANONYMOUS)
        except Forbidden:  # a key with no scope cannot sign in
            return None

    def routes(self):
        found = iter_route_contexts(self.layer.client.app.routes)
        others = (route for route in found if not route.path.startswith("/oauth/"))  # test_oauth
        return sorted({(method, route.path) for route in others for method in route.methods})

    def send(self, who, method, pattern, body=None):
        path = re.sub(r"{(.*?)}", lambda name: self.samples[name[1]], pattern)
        if is_dashboard(pattern):
            session = self.sessions[who] or ""
            form = {"_token": form_token(self.layer.runtime.settings, session), "slug": SLUG}
            form |= {"url": self.bodies["/api/v1/sites"]["url"]}
            sent = {"headers": {"Cookie": f"{COOKIE}={session}"}, "data": form}
        else:
            sent = {"headers": bearer(self.keys[who]), "json": body or self.bodies.get(pattern, {})}
        queries = {"search": {"q": "tourer"}, "check": {"domain": DOMAIN}}
        query = queries.get(pattern.rpartition("/")[2])
        return self.layer.client.request(method, path, params=query, follow_redirects=False, **sent)

    def mutations(self):
        entries = audit_entries(self.layer.runtime, LOCAL, 10_000)
        reads = ("action.called", "action.denied", "submissions.exported")
        return [entry for entry in entries if entry.event not in reads]


@pytest.fixture(params=["public", "private"])
def world(request, tmp_path, serve):
    layer = Installation(tmp_path, allow_networks="127.0.0.0/8")
    with layer.client:
        yield World(layer, serve(business()), request.param)
    layer.close()


def is_dashboard(path):
    return path not in OPEN_TO_ALL and not path.startswith(("/ai/", "/mcp/", "/api/"))


def refusals(world, who, method, path):
    """The statuses with which this request may be refused. None if it must be let through."""
    if path in OPEN_TO_ALL:
        return {401} if who in INVALID else None
    if is_dashboard(path) and (who in INVALID or not world.sessions[who]):
        return {303}
    if who in INVALID or (who == "nobody" and path.startswith("/api/")):
        return {401}
    if path.startswith("/mcp/") and world.private and who == "nobody":
        return {401}
    if path.startswith(("/ai/", "/mcp/")):
        return {404} if world.private and who in ("nobody", *OUTSIDERS) else None
    if who in OUTSIDERS:
        if "{" in path or (method, path) == ("POST", "/api/v1/webhooks"):
            return {404}
        whole_organisation = who == "other site" and path in ("/api/v1/sites", "/sites")
        return {403} if method == "POST" and (whole_organisation or "orgs" in path) else None
    reads = method in ("GET", "HEAD") or path.endswith("/playground")
    strongest = path.startswith(FOR_ADMINS) or (not reads and "orgs" in path)
    able = {"operator"} if strongest else {"operator", "write"}
    return None if who in able or (reads and not strongest and world.sessions[who]) else {403}


def test_every_route(world):
    before, faults = world.mutations(), []
    for method, path in world.routes():
        if world.private and "{" in path and not path.startswith(("/ai/", "/mcp/")):
            continue  # managing one site is the same whether or not it is public
        for who in ("nobody",) if method == "HEAD" else world.keys:
            refused = refusals(world, who, method, path)
            manages = method not in ("GET", "HEAD") and not path.startswith(("/ai/", "/mcp/"))
            if not refused and (manages or path == "/static/{name}"):
                continue
            reply = world.send(who, method, path)
            caching = reply.headers["cache-control"]
            hidden = who in ("nobody", *INVALID, *OUTSIDERS) and (world.private or "/api/" in path)
            wrong = {
                "status": reply.status_code not in (refused or {200}),
                "leak": hidden and method == "GET" and "{" not in path and SLUG in reply.text,
                "caching": (world.keys[who] or is_dashboard(path))
                and not re.search("private|no-store", caching),
            }
            faults += [
                (what, who, method, path, reply.status_code) for what in wrong if wrong[what]
            ]
    assert not faults, "\n".join(map(str, faults))
    assert world.mutations() == before


@pytest.mark.parametrize("world", ["public"], indirect=True)
def test_every_change_is_open_to_the_operator_and_audited(world):
    """So the same requests were refused above for who sent them."""
    writes = [r for r in world.routes() if r[0] not in ("GET", "HEAD") and "/api/" in r[1]]
    for method, path in sorted(writes, key=lambda r: (r[0] == "DELETE", r[1].endswith("{site}"))):
        logged = len(world.mutations())
        assert world.send("operator", method, path).is_success, (method, path)
        assert len(world.mutations()) > logged, f"{method} {path} is not audited"


def test_every_action_and_tool(world):
    assert set(ARGUMENTS) == set(ACTIONS)
    for name, arguments in ARGUMENTS.items():
        ask = PING | {"method": "tools/call", "params": {"name": name, "arguments": arguments}}
        for who, key in world.keys.items():
            turned_away = refusals(world, who, "POST", "/mcp/{site}")
            held = "public" if who in ("nobody", *OUTSIDERS) else who
            allowed = Tier(held if held in list(Tier) else "restricted").covers(Tier(TIERS[name]))
            rest = act(world.layer, name, key=key, slug=SLUG)
            mcp = world.send(who, "POST", "/mcp/{site}", ask)
            if turned_away:
                assert {mcp.status_code} == turned_away, (name, who)
                assert {rest.status_code} == refusals(world, who, "POST", "/ai/"), (name, who)
            else:
                assert rest.status_code == (200 if allowed else 403 if key else 401), (name, who)
                refused = mcp.status_code == 401 or mcp.json()["result"].get("isError", False)
                assert refused != allowed, (name, who)
    submissions = world.send("read", "GET", "/api/v1/sites/{site}/submissions").json()
    actors = {submission["actor"] for submission in submissions["submissions"]}
    assert len(actors) == len(("authenticated", "restricted", "read", "write", "operator", "site"))
