"""Why each thing on a page was published, doubted or dropped, as text for people."""

from collections.abc import Iterable, Iterator

from ..core.entities import Entity, Knowledge
from ..core.values import value_text
from ..language.text import shorten, squash

_MAX_LENGTH = 140
_METHODS = {
    "markup": "the page's markup says so",
    "labelled": "a label, a row or a card shows it",
    "prose": "a sentence says so",
}


def explanation(knowledge: Knowledge, dropped: Iterable[tuple[str, str]]) -> str:
    """`dropped` has what was considered and left out, each with its reason."""
    published = [line for entity in knowledge.entities for line in _lines(entity)]
    doubted = [
        line
        for suggestion in knowledge.suggestions
        for line in (*_lines(suggestion.entity), f"    doubt: {suggestion.reason}")
    ]
    left_out = [line for what, why in dropped for line in (f"  {what}", f"    {why}")]
    parts = {"Published": published, "In doubt, for the owner": doubted, "Dropped": left_out}
    return "\n\n".join(
        "\n".join([title, *(lines or ["  nothing"])]) for title, lines in parts.items()
    )


def _lines(entity: Entity) -> Iterator[str]:
    yield f"  {entity.type} {_short(entity.name)}".rstrip()
    for fact in entity.facts:
        cited, value = fact.evidence[0], _short(value_text(fact.value))
        quote = _short(" > ".join(filter(None, (cited.context, cited.quote))))
        why = _METHODS.get(cited.method, cited.method) + ("" if quote == value else f": “{quote}”")
        label = f"{fact.field} {fact.part}" if fact.field in ("hours", "specs") else fact.field
        yield f"    {label}: {value}  ({why})"
        for rival in fact.rivals:
            yield f"      disputed by {_short(value_text(rival.value))} ({rival.evidence.method})"


def _short(text: str) -> str:
    return shorten(squash(text), _MAX_LENGTH)
