import json
import signal
import subprocess
import sys
import threading

import pytest

from agentlayer.api.cli.output import say_json
from support.command import command
from support.html import page, product
from support.installation import COMMAND


def test_a_site_from_analysis_to_removal(layer, serve):
    site = serve({"/bell": product("Bell", "9.00")})
    address = site.url.removeprefix("http://")
    done = command(layer, "analyse", address, "--slug", "Larch", "--delay-ms", 0, "--json")
    assert json.loads(done.stdout)["coverage"]["pagesRead"] == 2, done.stderr
    assert "larch" in command(layer, "list").stdout
    assert "price: 9.00 EUR" in command(layer, "SHOW", "LARCH").stdout
    assert "/bell" in command(layer, "pages", "larch").stdout
    assert json.loads(command(layer, "context", "larch", "products").stdout)["products"]
    assert "9.00" in command(layer, "ask", "larch", "bell", "price").stdout
    assert command(layer, "remove", "larch").returncode == 0
    assert json.loads(command(layer, "list", "--json").stdout) == {"sites": []}


def test_an_address_names_its_site_and_the_list_tells_of_a_failed_run(layer, serve):
    site = serve({})
    layer.analyse(site.url, slug=None)
    assert "home" in command(layer, "pages", site.url).stdout
    site.close()
    assert command(layer, "sweep", "--force").returncode == 1
    (listed,) = json.loads(command(layer, "list", "--json").stdout)["sites"]
    assert (listed["status"], listed["revision"]) == ("error", 1)
    assert listed["lastError"] in command(layer, "list").stderr


@pytest.mark.parametrize(
    ("words", "keys"),
    [
        ("list", "sites"),
        ("show site", "entities relations"),
        ("pages site", "pages skipped"),
        ("context site llms.txt", "file text"),
        ("score site --full", "score grade pillars fixes"),
        ("search site pump", "results"),
        ("ask site kayaks", "answered reason receipt"),
        ("actions site", "actions"),
        ("actions site get_policy", "name tier enabled offered"),
        ("call site get_policy", "policies"),
        ("changes", "changes cursor"),
        ("correct site", "corrections"),
        ("analytics site", "requests unanswered"),
        ("submissions site", "submissions"),
        ("keys list", "keys"),
        ("orgs list", "orgs"),
    ],
)
def test_a_command_prints_text_or_an_object_with_these_keys(demo, words, keys):
    text, data = (command(demo, *words.split(), *flag) for flag in ([], ["--json"]))
    assert (text.returncode, data.returncode) == (0, 0)
    assert (text.stdout or text.stderr).strip() and "None" not in text.stdout
    assert set(keys.split()) <= set(json.loads(data.stdout)) and ":null" not in data.stdout


@pytest.mark.parametrize(
    ("words", "code", "cause"),
    [
        (["analyse", "not a url"], 2, "not a web address"),
        (["analyse", "127.0.0.1:1", "--max-pages", "0"], 2, "Error: --max-pages: "),
        (["keys", "create", "--expires=soon"], 2, "Error: --expires: "),
        (["call", "site", "get_policy", "kind=returns"], 2, "not JSON"),
        (["submissions", "site", "--csv", "--json"], 2, "Choose one"),
        (["show", "nobody"], 1, "no site 'nobody'"),
    ],
)
def test_bad_input_gets_one_line(demo, words, code, cause):
    done = command(demo, *words)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (code, "", 1)
    assert cause in done.stderr


def test_an_unreachable_host(layer, serve):
    site = serve({})
    site.close()
    done = command(layer, "analyse", site.url)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "refused" in done.stderr


def test_json_keeps_control_characters_but_cannot_drive_a_terminal(capsys):
    data = {"quote": "a\x1b[2Jb\x9b2Jc\x7f"}
    say_json(data)
    printed = capsys.readouterr().out
    assert json.loads(printed) == data and printed.strip().isprintable()


def test_list_imports_no_library_of_the_crawl_or_the_server(demo):
    words = [sys.executable, "-X", "importtime", *COMMAND[1:], "list"]
    done = subprocess.run(words, env=demo.env, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    heavy = {"scrapy", "lxml", "numpy", "networkx", "babel", "fastapi", "dbos", "alembic", "rich"}
    assert "sqlalchemy" in imported and not imported & heavy


@pytest.mark.parametrize(
    ("sent", "on_ctrl_c"),
    [(signal.SIGINT, signal.SIG_DFL), (signal.SIGTERM, signal.SIG_IGN)],
    ids=["Ctrl-C", "SIGTERM to a background job"],
)
def test_a_stopped_run_leaves_the_revision_before(layer, serve, sent, on_ctrl_c):
    site = serve({"/slow": page("Slow")})
    layer.analyse(site.url)
    asked, released = threading.Event(), threading.Event()
    site.routes["/slow"] = lambda _: (asked.set(), released.wait(), page("Slow"))[-1]
    words = [*COMMAND, "analyse", site.url, "--slug", "site"]
    with subprocess.Popen(
        words,
        env=layer.env,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, on_ctrl_c),
    ) as run:
        assert asked.wait(120)
        run.send_signal(sent)
        _, said = run.communicate(timeout=120)
    released.set()
    assert (run.returncode, said.count("\n")) == (1, 1), said
    assert "Interrupted" in said and layer.get("context.json")["revision"] == 1


def test_extract_gives_a_line_for_each_page_in_order(layer, serve, tmp_path):
    (tmp_path / "bell.html").write_text(product("Bell", "9.00"))
    wanted = [
        {"file": str(tmp_path / "bell.html"), "url": "larch.example/bell"},
        {"file": "missing.html"},
        {"url": serve({}).url},
        ["no object"],
    ]
    (tmp_path / "list").write_text("\r\n".join(map(json.dumps, wanted)), "utf-8-sig")
    done = command(layer, "extract", "--from", tmp_path / "list", "--json")
    bell, missing, home, odd = map(json.loads, done.stdout.splitlines())
    assert (bell["url"], bell["products"][0]["name"]) == ("https://larch.example/bell", "Bell")
    assert ("missing.html" in missing["error"], home["type"], done.returncode) == (True, "home", 1)
    assert "Line 4" in odd["error"]
