"""The source library beside Recoll, on one folder: indexing, queries, and documents found.

    python benchmarks/library_against_recoll.py FOLDER

It needs `recollindex` and `recollq` (Debian's recollcmd, with poppler-utils for PDFs).
Phrases are drawn, with a fixed seed, from the text that the library stored.
"""

import random
import re
import resource
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from agentlayer.core.settings import Settings
from agentlayer.library.catalogue import Catalogue
from agentlayer.library.library import open_library
from agentlayer.library.matching import matches
from agentlayer.library.query import parse_query
from agentlayer.library.requests import Search

PHRASES = 100


class Cost(NamedTuple):
    wall: float
    cpu: float


def cost(work: Callable[..., object], *arguments: object) -> Cost:
    def cpu() -> float:
        return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    started = time.perf_counter(), cpu()
    work(*arguments)
    return Cost(time.perf_counter() - started[0], cpu() - started[1])


def run(*words: object) -> str:
    return subprocess.run([*map(str, words)], check=True, capture_output=True, text=True).stdout


def drawn_phrases(catalogue: Catalogue) -> list[str]:
    draw, phrases = random.Random(1), set[str]()
    sources = sorted((s for s in catalogue.all() if s.sections), key=lambda s: s.address)
    for _ in range(PHRASES * 20):
        text = draw.choice(catalogue.parts(draw.choice(sources))).text
        runs = re.findall(r"(?<= )[a-z]{3,}(?: [a-z]{3,}){1,2}(?= )", text)
        if runs and len(phrases) < PHRASES:
            phrases.add(f'"{draw.choice(runs)}"')
    return sorted(phrases)


def report(what: str, ours: list[Cost], theirs: list[Cost]) -> None:
    for clock in Cost._fields:
        a, b = (statistics.median(getattr(c, clock) for c in costs) for costs in (ours, theirs))
        print(f"{what}, {clock}: {a:.3f} s against {b:.3f} s, ratio {a / b:.2f}")


def main(folder: Path, home: Path) -> None:
    (home / "recoll.conf").write_text(f'topdirs = "{folder}"\nnoaspell = 1\n')
    command = ["env", f"AGENTLAYER_HOME={home}", sys.executable, "-m", "agentlayer", "library"]
    recoll = ["recollq", "-c", home, "-b"]
    indexing = cost(run, *command, "add", folder), cost(run, "recollindex", "-c", home)
    report("Indexing", [indexing[0]], [indexing[1]])

    catalogue = Catalogue(sqlite3.connect(home / "library.db"))
    phrases = drawn_phrases(catalogue)
    theirs = [cost(run, *recoll, "-n", 8, "-A", phrase) for phrase in phrases]
    with open_library(Settings(home=home), trusted=True) as library:
        report(
            "Query as over MCP", [cost(library.search, Search(query=p)) for p in phrases], theirs
        )
    report("Query as a command", [cost(run, *command, "search", p) for p in phrases[:5]], theirs)

    both = extra = missed = 0
    for phrase in phrases:
        found = {match.source.address for match in matches(catalogue, parse_query(phrase))}
        listed = run(*recoll, "-n", 100_000, phrase).splitlines()
        wanted = {line.removeprefix("file://") for line in listed}
        both, extra = both + len(found & wanted), extra + len(found - wanted)
        missed += len(wanted - found)
        for address in sorted(wanted - found):
            print(f"  only Recoll finds {phrase} in {address}")
    print(f"{len(phrases)} phrases: both find {both}, only we {extra}, only Recoll {missed}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]).resolve(), Path(scratch))
