"""Deciding which words of a site's text its owner's corrections hide or contradict."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import cached_property

import phonenumbers

from ...core.claims import Claim, EntityType, FieldValue, Method
from ...core.corrections import Correction, CorrectionKind
from ...core.edits import Edit, Edits, Match
from ...core.entities import Entity, Evidence, Fact, Knowledge
from ...core.page import PageList, PageRecord, PageType, Reading
from ...core.values import CompanyLink, Limit, Money, Value, Variant, value_text
from ...extract.offers import words
from ...extract.policies.kinds import COMPARABLE
from ...language.money import find_money
from ...language.text import match_key, sentences
from ..agreement import meaning
from ..identity import OFFERS
from .facts import amounts_of, facts_beneath
from .graph import CONTACTS, Applied
from .matching import Text
from .substrings import Haystacks

_DISTINCT_WORDS = 4
"""Shorter text may mean something else on another page."""
_SHORT_WORD = 4
_VISIBLE = (Method.LABELLED, Method.PROSE, Method.MODEL, Method.OWNER)
"""The methods whose quotes are of a page's text, not of its markup."""
_UNIQUE_FIELDS = ("sku", "gtin", "street", "postalCode", "socialProfiles", "links", "image")
"""Their values mean the same wherever they stand."""
_OUR_OWN_WORDS = ("name", "question", "kind", "topic", "category", "country")
"""Correcting one of these mends how we read the site. It contradicts nothing."""
_SENTENCES = ("answer", "description", "keyPoints", "notices", "doesNotOffer", "hoursNotes")


