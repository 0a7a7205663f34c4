"""Facts as our own sentences, in the language of the question."""

import re
from datetime import time

from babel.dates import format_time
from babel.localedata import exists
from babel.units import UnknownUnitError, format_unit

from ...core.entities import Entity, Fact
from ...core.values import AVAILABILITIES, Limit, Money, Value, Variant, value_text
from ...language.locale_names import has_half_days, locale_of
from ...language.text import squash
from ..query.vocabulary import Wording
from .draft import DraftAnswer, cite

_TIME = re.compile(r"(\d\d):([0-5]\d)")


def spoken(value: Value, wording: Wording) -> str:
    match value:
        case Money():
            return _money(value, wording)
        case Variant():
            parts = [spoken(part, wording) for part in (value.price, value.availability) if part]
            return ": ".join(filter(None, [value.name, ", ".join(parts)]))
        case Limit():
            amount = value.value if value.min is None else f"{value.min}–{value.value}"
            condition = f" ({value.condition})" if value.condition else ""
            return f"{amount} {value.unit.replace('_', ' ')}{condition}"
        case tuple():
            return ", ".join(value) or wording.reply("closed")
        case str() if wording.can_reply(f"availability.{value}"):
            return wording.reply(f"availability.{value}")
        case str() if value in AVAILABILITIES:
            return re.sub(r"\B(?=[A-Z])", " ", value).lower()
        case _:
            return value_text(value)


def _money(money: Money, wording: Wording) -> str:
    amount = f"{money.amount}–{money.max_amount}" if money.max_amount else money.amount
    text = f"{amount} {money.denomination}".strip()
    parts = [wording.reply("from", value=text) if money.is_from else text]
    parts += [wording.reply("per", value=b) for b in (money.unit, _period(money.per, wording)) if b]
    notes = ", ".join(filter(None, [money.tax and wording.reply(money.tax), money.condition]))
    return " ".join([*parts, f"({notes})"] if notes else parts)


def _period(per: str, wording: Wording) -> str:
    locale = locale_of(wording.language if wording.can_reply("per", own=True) else "en")
    try:
        return per and format_unit("", f"duration-{per}", locale=locale).strip()
    except UnknownUnitError:
        return per


def on_local_clock(text: str, language: str, country: str) -> str:
    """16:00 as 4:00 PM, where that is how people tell the time."""
    locale = f"{language}_{country}"

    def local(match: re.Match[str]) -> str:
        moment = time(int(match[1]) % 24, int(match[2]))
        return squash(format_time(moment, "short", locale=locale))

    return _TIME.sub(local, text) if exists(locale) and has_half_days(locale) else text


def disagreement(entity: Entity, fact: Fact, wording: Wording) -> list[DraftAnswer]:
    """What else the site says of a fact. An owner's correction settles it."""
    if not fact.rivals or cite(fact.evidence[0]).source:
        return []
    values = list(dict.fromkeys(spoken(rival.value, wording) for rival in fact.rivals))
    return [
        DraftAnswer(
            wording.reply("conflict", value=", ".join(values)),
            citations=tuple(cite(rival.evidence) for rival in fact.rivals),
            facts=tuple(f"{entity.key} {fact.field} or {value_text(r.value)}" for r in fact.rivals),
            has_caveat=True,
        )
    ]
