"""The library's replies, as lines for a terminal."""

from collections.abc import Iterator

from ...core.shape import Shape
from ...library import replies

_REASONS = {
    "empty_library": "The library is empty. Add to it with `library add` or `library get`.",
    "no_match": "No source has enough of what was asked for. Try other words.",
}


def lines_of(reply: Shape) -> Iterator[str]:
    if isinstance(reply, replies.Cited):
        yield from _source(reply)
    yield from _body(reply)
    match getattr(reply, "more", None):
        case replies.More() as more:
            yield f"\n{more.omitted} more. Go on with --offset {more.next_offset}."
        case replies.MoreInFile() as more:
            yield f"\n{more.omitted} more. All are listed in {more.file}."


def _body(reply: Shape) -> Iterator[str]:
    match reply:
        case replies.SearchReply():
            yield from _results(reply)
        case replies.HitsReply():
            yield from map(_hit, reply.hits) if reply.hits else ["No match in this source."]
        case replies.Contents():
            yield from map(_entry, reply.contents)
        case replies.ReadReply():
            yield from map(_passage, reply.passages) if reply.passages else ["Nothing to show."]
        case replies.Listing():
            yield from (line for source in reply.sources for line in _source(source))
            if not reply.sources:
                yield _REASONS["empty_library"]
        case replies.Added():
            yield f"Read {reply.read}, unchanged {reply.unchanged}, dropped {reply.dropped}."
            yield from (
                f"Skipped {_one_line(entry.source)}: {entry.reason}" for entry in reply.skipped
            )
        case replies.Removed():
            yield f"Sources removed: {reply.removed}."
        case replies.Stats():
            yield from _stats(reply)


def _one_line(address: str) -> str:
    """A file's name may hold a line break, and so pass for a line of the reply."""
    return " ".join(address.splitlines())


def _source(source: replies.Cited) -> Iterator[str]:
    yield f"[{source.id}] {source.title}" + (f", by {source.author}" if source.author else "")
    yield f"  {_one_line(source.source)}"
    if source.warning:
        yield f"  Warning: {source.warning}"


def _results(reply: replies.SearchReply) -> Iterator[str]:
    if reply.reason:
        yield _REASONS[reply.reason]
    for number, result in enumerate(reply.results):
        if number:
            yield ""
        yield from _source(result)
        yield from (f"  Copy: {_one_line(copy)}" for copy in result.copies)
        if result.omitted_copies:
            yield f"  More copies: {result.omitted_copies}"
        if result.missing_words:
            yield f"  Lacks: {', '.join(result.missing_words)}"
        yield f"  Sections that match: {result.hit_count}"
        yield from map(_hit, result.hits)
    if reply.unread:
        yield "\nThese pages may fit, but were not read. Fetch one with `library get URL`."
        yield from (f"  {page.url}  {page.text}".rstrip() for page in reply.unread)
    if reply.omitted_unread:
        yield f"  More unread pages: {reply.omitted_unread}"


def _place(at: replies.Hit | replies.Entry | replies.SectionText) -> str:
    return at.locator if at.locator.startswith("section") else f"{at.locator} (s{at.section})"


def _entry(entry: replies.Entry) -> str:
    return f"  {_place(entry)}: {entry.heading} ({entry.characters:,} characters)"


def _hit(hit: replies.Hit) -> str:
    return f"  {_place(hit)}: {hit.heading}".rstrip(": ") + f"\n      {hit.snippet}"


def _passage(passage: replies.SectionText) -> str:
    citation = ", ".join(filter(None, (passage.title, passage.author, _place(passage))))
    return f"\n── {citation} ──\n{passage.text}"


def _stats(stats: replies.Stats) -> Iterator[str]:
    yield f"Searches: {stats.searches}. Gets and reads: {stats.reads}."
    if stats.served_offline is not None:
        yield f"Served without going online: {stats.served_offline:.0%}."
    lists = {
        "Sources used most": stats.sources,
        "Words searched": stats.words,
        "Searches that found nothing": stats.found_nothing,
    }
    for heading, entries in lists.items():
        if entries:
            yield f"\n{heading}"
            yield from (f"  {entry.count:>5}  {entry.name}" for entry in entries)
    if stats.omitted:
        yield f"\n{stats.omitted} rarer entries are left out. Raise --limit to see them."
