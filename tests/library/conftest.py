import pytest

from agentlayer.core.settings import Settings
from agentlayer.library.library import open_library
from support.books import docx, epub
from support.pdf import pdf


@pytest.fixture
def library(tmp_path):
    with open_library(Settings(_env_file=None, home=tmp_path / "home"), trusted=True) as opened:
        yield opened


@pytest.fixture
def books(tmp_path):
    chapters = ("<h1>Packing</h1><p>Carry a spare spoke.</p>", "<p>Wild camps.</p>")
    files = {
        "wheels.pdf": pdf("Spokes pull the rim true.", "", "Check the spoke", "tension by ear."),
        "touring.epub": epub("Touring", "Ida Moss", *chapters),
        "shop/brazing.DOCX": docx("Brazing", "Tom Reed", "Heat the lug, never the brass."),
        "shop/paint.md": b"# Paint\n\nEtch primer goes on bare steel.",
        "shop/chains.htm": b"<title>Chains</title><p>Oil each roller of the chain.</p>",
        "notes.txt": "Café stops ease a long climb.\r\n".encode("utf-16"),
    }
    for name, content in files.items():
        path = tmp_path / "books" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return tmp_path / "books"
