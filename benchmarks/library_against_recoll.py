"""The source library beside Recoll, on one folder: indexing, queries, and documents found.

    python benchmarks/library_against_recoll.py FOLDER

It needs `recollindex` and `recollq` (Debian's recollcmd, with poppler-utils for PDFs).
Phrases are drawn, with a fixed seed, from the text that the library stored.
"""

import random
import re
import sqlite3
import statistics
import sys
import tempfile
import time
from pathlib import Path

from measuring import AGENTLAYER, Cost, cost, report

from agentlayer.core.settings import Settings
from agentlayer.library.catalogue import Catalogue
from agentlayer.library.library import Library, open_library
from agentlayer.library.query import parse_query
from agentlayer.library.ranking import Ranking
from agentlayer.library.requests import Search

PHRASES = 100


def drawn_phrases(catalogue: Catalogue) -> list[str]:
    draw, phrases = random.Random(1), set[str]()
    sources = sorted((s for s in catalogue.all() if s.sections), key=lambda s: s.address)
    for _ in range(PHRASES * 20):
        text = draw.choice(catalogue.parts(draw.choice(sources))).text
        runs = re.findall(r"(?<= )[a-z]{3,}(?: [a-z]{3,}){1,2}(?= )", text)
        if runs and len(phrases) < PHRASES:
            phrases.add(f'"{draw.choice(runs)}"')
    return sorted(phrases)


def compare(what: str, ours: list[Cost], theirs: list[Cost]) -> None:
    for clock in ("wall", "cpu"):
        medians = (statistics.median(getattr(c, clock) for c in costs) for costs in (ours, theirs))
        report(f"{what}, {clock}", *medians, "s")


def search_cost(library: Library, phrase: str) -> Cost:
    wall, cpu = time.perf_counter(), time.process_time()
    library.search(Search(query=phrase))
    return Cost(time.perf_counter() - wall, time.process_time() - cpu, memory=0, output="")


def main(folder: Path, home: Path) -> None:
    (home / "recoll.conf").write_text(f'topdirs = "{folder}"\nnoaspell = 1\nloglevel = 0\n')
    command, recoll = [*AGENTLAYER, "library"], ["recollq", "-c", home, "-b"]
    indexing = cost(*command, "add", folder, home=home)
    compare("Indexing", [indexing], [cost("recollindex", "-c", home)])

    catalogue = Catalogue(sqlite3.connect(home / "library.db"))
    phrases = drawn_phrases(catalogue)
    theirs = [cost(*recoll, "-n", 8, "-A", phrase) for phrase in phrases]
    with open_library(Settings(home=home), trusted=True) as library:
        compare("Query as over MCP", [search_cost(library, p) for p in phrases], theirs)
    as_commands = [cost(*command, "search", phrase, home=home) for phrase in phrases[:5]]
    compare("Query as a command", as_commands, theirs)

    both = extra = missed = 0
    for phrase in phrases:
        found = {m.source.address for m in Ranking(catalogue, parse_query(phrase)).matches()}
        listed = cost(*recoll, "-n", 100_000, phrase).output.splitlines()
        wanted = {line.removeprefix("file://") for line in listed}
        both, extra = both + len(found & wanted), extra + len(found - wanted)
        missed += len(wanted - found)
        for address in sorted(wanted - found):
            print(f"  only Recoll finds {phrase} in {address}")
    print(f"{len(phrases)} phrases: both find {both}, only we {extra}, only Recoll {missed}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]).resolve(), Path(scratch))
