"""A site's knowledge as a networkx graph."""

import networkx as nx

from ..core.entities import Knowledge


def graph_of(knowledge: Knowledge) -> "nx.MultiDiGraph[str]":
    """Nodes are entities' keys; each edge has a `type`."""
    graph: nx.MultiDiGraph[str] = nx.MultiDiGraph()
    for entity in knowledge.entities:
        graph.add_node(entity.key, type=entity.type, name=entity.name, url=entity.url)
    for relation in knowledge.relations:
        graph.add_edge(relation.source, relation.target, type=relation.type)
    return graph
