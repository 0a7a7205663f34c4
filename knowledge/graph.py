"""Walking a site's entities and their relations as a graph."""

import networkx as nx

from ..core.entities import Entity, Knowledge


def neighbours(knowledge: Knowledge, centre: Entity) -> list[Entity]:
    """The entities one relation away, in either direction, in the site's own order."""
    graph: nx.Graph[str] = nx.Graph([(r.source, r.target) for r in knowledge.relations])
    near = set(graph.neighbors(centre.key)) if centre.key in graph else set()
    return [entity for entity in knowledge.entities if entity.key in near]
