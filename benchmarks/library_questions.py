"""How often the library ranks the right page first, and among five, for questions about manuals.

    python benchmarks/library_questions.py HOME [--misses]

It needs Debian's sqlite3-doc, python3.11-doc and postgresql-doc-15, which it adds to the library
in the data folder HOME. The questions and their pages are model-labelled. A third of them are held
out: choose no weight by those.
"""

import argparse
import csv
import random
from pathlib import Path

from agentlayer.core.settings import Settings
from agentlayer.library.library import Library, open_library
from agentlayer.library.requests import Search

MANUALS = {"sqlite": "sqlite3", "python": "python3.11/html", "postgresql": "postgresql-doc-15/html"}


def rank_of(library: Library, query: str, right: set[str]) -> int:
    """The place of the first right page, or 6 if none is among five."""
    results = library.search(Search(query=query, limit=5)).results
    return next((place for place, found in enumerate(results, 1) if found.source in right), 6)


def main(home: Path, docs: Path, show_misses: bool) -> None:
    with Path(__file__).with_suffix(".tsv").open(encoding="utf-8") as file:
        rows = list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]
    held_out = set(random.Random(25).sample(range(len(rows)), len(rows) // 3))
    folders = {name: (docs / folder).resolve() for name, folder in MANUALS.items()}
    ranks: dict[str, list[int]] = {}
    with open_library(Settings(home=home), trusted=True) as library:
        for folder in folders.values():
            library.add(str(folder))
        for number, (manual, question, pages) in enumerate(rows):
            right = {str(folders[manual] / page) for page in pages.split()}
            share = "held out" if number in held_out else "development"
            for scope, only in (("all three", ""), ("its own", f'dir:"{folders[manual]}" ')):
                rank = rank_of(library, only + question, right)
                ranks.setdefault(f"{share}, in {scope}", []).append(rank)
                if show_misses and rank > 1 and only and number not in held_out:
                    print(f"{rank} {question}")
    for name, own in sorted(ranks.items()):
        first, five = (sum(rank <= most for rank in own) / len(own) for most in (1, 5))
        print(f"{name}: {len(own)} questions, first {first:.2f}, among five {five:.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("--docs", type=Path, default=Path("/usr/share/doc"))
    parser.add_argument("--misses", action="store_true", help="print the development misses")
    arguments = parser.parse_args()
    main(arguments.home, arguments.docs, arguments.misses)
