"""What can be asked of the library. The CLI and the MCP tools share these."""

from typing import Annotated

from pydantic import ConfigDict, Field

from ..core.answers import Phrasings
from ..core.shape import Input
from ..core.typed import Offset

_QUERY = (
    'A question, keywords, a symbol or pasted code. "a phrase" must occur exactly; "two words"p3 '
    "allows 3 words between; -word excludes; ext:epub, dir:PATH and site:HOST narrow."
)
SourceName = Annotated[
    str, Field(min_length=1, max_length=4096, description="The `id` or `source` of a result.")
]


class _Request(Input):
    model_config = ConfigDict(coerce_numbers_to_str=True)  # agents send an id or a page as a number


class Search(_Request):
    query: str = Field(description=_QUERY)
    phrasings: Phrasings
    limit: int = Field(default=8, ge=1, le=25, description="The most sources to return.")
    offset: Offset = 0


class Hits(_Request):
    source: SourceName
    query: str = Field(description=_QUERY)
    offset: Offset = 0


class Get(_Request):
    url: str = Field(min_length=1, max_length=4096, description="A URL, or a stored book's id.")
    refresh: bool = Field(default=False, description="Check the page now, even if it is fresh.")
    offset: Offset = 0


class Read(_Request):
    source: SourceName = Field(
        description="The `id` or `source` of a result. With #anchor, only that entry is read."
    )
    locators: str = Field(
        default="",
        max_length=500,
        description='Such as "page 12", "chapter 3" or "section 4-6, section 9".',
    )
    grep: str = Field(default="", description="Return only the text around this query's matches.")
    offset: Offset = 0
