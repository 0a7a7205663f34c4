import json
import os
import re
from urllib.parse import unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentlayer.core.clock import now
from agentlayer.core.errors import Clash, Unavailable
from agentlayer.core.page import PageRecord
from agentlayer.publish.static_links import markdown_paths
from agentlayer.service.publishing.export import export_site
from support.command import command
from support.html import json_ld, page
from support.installation import Installation

BASE = "https://shop.example/ai"


def exported(layer, folder, base=BASE, **options):
    snapshot = layer.runtime.snapshot(layer.runtime.store.sites.find("site"))
    return export_site(layer.runtime, snapshot, folder, base, **options)


def links_in(folder):
    texts = (path.read_text() for path in folder.glob("*.*") if path.name != "llms-full.txt")
    return {url for text in texts for url in re.findall(r'https?://[^\s")]+', text)}


def test_the_command_writes_files_whose_every_link_resolves(demo, demo_site, tmp_path):
    done = command(demo, "export", "site", tmp_path, "--base-url", " Shop.example/ai/ ", "--json")
    assert json.loads(done.stdout)["baseUrl"] == BASE
    ours = {url for url in links_in(tmp_path) if url.startswith(BASE)}
    assert len(ours) > 25
    assert [url for url in ours if not (tmp_path / unquote(url[len(BASE) + 1 :])).is_file()] == []
    local = {url for url in links_in(tmp_path) if re.match(r"http://(127|localhost)", url)}
    assert all(url.startswith(demo_site.url) for url in local)
    assert "€1,200" in (tmp_path / "products/fw10.md").read_text()
    assert "€1,200" in (tmp_path / "llms-full.txt").read_text()
    assert all(json.loads((tmp_path / "context.json").read_text())["links"].values())


def test_what_files_cannot_do_links_to_the_public_server(demo, tmp_path):
    public = Installation(demo.home, public_url="https://agents.example")
    exported(public, tmp_path)
    public.close()
    links = json.loads((tmp_path / "context.json").read_text())["links"]
    assert links["mcp"] == "https://agents.example/mcp/site"
    action = json.loads((tmp_path / "actions.json").read_text())["actions"][0]
    assert action["url"].startswith("https://agents.example/ai/site/actions/")


def test_a_long_list_continues_in_further_files(layer, serve, tmp_path):
    questions = [
        {"@type": "Question", "name": f"Is frame {n} steel?", "acceptedAnswer": {"text": "Yes."}}
        for n in range(230)
    ]
    markup = json_ld({"@type": "FAQPage", "mainEntity": questions})
    layer.analyse(serve({"/faq": page("FAQ", head=markup)}).url)
    exported(layer, tmp_path)
    assert json.loads((tmp_path / "faqs.json").read_text())["next"] == f"{BASE}/faqs-200.json"
    assert len(json.loads((tmp_path / "faqs-200.json").read_text())["faqs"]) == 30


def test_an_export_replaces_its_own_files_and_no_others(layer, serve, tmp_path):
    folder, origin = tmp_path / "www", serve({"/old": page("Old frames")})
    layer.analyse(origin.url)
    folder.mkdir()
    (folder / "llms.txt").write_text("mine")
    (folder / "notes.md").write_text("mine")
    with pytest.raises(Clash, match=r"llms\.txt"):
        exported(layer, folder)
    assert (folder / "llms.txt").read_text() == "mine"
    assert "old.md" in exported(layer, folder, force=True).files
    layer.analyse(origin.url, exclude=["/old"])
    assert exported(layer, folder).removed == ("old.md",)
    assert not (folder / "old.md").exists()
    assert (folder / "notes.md").read_text() == "mine"


def test_a_folder_that_cannot_be_made_is_a_clear_error(demo, tmp_path):
    (tmp_path / "file").write_text("")
    with pytest.raises(Unavailable, match="Cannot write"):
        exported(demo, tmp_path / "file")


SEGMENTS = [
    "a",
    "A",
    "%2e%2e",
    "..",
    "a.md",
    "a%2Fb",
    "%00",
    "x" * 300,
    "?q=1",
    "",
    "llms.txt",
    "ی",
]


@given(st.sets(st.lists(st.sampled_from(SEGMENTS), max_size=3).map("/".join), max_size=12))
def test_markdown_files_stay_in_the_folder_and_never_collide(paths):
    blank = {"type": "other", "body_digest": "", "reading_digest": "", "links_digest": ""}
    blank["checked_at"] = now()
    pages = [PageRecord(url=f"https://shop.example/{path}", **blank) for path in sorted(paths)]
    page_files = list(markdown_paths(pages, "https://shop.example").values())
    assert len({file.casefold() for file in page_files}) == len(pages)
    for file in page_files:
        assert not {"", ".."} & set(file.split("/"))
        assert not any(other.startswith(f"{file}/") for other in page_files)


@pytest.mark.parametrize("as_first_released", [False, True])
def test_an_export_keeps_edited_files_and_another_sites(
    layer, demo, serve, tmp_path, as_first_released
):
    layer.analyse(serve({}).url)
    names, manifest = exported(layer, tmp_path).files, tmp_path / ".agentlayer-export"
    if as_first_released:
        manifest.write_text("\n".join(names))
    with pytest.raises(Clash, match="another site"):
        exported(demo, tmp_path)
    (tmp_path / "llms.txt").write_text("# By hand")
    os.utime(tmp_path / "llms.txt", (0, manifest.stat().st_mtime + 60))
    with pytest.raises(Clash, match=r"edited since the export: llms\.txt\."):
        exported(layer, tmp_path)
    assert (tmp_path / "llms.txt").read_text() == "# By hand"
    exported(layer, tmp_path, force=True)
    assert exported(layer, tmp_path).files == names
    assert not list(tmp_path.glob(".*.part"))
