"""Cutting and replacing values in a page's text."""

import re

import pytest

from agentlayer.core.edits import Edit, Edits, Match
from agentlayer.core.page import Section
from agentlayer.knowledge.corrections.editor import Editor
from agentlayer.knowledge.corrections.mentions import contact_edits

URL = "https://larch.example/prices"
PRO = Edit(match=Match.WORDS, text="Pro", whole=True, alone=True, urls=(URL,))
ADZE = Edit(match=Match.WORDS, text="Lipped Adze", whole=True, unless=("Lipped Adze Sheath",))
PRICE = Edit(match=Match.AMOUNT, text="25.00", after="Mallet", instead="27.00 EUR")
NEW = "[corrected by the owner: 27.00 EUR]"


def edited(markdown, *edits):
    section = Section(url=URL, text=re.sub(r"\(http.*?\)", "", markdown), markdown=markdown)
    return "".join(s.markdown for s in Editor(Edits(text=edits)).sections([section]))


@pytest.mark.parametrize(
    ("edit", "before", "after"),
    [
        (ADZE, "We forge. Try the **lipped** adze! Or call.", "We forge. Or call."),
        (ADZE, "- Axe\n- [Lipped Adze](https://l.example/a)\n- Saw", "- Axe\n- Saw"),
        (ADZE, "See [this](https://l.example/lipped-adze) too.", "See this too."),
        (ADZE, "The Lipped Adze Sheath is leather.", "The Lipped Adze Sheath is leather."),
        (PRO, "Ask a Pro for help.", "Ask a Pro for help."),
        (
            PRO,
            "|  | Basic | Pro |\n| --- | --- | --- |\n| Price | €5 | €9 |",
            "|  | Basic | [hidden] |\n| --- | --- | --- |\n| Price | €5 | [hidden] |",
        ),
        (PRICE, "The Mallet is 25,00 € and the Saw €25.", f"The Mallet is {NEW} and the Saw €25."),
        (
            PRICE,
            "Mallet\nWas €30\nNow €25\n€25\nSaw\n€25",
            f"Mallet\nWas €30\nNow {NEW}\n{NEW}\nSaw\n€25",
        ),
        (PRICE, "Mallet\n€19\nSaw\n€25", "Mallet\n€19\nSaw\n€25"),
        (PRICE, "The Mallet ships free over €25.", "The Mallet ships free over €25."),
        (PRICE, "The Mallet is 25 cm long.", "The Mallet is 25 cm long."),
    ],
)
def test_only_the_value_goes(edit, before, after):
    assert edited(before, edit) == after


@pytest.mark.parametrize(
    "written", ["+44 (0)20 7946 0123", "0044-20-7946-0123", "(020) 7946.0123", "7946 0123"]
)
def test_a_phone_number_in_any_spelling(written):
    text = f"Call {written}, not 0113 7946 0123."
    assert edited(text, *contact_edits("+442079460123")) == "Call [hidden], not 0113 7946 0123."


def test_visitors_lines_stay_marked_when_a_line_above_goes():
    text = "Lipped Adze\nOur own words\nA visitor's words"
    section = Section(url=URL, text=text, markdown=text, borrowed=(2,))
    assert Editor(Edits(text=(ADZE,))).sections([section])[0].borrowed == (1,)
