"""Questions, code and anchors, on a small manual."""

import pytest

from agentlayer.core.settings import Settings
from agentlayer.library.library import open_library
from agentlayer.library.requests import Get, Hits, Read, Search

FILLER = "<p>The yard is open in all weathers, and the kettle is on.</p>" * 12
ENTRY = '<dt id="keel.{0}">{1}</dt><dd><p>{2}</p></dd>'
PAGES = {
    "Keel": FILLER
    + "<dl>"
    + ENTRY.format("launch", "keel.launch(*boats, **tides)", "Slides each boat down the slip.")
    + ENTRY.format("Boat.moor", "moor(depth)", "Ties up, if the buoy is NOT NULL.")
    + ENTRY.format("dry", "-d<br>--dry-dock=DAYS", "Lifts it out.")
    + "</dl>",
    "Tutorial": "<p>Call keel.launch, then keel.launch again. Moor, and moor in a dry dock.</p>",
    "Charts": "<p>Call load() to parse a chart. A chart file is binary.</p>",
    "Streams": f"<p>How to read a file.</p>{FILLER}<p>See also charts.</p>",
    "Release notes": "".join(f"<h2>1.{n}</h2><p>Fixed mast height limit.</p>" for n in range(30)),
    "Index": "<ul>" + '<li><a href="Limits.html">mast height limit</a>' * 30 + "</ul>",
    "Limits": f"<h2>Masts</h2><p>No mast may pass a height of 30 metres.</p>{FILLER}",
    "Settings": '<a name="set_tide"></a><p><b>SET tide;</b></p><p>Sets the tide.</p>'
    '<p id="neap">A neap is low.</p><a name="set_wind"></a><p><b>SET wind;</b></p><p>Blows.</p>',
    "Codes": "<table><tr><th>Code<th>Means"
    + "".join(f'<tr id="e{n}"><td>E{n}<td>{"Something failed. " * 5}' for n in range(200))
    + "</table>",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    for title, body in PAGES.items():
        (folder / f"{title}.html").write_text(f"<title>{title}</title><h1>{title}</h1>{body}")
    (folder / "C# notes.md").write_text("# Sharp\n\nOne.\n\n## Getting started\n\nTwo.")
    return folder


@pytest.fixture(scope="module")
def manual(folder):
    with open_library(Settings(_env_file=None, home=folder / ".home"), trusted=True) as library:
        library.add(str(folder))
        yield library


def results(manual, query, *phrasings):
    return manual.search(Search(query=query, phrasings=phrasings)).results


@pytest.mark.parametrize(
    ("query", "title"),
    [
        ("how do I read a chart file?", "Charts"),
        ("what is the limit on the height of a mast", "Limits"),
        ("mast height limit in release 1.7", "Release notes"),
        ("keel.launch", "Keel"),
        ("--dry-dock", "Keel"),
        ("Boat.moor", "Keel"),
        ("my_boat.moor(-1)", "Keel"),
        ('keel.launch(*fleet, name="Jolly Roger", lean= -tilt)', "Keel"),
        ("buoy NOT NULL OR --force", "Keel"),
        ('x = "unclosed; keel.launch(', "Keel"),
    ],
)
def test_the_right_page_is_first(manual, query, title):
    assert results(manual, query)[0].title == title


def test_a_result_says_which_words_it_lacks(manual):
    found = {r.title: r.missing_words for r in results(manual, "how to read a chart file")}
    assert found == {"Charts": ("read",), "Streams": ()}


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ('how to "read a file" of charts', {"Streams"}),
        ("how to read a chart file -binary", {"Streams"}),
        ('load() "chart file"', {"Charts"}),
        ("chart zeppelin", set()),
        ("how to bake a sourdough buoy", set()),
        ("how do I bake bread in a yard", set()),
    ],
)
def test_phrases_and_exclusions_stay_exact_and_one_word_is_not_enough(manual, query, expected):
    assert {result.title for result in results(manual, query)} == expected


def test_phrasings_find_other_words_within_the_filters(manual):
    assert not results(manual, "tallest spar")
    best = results(manual, "tallest spar", "mast height", "?", "maximum metres of a mast")[0]
    assert (best.title, best.missing_words) == ("Limits", ("tallest", "spar"))
    assert not results(manual, "tallest spar ext:pdf", "mast height")


def test_a_symbol_leads_to_its_entry(manual):
    result = results(manual, "keel.launch")[0]
    assert result.hits[0].anchor == "keel.launch"
    (passage,) = manual.read(Read(source=f"{result.id}#{result.hits[0].anchor}")).passages
    assert passage.heading == "Keel > keel.launch(*boats, **tides)"
    (hit,) = manual.hits(Hits(source=result.id, query="which boats slide?")).hits
    assert hit.section == passage.section


def test_entries_are_listed_under_their_own_names(manual, folder):
    contents = manual.get(Get(url=str(folder / "Settings.html"))).contents
    assert [entry.heading for entry in contents] == ["Settings > SET tide", "Settings > SET wind"]


@pytest.mark.parametrize(
    ("name", "locators", "text"),
    [
        ("Settings.html#set_tide", "", "SET tide;\n\nSets the tide.\n\nA neap is low."),
        ("Settings.html", "#SET%5Fwind", "SET wind;\n\nBlows."),
        ("Settings.html#neap", "", "A neap is low."),
        ("C# notes.md#getting-started", "", "## Getting started\n\nTwo."),
        ("C# notes.md", "s1", "# Sharp\n\nOne."),
    ],
)
def test_reading_by_anchor(manual, folder, name, locators, text):
    reply = manual.read(Read(source=str(folder / name), locators=locators))
    assert ([passage.text for passage in reply.passages], reply.warning) == ([text], "")


def test_an_anchor_in_a_long_table_leads_to_its_row(manual, folder):
    for row in (0, 1, 99, 100, 199):
        text = manual.read(Read(source=f"{folder}/Codes.html#e{row}")).passages[0].text
        assert text.startswith(f"| Code | Means |\n| --- | --- |\n| E{row} |")


def test_an_unknown_anchor_is_reported(manual, folder):
    assert "no anchor 'fog'" in manual.read(Read(source=f"{folder}/Settings.html#fog")).warning