class Mentions:
    """`visible` is the graph as it is published. `read` loads a page."""

    def __init__(
        self, visible: Knowledge, pages: PageList, read: Callable[[PageRecord], Reading]
    ) -> None:
        self._visible, self._read = visible, read
        self._pages = {page.url: page for page in pages.read}
        self._home = pages.read[0].url if pages.read else ""

    def own_pages(self, entity: Entity) -> set[str]:
        """The pages that are about this entity alone."""
        urls = {entity.url, *(cited.url for fact in entity.facts for cited in fact.evidence)}
        own_type = PageType.POLICY if entity.type is EntityType.POLICY else PageType.PRODUCT
        return {
            url
            for url in urls - {self._home}
            if self._entities_at[url] <= {entity.key}
            and entity.type in (*OFFERS, EntityType.POLICY)
            and (
                Text(page.title, Edits()).words(entity.name)
                or (url == entity.url and page.type is own_type)
                if (page := self._pages.get(url))
                else url == entity.url
            )
        }

    def is_needed(self, url: str) -> bool:
        """Whether a page stays published though its title or address names what is hidden."""
        return url == self._home or bool(self._entities_at[url])

    def of_entity(self, entity: Entity, earlier: Sequence[Fact] = ()) -> Iterator[Edit]:
        """Of a hidden entity. `earlier` are its facts from when it was hidden."""
        facts = [*entity.facts, *earlier]
        facts += [fact.stated for fact in facts if fact.stated]
        named_by = ("question",) if entity.type is EntityType.FAQ else ("name", "street")
        names = {entity.name, *(str(fact.value) for fact in facts if fact.field in named_by)}
        for name in sorted(names) if entity.type is not EntityType.POLICY else ():
            yield from self._of_name(entity, name, facts)
        for fact in facts:
            if fact.field not in (*_OUR_OWN_WORDS, *named_by, "availability", "brand", "city"):
                found = self._of_fact(entity, fact, names=names)
                yield from (edit.replace(whole=edit.match is not Match.PHONE) for edit in found)

    def of_correction(self, applied: Applied) -> Iterator[Edit]:
        correction, before, after = applied
        if correction.kind in (CorrectionKind.ADD, CorrectionKind.REJECT):
            return
        if correction.field in _OUR_OWN_WORDS and not correction.hides:
            return
        replaced = [fact for fact in before.facts if fact not in after.facts]
        beneath = facts_beneath(before, correction)
        facts = [*(replaced if correction.field != "variants" else beneath)]
        facts += [fact.stated for fact in facts if fact.stated]
        # What the site said then may still stand in a page, though it is no longer read as a fact.
        facts += (correction.stated or ()) if correction.hides or not beneath else ()
        for fact in facts:
            for said in _readings(fact, correction):
                instead = _instead(said, correction)
                if correction.hides or (instead and not _was_misread(said, fact, correction)):
                    yield from self._of_fact(after, said, instead, {before.name, after.name})

    def _of_name(self, entity: Entity, name: str, facts: Sequence[Fact]) -> Iterator[Edit]:
        letters = match_key(name)
        longer = self._names.holding(letters)
        unless = tuple(other for other, own in longer.items() if own != letters)
        edit = Edit(match=Match.WORDS, text=name, whole=True, unless=unless)
        urls = set(_urls(facts)) | {entity.url}
        if letters in longer.values():  # something that is published has the same name
            namesakes = self._by_name[letters]
            urls -= {url for other in namesakes for url in (other.url, *_urls(other.facts))}
        elif not self._is_common_word(entity, name):
            urls = {""}
        if letters and urls:
            scope = tuple(sorted(filter(None, urls)))
            yield edit.replace(urls=scope, alone=bool(scope) and " " not in name)

    def _is_common_word(self, entity: Entity, name: str) -> bool:
        """A plan called "Standard", or a word as short as "The", means other things elsewhere."""
        page = self._pages.get(entity.url)
        is_plan = page and page.type is PageType.PRICING
        is_short = len(name) <= _SHORT_WORD and name.isascii()
        return name.isalpha() and bool(is_plan or is_short) and not self.own_pages(entity)

    def _of_fact(
        self, entity: Entity, fact: Fact, instead: str = "", names: Iterable[str] = ()
    ) -> Iterator[Edit]:
        value = fact.value
        if isinstance(value, Variant):
            name = Edit(match=Match.WORDS, text=value.name, whole=True, urls=_urls([fact]))
            longer = self._names.holding(match_key(value.name))
            yield name.replace(unless=tuple(longer), urls=name.urls or (entity.url,))
            yield from self._words(value.sku, "")
            if value.price:
                yield from self._amounts(entity, fact, value.price, "", [value.name])
        elif isinstance(value, Money):
            yield from self._amounts(entity, fact, value, instead, names)
        elif isinstance(value, Limit):
            yield from self._limits(entity, fact, value, instead)
        elif isinstance(value, tuple):
            yield from self._hours(entity, fact, instead)
        elif fact.field == "availability":
            stock = Edit(match=Match.STOCK, text=str(value), instead=instead)
            yield from (stock.replace(after=name) for name in names)
            yield from (stock.replace(urls=(url,)) for url in self.own_pages(entity))
        elif fact.field in CONTACTS:
            if match_key(str(value)) not in self._contacts:
                alike = self._identifiers.holding(match_key(str(value)))
                longer = tuple(other for other in alike if str(value) in other)
                edits = contact_edits(str(value))
                yield from (edit.replace(instead=instead, unless=longer) for edit in edits)
        else:
            yield from self._text(fact, instead)

    def _words(self, text: str, instead: str, **scope: object) -> Iterator[Edit]:
        letters = match_key(text)
        longer = tuple(self._identifiers.holding(letters))
        if letters and all(match_key(other) != letters for other in longer):
            yield Edit(match=Match.WORDS, text=text, instead=instead, unless=longer).replace(
                **scope
            )

    def _text(self, fact: Fact, instead: str) -> Iterator[Edit]:
        text = fact.value.url if isinstance(fact.value, CompanyLink) else str(fact.value)
        if fact.field in _UNIQUE_FIELDS and len(match_key(text)) > _DISTINCT_WORDS:
            yield from self._words(text, instead)
        elif fact.field in _SENTENCES:
            urls = _urls([fact])
            # Hidden text may be repeated in part. A corrected one is replaced once.
            for piece in [text] if instead else sentences(text.removesuffix("…")):
                is_common = fact.field == "description" and self._descriptions.holding(
                    match_key(piece)
                )
                if len(piece.split()) > _DISTINCT_WORDS and not is_common:
                    yield from self._words(piece, instead, whole=not instead)
                elif urls and not is_common:
                    yield from self._words(piece, instead, whole=not instead, urls=urls)
        else:
            for cited in _on_pages(fact.evidence):
                label = {"after": fact.part} if cited.method is Method.MARKUP else {}
                scope = label if fact.part and label else {"within": cited.quote}
                yield from self._words(text, instead, urls=(cited.url,), **scope)

    def _amounts(
        self, entity: Entity, fact: Fact, price: Money, instead: str, names: Iterable[str]
    ) -> Iterator[Edit]:
        for amount in filter(None, (price.amount, price.max_amount)):
            edit = Edit(
                match=Match.AMOUNT, text=str(amount), currency=price.currency, instead=instead
            )
            is_shared = self._amounts_published[amount] > 0
            if amount not in amounts_of(entity) or entity.key not in self._visible.by_key:
                yield from (edit.replace(after=name) for name in sorted(names))
            if not is_shared and (own := self.own_pages(entity)):
                yield edit.replace(urls=tuple(sorted(own)))
            for cited in _on_pages(fact.evidence):
                # A quote of several lines has the page's own name for the offer, then its price.
                label, _, rest = cited.quote.partition("\n")
                if cited.method not in _VISIBLE:
                    continue
                if rest and not any(find_money(label, price.currency)):
                    yield edit.replace(urls=(cited.url,), after=label)
                line = cited.quote.rpartition("\n")[2]
                if not is_shared or len(words.other_words(line, *words.TERMS)) > 1:
                    yield edit.replace(urls=(cited.url,), within=line)

    def _limits(self, entity: Entity, fact: Fact, limit: Limit, instead: str) -> Iterator[Edit]:
        figure = meaning("limits", limit)
        restated = (
            Evidence(method=claim.method, url=claim.url, quote=claim.quote)
            for claim in self._claimed_limits[entity.text("kind"), figure]
            if isinstance(claim.value, Limit)
            and claim.value.kind == limit.kind
            and limit.kind in COMPARABLE
            and (not limit.condition or claim.value.condition == limit.condition)
        )
        edit = Edit(
            match=Match.LIMIT, values=(FieldValue(field="limits", value=limit),), instead=instead
        )
        for cited in _on_pages((*fact.evidence, *restated)):
            is_distinct = len(cited.quote.split()) > _DISTINCT_WORDS
            yield edit.replace(within=cited.quote, urls=() if is_distinct else (cited.url,))
        if figure not in self._figures_published:
            for faq in self._visible.of_type(EntityType.FAQ):
                if faq.text("topic") == entity.text("kind") and re.search(
                    r"\d", faq.text("answer")
                ):
                    yield edit.replace(within=faq.text("answer"), urls=(faq.url,))

    def _hours(self, entity: Entity, fact: Fact, instead: str) -> Iterator[Edit]:
        week = {day.part: value_text(day.value) for day in entity.facts_of("hours")}
        others = [
            day.value
            for place in self._visible.of_type(EntityType.ORGANISATION, EntityType.LOCATION)
            for day in place.facts_of("hours")
            if day.part == fact.part
        ]
        day = FieldValue(field="hours", part=fact.part, value=fact.value)
        notes = tuple(str(note.value) for note in entity.facts_of("hoursNotes"))  # other seasons
        edit = Edit(match=Match.HOURS, values=(day,), instead=instead, week=week, unless=notes)
        if fact.value not in others:
            yield edit
        elif urls := _urls([fact]):  # another branch keeps these hours
            yield edit.replace(after=entity.name, urls=urls)

    @cached_property
    def _entities_at(self) -> dict[str, set[str]]:
        """The keys of the published offers, locations and policies that each page stands for."""
        keys: dict[str, set[str]] = defaultdict(set)
        for entity in self._visible.of_type(*OFFERS):
            keys[entity.url].add(entity.key)
        for policy in self._visible.of_type(EntityType.POLICY):
            if (page := self._pages.get(policy.url)) and page.type is PageType.POLICY:
                keys[policy.url].add(policy.key)
        return keys

    @cached_property
    def _by_name(self) -> dict[str, list[Entity]]:
        entities: dict[str, list[Entity]] = defaultdict(list)
        for entity in self._visible.entities:
            entities[match_key(entity.name)].append(entity)
        return entities

    @cached_property
    def _names(self) -> Haystacks:
        named = self._visible.of_type(*OFFERS, EntityType.ORGANISATION, EntityType.LOCATION)
        names = [entity.name for entity in named]
        names += [f.value.name for e in named for f in e.facts if isinstance(f.value, Variant)]
        return _searchable(names)

    @cached_property
    def _published(self) -> list[Fact]:
        return [fact for entity in self._visible.entities for fact in entity.facts]

    @cached_property
    def _identifiers(self) -> Haystacks:
        own = (fact for fact in self._published if fact.field in (*_UNIQUE_FIELDS, "emails"))
        return _searchable(str(fact.value) for fact in own)

    @cached_property
    def _descriptions(self) -> Haystacks:
        return _searchable(str(f.value) for f in self._published if f.field == "description")

    @cached_property
    def _contacts(self) -> set[str]:
        return {match_key(str(fact.value)) for fact in self._published if fact.field in CONTACTS}

    @cached_property
    def _amounts_published(self) -> Counter[Decimal]:
        return Counter(amount for e in self._visible.entities for amount in amounts_of(e))

    @cached_property
    def _figures_published(self) -> set[object]:
        return {meaning(f.field, f.value) for f in self._published if f.field == "limits"}

    @cached_property
    def _claimed_limits(self) -> dict[tuple[str, object], list[Claim]]:
        """By policy and figure. A fact keeps only a few of its quotes."""
        claims: dict[tuple[str, object], list[Claim]] = defaultdict(list)
        for claim in (claim for page in self._pages.values() for claim in self._read(page).claims):
            if claim.field == "limits":
                claims[claim.subject.name, meaning("limits", claim.value)].append(claim)
        return claims


