"""The JSON files and lists of a site."""

from collections.abc import Callable
from functools import partial

from ..core.claims import EntityType
from ..core.page import PageRecord
from ..core.shape import Json, known
from .context import context
from .evidence import conflict, with_evidence
from .items import LISTS, company, item
from .openapi import openapi
from .publication import Publication, paged


def _items(name: str, site: Publication, offset: int) -> Json:
    return paged(
        name,
        site.knowledge.of_type(LISTS[name]),
        lambda entity: item(entity, site.knowledge),
        offset,
        lambda end: site.links.to(f"{name}.json", offset=end),
    )


def _actions(site: Publication) -> Json:
    listed = [
        action.model_dump(mode="json", exclude={"output_schema"}, exclude_defaults=True)
        | {"url": site.links.to(f"actions/{action.name}")}
        for action in site.actions
    ]
    return {"actions": listed}


JSON_FILES: dict[str, Callable[[Publication, int], Json]] = {
    "context.json": lambda site, _: context(site),
    "company.json": lambda site, _: company(site.knowledge),
    **{f"{name}.json": partial(_items, name) for name in LISTS},
    "actions.json": lambda site, _: _actions(site),
    "openapi.json": lambda site, _: openapi(site),
}
"""Each takes the offset of the page wanted, which only lists use."""


def page_entry(site: Publication, page: PageRecord) -> Json:
    entry = {"url": page.url, "title": page.title, "type": page.type}
    return known(entry | {"markdownUrl": site.links.markdown(page)})


def pages_read(site: Publication, offset: int) -> Json:
    return paged(
        "pages",
        site.pages.read,
        partial(page_entry, site),
        offset,
        lambda end: site.links.to("pages", offset=end),
    )


def pages_skipped(site: Publication, offset: int) -> Json:
    return paged(
        "pages",
        site.pages.skipped,
        lambda page: {"url": page.url, "reason": page.reason},
        offset,
        lambda end: site.links.to("pages", state="skipped", offset=end),
    )


def entities(site: Publication, entity_type: EntityType | None, offset: int) -> Json:
    return paged(
        "entities",
        site.knowledge.of_type(entity_type) if entity_type else site.knowledge.entities,
        with_evidence,
        offset,
        lambda end: site.links.to("entities", **known({"type": entity_type, "offset": end})),
    )


def conflicts(site: Publication, offset: int) -> Json:
    entities = site.knowledge.entities
    return paged(
        "conflicts",
        [(entity, fact) for entity in entities for fact in entity.facts if fact.rivals],
        lambda disputed: conflict(*disputed),
        offset,
        lambda end: site.links.to("conflicts", offset=end),
    )


def graph(site: Publication) -> Json:
    entities, relations = site.knowledge.entities, site.knowledge.relations
    place = {entity.key: number for number, entity in enumerate(entities)}
    return {
        "nodes": [
            known({"key": e.key, "type": e.type, "name": e.name, "url": e.url}) for e in entities
        ],
        "edges": [r.to_json() for r in sorted(relations, key=lambda r: place.get(r.source, 0))],
    }
