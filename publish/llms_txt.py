"""llms.txt, as llmstxt.org describes it, and llms-full.txt."""

from collections.abc import Iterable, Iterator, Sequence

from ..core.clock import rfc3339
from ..core.entities import Knowledge
from ..core.markdown import link, one_line
from ..core.page import PageRecord, PageType
from ..core.site import Revision
from ..language.text import shorten
from .items import LISTS
from .publication import Publication

MAX_LENGTH = 49_000
_STARTER_LINKS = 8
_SECTIONS = {
    "Main pages": (PageType.HOME, PageType.ABOUT, PageType.CONTACT, PageType.PRICING),
    "Policies and questions": (PageType.POLICY, PageType.FAQ),
    "Services": (PageType.SERVICE,),
    "Products": (PageType.PRODUCT,),
    "Documentation": (PageType.DOCS,),
    "Other pages": (PageType.OTHER,),
    "Optional": (PageType.LISTING, PageType.ARTICLE),  # by custom, what a reader may skip
}


def llms_txt(site: Publication) -> str:
    parts = [_introduction(site), "\n## Data\n\n", *_data_links(site)]
    room = MAX_LENGTH - sum(map(len, parts))
    groups = {
        heading: [page for page in site.pages.read if page.type in types]
        for heading, types in _SECTIONS.items()
    }
    lines: dict[str, list[str]] = {heading: [] for heading in groups}
    # In turns, so that thousands of products leave room for every other section.
    turns = sorted(
        ((n, heading, page) for heading, pages in groups.items() for n, page in enumerate(pages)),
        key=lambda turn: turn[0],
    )
    for _, heading, page in turns:
        line = _entry(page.title or page.url, site.links.markdown(page), page.description)
        room -= len(line)
        if room < 0:
            break
        lines[heading].append(line)
    parts += [f"\n## {heading}\n\n{''.join(own)}" for heading, own in lines.items() if own]
    return "".join(parts)


def llms_full_txt(site: Publication, pages: Iterable[tuple[PageRecord, str]]) -> Iterator[str]:
    """Every page's Markdown, a piece at a time, because a site may be of any size."""
    yield _introduction(site)
    for page, markdown in pages:
        yield full_text_entry(page, markdown)


def full_text_entry(page: PageRecord, markdown: str) -> str:
    return f"\n---\n\nSource: {page.url}\n\n{markdown}"


def starter_llms_txt(revision: Revision, knowledge: Knowledge, pages: Sequence[PageRecord]) -> str:
    """A short one that links to the site's own pages, so it needs no other file."""
    parts = [_heading(revision, knowledge)]
    for heading, types in _SECTIONS.items():
        own = [page for page in pages if page.type in types][:_STARTER_LINKS]
        parts += [f"\n## {heading}\n\n"] if own else []
        parts += [_entry(page.title or page.url, page.url, page.description) for page in own]
    return "".join(parts)


def _heading(revision: Revision, knowledge: Knowledge) -> str:
    about = knowledge.organisation.text("description") if knowledge.organisation else ""
    return (
        f"# {one_line(shorten(revision.name, 200))}\n\n"
        f"> {one_line(shorten(about, 500)) or f'What {revision.url} says, for agents.'}\n"
    )


def _introduction(site: Publication) -> str:
    revision = site.revision
    read, known = revision.coverage.pages_read, revision.coverage.pages_known
    return (
        f"{_heading(revision, site.knowledge)}\n"
        f"Read from {revision.url} on {rfc3339(revision.as_of)}: {read} of {known} known pages.\n"
    )


def _data_links(site: Publication) -> Iterator[str]:
    to = site.links.to
    yield _entry("context.json", to("context.json"), "Read this first: the main facts in brief")
    yield _entry("company.json", to("company.json"), "Contacts, locations and hours")
    for name, entity_type in LISTS.items():
        if count := site.revision.counts.get(entity_type):
            yield _entry(f"{name}.json", to(f"{name}.json"), f"{count} in all")
    if site.actions:
        yield _entry("actions.json", to("actions.json"), site.how_to_ask or "Other actions")
    size = f"Every page in one file: about {site.full_text_tokens} tokens"
    yield _entry("llms-full.txt", to("llms-full.txt"), size)
    yield _entry("pages", to("pages"), "Every page that was read, also those not listed below")


def _entry(title: str, url: str, note: str) -> str:
    line = f"- {link(shorten(title, 120), url)}"
    return f"{line}: {one_line(shorten(note, 160))}\n" if note else f"{line}\n"
