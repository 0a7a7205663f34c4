"""Which sources match a query, and which of their parts match best."""

import math
from collections import defaultdict
from typing import NamedTuple

from .catalogue import Catalogue
from .database import PARTS_PER_SOURCE
from .query import Query
from .sources import Source


class Match(NamedTuple):
    source: Source
    numbers: list[int]
    """Its parts that match, best first."""
    rank: tuple[bool, float]


def matches(catalogue: Catalogue, query: Query, within: Source | None = None) -> list[Match]:
    """Sources that have every clause somewhere. Those with all in one part come first."""
    each = [catalogue.index.scores(clause, within) for clause in query.wanted]
    ids = set.intersection(*({row // PARTS_PER_SOURCE for row in rows} for rows in each))
    for clause in query.unwanted:
        ids -= {row // PARTS_PER_SOURCE for row in catalogue.index.scores(clause, within)}
    scores: dict[int, dict[int, list[float]]] = {id_: defaultdict(list) for id_ in ids}
    for rows in each:
        for row, score in rows.items():
            id_, number = divmod(row, PARTS_PER_SOURCE)
            if id_ in scores:
                scores[id_][number].append(score)
    sources = filter(query.admits, catalogue.with_ids(ids))
    found = [_match(source, scores[source.id], len(each)) for source in sources]
    return sorted(found, key=lambda match: match.rank, reverse=True)


def _match(source: Source, scores: dict[int, list[float]], clauses: int) -> Match:
    complete = [number for number, own in scores.items() if len(own) == clauses]
    numbers = sorted(complete or scores, key=lambda number: -sum(scores[number]))
    weight = sum(scores[numbers[0]]) * (1 + math.log(len(numbers)) / 10)
    return Match(source, numbers, (bool(complete), weight))


def fold_copies(found: list[Match]) -> list[tuple[Match, list[Source]]]:
    """Each text once, with the other places that hold it."""
    by_text: dict[str, list[Match]] = defaultdict(list)
    for match in found:
        by_text[match.source.digest].append(match)
    return [(first, [copy.source for copy in rest]) for first, *rest in by_text.values()]
