"""The action that reads one page, whole or by section."""

from pydantic import Field

from ...core.errors import NotFound
from ...core.page import PageType, Section
from ...core.shape import Input
from ...core.typed import Offset
from ...core.urls import MAX_URL_LENGTH, fragment_of
from ...language.text import match_key, shorten
from .action import Action, Call, PagedResult
from .fragments import at_anchor
from .retrieval import pages_were_read

MAX_CHARACTERS = 20_000
MAX_HEADINGS = 100


class PageWanted(Input):
    url: str = Field(
        min_length=1,
        max_length=MAX_URL_LENGTH,
        description="The page's URL or path. With #anchor, only that part.",
    )
    section: str = Field(default="", max_length=300, description="Read only under this heading.")
    offset: Offset = 0


class PageText(PagedResult):
    url: str
    type: PageType
    title: str = ""
    markdown: str = ""
    sections: tuple[str, ...] = Field(default=(), description="The page's headings.")


def read_page(call: Call, wanted: PageWanted) -> PageText:
    site = call.snapshot
    page = site.find_page(wanted.url)
    sections = site.reading(page).sections
    headings = list(dict.fromkeys(shorten(h, 120) for s in sections for h in s.trail))
    text = _under(sections, wanted.section) if wanted.section else ""
    if not wanted.section and (fragment := fragment_of(wanted.url)):
        text = at_anchor(site, page, fragment) or _under(sections, fragment, whole_only=True)
    if wanted.section and not text:
        listed = "; ".join(headings[:30]) or "none"
        raise NotFound(f"The page has no section {wanted.section!r}. Its headings: {listed}.")
    text = text or site.markdown(page)
    end = wanted.offset + MAX_CHARACTERS
    if end < len(text):
        end = text.rfind("\n", end - MAX_CHARACTERS // 4, end) + 1 or end
    return PageText(
        url=page.url,
        type=page.type,
        title=page.title,
        as_of=page.checked_at,
        markdown=text[wanted.offset : end],
        sections=tuple(headings[:MAX_HEADINGS]),
        next_offset=end if end < len(text) else None,
    )


def _under(sections: tuple[Section, ...], heading: str, *, whole_only: bool = False) -> str:
    """A heading's subsections come with it. Part of a heading counts if no whole one does."""
    wanted = match_key(heading)
    whole = [section for section in sections if wanted in map(match_key, section.trail)]
    partly = [s for s in sections if any(wanted in match_key(h) for h in s.trail)]
    found = whole if whole or whole_only else partly
    return "\n\n".join(section.markdown for section in found) if wanted else ""


ACTIONS = (
    Action(
        name="read_page",
        description="Read a page of the site as Markdown, or one section of it, as last crawled.",
        arguments=PageWanted,
        result=PageText,
        run=read_page,
        evidence=pages_were_read,
    ),
)