def contact_edits(contact: str) -> list[Edit]:
    """Those that hide a phone number, or an email address in each way that it is spelt out."""
    if "@" not in contact:
        return [Edit(match=Match.PHONE, text=_national_digits(contact))]
    spelt = contact.replace("@", " at ")
    spellings = (contact, spelt, spelt.replace(".", " dot "))
    return [Edit(match=Match.WORDS, text=spelling) for spelling in spellings]


def _searchable(texts: Iterable[str]) -> Haystacks:
    return Haystacks({text: match_key(text) for text in texts})


def _readings(fact: Fact, correction: Correction) -> Iterator[Fact]:
    """Each value that the site gives for a fact. Of a variant, only what is corrected."""
    aspect = correction.aspect or (correction.field != "variants" and correction.field)
    if isinstance(fact.value, Variant) and aspect:
        if value := getattr(fact.value, aspect):
            yield fact.replace(field=aspect, value=value)
        return
    yield fact
    for rival in fact.rivals:
        yield fact.replace(value=rival.value, evidence=(rival.evidence,))


def _instead(said: Fact, correction: Correction) -> str:
    """The owner's words for a value. It is empty if they do not contradict it."""
    owners = [v.value for v in correction.values if v.field in (said.field, "priceNote")]
    if any(meaning(said.field, said.value) == meaning(said.field, own) for own in owners):
        return ""
    if isinstance(said.value, Variant) or said.field == "priceNote":
        return ""
    return ", ".join(map(_in_words, owners))


