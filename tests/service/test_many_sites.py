"""Looking after many sites: lists, pauses, exports that stay fresh, and the client's report."""

import json
from contextlib import closing
from html import escape

import pytest

from agentlayer.core.access import LOCAL
from agentlayer.service.access.analytics import record_visit, site_analytics
from agentlayer.service.jobs.sweep import sweep
from agentlayer.service.jobs.worker import Worker
from agentlayer.service.operations.site_lists import add_sites
from support.command import command
from support.html import product
from support.installation import Installation
from support.keys import bearer, make_key
from support.shop import eventually


@pytest.fixture
def layer(tmp_path, database):
    settings = {"allow_networks": "127.0.0.1/32", "agency_name": "Northwind"}
    with closing(Installation(tmp_path / "home", **settings, **database)) as installation:
        yield installation


@pytest.fixture
def shop(layer, serve):
    site = serve({"/p/bell": product("Bell", "9.00")})
    layer.analyse(site.url)
    return site


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (
            "# clients\n\n larch.example , Lärch\nbirch.example\nwww.larch.example/\nno site",
            "utf-8",
        ),
        ("Name;URL\r\nLärch;larch.example\r\n;birch.example\r\n;LARCH.example\r\nx;", "utf-8-sig"),
        ('Website\tClient\nlarch.example\t"Lärch"\nbirch.example\nlarch.example\n@', "utf-16"),
    ],
)
def test_a_list_adds_each_site_once_and_names_its_bad_lines(layer, tmp_path, text, encoding):
    (tmp_path / "clients.csv").write_bytes(text.encode(encoding))
    done = command(layer, "import", tmp_path / "clients.csv", "--private", "--json")
    outcomes = [line["outcome"] for line in json.loads(done.stdout)["sites"]]
    assert (done.returncode, outcomes) == (1, ["added", "added", "present", "refused"])
    sites = [(s.slug, s.name, s.visibility) for s in layer.runtime.store.sites.all()]
    assert sites == [("birch-example", "", "private"), ("larch-example", "Lärch", "private")]


@pytest.mark.parametrize(
    "text",
    [
        "Clients,,\nurl,name,visibility\nlarch.example,Larch Cycles,private",
        'sep=;\nWebsite\nName;URL;Visibility\n"Larch\nCycles";larch.example;private',
        "larch.example,Larch Cycles,Private",
        "url,name,access\nlarch.example,Larch Cycles,private",
    ],
)
def test_a_site_that_a_list_calls_private_is_never_public(layer, text):
    assert [line.outcome for line in add_sites(layer.runtime, LOCAL, text)] == ["added"]
    [site] = layer.runtime.store.sites.all()
    assert (site.name, site.visibility) == ("Larch Cycles", "private")


def test_a_site_above_what_looks_like_headings_is_not_passed_over(layer):
    lines = add_sites(layer.runtime, LOCAL, "larch.example\nWebsite\nbirch.example")
    assert len(lines) == 3
    assert {"larch-example", "birch-example"} <= {
        site.slug for site in layer.runtime.store.sites.all()
    }


@pytest.mark.both_databases
def test_a_paused_site_stays_published_and_is_not_crawled(layer, shop):
    assert "paused" in command(layer, "set", "site", "--pause").stdout
    assert sweep(layer.runtime, force=True).sites == ()
    assert layer.get("products.json")["products"]
    command(layer, "set", "site", "--resume")
    assert sweep(layer.runtime, force=True).sites[0].next_run_at


@pytest.mark.both_databases
def test_an_export_follows_runs_corrections_and_visibility(layer, shop, tmp_path):
    folder, key = tmp_path / "public", bearer(make_key(layer, "write"))
    products = folder / "products.json"
    command(layer, "export", "site", folder, "--keep-fresh")
    shop.routes["/p/bell"] = product("Bell", "11.00")
    command(layer, "analyse", "site")
    assert "11.00" in products.read_text()
    with Worker(layer.runtime):
        correction = {"entity": "Bell", "field": "price", "value": "12 EUR"}
        layer.client.post("/api/v1/sites/site/corrections", json=correction, headers=key)
        eventually(lambda: "12.00" in products.read_text())

    written = products.read_text()
    products.write_text("edited by hand")
    command(layer, "rebuild", "site")
    assert products.read_text() == "edited by hand"
    assert "products.json" in command(layer, "list").stderr

    products.write_text(written)
    command(layer, "analyse", "site", "--private")
    assert not products.exists() and not command(layer, "list").stderr


@pytest.mark.both_databases
def test_the_report_tells_the_client_what_happened(layer, shop, tmp_path):
    question = "Do you hire out <b>kayaks</b>?"
    layer.ask(question)
    layer.runtime.recorder.flush()
    shop.routes["/p/bell"] = product("Bell", "11.00")
    layer.analyse(shop.url)
    file = tmp_path / "reports/larch.html"
    for _ in range(2):
        assert command(layer, "report", "site", file).returncode == 0
    report = file.read_text()
    for text in ("Northwind", escape(question), "went from 9.00 EUR to 11.00 EUR", "2 scores"):
        assert text in report
    assert "&lt;script type=&#34;application/ld+json" in report and "<script" not in report

    file.write_text("my notes")
    assert command(layer, "report", "site", file).returncode == 1
    assert file.read_text() == "my notes"


@pytest.mark.both_databases
def test_traffic_tells_unsure_from_silent(layer, shop):
    site = layer.runtime.store.sites.find("site")
    for question, unsure in (("Any parking?", True), ("any parking", True), ("Kayaks?", False)):
        record_visit(layer.runtime, LOCAL, site, "action", "answer_question", 1, question, unsure)
        layer.runtime.recorder.flush()
    gaps = site_analytics(layer.runtime, LOCAL, "site").unanswered
    assert [(gap.count, gap.unsure) for gap in gaps] == [(2, 2), (1, 0)]
