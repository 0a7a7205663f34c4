"""The one step from what a site says to what is published."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from ...core.claims import EntityType, Method
from ...core.corrections import Correction
from ...core.digest import digest
from ...core.document import SiteContext
from ...core.edits import Edit, Edits
from ...core.entities import Entity, Evidence, Fact, Knowledge
from ...core.page import PageList, PageRecord, Reading
from ...core.values import (
    FIELDS,
    CompanyLink,
    Holds,
    Limit,
    Money,
    Statement,
    Value,
    Variant,
    value_text,
)
from ..identity import OFFERS
from .dropped import dropped_items, remembered, still_hidden
from .editor import Editor
from .entities import with_entities
from .facts import PRICES
from .graph import hidden_entities, rebuilt, with_facts, without_empty_categories
from .mentions import Mentions
from .outdated import outdated_items

_PROSE = ("answer", "description", "keyPoints", "hoursNotes", "priceNote", "features")
_LABELS = ("name", "kind", "availability")
"""Fields that no edit changes."""


class Published(NamedTuple):
    knowledge: Knowledge
    edits: Edits | None = None
    """What is to be done to pages and events as they are read."""


def apply_corrections(
    stated: Knowledge,
    corrections: Sequence[Correction],
    pages: PageList,
    site: SiteContext,
    read: Callable[[PageRecord], Reading],
) -> Published:
    """`read` loads a page. Few corrections need one."""
    if not corrections:
        return Published(stated)
    base = with_entities(stated, corrections)
    outdated = tuple(outdated_items(base, corrections, pages, read))
    outdated += tuple(dropped_items(base, corrections, pages, read))
    whole, applied = with_facts(base, corrections)
    applied += still_hidden(base, corrections)
    hidden = hidden_entities(whole, corrections)
    gone = {e.key for e in hidden} | {c.entity for c in corrections if c.rejects_entity}
    visible = rebuilt(whole, (entity for entity in whole.entities if entity.key not in gone))
    mentions = Mentions(visible, pages, read)

    hiding = {c.entity: c for c in corrections if c.hides and not c.field}
    text: list[Edit] = []
    for entity in (*hidden, *_departed(hiding.values(), whole)):
        earlier = hiding[entity.key].stated if entity.key in hiding else ()
        text += mentions.of_entity(entity, earlier or ())
    text += (edit for one in applied for edit in mentions.of_correction(one))
    edits = Edits(
        text=tuple({edit.to_bytes(): edit for edit in text}.values()),
        entities=tuple(sorted({*hiding, *(entity.key for entity in hidden)})),
        fields=tuple(_hidden_fields(corrections)),
        place=site.place,
        language=site.language,
        outdated=outdated,
    )
    if hidden:
        withheld = {url for entity in hidden for url in mentions.own_pages(entity)}
        withheld |= _named_pages(pages, Editor(edits), mentions)
        edits = edits.replace(pages=tuple(sorted(withheld)))
    if not (edits.text or edits.entities or edits.fields):
        return Published(without_empty_categories(visible, stated), edits if outdated else None)
    edited = _edited(visible, Editor(edits), pages.read[0].url)
    also_hidden = visible.by_key.keys() - edited.by_key.keys()
    edits = edits.replace(entities=(*edits.entities, *sorted(also_hidden)))
    return Published(without_empty_categories(edited, stated), edits)


def _departed(hiding: Iterable[Correction], whole: Knowledge) -> Iterator[Entity]:
    """What was hidden and has since left the site. Earlier events may still speak of it."""
    for correction in hiding:
        if correction.stated and correction.entity not in whole.by_key:
            yield remembered(correction).replace(facts=())


def _hidden_fields(corrections: Sequence[Correction]) -> Iterator[tuple[str, str, int | None]]:
    for correction in corrections:
        if correction.hides and correction.field:
            since = correction.revision if correction.part else None
            fields = {"price": PRICES, "variants": ("variants", "price", "availability")}
            for field in fields.get(correction.field, [correction.field]):
                is_own = field == correction.field or correction.field == "price"
                yield correction.entity, field, since if is_own else correction.revision


def _named_pages(pages: PageList, editor: Editor, mentions: Mentions) -> set[str]:
    """Those whose title or address names a hidden entity."""
    return {
        page.url
        for page in pages.read
        if not mentions.is_needed(page.url)
        and (editor.cuts(page.title) or editor.cuts("/" + page.url.split("/", 3)[-1]))
    }


def _edited(knowledge: Knowledge, editor: Editor, home: str) -> Knowledge:
    """The same edits as in the pages, made in the facts' own text and in their quotes."""
    entities = (_edited_entity(entity, editor, home) for entity in knowledge.entities)
    hiding = editor.for_hiding()
    suggestions = (
        suggestion
        for suggestion in knowledge.suggestions
        if _edited_entity(suggestion.entity, hiding, home) == suggestion.entity
    )
    return rebuilt(knowledge, filter(None, entities), suggestions=tuple(suggestions))


