"""Which subjects are one entity, and what its permanent key is."""

from collections.abc import Iterable, Mapping

import networkx as nx

from ..core.claims import EntityType, Subject
from ..core.urls import slugify
from ..language.text import essence

OFFERS = (EntityType.PRODUCT, EntityType.SERVICE)


def identities(subject: Subject) -> list[str]:
    """Subjects that share one of these are the same entity. The strongest comes first."""
    name = essence(subject.name)
    if subject.type not in OFFERS:
        return [f"{subject.type}:{name}"]
    found = [
        subject.gtin and f"gtin:{subject.gtin}",
        # With the name, because shops give one placeholder SKU to many products.
        subject.sku and f"sku:{essence(subject.sku)}:{name}",
        subject.sole and f"page:{subject.url}",
        f"offer:{subject.url}:{essence(subject.part_of.name) if subject.part_of else ''}:{name}",
    ]
    return [identity for identity in found if identity]


def group_subjects(subjects: Iterable[Subject]) -> list[list[Subject]]:
    """The subjects of each entity, in the order first seen."""
    distinct = list(dict.fromkeys(subjects))
    links: nx.Graph[int | str] = nx.Graph()
    links.add_edges_from((n, name) for n, s in enumerate(distinct) for name in identities(s))
    return [
        [distinct[n] for n in sorted(node for node in nodes if isinstance(node, int))]
        for nodes in nx.connected_components(links)
    ]


class KeyRegister:
    """Gives each entity the key that it had before, or one that no entity has ever had."""

    def __init__(self, given: Mapping[str, str]) -> None:
        self.given = dict(given)
        self._ever_used = set(given.values())
        self._in_use: set[str] = set()

    def key_for(self, subjects: list[Subject], name: str) -> str:
        own = [identity for subject in subjects for identity in identities(subject)]
        earlier = (self.given[identity] for identity in own if identity in self.given)
        key = next((k for k in earlier if k not in self._in_use), None)
        key = key or self._new_key(subjects[0], name)
        self._in_use.add(key)
        self.given.update(dict.fromkeys(own, key))
        return key

    def _new_key(self, subject: Subject, name: str) -> str:
        if subject.type is EntityType.POLICY:
            name = subject.name
        elif subject.part_of:
            name = f"{subject.part_of.name} {name}"
        key = stem = f"{subject.type}/{slugify(name) or 'main'}"
        number = 1
        while key in self._ever_used:
            number += 1
            key = f"{stem}-{number}"
        self._ever_used.add(key)
        return key
