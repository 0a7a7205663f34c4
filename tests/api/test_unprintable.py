"""Control and direction characters reach no file, spreadsheet or terminal, whoever stored them."""

from uuid import uuid4

import pytest

from agentlayer.core.actions import Submission
from agentlayer.core.clock import now
from agentlayer.core.page import Reading
from agentlayer.service.pipeline.draft import Draft
from support.command import command
from support.html import page, product
from support.keys import bearer, make_key

pytestmark = pytest.mark.both_databases

MARKS = "\u202e\u2066\u200f\x9b\U000e0041"
CONTROLS = MARKS + "\x1b"


def is_clean(text):
    return not set(CONTROLS) & set(text)


def test_pages_that_were_stored_with_them_are_published_without(
    layer, serve, monkeypatch, tmp_path
):
    add_reading = Draft.add_reading

    def as_first_released(draft, content):
        stored = content.decode().replace("Qx", f"Q{MARKS}\\u001bx")
        return add_reading(draft, Reading.model_validate_json(stored).to_bytes())

    monkeypatch.setattr(Draft, "add_reading", as_first_released)
    about = page("About Qx", head='<meta name="description" content="Made by Qx">')
    snapshot = layer.analyse(serve({"/about": about, "/bell": product("Qx Bell", "9.00")}).url)
    assert not all(is_clean(record.title) for record in snapshot.pages.read)
    names = ["llms.txt", "llms-full.txt", "products.json", "pages", "search?q=bell"]
    names += [f"pages/{record.id}.md" for record in snapshot.pages.read]
    markdown = {"Accept": "text/markdown"}
    texts = [layer.client.get(f"/ai/site/{name}", headers=markdown).text for name in names]
    for words in (["show"], ["pages"], ["show", "--json"], ["context", "llms-full.txt"]):
        texts.append(command(layer, words[0], "site", *words[1:]).stdout)
    command(layer, "export", "site", tmp_path / "out")
    texts += [path.read_text() for path in (tmp_path / "out").rglob("*") if path.is_file()]
    assert "Qx Bell" in texts[0] and all(map(is_clean, texts))


def test_what_owners_and_callers_send_is_kept_without_them(layer, serve):
    site, headers = layer.analyse(serve({}).url).site, bearer(make_key(layer, "write"))
    reply = layer.client.patch("/api/v1/sites/site", json={"name": f"El{MARKS}m"}, headers=headers)
    assert reply.json()["name"] == "Elm"
    stored = {"name": f"{CONTROLS}=1+1", "message": f"One{CONTROLS}\ntwo"}
    layer.runtime.store.submissions(site).add(
        Submission(
            id=uuid4().hex,
            site="site",
            action="submit_enquiry",
            actor="local",
            at=now(),
            arguments=stored,
        )
    )
    csv = command(layer, "submissions", "site", "--csv").stdout
    assert is_clean(csv) and '"\'=1+1"' in csv and '"One\ntwo"' in csv
    assert is_clean(command(layer, "submissions", "site").stdout)
