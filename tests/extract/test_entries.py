import pytest

from agentlayer.core.page import Page
from agentlayer.extract.reading.entries import from_anchor, outlined
from agentlayer.extract.reading.parse import parse

REFERENCE = """
<section id="keel"><h1>keel<a href="#keel">¶</a></h1><p>Builds boats.</p>
<dl><dt id="keel.Boat">class Boat</dt><dd><p>A hull.</p>
  <dl><dt id="keel.Boat.sail">sail(<i>wind</i>)</dt><dt>sail()</dt><dd>Moves it.</dd></dl>
  <p>Boats float.</p></dd>
<dt>moor()</dt><dd>Ties it up.</dd></dl>
<p>That is all.<a name="tide"></a><hr>
<p><b>SET tide;<br>SET tide =</b> <i>n</i></p><p>Sets the tide.</p><p id="neap">Or neap.</p>
<h2>Codes<a id="codes"></a></h2>
<table><tr><th>Code<th>Means<tr id="e1"><td>E1<td>Leak<tr><td><a name="e2"></a>E2<td>Fog</table>
</section>
"""


def document_of(html):
    return parse(Page("https://larch.example/keel", html.encode()))


def test_entries_nest_and_end_with_their_list():
    document = document_of(REFERENCE)
    trails = {line.block.text: line.trail for line in outlined(document.blocks, document)}
    assert trails["Moves it."] == ("keel", "class Boat", "sail(wind)")
    assert trails["Boats float."] == ("keel", "class Boat")
    assert trails["Ties it up."] == ("keel", "moor()")
    assert trails["That is all."] == ("keel",)
    assert trails["Or neap."] == ("keel", "SET tide")


@pytest.mark.parametrize(
    ("anchor", "first", "last"),
    [
        ("keel.Boat", "class Boat", "Boats float."),
        ("keel.Boat.sail", "sail(wind)", "Moves it."),
        ("tide", "SET tide;\nSET tide = n", "Or neap."),
        ("neap", "Or neap.", "Or neap."),
        ("codes", "Codes", "Code | Means\nE1 | Leak\nE2 | Fog"),
    ],
)
def test_an_anchor_leads_to_the_rest_of_its_section(anchor, first, last):
    document = document_of(REFERENCE)
    found = from_anchor(document.blocks, document, anchor)
    assert (found[0].text, found[-1].text) == (first, last)


def test_an_anchor_in_a_table_knows_its_row():
    assert document_of(REFERENCE).blocks[-1].anchors == (("e1", 1), ("e2", 2))


@pytest.mark.parametrize(("count", "trail"), [(3, ()), (60, ("--flag0",))])
def test_terms_without_anchors_are_entries_only_in_a_long_list(count, trail):
    terms = "".join(f"<dt>--flag{n}</dt><dd>{'Does a thing. ' * 9}</dd>" for n in range(count))
    document = document_of(f"<dl>{terms}</dl>")
    assert next(outlined(document.blocks, document)).trail == trail
