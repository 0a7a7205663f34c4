"""The commands by which an owner reviews a site, and adds what it leaves out."""

from collections import Counter
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from ....core.access import LOCAL
from ....core.errors import InvalidInput
from ....core.shape import known
from ..common import AsJson, Slug, open_runtime
from ..output import say, say_json, say_prose
from .correct import Quote, Url, show_corrections, show_made

if TYPE_CHECKING:
    from ....core.review import ReviewItem

app = typer.Typer()
_IDS = "An id, several with commas, or a kind (offer, fact, conflict, question) for all of it."
_MAX_QUOTE = 200


@app.command()
def review(
    site: Slug,
    accept: Annotated[list[str] | None, Option(metavar="ID", help=_IDS)] = None,
    reject: Annotated[list[str] | None, Option(metavar="ID", help=_IDS)] = None,
    dismiss: Annotated[
        list[str] | None, Option(metavar="ID", help="A conflict whose values are all right.")
    ] = None,
    name: Annotated[str, Option(help="With --accept: the offer's right name.")] = "",
    value: Annotated[
        str | None, Option(help="With --accept: the right value, or a question's answer.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List or decide doubtful facts, conflicts and open questions.

    A decision outlasts recrawls. `correct SITE` lists those made, and undoes them.
    """
    runtime = open_runtime()
    mended = known({"name": name, "value": value})
    if mended and not accept:
        raise InvalidInput("--name and --value go with --accept ID.")
    if accept or reject or dismiss:
        from ....core.review import Decision
        from ....service.corrections.decisions import decide

        wanted = [one | mended for one in _decisions("accept", accept)]
        if mended and len(wanted) > 1:
            raise InvalidInput("A name or a value goes with accepting one item.")
        wanted += [*_decisions("reject", reject), *_decisions("dismiss", dismiss)]
        show_corrections(decide(runtime, LOCAL, site, list(map(Decision.parse, wanted))), as_json)
        return
    from ....service.corrections.review import review_items

    items = review_items(runtime, LOCAL, site)
    if as_json:
        say_json({"items": [item.to_json() for item in items]})
    else:
        _show(site, items)


@app.command()
def answer(
    site: Slug,
    question: Annotated[str, Argument(metavar="QUESTION")],
    text: Annotated[str, Argument(metavar="ANSWER")],
    as_json: AsJson = False,
) -> None:
    """Publish the owner's answer to a question."""
    from ....core.review import NewAnswer
    from ....service.corrections.additions import publish_answers

    request = NewAnswer.parse({"question": question, "answer": text})
    show_made(publish_answers(open_runtime(), LOCAL, site, [request])[0], as_json)


@app.command()
def add(
    site: Slug,
    kind: Annotated[str, Argument(metavar="TYPE", help="product, service, location or notice.")],
    name: Annotated[str, Argument(metavar="NAME", help="Or the notice's text.")],
    fields: Annotated[
        list[str] | None,
        Argument(metavar="FIELD=VALUE...", help='Such as price="from €40" or city=York.'),
    ] = None,
    url: Url = "",
    quote: Quote = "",
    as_json: AsJson = False,
) -> None:
    """Add a product, service, location or notice."""
    from ....core.corrections import NewCorrection
    from ....core.review import NewEntity
    from ....service.corrections.additions import add_entities
    from ....service.corrections.corrections import correct

    runtime, source = open_runtime(), {"url": url, "quote": quote}
    facts = _facts(fields or [])
    if kind.strip().lower() == "notice" and not facts:
        show_made(correct(runtime, LOCAL, site, NewCorrection.of_notice(name, **source)), as_json)
        return
    wanted = {"type": kind, "name": name, "fields": facts}
    show_made(add_entities(runtime, LOCAL, site, [NewEntity.parse(wanted | source)])[0], as_json)


def _facts(pairs: list[str]) -> dict[str, str]:
    facts: dict[str, str] = {}
    for field, sign, value in (pair.partition("=") for pair in pairs):
        if not sign:
            raise InvalidInput('Give each fact as FIELD=VALUE, such as price="€40".')
        if field.strip().lower() in map(str.lower, facts):
            raise InvalidInput(f'{field} is given twice. Write a list as {field}=\'["a", "b"]\'.')
        facts[field.strip()] = value
    return facts


@app.command()
def merge(
    site: Slug,
    entity: Annotated[str, Argument(metavar="COPY", help="The key or name of the one that goes.")],
    into: Annotated[str, Argument(metavar="OFFER", help="The one that stays.")],
    as_json: AsJson = False,
) -> None:
    """Merge two offers that are one."""
    from ....core.review import Merge
    from ....service.corrections.additions import merge_offers

    request = Merge.parse({"entity": entity, "into": into})
    show_made(merge_offers(open_runtime(), LOCAL, site, [request])[0], as_json)


def _decisions(decision: str, typed: list[str] | None) -> list[dict[str, object]]:
    from ....core.review import ReviewKind

    words = [word.lower() for given in typed or () for word in given.replace(",", " ").split()]
    kinds = [kind for kind in ReviewKind if kind in words or f"{kind}s" in words]
    ids = [word for word in words if word.removesuffix("s") not in kinds]
    chosen: list[dict[str, object]] = [{"ids": ids}] if ids else []
    return [{"decision": decision} | one for one in (*chosen, *({"kind": k} for k in kinds))]


def _show(site: str, items: list["ReviewItem"]) -> None:
    from ....language.text import shorten, squash
    from ....publish.changes import in_words

    for item in items:
        value = in_words(item.field, item.value)
        field = f" ({item.field})" if item.field not in ("", "price") else ""
        say(f"{item.id}  {item.kind:8}  {squash(item.name)}{field}{value and ': '}{value}")
        say_prose(f"{item.reason}{f' ({item.count} times)' if item.count > 1 else ''}", " " * 12)
        for side in (item, *item.others):
            if side is not item:
                say_prose(f"Or: {in_words(item.field, side.value)}", " " * 12)
            if side.quote:
                say_prose(f"“{shorten(squash(side.quote), _MAX_QUOTE)}” {side.url}", " " * 14)
        say()
    counts = Counter(item.kind for item in items).items()
    waiting = ", ".join(f"{count} {kind}{'s' * (count > 1)}" for kind, count in counts)
    advice = f"Decide with `agentlayer review {site} --accept ID` or `--reject ID`."
    say(f"Waiting: {waiting}. {advice}" if items else "Nothing waits for review.")