def _edited_entity(entity: Entity, editor: Editor, home: str) -> Entity | None:
    """None for what cannot stand without the words that are hidden."""
    stated = [said for fact in entity.facts for said in (fact, fact.stated) if said]
    cited = [e for f in stated for e in (*f.evidence, *(rival.evidence for rival in f.rivals))]
    urls = dict.fromkeys([entity.url, *(evidence.url for evidence in cited)])
    texts = [entity.name, *(value_text(f.value) for f in stated)]
    texts += [text for evidence in cited for text in (evidence.context, evidence.quote)]
    links = [fact.value.url for fact in stated if isinstance(fact.value, CompanyLink)]
    if not (editor.withheld & {*urls, *links} or editor.finds("\n".join(texts), *urls)):
        return entity
    is_named_for_it = entity.type not in OFFERS and editor.cuts(entity.name, entity.url)
    is_only_there = all(url in editor.withheld for url in urls if url)
    if entity.type is not EntityType.ORGANISATION and (is_named_for_it or is_only_there):
        return None
    facts = tuple(filter(None, (_edited_fact(fact, entity, editor, home) for fact in entity.facts)))
    if entity.type is EntityType.FAQ and not any(fact.field == "answer" for fact in facts):
        return None
    kept = (e.url for fact in facts for e in fact.evidence if e.url)
    url = next(kept, home) if entity.url in editor.withheld else entity.url
    name = editor.masked(entity.name, url) if entity.type is EntityType.FAQ else entity.name
    return entity.replace(name=name, url=url, facts=facts)


def _edited_fact(fact: Fact, entity: Entity, editor: Editor, home: str) -> Fact | None:
    urls = [entity.url, *(cited.url for cited in fact.evidence)]
    value = _edited_value(fact, entity.name, editor, urls)
    if isinstance(fact.value, CompanyLink) and fact.value.url in editor.withheld:
        value = fact.value.replace(url=home)  # the shop still has a cart, though that page is gone
    if not value and value != ():
        return None

    def edited(cited: Evidence) -> Evidence:
        url = "" if cited.url in editor.withheld else cited.url
        quote, context = (editor.masked(text, cited.url) for text in (cited.quote, cited.context))
        return cited.replace(url=url, quote=quote, context=context)

    def is_hidden(said: Value, *urls: str) -> bool:
        return editor.hides(value_text(said), *urls)

    evidence = sorted(fact.evidence, key=lambda cited: cited.url in editor.withheld)
    stated, is_listed = fact.stated, FIELDS[fact.field].holds is Holds.LIST
    return fact.replace(
        value=value,
        # A list's part is made of its value's words.
        part=digest(fact.part) if is_listed and is_hidden(fact.value, *urls) else fact.part,
        evidence=tuple(map(edited, evidence)),
        rivals=tuple(
            rival.replace(evidence=edited(rival.evidence))
            for rival in fact.rivals
            if rival.evidence.url not in editor.withheld and not is_hidden(rival.value)
        ),
        stated=None if not stated or is_hidden(stated.value, *urls) else stated,
    )


def _edited_value(fact: Fact, name: str, editor: Editor, urls: list[str]) -> Value | None:
    value = fact.value
    if fact.field in _LABELS or isinstance(value, tuple | Variant):
        return value
    if isinstance(value, Money | Limit):
        return value.replace(condition=editor.masked(value.condition, *urls))
    if isinstance(value, Statement):
        url = "" if value.url in editor.withheld else value.url
        text = editor.prose(value.text, *urls)
        return value.replace(text=text, url=url) if text else None
    if fact.field in _PROSE:
        return editor.prose(str(value), *urls, about=name)
    if fact.field == "question" or FIELDS[fact.field].holds is Holds.MAP:
        return None if editor.cuts(str(value), *urls) else editor.masked(str(value), *urls)
    is_owners = fact.evidence[0].method is Method.OWNER
    return None if not is_owners and editor.hides(str(value), *urls) else value
