"""A site's own domain, directly and through Caddy."""

import json
import os
import re
import shutil
import ssl
import subprocess
from contextlib import closing, contextmanager
from pathlib import Path

import httpx
import pytest

from support.command import command
from support.html import PROSE, page
from support.installation import Installation
from support.keys import bearer, make_key, make_tenant
from support.relay import free_port
from support.shop import eventually

LARCH, BIRCH = "ai.larch.example", "ai.birch.example"
SEARCH = {
    "jsonrpc": "2.0",
    "id": 1,
    "method": "tools/call",
    "params": {"name": "search_site", "arguments": {"query": "cycles"}},
}


@pytest.fixture
def layer(tmp_path, database):
    settings = {"public_url": "http://localhost:8787", "allow_networks": "127.0.0.1/32"}
    with closing(Installation(tmp_path / "home", **settings, **database)) as installation:
        yield installation


def add_two_sites(layer, serve):
    for name, domain in (("larch", LARCH), ("birch", BIRCH)):
        layer.analyse(serve({"/": page(f"{name.title()} Cycles", PROSE)}).url, name)
        assert command(layer, "set", name, "--public-url", f" {domain.upper()}/").returncode == 0


def patch(layer, key, slug, **change):
    return layer.client.patch(f"/api/v1/sites/{slug}", json=change, headers=bearer(key))


def test_a_domain_serves_its_site_and_nothing_else(layer, serve):
    add_two_sites(layer, serve)
    key = make_key(layer, "admin")

    def get(path, host=LARCH, token=None):
        return layer.client.get(path, headers={"Host": host} | bearer(token))

    index = get("/llms.txt").text
    assert index.startswith("# Larch Cycles") and "localhost" not in index
    assert get("/llms.txt", f"{BIRCH.upper()}:443").text.startswith("# Birch Cycles")
    links = get("/context.json").json()["links"]
    assert links["mcp"] == f"https://{LARCH}/mcp"
    assert get("/ai/context.json").json()["links"] == links
    own = re.findall(rf"\(https://{LARCH}(/ai/\S+\.(?:md|json|txt))\)", index)
    assert own and {get(path).status_code for path in own} == {200}
    others = ("/ai/birch/llms.txt", "/mcp/birch", "/api/v1/sites", "/sign-in", "/metrics")
    for path in (*others, "/.well-known/ai-agent-layer", "/ai/larch/%2e%2e/birch/llms.txt"):
        assert get(path, token=key).status_code == 404, path
    assert LARCH not in layer.client.get("/ai/larch/llms.txt").text

    patch(layer, key, "larch", visibility="private")
    assert (get("/llms.txt").status_code, get("/llms.txt", token=key).status_code) == (404, 200)
    assert "publicUrl" not in patch(layer, key, "larch", publicUrl=None).json()
    assert get("/llms.txt", token=key).status_code == 421


@pytest.mark.both_databases
def test_a_domain_is_not_for_anyone_to_claim(layer, serve):
    layer.analyse(serve({}).url, "larch")
    key, tenant = make_key(layer, "admin"), make_tenant(layer, "acme")
    assert patch(layer, key, "larch", publicUrl=LARCH).json()["publicUrl"] == f"https://{LARCH}"
    for bad in ("localhost", "127.0.0.1", f"{BIRCH}/shop", "not a domain", 5):
        assert patch(layer, key, "larch", publicUrl=bad).status_code == 422, bad
    site = {"url": "https://www.larch.example", "slug": "shop", "paused": True}
    layer.client.post("/api/v1/sites", json=site, headers=bearer(tenant))
    for domain in (BIRCH, LARCH, "agents.larch.example"):
        assert patch(layer, tenant, "acme-shop", publicUrl=domain).status_code == 403
    assert patch(layer, make_key(layer, "write", site="larch"), "larch", publicUrl=BIRCH).is_error
    assert "another site" in command(layer, "set", "acme-shop", "--public-url", LARCH).stderr
    command(layer, "set", "acme-shop", "--public-url", BIRCH)
    assert patch(layer, tenant, "acme-shop", publicUrl=BIRCH, name="Shop").is_success
    assert "publicUrl" not in patch(layer, tenant, "acme-shop", publicUrl=None).json()


@contextmanager
def caddy(folder, server_url):
    """The Caddyfile of the docs, on loopback ports, with Caddy's own test issuer."""
    docs = (Path(__file__).parents[2] / "docs/domains.md").read_text()
    config = docs.split("```caddy\n")[1].split("```")[0]
    config = config.replace("127.0.0.1:8787", server_url.removeprefix("http://"))
    port = free_port()
    local = ["admin off", "local_certs", "skip_install_trust", "default_bind 127.0.0.1"]
    local += ["auto_https disable_redirects", f"http_port {free_port()}", f"https_port {port}"]
    (folder / "Caddyfile").write_text(config.replace("{\n", "\n".join(["{", *local, ""]), 1))
    env = {"PATH": os.environ["PATH"], "HOME": str(folder), "XDG_DATA_HOME": str(folder)}
    with (folder / "caddy.log").open("w") as log:
        process = subprocess.Popen(["caddy", "run"], cwd=folder, env=env, stderr=log)
    try:
        eventually(lambda: process.poll() or "serving" in (folder / "caddy.log").read_text())
        assert process.poll() is None, (folder / "caddy.log").read_text()
        yield port, folder / "caddy/pki/authorities/local/root.crt"
    finally:
        process.kill()
        process.wait()


@pytest.mark.skipif(not shutil.which("caddy"), reason="Caddy is not installed")
def test_caddy_serves_two_sites_on_two_domains(tmp_path, serve):
    layer = Installation(tmp_path / "home")
    add_two_sites(layer, serve)
    with closing(layer), layer.serving() as url, caddy(tmp_path, url) as (port, root):

        def request(method, domain, path, **options):
            with httpx.Client(
                verify=ssl.create_default_context(cafile=root), trust_env=False
            ) as tls:
                options |= {"headers": {"Host": domain}, "extensions": {"sni_hostname": domain}}
                return tls.request(method, f"https://127.0.0.1:{port}{path}", timeout=60, **options)

        for name, domain in (("Larch", LARCH), ("Birch", BIRCH)):
            index = request("GET", domain, "/llms.txt").text
            assert index.startswith(f"# {name} Cycles") and f"https://{domain}/ai/" in index
            pages = request("POST", domain, "/mcp", json=SEARCH).json()["result"]
            assert f"{name} Cycles" in json.dumps(pages) and not pages.get("isError")
            assert request("GET", domain, "/sign-in").status_code == 404
        with pytest.raises(httpx.ConnectError):
            request("GET", "ai.stranger.example", "/llms.txt")
