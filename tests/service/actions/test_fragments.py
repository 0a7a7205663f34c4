from support.business import act
from support.command import command
from support.html import PROSE, links, page

ENTRY = '<dt id="gear.f{0}">gear.f{0}()</dt><dd><p>Returns cog {0}.</p>{1}</dd>'
REFERENCE = (
    f"<dl>{''.join(ENTRY.format(n, PROSE) for n in range(30))}</dl><h2>Error codes</h2>"
    '<table><tr><th>Code<th>Means<tr><td>E1<td>Bent<tr id="é2"><td>E2<td>Worn</table>'
    '<h2 id="help">Help</h2><p>Ask us.</p><p>Write to fitter@larch.example.</p><p>We reply.</p>'
)


def test_a_fragment_reads_its_part_of_the_published_page(layer, serve):
    site = serve(
        {"/": page("Larch", PROSE + links("/contact")), "/contact": page("Gear", REFERENCE)}
    )
    layer.analyse(site.url)

    def read(fragment):
        return act(layer, "read_page", {"url": f"/contact{fragment}"}).json()["markdown"]

    entry = read("#gear.f17")
    assert entry.startswith("gear.f17()\n\nReturns cog 17.") and "f18" not in entry
    assert read("#%C3%A92") == "| Code | Means |\n| --- | --- |\n| E2 | Worn |"
    assert read("#error-codes").startswith("## Error codes")
    assert read("#nowhere") == read("#") == read("")
    assert "fitter@" in read("#help")
    command(layer, "correct", "site", "company", "emails", "--hide").check_returncode()
    assert "fitter@" not in read("#help") and "We reply." in read("#help")
