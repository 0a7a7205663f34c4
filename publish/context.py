"""context.json: as much of a site as fits its token budget, and where the rest is."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from ..core.claims import EntityType
from ..core.clock import rfc3339
from ..core.entities import Entity
from ..core.page import PageType
from ..core.shape import Json, compact_json, known
from ..knowledge.untyped import pages_with_untyped_prices
from ..language.text import match_key
from .items import CUSTOMER_POLICIES, LISTS, company, item, short_form, trimmed
from .publication import BYTES_PER_TOKEN, Publication

SCHEMA_VERSION = 1

_PAGE_ORDER = ("home", "pricing", "contact", "about", "faq", "service", "other")
_READING_MATTER = ("docs", "article")
"""Pages that are worth their room only on a site that offers nothing."""
_WEIGHTS = {"products": 4, "services": 2, "policies": 2, "faqs": 2, "pages": 1}
_MAX_UNTYPED_PAGES = 4
_COMPANY_SHARE = 0.3
_MAX_PAGES = 20
_ABOUT_ONE_THING = (PageType.PRODUCT, PageType.ARTICLE)


@dataclass
class _List:
    waiting: Iterator[Json]
    total: int
    url: str


def _size(data: object) -> int:
    return len(compact_json(data).encode())


def context(site: Publication) -> Json:
    budget = site.token_budget * BYTES_PER_TOKEN
    revision, links, lists = site.revision, site.links, _lists(site)
    profile, left_out = _company_within(company(site.knowledge), int(budget * _COMPANY_SHARE))
    head = {
        "schemaVersion": SCHEMA_VERSION,
        "site": links.slug,
        "url": revision.url,
        "revision": revision.number,
        "asOf": rfc3339(revision.as_of),
        "language": revision.language,
        "coverage": revision.coverage.to_json(),
        "notices": profile.pop("notices", []),
        "company": profile,
        "untypedPrices": _untyped_prices(site),
    }

    full_text = {"url": links.to("llms-full.txt"), "tokens": site.full_text_tokens}
    is_disputed = any(fact.rivals for entity in site.knowledge.entities for fact in entity.facts)

    def whole(chosen: dict[str, list[Json]]) -> Json:
        omitted = [(kind, count, links.to("company.json")) for kind, count in left_out.items()]
        omitted += [(k, lists[k].total - len(chosen[k]), lists[k].url) for k in lists]
        tail = {
            "actions": [{"name": action.name, "tier": action.tier} for action in site.actions],
            "ask": site.how_to_ask,
            "fullText": full_text,
            "omitted": [{"kind": k, "count": n, "url": url} for k, n, url in omitted if n],
            "links": {
                "search": links.to("search"),
                "mcp": links.mcp,
                "changes": links.to("changes"),
                "actions": links.to("actions.json"),
                **({"conflicts": links.to("conflicts")} if is_disputed else {}),
            },
        }
        return known(head | chosen | tail)

    frame = _size(whole({kind: [] for kind in lists})) + _size({kind: [] for kind in lists})
    return whole(_fill(lists, budget - frame))


def _untyped_prices(site: Publication) -> Json:
    """So that a short list of offers does not pass for a complete one."""
    pages = pages_with_untyped_prices(site.knowledge, site.pages.read)
    if not pages:
        return {}
    pages.sort(key=lambda page: page.type is not PageType.PRICING)
    return {
        "note": "These pages show prices that are not in products or services.",
        "count": len(pages),
        "pages": [site.links.markdown(page) for page in pages[:_MAX_UNTYPED_PAGES]],
    }


def _lists(site: Publication) -> dict[str, _List]:
    def entities(kind: str) -> _List:
        found = sorted(site.knowledge.of_type(LISTS[kind]), key=_rank)
        asked = _worth_room(found, site)
        waiting = (short_form(kind, item(entity, site.knowledge)) for entity in asked)
        return _List(waiting, len(found), site.links.to(f"{kind}.json"))

    has_offers = site.knowledge.of_type(EntityType.PRODUCT, EntityType.SERVICE)
    pages = (
        known({"title": page.title, "type": page.type, "markdownUrl": site.links.markdown(page)})
        for page_type in (_PAGE_ORDER if has_offers else _PAGE_ORDER + _READING_MATTER)
        for page in site.pages.read
        if page.type == page_type
    )
    return {kind: entities(kind) for kind in LISTS} | {
        "pages": _List(islice(pages, _MAX_PAGES), len(site.pages.read), site.links.to("pages"))
    }


def _rank(entity: Entity) -> int:
    """A sort key that puts first what buyers ask about most. Ties keep the site's order."""
    if entity.type is EntityType.POLICY:
        kind = entity.text("kind")
        return (
            CUSTOMER_POLICIES.index(kind) if kind in CUSTOMER_POLICIES else len(CUSTOMER_POLICIES)
        )
    if entity.type is EntityType.FAQ:  # the owner's own answers, then those on trade
        return 0 if not entity.url else 1 if entity.text("topic") else 2
    return not (entity.fact("price") or entity.fact("priceNote"))


def _worth_room(entities: list[Entity], site: Publication) -> Iterator[Entity]:
    """Without the privacy rules, repeated questions, and those that only their page explains."""
    narrow = {page.url for page in site.pages.read if page.type in _ABOUT_ONE_THING}
    asked: set[str] = set()
    for entity in entities:
        if entity.type is EntityType.FAQ:
            if entity.url.partition("#")[0] in narrow or match_key(entity.name) in asked:
                continue
            asked.add(match_key(entity.name))
        if entity.text("kind") not in ("privacy", "cookies"):
            yield entity


def _fill(lists: dict[str, _List], room: int) -> dict[str, list[Json]]:
    """Add items until the budget is spent, always to the list furthest below its share."""
    chosen: dict[str, list[Json]] = {kind: [] for kind in lists}
    turns = [(0.0, kind) for kind in sorted(lists)]
    while turns:
        had, kind = heapq.heappop(turns)
        entry = next(lists[kind].waiting, None)
        if entry and (size := _size(entry) + 1) <= room:
            room -= size
            chosen[kind].append(entry)
            heapq.heappush(turns, (had + size / _WEIGHTS[kind], kind))
    return chosen


def _company_within(profile: Json, room: int) -> tuple[Json, dict[str, int]]:
    """Halve the largest field until the rest fits. Also gives how much each field lost."""
    kept: dict[str, Any] = trimmed(profile)
    while _size(kept) > room:
        largest = max(kept, key=lambda field: _size(kept[field]))
        value = kept.pop(largest)
        half = len(value) // 2
        if half and not isinstance(value, str):
            kept[largest] = (
                value[:half] if isinstance(value, list) else dict([*value.items()][:half])
            )
    lost = {field: _count(value) - _count(kept.get(field, [])) for field, value in profile.items()}
    return kept, {field: count for field, count in lost.items() if count}


def _count(value: Any) -> int:
    return 1 if isinstance(value, str) else len(value)