def _in_words(value: Value) -> str:
    if isinstance(value, Limit):
        return str(value.replace(kind="", condition="")).strip()
    return value.url if isinstance(value, CompanyLink) else value_text(value)


def _was_misread(said: Fact, fact: Fact, correction: Correction) -> bool:
    """Whether the page gives the owner's value too, so that its words are not at fault."""
    if correction.source:
        return not fact.rivals
    for own in (given.value for given in correction.values):
        if isinstance(own, Money):
            quoted = (m.money for e in said.evidence for m in find_money(e.quote, own.currency))
            if any(money.amount == own.amount for money in quoted):
                return True
        elif isinstance(own, str) and said.field not in (*CONTACTS, "availability"):
            ours, theirs = match_key(own), match_key(str(said.value))
            if ours in theirs or theirs in ours:
                return True
    return False


def _national_digits(number: str) -> str:
    with suppress(phonenumbers.NumberParseException):
        return str(phonenumbers.parse(number).national_number)
    return re.sub(r"\D", "", number).lstrip("0")


def _on_pages(evidence: Iterable[Evidence]) -> list[Evidence]:
    return [cited for cited in dict.fromkeys(evidence) if cited.url and cited.quote]


def _urls(facts: Iterable[Fact]) -> tuple[str, ...]:
    return tuple(sorted({cited.url for fact in facts for cited in fact.evidence if cited.url}))
